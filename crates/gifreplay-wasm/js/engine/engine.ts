/** Everything slow: scaling, packing and encoding. It runs in the worker, if there is one. */

import instantiate, { codeSegment, Reading, Recorder, type Clip, type Export } from "#core";
import { glanceAt } from "../capture/blank.js";
import { findScrambling, type Scrambling } from "../capture/scrambling.js";
import { loweredOf, numbers } from "../numbers.js";
import type { PlainEdits, PlainGifOptions } from "../options.js";
import type * as api from "../types.js";
import { nextTask } from "./tasks.js";

/** How long a save runs before it lets waiting frames and a cancel through. */
const SLICE_MS = 12;

export type Outline = Pick<
  api.Clip,
  "width" | "height" | "seconds" | "fps" | "frameTimes" | "markers" | "foundLoop" | "framing"
>;

/** Part of a file, sent as soon as it is written. */
export interface Chunk {
  jobId: number;
  bytes: Uint8Array<ArrayBuffer>;
  progress: number;
}

/** A segment on its way to a helper, or its images on the way back. */
export interface Lent {
  number: number;
  data: Uint8Array<ArrayBuffer>;
}

/** The pixels of a WebGL drawing buffer, from the bottom up. */
export interface DrawingBuffer extends api.RawImage {
  data: Uint8Array<ArrayBuffer>;
  premultiplied: boolean;
}

/** Frees the clip after its last use. */
export function using<T>(clip: Clip, use: (clip: Clip) => T): T {
  try {
    return use(clip);
  } finally {
    clip.free();
  }
}

export function loopOf(clip: Clip): Pick<api.Clip, "foundLoop"> {
  const found = clip.foundLoop();
  if (!found) return {};
  const [start, end, similarity] = numbers(found);
  return { foundLoop: { start, end, similarity } };
}

export class Engine {
  protected recorder!: Recorder;
  private memory!: WebAssembly.Memory;
  private scratch: OffscreenCanvasRenderingContext2D | null = null;
  private dropped = 0;
  private shed = 0;
  private hasPicture = false;
  private readonly clips = new Map<number, Clip>();
  /** The saves and estimates that are running. */
  protected readonly jobs = new Set<number>();
  /** The GIF that is being saved, with its job. */
  private saving: { jobId: number; job: Export } | undefined;
  /** Who waits for it to move on. */
  private readonly sleepers: (() => void)[] = [];
  /** Settles when the latest save has ended. */
  private lastSave: Promise<unknown> = Promise.resolve();

  constructor(protected readonly send: (chunk: Chunk) => void) {}

  async start(module: WebAssembly.Module, options: object): Promise<void> {
    this.memory = (await instantiate({ module_or_path: module })).memory;
    this.recorder = new Recorder({ ...options, everyFrame: true });
  }

  /** Frees what ending a worker would have. */
  stop(): void {
    this.jobs.clear();
    this.wake();
    for (const id of this.clips.keys()) this.closeClip(id);
    this.recorder.free();
  }

  push({ data, width, height }: api.RawImage, timeMs: number): void {
    this.recorder.push(data as Uint8Array, width, height, timeMs);
  }

  pushBitmap(bitmap: ImageBitmap, background: number, timeMs: number): Reading {
    try {
      const reading = this.hasPicture ? Reading.Picture : glanceAt(bitmap, this.context());
      if (reading !== Reading.Picture) return reading;
      this.hasPicture = true;
      return this.recorder.pushBitmap(bitmap, this.context(), background, timeMs);
    } finally {
      bitmap.close();
    }
  }

  scrambling(): Scrambling | undefined {
    return findScrambling(this.context());
  }

  /** Returns the bytes too, so that the page need not allocate new ones for each frame. */
  pushDrawingBuffer(buffer: DrawingBuffer, background: number, timeMs: number) {
    const { data, width, height, premultiplied } = buffer;
    const reading = this.recorder.pushDrawingBuffer(
      data,
      width,
      height,
      premultiplied,
      background,
      timeMs,
    );
    return { reading, data };
  }

