/** The game's loop and its one button. It knows nothing of gifreplay. */

import { drawScore, drawTitle, drawWorld } from "./draw";
import { Sounds } from "./sounds";
import { World } from "./world";

const STEP_SECONDS = 1 / 120;
/** A press that was meant for the round's last moment must not start the next. */
const RESULT_SECONDS = 1;

/** On the title and result screens, the game plays itself. */
export type Screen = "title" | "round" | "result";

/** It sends a `screen` event whenever that changes. */
export class Game extends EventTarget {
  screen: Screen = "title";
  /** The latest round's. */
  score = 0;
  best = 0;
  readonly sounds = new Sounds();
  afterDraw: ((timeMs: number) => void) | undefined;
  onMoment: ((name: string) => void) | undefined;
  private world = this.newWorld();
  private isPaused = false;
  private lockedSeconds = 0;
  private owedSeconds = 0;

  constructor(readonly canvas: HTMLCanvasElement) {
    super();
    const pen = canvas.getContext("2d", { alpha: false });
    if (!pen) throw new Error("this browser has no 2D canvas");
    canvas.addEventListener("pointerdown", () => {
      // The result has buttons of its own, and a tap that misses one must not dismiss it.
      if (this.screen !== "result") this.press();
    });
    window.addEventListener("keydown", (event) => {
      if (event.code !== "Space" || event.target instanceof HTMLButtonElement) return;
      event.preventDefault();
      if (!event.repeat) this.press();
    });

    let before = performance.now();
    const onFrame = (now: number): void => {
      requestAnimationFrame(onFrame);
      const seconds = Math.min((now - before) / 1000, 0.1);
      before = now;
      if (this.isPaused) return;
      for (this.owedSeconds += seconds; this.owedSeconds > 0; this.owedSeconds -= STEP_SECONDS) {
        this.step();
      }
      drawWorld(pen, this.world);
      if (this.screen === "round") drawScore(pen, this.world);
      if (this.screen === "title") drawTitle(pen, "Slingshot");
      this.afterDraw?.(now);
    };
    requestAnimationFrame(onFrame);
  }

  readonly pause = (): void => {
    this.isPaused = true;
  };

  readonly resume = (): void => {
    this.isPaused = false;
  };

  readonly press = (): void => {
    this.sounds.wake();
    if (this.screen === "round") {
      this.world.launch();
    } else if (this.lockedSeconds <= 0) {
      this.world = this.newWorld();
      this.show("round");
    }
  };

  private show(screen: Screen): void {
    this.screen = screen;
    this.dispatchEvent(new Event("screen"));
  }

  private step(): void {
    const { world } = this;
    world.step(STEP_SECONDS);
    this.lockedSeconds -= STEP_SECONDS;
    if (this.screen !== "round") {
      if (world.isAimed) world.launch();
    } else if (world.secondsLeft <= 0) {
      [this.score, this.best] = [world.score, Math.max(this.best, world.score)];
      this.lockedSeconds = RESULT_SECONDS;
      this.show("result");
    }
  }

  private newWorld(): World {
    return new World(
      (name) => {
        if (this.screen !== "result") this.onMoment?.(name);
      },
      (effect) => {
        if (this.screen === "round") this.sounds.play(effect, this.world.streak);
      },
    );
  }
}
