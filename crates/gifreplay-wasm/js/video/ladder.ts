/**
 * What a video looks like at each bitrate. Browsers' encoders all take a bitrate, and few take a
 * quantizer, so that is the one number which a quality sets and a size cap searches for.
 */

import type { GifOptions } from "../types.js";

export interface Picture {
  width: number;
  height: number;
  fps: number;
}

/** The bitrate of the default quality, for that many pixels a second. */
const USUAL = { quality: 80, bitrate: 12e6, pixelRate: 1280 * 720 * 30 };
/** Twice the pixels, or twice the frames, need less than twice the bits. */
const GROWTH = 0.75;
const QUALITY_PER_DOUBLING = 15;

/** Below this share of the bitrate that a clip needs, a smaller picture beats a coarser one. */
const COARSEST_SHARE = 0.2;
/** The rate is halved once the picture is down to this share of its pixels. */
const SMALL_AREA = 1 / 4;
const FLUID_FPS = 14;
/** Hardware encoders refuse much less. */
const SHORTEST_SIDE = 64;

const pixelRate = ({ width, height, fps }: Picture): number => width * height * fps;

export function bitrateOf(picture: Picture, quality = USUAL.quality): number {
  const doublings = (quality - USUAL.quality) / QUALITY_PER_DOUBLING;
  return USUAL.bitrate * (pixelRate(picture) / USUAL.pixelRate) ** GROWTH * 2 ** doublings;
}

export function qualityOf(picture: Picture, bitrate: number): number {
  const quality = USUAL.quality + QUALITY_PER_DOUBLING * Math.log2(bitrate / bitrateOf(picture));
  return Math.min(Math.max(Math.round(quality), 1), 100);
}

/** The picture to encode when only `share` of the bitrate that `full` needs is to be had. */
export function lowered(full: Picture, share: number, keep: GifOptions["keep"]): Picture {
  const pixelShare = (share / COARSEST_SHARE) ** (1 / GROWTH);
  if (pixelShare >= 1 || keep === "both") return full;
  // Keeping one frame in a whole number of them leaves motion even.
  const oneIn = (wanted: number, lowestFps: number): number =>
    Math.max(Math.min(Math.ceil(wanted), Math.floor(full.fps / lowestFps)), 1);
  if (keep === "size") return { ...full, fps: full.fps / oneIn(1 / pixelShare, 1) };
  const step = keep === "rate" ? 1 : oneIn(SMALL_AREA / pixelShare, FLUID_FPS);
  const leastScale = SHORTEST_SIDE / Math.min(full.width, full.height);
  const scale = Math.max(Math.sqrt(pixelShare * step), leastScale);
  const side = (length: number) => (scale < 1 ? 2 * Math.round((length * scale) / 2) : length);
  return { width: side(full.width), height: side(full.height), fps: full.fps / step };
}