  /** A frame was due and is lost. Its time still passes. */
  drop(timeMs: number): void {
    this.recorder.pass(timeMs);
    this.dropped++;
  }

  /** The same, because this engine is behind. */
  shedFrame(timeMs: number): void {
    this.drop(timeMs);
    this.shed++;
  }

  /** The last picture holds until that time. */
  hold(timeMs: number): void {
    this.recorder.hold(timeMs);
  }

  control(action: "pause" | "resume" | "clear"): void {
    this.recorder[action]();
  }

  mark(name: string): void {
    this.recorder.mark(name);
  }

  setArtScale(scale: number): void {
    this.recorder.setArtScale(scale);
  }

  setFps(fps: number): void {
    this.recorder.setFps(fps);
  }

  setBudgetMb(budgetMb: number): void {
    this.recorder.setBudgetMb(budgetMb);
  }

  setSeconds(seconds: number): void {
    this.recorder.setSeconds(seconds);
  }

  stats(): api.Stats {
    const [bytes, workingBytes, clipBytes, frames, seconds, refused] = numbers(
      this.recorder.stats(),
    );
    return {
      ...{ bytes, workingBytes, clipBytes, wasmBytes: this.memory.buffer.byteLength },
      ...{ frames, seconds, droppedFrames: refused + this.dropped, shedFrames: this.shed },
    };
  }

  /** Returns nothing if it is cancelled. */
  async openClip(id: number, edits: PlainEdits): Promise<Outline | undefined> {
    const clip = await this.edited(id, undefined, edits);
    if (!clip) return undefined;
    this.clips.set(id, clip);
    const [width, height, seconds, fps] = numbers(clip.shape());
    const times = clip.markerTimes();
    const markers = clip.markerNames().map((name, index) => ({ name, time: times[index] ?? 0 }));
    return {
      width,
      height,
      seconds,
      fps,
      frameTimes: [...clip.frameTimes()],
      markers,
      framing: [...clip.framing()],
      ...loopOf(clip),
    };
  }

  closeClip(id: number): void {
    this.clips.get(id)?.free();
    this.clips.delete(id);
  }

  frameAt(id: number, seconds: number, width: number): api.PreviewFrame {
    const data = this.clip(id).frameAt(seconds, width) as Uint8ClampedArray<ArrayBuffer>;
    return { data, width, height: data.length / 4 / width };
  }

  still(id: number, seconds: number, options: PlainEdits & PlainGifOptions) {
    return this.clip(id).still(seconds, options) as Uint8ClampedArray<ArrayBuffer>;
  }

  /** Returns nothing if it is cancelled. */
  async findLoop(jobId: number, clipId: number, edits: PlainEdits) {
    const clip = await this.edited(jobId, clipId, edits);
    return clip && using(clip, loopOf).foundLoop;
  }

  /** Returns nothing if it is cancelled. */
  async estimate(jobId: number, clipId: number, edits: PlainEdits, options: PlainGifOptions) {
    const clip = await this.edited(jobId, clipId, edits);
    if (!clip) return undefined;
    const estimate = using(clip, () => clip.estimate(options));
    return this.run(jobId, estimate, () => estimate.step());
  }

  /** Saves a clip, or with no `clipId` the buffer. Returns nothing if it is cancelled. */
  async save(
    jobId: number,
    clipId: number | undefined,
    edits: PlainEdits,
    options: PlainGifOptions,
  ): Promise<api.Summary | undefined> {
    const clip = await this.edited(jobId, clipId, edits);
    if (!clip) return undefined;
    const found = loopOf(clip);
    const summary = await this.inTurn(jobId, clip, () => {
      // Only the export may hold these frames, so that it frees each one as it passes.
      const job = using(clip, () => clip.export(options));
      this.saving = { jobId, job };
      return this.run(jobId, job, () => this.saveSlice(jobId, job));
    });
    return summary && { ...summary, ...found };
  }

