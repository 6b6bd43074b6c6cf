/** Looks at a snapshot without recording it, so that a recording starts with its first picture. */

import { Reading } from "#core";

/** Large enough that a line of text still shows. */
const SIDE = 256;

export function glanceAt(bitmap: ImageBitmap, context: OffscreenCanvasRenderingContext2D): Reading {
  Object.assign(context.canvas, { width: SIDE, height: SIDE });
  context.drawImage(bitmap, 0, 0, SIDE, SIDE);
  const { data } = context.getImageData(0, 0, SIDE, SIDE);
  const [, , , alpha] = data;
  if (data.some((value, at) => value !== (at % 4 === 3 ? alpha : 0))) return Reading.Picture;
  return alpha === 0 ? Reading.Transparent : alpha === 255 ? Reading.Black : Reading.Picture;
}
