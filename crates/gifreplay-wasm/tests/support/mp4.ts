/** A saved video, as ffmpeg reads it. */

import { execFileSync, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { sceneColors } from "../pages/scene.js";
import { fromXtask } from "./environment.js";

/** Coding, and 8-bit YUV, move a flat colour by no more than this. A wrong matrix moves it by 20. */
const COLOR_TOLERANCE = 6;
/** Browsers convert with libyuv, whose weight for blue stops at 2, where BT.709 has 2.11. */
export const BROWSER_TOLERANCE = 10;
export const QUARTERS = [0, 1, 2, 3].map((n) => [(n % 2) / 2 + 0.25, (n >> 1) / 2 + 0.25] as const);

type Stream = Record<string, string | number>;

interface Report {
  format: { duration: string; tags?: { comment?: string } };
  streams: Stream[];
  frames: { media_type: string; pts_time: string }[];
}

export class Mp4 {
  readonly video: Stream;
  readonly sound: Stream | undefined;
  readonly seconds: number;
  readonly comment: string | undefined;
  /** When each frame starts. */
  readonly times: number[];
  private readonly file = test.info().outputPath(`${randomUUID()}.mp4`);
  private pixels: Buffer | undefined;

  constructor(readonly bytes: Buffer) {
    mkdirSync(path.dirname(this.file), { recursive: true });
    writeFileSync(this.file, bytes);
    const ffprobe = fromXtask("FFMPEG").replace(/ffmpeg(?=[^/\\]*$)/, "ffprobe");
    const flags = "-v error -of json -show_entries format:stream:frame=media_type,pts_time";
    const json = execFileSync(ffprobe, [...flags.split(" "), this.file], { encoding: "utf8" });
    const { format, streams, frames } = JSON.parse(json) as Report;
    this.video = streams.find((stream) => stream.codec_type === "video") ?? {};
    this.sound = streams.find((stream) => stream.codec_type === "audio");
    this.seconds = Number(format.duration);
    this.comment = format.tags?.comment;
    const pictures = frames.filter((frame) => frame.media_type === "video");
    this.times = pictures.map((frame) => Number(frame.pts_time));
  }

  static of(base64: string): Mp4 {
    return new Mp4(Buffer.from(base64, "base64"));
  }

  /** The names of the outermost boxes, in order. */
  get boxes(): string[] {
    const names = [];
    for (let at = 0; at < this.bytes.length; at += this.bytes.readUInt32BE(at)) {
      names.push(this.bytes.toString("latin1", at + 4, at + 8));
    }
    return names;
  }

  /** `x` and `y` run from 0 to 1. */
  color(frame: number, x: number, y: number): number[] {
    const [width, height] = [Number(this.video.width), Number(this.video.height)];
    // In ffmpeg's own time base, two uneven frames could get the same time.
    const timing = "-fps_mode passthrough -enc_time_base 1:120000";
    const colors = "-sws_flags accurate_rnd+full_chroma_int -pix_fmt rgb24";
    this.pixels ??= this.decode(`${timing} ${colors} -f rawvideo`);
    const at = ((frame * height + Math.floor(y * height)) * width + Math.floor(x * width)) * 3;
    return [...this.pixels.subarray(at, at + 3)];
  }

  expectScene(frame: number, sceneFrame: number): void {
    const colors = QUARTERS.map(([x, y]) => this.color(frame, x, y));
    expectColors(colors, sceneColors(sceneFrame));
  }

  /** The time of each frame that is white after one that is not. */
  get flashes(): number[] {
    const isWhite = (frame: number) => frame >= 0 && Math.min(...this.color(frame, 0.5, 0.5)) > 200;
    return this.times.filter((_, frame) => isWhite(frame) && !isWhite(frame - 1));
  }

  /** The time at which a channel gets loud, after each silence. */
  beeps(channel: 0 | 1): number[] {
    const rate = 48_000;
    const raw = this.decode(`-af aresample=${rate}:first_pts=0,pan=mono|c0=c${channel} -f f32le`);
    const starts = [];
    let lastLoud = -Infinity;
    for (let sample = 0; sample < raw.length / 4; sample++) {
      if (Math.abs(raw.readFloatLE(sample * 4)) < 0.1) continue;
      if (sample - lastLoud > rate / 10) starts.push(sample / rate);
      lastLoud = sample;
    }
    return starts;
  }

  /** The greatest amplitude that a tone has in any tenth of a second. */
  loudnessAt(hertz: number): number {
    const [rate, length] = [8000, 800];
    const raw = this.decode(`-ar ${rate} -af pan=mono|c0=c0 -f f32le`);
    let loudest = 0;
    for (let start = 0; (start + length) * 4 <= raw.length; start += length) {
      let [sine, cosine] = [0, 0];
      for (let at = start; at < start + length; at++) {
        const angle = (2 * Math.PI * hertz * at) / rate;
        sine += raw.readFloatLE(at * 4) * Math.sin(angle);
        cosine += raw.readFloatLE(at * 4) * Math.cos(angle);
      }
      loudest = Math.max(loudest, (2 * Math.hypot(sine, cosine)) / length);
    }
    return loudest;
  }

  private decode(flags: string): Buffer {
    const words = ["-v", "error", "-i", this.file, ...flags.split(" "), "-"];
    const { stdout, stderr } = spawnSync(fromXtask("FFMPEG"), words, { maxBuffer: 1e9 });
    expect(stderr.toString()).toBe("");
    return stdout;
  }
}

export function expectColors(
  seen: number[][],
  wanted: number[][],
  tolerance = COLOR_TOLERANCE,
): void {
  const errors = wanted.flat().map((value, at) => Math.abs(value - (seen.flat()[at] ?? NaN)));
  const message = `${JSON.stringify(seen)} should be near ${JSON.stringify(wanted)}`;
  expect(Math.max(...errors), message).toBeLessThanOrEqual(tolerance);
}
