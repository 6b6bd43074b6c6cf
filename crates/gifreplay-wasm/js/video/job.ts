/** One video's estimate or save: which passes to run, and what they come to. */

import type { Footage, Source } from "#video";
import { GifReplayError } from "../errors.js";
import { numbers } from "../numbers.js";
import type { PlainGifOptions } from "../options.js";
import type { Summary } from "../types.js";
import { findCodecs, SAMPLE_RATE, soundBitrate, type VideoCodec } from "./codecs.js";
import { bitrateOf, lowered, qualityOf, type Picture } from "./ladder.js";
import { encode, KEY_FRAME_SECONDS, type Encoding, type Span } from "./pass.js";
import { clamp, LOWEST_BITRATE, search, type Trial } from "./search.js";

/** Shares of a size cap: what a file must fill, what a pass aims at, and the most for the sound. */
const FILLED = 0.86;
const AIM = 0.94;
const SOUND_SHARE = 0.25;

/** An estimate encodes one key frame's interval for this many seconds, in two parts. */
const SECONDS_PER_SAMPLE = 20;
/** The part of a file that does not grow with its length. */
const HEADER_BYTES = 1000;
/** A pass under a cap may have to be repeated, so it takes only this share of the progress left. */
const CAPPED_PROGRESS = 0.8;

const WHOLE: Span = [0, Infinity];

interface Pass extends Trial {
  bytes: Uint8Array<ArrayBuffer>;
  summary: Summary;
}

export class VideoJob {
  private readonly full: Picture;
  private readonly seconds: number;
  private readonly cap: number;
  /** The bitrate of the quality that was asked for. */
  private readonly highest: number;
  /** How much of that the clip uses, once it is known. */
  private needed: number;

  /** `breathe` lets waiting calls through, and throws if the job is cancelled. */
  static async start(source: Source, options: PlainGifOptions, breathe: () => Promise<void>) {
    const [width, height, seconds] = numbers(source.shape());
    const { video, sound } = await findCodecs({ width, height });
    if (!video) {
      const needs = "it needs WebCodecs with H.264, VP9 or AV1, on an https page or localhost";
      const message = `no video of ${width}x${height} can be encoded here: ${needs}`;
      throw new GifReplayError("unsupported", message);
    }
    const most = ((source.maxBytes() ?? Infinity) * 8 * SOUND_SHARE) / seconds;
    const track =
      sound && source.hasSound()
        ? { codec: sound, bitrate: await soundBitrate(sound, most) }
        : undefined;
    if (options.sizeCap === "x" && (video !== "h264" || (track && track.codec !== "aac"))) {
      const message = "X takes only H.264 with AAC, and this browser cannot encode that";
      throw new GifReplayError("unsupported", message);
    }
    return new VideoJob(source, options, video, track, breathe);
  }

  private constructor(
    private readonly source: Source,
    private readonly options: PlainGifOptions,
    private readonly codec: VideoCodec,
    private readonly sound: Encoding["sound"],
    private readonly breathe: () => Promise<void>,
  ) {
    const [width, height, seconds, fps] = numbers(source.shape());
    this.full = { width, height, fps };
    this.seconds = seconds;
    this.cap = source.maxBytes() ?? Infinity;
    this.needed = this.highest = Math.max(bitrateOf(this.full, options.quality), LOWEST_BITRATE);
  }

  /** The bytes, and then the width, height, frame rate and quality, each zero unless it is lowered. */
  async forecast(): Promise<Float64Array> {
    const { bitrate, size } = await this.plan();
    const picture = this.pictureAt(bitrate);
    const { width, height, fps } = picture;
    const [askedWidth, askedHeight, askedFps] = numbers(this.source.askedShape());
    const isSmaller = width < askedWidth || height < askedHeight;
    const isCoarser = bitrate < this.highest;
    return Float64Array.of(
      Math.round(isCoarser && size <= this.cap / FILLED ? this.cap * AIM : size),
      ...(isSmaller ? [width, height] : [0, 0]),
      fps < askedFps ? fps : 0,
      isCoarser ? qualityOf(picture, bitrate) : 0,
    );
  }

