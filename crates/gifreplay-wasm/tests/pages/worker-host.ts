/** The page around worker-game.ts. */

import type { Outcome } from "./outcome.js";
import { addCanvas } from "./painters.js";

const canvas = addCanvas().transferControlToOffscreen();
const game = new Worker("./game.js", { type: "module" });
game.postMessage(canvas, [canvas]);
window.outcome = new Promise((resolve) => {
  game.onmessage = ({ data }: MessageEvent<Outcome>) => resolve(data);
});
