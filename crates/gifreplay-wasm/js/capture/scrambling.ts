/**
 * To foil fingerprinting, some browsers change what is read from a canvas, and raise no error.
 * Only a picture whose pixels are known can show it.
 */

/** A browser adds noise to a few dozen pixels of a read, and leaves a flat picture alone. */
const SIDE = 64;
/** Noise flips a channel's lowest bits. Anything further off is another picture altogether. */
const NOISE_LIMIT = 8;

export type Scrambling = "noise" | "replaced";

/** What this thread's browser does to a read, if anything. */
export function findScrambling(context: OffscreenCanvasRenderingContext2D): Scrambling | undefined {
  const known = new ImageData(SIDE, SIDE);
  known.data.set(known.data.map((_, index) => (index % 4 === 3 ? 255 : index % 251)));
  Object.assign(context.canvas, { width: SIDE, height: SIDE });
  context.putImageData(known, 0, 0);
  const errors = context
    .getImageData(0, 0, SIDE, SIDE)
    .data.map((value, index) => Math.abs(value - (known.data[index] ?? 0)));
  if (errors.some((error) => error > NOISE_LIMIT)) return "replaced";
  return errors.some((error) => error > 0) ? "noise" : undefined;
}
