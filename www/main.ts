/// <reference types="vite/client" />

import { Game } from "./game/loop";
import { addReplay } from "./replay";
import replaySource from "./replay.ts?raw";

const STATS_INTERVAL_MS = 250;

function show(selector: string, text: string): void {
  document.querySelector(selector)?.replaceChildren(text);
}

async function main(): Promise<void> {
  show("code", replaySource);
  const game = new Game(document.querySelector("canvas") as HTMLCanvasElement);
  const [recorder, overlay] = await addReplay(game);
  const button = document.querySelector("button") as HTMLButtonElement;
  button.addEventListener("click", () => {
    // Space belongs to the game, and would press a focused button again.
    button.blur();
    void overlay.open();
  });
  for (;;) {
    const { seconds, frames, bytes, workingBytes, droppedFrames } = await recorder.stats();
    const megabytes = (bytes + workingBytes) / 1e6;
    show("#seconds", `${seconds.toFixed(1)} s`);
    show("#frames", String(frames));
    show("#memory", `${megabytes.toFixed(1)} / ${recorder.settings.budgetMb} MB`);
    show("#dropped", String(droppedFrames));
    await new Promise((resolve) => setTimeout(resolve, STATS_INTERVAL_MS));
  }
}

main().catch((error: unknown) => show("#problem", String(error)));
