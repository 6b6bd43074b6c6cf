/** A game that runs in a worker, on a canvas that the page handed over. */

import { outcomeOf } from "./outcome.js";
import { captureFrames, painter } from "./painters.js";

onmessage = async ({ data: canvas }: MessageEvent<OffscreenCanvas>) => {
  const paint = await painter(canvas, "2d");
  postMessage(await outcomeOf((recorder) => captureFrames(recorder, canvas, paint, [0, 10])));
};
