/** The engine, with sound and videos besides. */

/* eslint-disable @typescript-eslint/no-unsafe-class-instance-assignment -- build.js makes `#core` and `#video` one module here. */

import { Source, type Clip, type Recorder, type SoundInput } from "#video";
import { Engine, loopOf, using } from "../engine/engine.js";
import { nextTask } from "../engine/tasks.js";
import type { PlainEdits, PlainGifOptions } from "../options.js";
import type { Codecs, Summary } from "../types.js";
import { findCodecs } from "./codecs.js";
import { VideoJob } from "./job.js";
import { CHANNELS, SoundQueue } from "./sound.js";

/** Nearly every browser that encodes video at all takes this size. */
const USUAL_SIZE = { width: 640, height: 360 };

export class VideoEngine extends Engine {
  private sound: { queue: SoundQueue; input: SoundInput } | undefined;

  codecs(): Promise<Codecs> {
    return findCodecs(USUAL_SIZE);
  }

  /** Takes sound from this port, in place of any earlier one. */
  listen(port: MessagePort, sampleRate: number): void {
    const input = (this.recorder as Recorder).soundInput(sampleRate, CHANNELS);
    this.sound?.queue.close();
    this.sound?.input.free();
    this.sound = { queue: new SoundQueue(port), input };
  }

  /** Records the sound that has come, up to that time on its context's clock. */
  passSound(time: number): void {
    if (!this.sound) return;
    for (const { samples } of this.sound.queue.takeUntil(time)) this.sound.input.push(samples);
  }

  override async estimate(
    jobId: number,
    clipId: number,
    edits: PlainEdits,
    options: PlainGifOptions,
  ) {
    if (options.format !== "mp4") return super.estimate(jobId, clipId, edits, options);
    const clip = await this.edited(jobId, clipId, edits);
    return clip && this.runVideo(jobId, clip, options, (job) => job.forecast());
  }

  override async save(
    jobId: number,
    clipId: number | undefined,
    edits: PlainEdits,
    options: PlainGifOptions,
  ): Promise<Summary | undefined> {
    if (options.format !== "mp4") return super.save(jobId, clipId, edits, options);
    const clip = await this.edited(jobId, clipId, edits);
    if (!clip) return undefined;
    const found = loopOf(clip);
    const save = async (job: VideoJob): Promise<Summary> => {
      const { bytes, summary } = await job.save((progress) => {
        this.send({ jobId, bytes: new Uint8Array(), progress });
      });
      this.send({ jobId, bytes, progress: 1 });
      return { ...summary, ...found };
    };
    return this.inTurn(jobId, clip, () => this.runVideo(jobId, clip, options, save));
  }

  /** Frees the clip. Returns nothing if it is cancelled. */
  private async runVideo<T>(
    jobId: number,
    clip: Clip,
    options: PlainGifOptions,
    work: (job: VideoJob) => Promise<T>,
  ): Promise<T | undefined> {
    const source = using(clip, () => new Source(clip, options));
    const breathe = async (): Promise<void> => {
      await nextTask();
      if (!this.jobs.has(jobId)) throw new Error("cancelled");
    };
    this.jobs.add(jobId);
    try {
      return await work(await VideoJob.start(source, options, breathe));
    } catch (error) {
      if (this.jobs.has(jobId)) throw error;
      return undefined;
    } finally {
      this.jobs.delete(jobId);
      source.free();
    }
  }
}
