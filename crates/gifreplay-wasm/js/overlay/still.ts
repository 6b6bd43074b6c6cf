import type { Editor } from "#editor";
import { numbers } from "../numbers.js";
import type { Clip, GifOptions } from "../types.js";
import { cropOf } from "./editor.js";

/** The frame at the playhead as a PNG, with the crop and the watermark. */
export async function stillOf(editor: Editor, clip: Clip, options: GifOptions): Promise<Blob> {
  const [, , , frame] = numbers(editor.times());
  const [width, height] = numbers(editor.stillSize());
  // Only pixel art is scaled.
  const edits = { crop: cropOf(editor), width, height, filter: "nearest" } as const;
  const pixels = await clip.still(clip.frameTimes[frame] ?? 0, { ...options, ...edits });
  const still = new OffscreenCanvas(width, height);
  still.getContext("2d")?.putImageData(new ImageData(pixels, width, height), 0, 0);
  return still.convertToBlob();
}
