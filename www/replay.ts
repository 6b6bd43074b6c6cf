import { createRecorder, type Recorder } from "gifreplay";
import { createOverlay, type Overlay } from "gifreplay/overlay";
import type { Game } from "./game/loop";

export async function addReplay(game: Game): Promise<[Recorder, Overlay]> {
  const recorder = await createRecorder();
  game.afterDraw = (time) => recorder.capture(game.canvas, time);
  game.onMoment = (name) => recorder.mark(name);
  // The demo that plays between rounds must not push the player's round out of the buffer.
  game.addEventListener("screen", () => {
    if (game.screen === "result") recorder.pause();
    else if (recorder.paused) recorder.resume();
    else recorder.clear(); // the first round replaces the title's demo
  });
  const overlay = createOverlay(recorder, {
    quickSaveKey: "F8",
    gif: { projectName: "Slingshot" },
    onOpen: game.pause,
    onClose: game.resume,
  });
  return [recorder, overlay];
}
