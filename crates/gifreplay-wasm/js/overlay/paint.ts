import type { Clip } from "../types.js";

/** Draws one of the clip's frames, and gives the canvas that width. */
export async function paint(
  canvas: HTMLCanvasElement,
  clip: Clip,
  frame: number,
  width = clip.width,
): Promise<void> {
  const { data, height } = await clip.frameAt(clip.frameTimes[frame] ?? 0, { width });
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.putImageData(new ImageData(data, width, height), 0, 0);
}