  async save(onProgress: (progress: number) => void): Promise<Pass> {
    const { cap, highest, seconds } = this;
    const isCapFar = (2 * (highest + (this.sound?.bitrate ?? 0)) * seconds) / 8 < cap;
    let done = 0;
    const runPass = async (bitrate: number): Promise<Pass> => {
      const [before, share] = [done, (1 - done) * (isCapFar ? 0.99 : CAPPED_PROGRESS)];
      return this.pass(bitrate, [WHOLE], (time) => {
        onProgress((done = before + share * Math.min(time / seconds, 1)));
      });
    };
    const first = await runPass(isCapFar ? highest : (await this.plan()).bitrate);
    if (cap === Infinity) return first;
    const goal = { least: cap * FILLED, aim: cap * AIM, most: cap, highest, tries: 10 };
    const best = await search(first, goal, runPass);
    if (best.size <= cap) return best;
    const message = `the video cannot fit in ${cap} bytes: the smallest is ${best.size}`;
    throw new GifReplayError("cannot-fit", message, best.size);
  }

  /** The bitrate that is expected to fit, from samples. */
  private async plan(): Promise<Trial> {
    const { cap, highest, seconds } = this;
    const uncapped = await this.sample(highest);
    this.needed = Math.min(highest, (uncapped.size * 8) / seconds);
    if (uncapped.size <= cap) return uncapped;
    const allowed = (cap * AIM * 8) / seconds - (this.sound?.bitrate ?? 0);
    const first = await this.sample(clamp(allowed, LOWEST_BITRATE, highest * AIM));
    // A sample is too rough to be worth a close search.
    const goal = { least: cap * 0.7, aim: cap * AIM, most: cap / FILLED, highest, tries: 5 };
    return search(first, goal, (bitrate) => this.sample(bitrate));
  }

  /** Estimates the size from a few parts of the clip, or from all of a short one. */
  private async sample(bitrate: number): Promise<Trial> {
    const { seconds } = this;
    const [count, length] = [2 * Math.ceil(seconds / SECONDS_PER_SAMPLE), KEY_FRAME_SECONDS / 2];
    const spread = Array.from({ length: count }, (_, index): Span => {
      const middle = (seconds * (index + 0.5)) / count;
      return [middle - length / 2, middle + length / 2];
    });
    const spans: Span[] = seconds > count * length * 1.5 ? spread : [WHOLE];
    const { size, summary } = await this.pass(bitrate, spans);
    return { bitrate, size: HEADER_BYTES + ((size - HEADER_BYTES) * seconds) / summary.seconds };
  }

  private async pass(bitrate: number, spans: Span[], onTime?: (time: number) => void) {
    const picture = this.pictureAt(bitrate);
    const { width, height, fps } = picture;
    const parts: Footage[] = [];
    try {
      let [frames, seconds] = [0, 0];
      for (const [start, end] of spans) {
        const part = this.source.footage(start, end, width, height, fps, SAMPLE_RATE);
        parts.push(part);
        const [partSeconds, partFrames] = numbers(part.length());
        [frames, seconds] = [frames + partFrames, seconds + partSeconds];
      }
      const video = { ...picture, codec: this.codec, bitrate };
      const comment = this.source.comment(width, height, frames, seconds);
      const bytes = await encode(parts, { video, sound: this.sound, comment }, (time) => {
        onTime?.(time);
        return this.breathe();
      });
      const summary: Summary = {
        ...{ width, height, frames, seconds, fps: frames / seconds },
        quality: bitrate < this.highest ? qualityOf(picture, bitrate) : this.options.quality,
        codecs: { video: this.codec, sound: this.sound?.codec },
      };
      return { bitrate, size: bytes.length, bytes, summary };
    } finally {
      for (const part of parts) part.free();
    }
  }

  private pictureAt(bitrate: number): Picture {
    return lowered(this.full, bitrate / this.needed, this.options.keep);
  }
}
