/** The awkward game that draws in a worker. */

import { painter } from "./painters.js";

onmessage = async ({ data: canvas }: MessageEvent<OffscreenCanvas>) => {
  const paint = await painter(canvas, "2d");
  let frame = 0;
  requestAnimationFrame(function draw() {
    paint(frame++ % 144);
    postMessage(null);
    requestAnimationFrame(draw);
  });
};
