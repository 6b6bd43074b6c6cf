/** Opens the core's editor on a clip, and reads what it has selected as the options of a save. */

import instantiate, { Editor, isPixelArt, Row } from "#editor";
import { numbers } from "../numbers.js";
import type { Clip, Recorder, SaveOptions, SizeCap } from "../types.js";
import { wasmLoader } from "../wasm.js";
import type { Setup } from "./setup.js";

declare const EDITOR_WASM: string;

const loadWasm = wasmLoader(EDITOR_WASM, instantiate);

/** Stands in for the size on screen of a game that pushes pixels, and so shows us no canvas. */
const USUAL_PLAYED_WIDTH = 640;

/** It starts with the choices that the player made in the `earlier` one. */
export async function openEditor(
  recorder: Recorder,
  clip: Clip,
  { last, caps }: Setup,
  earlier?: Editor,
): Promise<Editor> {
  await loadWasm();
  const { width, height, fps, frameTimes } = clip;
  const edges = Float64Array.from([...frameTimes, frameTimes.length > 0 ? clip.seconds : 0]);
  const markers = Float64Array.from(clip.markers, ({ time }) => time);
  const capBytes = Float64Array.from(caps, ({ maxBytes }) => maxBytes);
  const playedWidth = await playedWidthOfPixelArt(recorder, clip);
  const { settings } = recorder;
  const editor = new Editor(width, height, fps, edges, markers)
    .withGame(last, capBytes, playedWidth, recorder.codecs !== undefined)
    .withSettings(settings.enabled, settings.fps, settings.budgetMb, settings.seconds);
  return earlier ? editor.withChoicesOf(earlier) : editor;
}

async function playedWidthOfPixelArt({ screen }: Recorder, clip: Clip) {
  if (clip.frameTimes.length === 0) return undefined;
  const { data, width, height } = await clip.frameAt(clip.seconds);
  const isArt = screen?.isPixelated || isPixelArt(new Uint8Array(data.buffer), width, height);
  return isArt ? screen?.playedWidth || USUAL_PLAYED_WIDTH : undefined;
}

/** In the pixels of the whole clip, so it must apply before the trim. */
export function cropOf(editor: Editor) {
  const crop = editor.crop();
  if (!crop) return undefined;
  const [x, y, width, height] = numbers(crop);
  return { x, y, width, height };
}

/** The first of the two numbers that stand for a row's chosen option. */
export function chosenValue(editor: Editor, row: Row): number {
  return editor.options(row)[editor.chosen(row) * 2] ?? 0;
}

/** A cap that the player picks takes the place of the game's own, so both keys are given. */
export function selectionOf(editor: Editor): SaveOptions {
  const [start, end, width, enlarge, speed, fps, pingPong] = numbers(editor.selection());
  const sizeCap = editor.capSite(editor.chosen(Row.Cap))?.toLowerCase() as SizeCap | undefined;
  const capBytes = chosenValue(editor, Row.Cap);
  return {
    format: editor.isVideo() ? "mp4" : "gif",
    ...{ start, end, crop: cropOf(editor), cropsFirst: true },
    ...{ speed, fps: fps || undefined, pingPong: pingPong > 0 },
    ...(enlarge > 1 ? { enlarge } : { width: width || undefined }),
    ...(capBytes > 0 && { sizeCap, maxBytes: sizeCap ? undefined : capBytes }),
  };
}
