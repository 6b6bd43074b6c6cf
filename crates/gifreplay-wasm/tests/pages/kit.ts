/** Gives the tests the package and the helpers inside a page. */

import * as gifreplay from "gifreplay";
import { createOverlay, type Overlay, type OverlayOptions } from "gifreplay/overlay";
import * as painters from "./painters.js";
import * as scene from "./scene.js";

const warnings: { code: string; message: string }[] = [];

function newRecorder(options?: gifreplay.RecorderOptions): Promise<gifreplay.Recorder> {
  const onWarning = ({ code, message }: Error & { code: string }) =>
    warnings.push({ code, message });
  return gifreplay.createRecorder({ onWarning, ...options });
}

/** What the game heard: the overlay's callbacks and its own listeners. */
const heard: string[] = [];

/** A game with the overlay, that has recorded four seconds with a marker after the first. */
async function startGame(options?: OverlayOptions, draw = (n: number) => scene.scene(n, 640, 360)) {
  const canvas = painters.addCanvas(640, 360);
  (await painters.painter(canvas, "2d"))(0);
  const recorder = await newRecorder();
  const [onOpen, onClose] = [() => heard.push("open"), () => heard.push("close")];
  const overlay = createOverlay(recorder, { onOpen, onClose, ...options });
  for (const type of ["keydown", "keyup"] as const) {
    document.addEventListener(type, ({ code }) => heard.push(`${type} ${code}`), true);
  }
  window.addEventListener("pointerdown", () => heard.push("pointerdown"));
  await scene.pushFrames(recorder, 0, 21, draw);
  recorder.mark("Boss <img src=x onerror=alert(1)>");
  await scene.pushFrames(recorder, 21, 80, draw);
  window.game = { canvas, recorder, overlay };
}

const helpers = { ...painters, ...scene, newRecorder, startGame, warnings, heard };
const kit = { ...gifreplay, createOverlay, ...helpers };

declare global {
  interface Window {
    kit: typeof kit;
    game: { canvas: HTMLCanvasElement; recorder: gifreplay.Recorder; overlay: Overlay };
  }
}

window.kit = kit;
