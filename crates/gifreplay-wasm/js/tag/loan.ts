/** Loads the script for video, and lends it the parts of the tag that must exist only once. */

import { onGpuDraw } from "../capture/draws.js";
import type { Recorder, RecorderOptions } from "../types.js";
import * as originals from "./originals.js";
import type { Sounds } from "./sounds.js";

const FILE = "gifreplay.video.js";

export type CreateRecorder = (options: RecorderOptions, sounds: Sounds) => Promise<Recorder>;

/** The element of the script for video, through which the two scripts reach each other. */
export interface Loan extends HTMLScriptElement {
  originals: typeof originals;
  onGpuDraw: typeof onGpuDraw;
  /** That script's answer. */
  createRecorder?: CreateRecorder;
}

/** `nonce` is the tag's own, for a Content-Security-Policy that asks for one. */
export async function loadVideo(nonce: string): Promise<CreateRecorder> {
  const src = new URL(FILE, import.meta.url).href;
  const parts = { src, nonce, originals, onGpuDraw };
  const script: Loan = Object.assign(document.createElement("script"), parts);
  await new Promise((resolve) => {
    script.onload = script.onerror = resolve;
    // It goes on loading once it has left the page, where a game could hear of its failure.
    document.head.appendChild(script).remove();
  });
  if (!script.createRecorder)
    throw new Error(`${src} did not load: put it beside the tag's script`);
  return script.createRecorder;
}
