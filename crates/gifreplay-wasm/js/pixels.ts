/** Pictures and colours as the caller has them. */

import * as check from "./check.js";
import type { RawImage, Watermark } from "./types.js";

// By tag rather than by class, so that arrays and canvases from another window count.
export function hasTag(value: unknown, ...tags: string[]): boolean {
  return tags.includes(
    (value as { [Symbol.toStringTag]?: string } | null)?.[Symbol.toStringTag] ?? "",
  );
}

const bytes = check.expecting("a Uint8Array or a Uint8ClampedArray", (value) =>
  hasTag(value, "Uint8Array", "Uint8ClampedArray"),
);

export function checkImage(image: RawImage, name: string): void {
  check.anObject(image, name);
  const { data, width, height } = image;
  bytes(data, `${name}.data`);
  check.side(width, `${name}.width`);
  check.side(height, `${name}.height`);
  const needed = width * height * 4;
  if (data.length < needed) {
    const reason = `it is too short: ${width}x${height} needs ${needed} bytes, not ${data.length}`;
    throw check.invalid(`${name}.data`, reason);
  }
}

/** Copies only the picture's bytes: the view may be a window on a game's whole memory. */
export function copyOf({ data, width, height }: RawImage): RawImage & {
  data: Uint8Array<ArrayBuffer>;
} {
  return { data: new Uint8Array(data.subarray(0, width * height * 4)), width, height };
}

function scratch(width: number, height: number): OffscreenCanvasRenderingContext2D | null {
  if (typeof OffscreenCanvas === "undefined") return null;
  return new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
}

export function pixelsOf(image: Watermark["image"], name: string): RawImage {
  if ("data" in image) {
    checkImage(image, name);
    return image;
  }
  const width = "naturalWidth" in image ? image.naturalWidth : image.width;
  const height = "naturalHeight" in image ? image.naturalHeight : image.height;
  const context = width > 0 && height > 0 ? scratch(width, height) : null;
  if (!context) throw check.invalid(name, "it must be raw pixels, or an image that has loaded");
  try {
    context.drawImage(image, 0, 0);
    return context.getImageData(0, 0, width, height);
  } catch (error) {
    throw check.invalid(name, `it cannot be read: ${String(error)}`);
  }
}

/** An opaque CSS colour as 0xRRGGBB. Without a canvas to parse it, only hexadecimal is known. */
export function colorOf(css: string, name: string): number {
  const context = scratch(1, 1);
  // A canvas ignores a colour that it cannot parse, and gives most others back in hexadecimal.
  if (context) for (const style of ["transparent", css]) context.fillStyle = style;
  const parsed = (context?.fillStyle ?? css) as string;
  const hex = /^#([\da-f]{3}|[\da-f]{6})$/i.exec(parsed)?.[1];
  if (hex) return parseInt(hex.length === 3 ? hex.replace(/./g, "$&$&") : hex, 16);
  const rgba = paint([parsed]);
  if (context && (rgba & 0xff) === 0xff) return rgba >>> 8;
  throw check.invalid(name, `it must be an opaque colour such as "#102030", not "${css}"`);
}

/** CSS colours laid on black, from the bottom up, as 0xRRGGBB. */
export function blend(colors: string[]): number {
  return paint(["#000", ...colors]) >>> 8;
}

/** Paints the colours over each other, and returns 0xRRGGBBAA. */
function paint(colors: string[]): number {
  const context = scratch(1, 1);
  if (!context) return 0;
  for (const color of colors) {
    context.fillStyle = color;
    context.fillRect(0, 0, 1, 1);
  }
  return new DataView(context.getImageData(0, 0, 1, 1).data.buffer).getUint32(0);
}
