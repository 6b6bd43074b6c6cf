/** Finds what this browser can encode. */

import { canEncodeAudio, canEncodeVideo, Quality } from "mediabunny";
import type { Codecs } from "../types.js";
import { CHANNELS } from "./sound.js";

/** Opus takes no other of the usual rates. */
export const SAMPLE_RATE = 48_000;

/** From the one that most sites and players take, each with the library's name for it. */
export const VIDEO_CODECS = { h264: "avc", vp9: "vp9", av1: "av1" } as const;
const SOUND_CODECS = ["aac", "opus"] as const;

/** Windows encodes AAC at only a few bitrates, and these include its lowest two. */
const SOUND_BITRATES = [128_000, 96_000, 64_000, 48_000, 32_000, 24_000, 16_000];

export type VideoCodec = keyof typeof VIDEO_CODECS;
export type SoundCodec = (typeof SOUND_CODECS)[number];

export async function findCodecs(size: { width: number; height: number }): Promise<Codecs> {
  const quality = new Quality({ quality: "high", preferBitrate: true });
  const video = await first(Object.keys(VIDEO_CODECS) as VideoCodec[], (codec) =>
    canEncodeVideo(VIDEO_CODECS[codec], { ...size, quality }),
  );
  const sound = await first(SOUND_CODECS, (codec) => takesBitrate(codec, 128_000));
  return { video, sound };
}

/** The highest bitrate up to `most` that the encoder takes, or else its lowest. */
export async function soundBitrate(codec: SoundCodec, most: number): Promise<number> {
  let lowest = 0;
  for (const bitrate of SOUND_BITRATES) {
    if (!(await takesBitrate(codec, bitrate))) continue;
    lowest = bitrate;
    if (bitrate <= most) break;
  }
  return lowest;
}

function takesBitrate(codec: SoundCodec, bitrate: number): Promise<boolean> {
  const quality = new Quality({ bitrate });
  return canEncodeAudio(codec, { sampleRate: SAMPLE_RATE, numberOfChannels: CHANNELS, quality });
}

async function first<T>(choices: readonly T[], works: (choice: T) => Promise<boolean>) {
  for (const choice of choices) if (await works(choice)) return choice;
  return undefined;
}
