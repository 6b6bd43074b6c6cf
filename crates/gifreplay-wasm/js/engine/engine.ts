/** Everything slow: scaling, packing and encoding. It runs in the worker, if there is one. */

import instantiate, { Recorder, type Clip, type Export, type Reading } from "#core";
import type { PlainGifOptions } from "../options.js";
import type * as api from "../types.js";
import { nextTask } from "./tasks.js";

/** How long a save runs before it lets waiting frames and a cancel through. */
const SLICE_MS = 12;

export type Outline = Pick<
  api.Clip,
  "width" | "height" | "seconds" | "fps" | "frameTimes" | "markers"
>;

/** Part of a GIF, sent as soon as it is written. */
export interface Chunk {
  saveId: number;
  bytes: Uint8Array<ArrayBuffer>;
  progress: number;
}

/** The pixels of a WebGL drawing buffer, from the bottom up. */
export interface DrawingBuffer extends api.RawImage {
  data: Uint8Array<ArrayBuffer>;
  premultiplied: boolean;
}

/** The wasm returns a few numbers as one array, whose length the types cannot know. */
type Numbers = [number, number, number, number, number, number];
export const numbers = (array: Float64Array): Numbers => [...array] as Numbers;

export class Engine {
  private recorder!: Recorder;
  private memory!: WebAssembly.Memory;
  private scratch: OffscreenCanvasRenderingContext2D | null = null;
  private dropped = 0;
  private readonly clips = new Map<number, Clip>();
  private readonly saves = new Set<number>();

  constructor(private readonly send: (chunk: Chunk) => void) {}

  async start(module: WebAssembly.Module, options: object, background: number): Promise<void> {
    this.memory = (await instantiate({ module_or_path: module })).memory;
    this.recorder = new Recorder(options, background);
  }

  /** Frees what ending a worker would have. */
  stop(): void {
    this.saves.clear();
    for (const id of this.clips.keys()) this.closeClip(id);
    this.recorder.free();
  }

  push({ data, width, height }: api.RawImage, timeMs: number): void {
    this.recorder.push(data as Uint8Array, width, height, timeMs);
  }

  pushBitmap(bitmap: ImageBitmap, timeMs: number): Reading {
    try {
      // Left unsaid, the browser would move this canvas off the GPU after a few reads.
      this.scratch ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: false });
      if (!this.scratch) throw new Error("there is no 2D context to read the canvas with");
      return this.recorder.pushBitmap(bitmap, this.scratch, timeMs);
    } finally {
      bitmap.close();
    }
  }

  /** Returns the bytes too, so that the page need not allocate new ones for each frame. */
  pushDrawingBuffer(buffer: DrawingBuffer, timeMs: number) {
    const { data, width, height, premultiplied } = buffer;
    const reading = this.recorder.pushDrawingBuffer(data, width, height, premultiplied, timeMs);
    return { reading, data };
  }

  /** A frame was due and is lost. Its time still passes. */
  drop(timeMs: number): void {
    this.recorder.pass(timeMs);
    this.dropped++;
  }

  control(action: "pause" | "resume" | "clear"): void {
    this.recorder[action]();
  }

  mark(name: string): void {
    this.recorder.mark(name);
  }

  setFps(fps: number): void {
    this.recorder.setFps(fps);
  }

  setBudgetMb(budgetMb: number): void {
    this.recorder.setBudgetMb(budgetMb);
  }

  stats(): api.Stats {
    const [bytes, workingBytes, frames, seconds, refused] = numbers(this.recorder.stats());
    const wasmBytes = this.memory.buffer.byteLength;
    const droppedFrames = refused + this.dropped;
    return { bytes, workingBytes, wasmBytes, frames, seconds, droppedFrames };
  }

  openClip(id: number, edits: api.Edits): Outline {
    const clip = this.recorder.clip(edits);
    this.clips.set(id, clip);
    const [width, height, seconds, fps] = numbers(clip.shape());
    const times = clip.markerTimes();
    const markers = clip.markerNames().map((name, index) => ({ name, time: times[index] ?? 0 }));
    return { width, height, seconds, fps, frameTimes: [...clip.frameTimes()], markers };
  }

  closeClip(id: number): void {
    this.clips.get(id)?.free();
    this.clips.delete(id);
  }

  frameAt(id: number, seconds: number, width: number, height: number): api.PreviewFrame {
    const data = this.clip(id).frameAt(seconds, width, height) as Uint8ClampedArray<ArrayBuffer>;
    return { data, width, height };
  }

  estimate(id: number, edits: api.Edits, options: PlainGifOptions): number {
    return this.clip(id).estimate(edits, options);
  }

  /** Saves a clip, or with no `clipId` the buffer. Returns nothing if it is cancelled. */
  save(saveId: number, clipId: number | undefined, edits: api.Edits, options: PlainGifOptions) {
    const clip = clipId === undefined ? this.recorder.clip({}) : this.clip(clipId);
    try {
      return this.run(saveId, clip.export(edits, options));
    } finally {
      // Only the export may hold these frames, so that it frees each one as it passes.
      if (clipId === undefined) clip.free();
    }
  }

  cancel(saveId: number): void {
    this.saves.delete(saveId);
  }

  private async run(saveId: number, job: Export): Promise<api.Summary | undefined> {
    this.saves.add(saveId);
    try {
      while (this.saves.has(saveId)) {
        const sliceEnd = performance.now() + SLICE_MS;
        let progress = job.step();
        while (progress < 1 && performance.now() < sliceEnd) progress = job.step();
        this.send({ saveId, bytes: job.take() as Uint8Array<ArrayBuffer>, progress });
        const summary = job.summary();
        if (summary) {
          const [width, height, frames, seconds, fps, quality] = numbers(summary);
          return { width, height, frames, seconds, fps, quality: quality || undefined };
        }
        await nextTask();
      }
      return undefined;
    } finally {
      this.saves.delete(saveId);
      job.free();
    }
  }

  private clip(id: number): Clip {
    const clip = this.clips.get(id);
    if (!clip) throw Object.assign(new Error("the clip was disposed of"), { code: "disposed" });
    return clip;
  }
}
