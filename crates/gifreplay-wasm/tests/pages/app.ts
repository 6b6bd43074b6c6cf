/** A user's program, for each way of loading the package. It uses both entry points. */

import { createOverlay } from "gifreplay/overlay";
import { report } from "./outcome.js";
import { addCanvas, captureFrames, painter } from "./painters.js";

report(async (recorder) => {
  const canvas = addCanvas();
  await captureFrames(recorder, canvas, await painter(canvas, "2d"), [0, 10]);
  await createOverlay(recorder).open();
});
