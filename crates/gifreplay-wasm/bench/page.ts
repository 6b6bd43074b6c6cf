/** The benchmarks' half that runs in the browser. */

import { applyPalette, GIFEncoder, quantize } from "gifenc";
import { createRecorder, type GifOptions, type Recorder } from "gifreplay";
import { addCanvas, contextOf, nextFrame, painter, type Kind } from "../tests/pages/painters.js";

export interface Footage {
  url: string;
  width: number;
  height: number;
  fps: number;
}

export interface Timed {
  ms: number;
  bytes: number;
}

export type Reader = "nothing" | "capture" | "getImageData";

type Gifski = (clip: { frames: Uint8Array[] } & Omit<Footage, "url">) => Promise<Uint8Array>;

let clip: { frames: Uint8Array[] } & Omit<Footage, "url">;
let recorder: Recorder;
let runFrames: (reader: Reader, count: number) => Promise<number>;

async function timed(encode: () => Promise<number> | number): Promise<Timed> {
  const started = performance.now();
  const bytes = await encode();
  return { ms: performance.now() - started, bytes };
}

const bench = {
  /** Sets up a 1280x720 game. Returns the nanoseconds that a capture takes when none is due. */
  async startGame(kind: Kind): Promise<number> {
    const canvas = addCanvas(1280, 720);
    const paint = await painter(canvas, kind);
    const copy = contextOf(new OffscreenCanvas(1280, 720), "2d");
    recorder = await createRecorder();
    let timeMs = 0;
    runFrames = async (reader, count) => {
      const times: number[] = [];
      for (let frame = 0; frame < count; frame++) {
        await nextFrame();
        paint(frame);
        const started = performance.now();
        if (reader === "capture" && !recorder.capture(canvas, (timeMs += 50))) {
          throw new Error("a capture that was due was not taken");
        } else if (reader === "getImageData") {
          copy.drawImage(canvas, 0, 0);
          copy.getImageData(0, 0, 1280, 720);
        }
        times.push(performance.now() - started);
        await recorder.stats();
      }
      return times.sort((a, b) => a - b)[count >> 1] ?? NaN;
    };
    await runFrames("getImageData", 4);
    await runFrames("capture", 6);
    const calls = 1e6;
    const { ms } = await timed(() => {
      for (let call = 0; call < calls; call++) recorder.capture(canvas, timeMs + 1);
      return 0;
    });
    return (ms * 1e6) / calls;
  },

  /** Returns the median milliseconds inside the reading call. */
  runFrames: (reader: Reader, count: number) => runFrames(reader, count),

  /** Records the clip, and returns the milliseconds that took for each frame. */
  async load({ url, width, height, fps }: Footage): Promise<number> {
    const all = new Uint8Array(await (await fetch(url)).arrayBuffer());
    const size = width * height * 4;
    const frames = Array.from({ length: all.length / size }, (_, index) =>
      all.slice(index * size, (index + 1) * size),
    );
    clip = { frames, width, height, fps };
    recorder = await createRecorder({ fps, maxWidth: width, seconds: 3600, budgetMb: 2000 });
    const { ms } = await timed(async () => {
      for (const [index, data] of frames.entries()) {
        await recorder.push({ data, width, height }, (index * 1000) / fps);
      }
      return 0;
    });
    return ms / frames.length;
  },

  ours: (options: GifOptions) => timed(async () => (await recorder.save(options)).size),

  /** As its README has it: a palette for each frame. */
  gifenc: () =>
    timed(() => {
      const gif = GIFEncoder();
      for (const frame of clip.frames) {
        const palette = quantize(frame, 256);
        const options = { palette, delay: 1000 / clip.fps };
        gif.writeFrame(applyPalette(frame, palette), clip.width, clip.height, options);
      }
      gif.finish();
      return gif.bytesView().length;
    }),

  async gifski(url: string): Promise<Timed> {
    const { default: encode } = (await import(url)) as { default: Gifski };
    // Its first call fetches and compiles its wasm.
    await encode({ ...clip, frames: clip.frames.slice(0, 2) });
    return timed(async () => (await encode(clip)).length);
  },

  /** Counts the main thread's long tasks during a save. */
  async longTasks(): Promise<number> {
    const tasks: PerformanceEntry[] = [];
    const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
    observer.observe({ type: "longtask" });
    const pause = () => new Promise((resolve) => setTimeout(resolve, 100));
    await pause();
    await recorder.save({ onProgress: () => undefined });
    await pause();
    const during = tasks.length;
    // One long task on purpose proves that the observer can see them.
    for (const end = performance.now() + 80; performance.now() < end;);
    await pause();
    if (tasks.length === during) throw new Error("this browser does not report long tasks");
    return during;
  },
};

declare global {
  interface Window {
    bench: typeof bench;
  }
}

window.bench = bench;
