import { createRecorder, type Recorder } from "gifreplay";
import { createOverlay, type Overlay } from "gifreplay/overlay";
import type { Game } from "./game/loop";

export async function addReplay(game: Game): Promise<[Recorder, Overlay]> {
  const recorder = await createRecorder();
  game.afterDraw = (time) => recorder.capture(game.canvas, time);
  game.onMoment = (name) => recorder.mark(name);
  return [recorder, createOverlay(recorder, { onOpen: game.pause, onClose: game.resume })];
}
