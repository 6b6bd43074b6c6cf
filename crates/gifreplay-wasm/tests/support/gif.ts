/** Reads GIFs back with omggif, a decoder that we did not write. */

import { expect } from "@playwright/test";
import { GifReader } from "omggif";
import { sceneColors, type Rgb } from "../pages/scene.js";

export class Decoded {
  readonly width: number;
  readonly height: number;
  /** In hundredths of a second. */
  readonly delays: number[] = [];
  /** Each frame as it shows, in RGBA. */
  readonly frames: Uint8Array[] = [];
  /** 0 is forever, and null is no loop block. */
  readonly repeats: number | null;

  constructor(readonly bytes: Buffer) {
    const reader = new GifReader(bytes);
    [this.width, this.height, this.repeats] = [reader.width, reader.height, reader.loopCount()];
    const screen = new Uint8Array(this.width * this.height * 4);
    for (let index = 0; index < reader.numFrames(); index++) {
      const { delay, disposal } = reader.frameInfo(index);
      if (disposal > 1) throw new Error("this reader only keeps the picture beneath");
      reader.decodeAndBlitFrameRGBA(index, screen);
      this.frames.push(screen.slice());
      this.delays.push(delay);
    }
  }

  static async of(gif: Blob | number[]): Promise<Decoded> {
    return new Decoded(
      Array.isArray(gif) ? Buffer.from(gif) : Buffer.from(await gif.arrayBuffer()),
    );
  }

  get seconds(): number {
    return this.delays.reduce((sum, delay) => sum + delay, 0) / 100;
  }

  /** The colour at a share of the way across and down. */
  color(frame: number, across: number, down: number): number[] {
    const offset =
      (Math.floor(down * this.height) * this.width + Math.floor(across * this.width)) * 4;
    return [...(this.frames.at(frame)?.subarray(offset, offset + 3) ?? [])];
  }

  expectColor(frame: number, across: number, down: number, wanted: Rgb, tolerance = 2): void {
    const found = this.color(frame, across, down);
    const isNear = wanted.every(
      (value, index) => Math.abs(value - (found[index] ?? NaN)) <= tolerance,
    );
    expect(isNear ? wanted : found, `frame ${frame} at ${across}, ${down}`).toEqual(wanted);
  }

  /** Checks that the frames are these ones of the scene, upright. */
  expectScene(numbers: number[], tolerance?: number): void {
    expect(this.frames).toHaveLength(numbers.length);
    numbers.forEach((number, frame) => {
      sceneColors(number).forEach((color, quarter) => {
        this.expectColor(
          frame,
          quarter % 2 ? 0.75 : 0.25,
          quarter > 1 ? 0.75 : 0.25,
          color,
          tolerance,
        );
      });
    });
  }
}

/** The whole numbers from `start` up to but not including `end`. */
export function range(start: number, end: number, step = 1): number[] {
  return Array.from(
    { length: Math.ceil((end - start) / step) },
    (_, index) => start + index * step,
  );
}