  cancel(jobId: number): void {
    this.jobs.delete(jobId);
    this.wake();
  }

  /** Takes a helper's last segment, and waits for another. Returns nothing once the save is over. */
  async swapSegment(jobId: number, coded?: Lent): Promise<Lent | undefined> {
    const running = () =>
      this.saving?.jobId === jobId && this.jobs.has(jobId) ? this.saving.job : undefined;
    if (coded) running()?.takeBack(coded.number, coded.data);
    this.wake();
    for (let job = running(); job && coded?.data.length !== 0; job = running()) {
      const data = job.lend() as Lent["data"] | undefined;
      if (data) return { number: job.lent(), data };
      await this.sleep();
    }
    return undefined;
  }

  codeSegment({ number, data }: Lent, options: PlainGifOptions): Lent {
    return { number, data: codeSegment(data, options) as Lent["data"] };
  }

  /**
   * Runs a save after the earlier ones, since the wasm's memory never shrinks. `save` must free the
   * clip. Returns nothing if it is cancelled while it waits.
   */
  protected inTurn<T>(jobId: number, clip: Clip, save: () => Promise<T>): Promise<T | undefined> {
    clip.lend();
    this.jobs.add(jobId);
    const saving = this.lastSave.then(() => {
      if (this.jobs.delete(jobId)) return save();
      clip.free();
      return undefined;
    });
    this.lastSave = saving.catch(() => undefined);
    return saving;
  }

  /** A clip, or with no `clipId` the buffer, after `edits`. The caller must free it. */
  protected edited(jobId: number, clipId: number | undefined, edits: PlainEdits) {
    const edit = (clip: Clip) => clip.edit(edits);
    const job = clipId === undefined ? using(this.recorder.clip(), edit) : edit(this.clip(clipId));
    return this.run(jobId, job, () => {
      const sliceEnd = performance.now() + SLICE_MS;
      let clip = job.step(edits);
      while (!clip && performance.now() < sliceEnd) clip = job.step(edits);
      return clip;
    });
  }

  /** Repeats `slice` until it has a result, and lets waiting calls through in between. */
  private async run<T>(
    jobId: number,
    job: { free(): void; isWaiting?(): boolean },
    slice: () => T | undefined,
  ) {
    this.jobs.add(jobId);
    try {
      while (this.jobs.has(jobId)) {
        const result = slice();
        if (result !== undefined) return result;
        this.wake();
        await (job.isWaiting?.() ? this.sleep() : nextTask());
      }
      return undefined;
    } finally {
      this.jobs.delete(jobId);
      job.free();
      this.wake();
    }
  }

  private sleep(): Promise<void> {
    return new Promise((resolve) => this.sleepers.push(resolve));
  }

  private wake(): void {
    for (const resolve of this.sleepers.splice(0)) resolve();
  }

  private saveSlice(jobId: number, job: Export): api.Summary | undefined {
    const sliceEnd = performance.now() + SLICE_MS;
    let progress = job.step();
    while (progress < 1 && !job.isWaiting() && performance.now() < sliceEnd) progress = job.step();
    this.send({ jobId, bytes: job.take() as Uint8Array<ArrayBuffer>, progress });
    const summary = job.summary();
    if (!summary) return undefined;
    const [width, height, frames, seconds, fps, quality] = numbers(summary);
    const lowered = loweredOf(summary.subarray(6));
    return { width, height, frames, seconds, fps, quality: quality || undefined, ...lowered };
  }

  /** The canvas that snapshots are read through. */
  private context(): OffscreenCanvasRenderingContext2D {
    // Left unsaid, the browser would move this canvas off the GPU after a few reads.
    this.scratch ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: false });
    if (!this.scratch) throw new Error("there is no 2D context to read the canvas with");
    return this.scratch;
  }

  private clip(id: number): Clip {
    const clip = this.clips.get(id);
    if (!clip) throw Object.assign(new Error("the clip was disposed of"), { code: "disposed" });
    return clip;
  }
}
