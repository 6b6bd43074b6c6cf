/** The game's loop and its one button. It knows nothing of gifreplay. */

import { drawScore, drawTitle, drawWorld } from "./draw";
import { World } from "./world";

const STEP_SECONDS = 1 / 120;
/** A press that was meant for the round's last moment must not start the next. */
const RESULT_SECONDS = 1;

export class Game {
  afterDraw: ((timeMs: number) => void) | undefined;
  onMoment: ((name: string) => void) | undefined;
  private world = this.newWorld();
  /** Between rounds, the game plays itself. */
  private isPlaying = false;
  private isPaused = false;
  private title = "Slingshot";
  private lockedSeconds = 0;
  private owedSeconds = 0;
  private best = 0;

  constructor(readonly canvas: HTMLCanvasElement) {
    const pen = canvas.getContext("2d", { alpha: false });
    if (!pen) throw new Error("this browser has no 2D canvas");
    canvas.addEventListener("pointerdown", () => this.press());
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
      if (this.isPlaying) drawScore(pen, this.world);
      else drawTitle(pen, this.title, "Tap or press Space to let go. Be quick, for a streak.");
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

  private press(): void {
    if (this.isPlaying) this.world.launch();
    else if (this.lockedSeconds <= 0) [this.world, this.isPlaying] = [this.newWorld(), true];
  }

  private step(): void {
    const { world } = this;
    world.step(STEP_SECONDS);
    this.lockedSeconds -= STEP_SECONDS;
    if (!this.isPlaying) {
      if (world.isAimed) world.launch();
    } else if (world.secondsLeft <= 0) {
      this.best = Math.max(this.best, world.score);
      this.title = `${world.score} points · best ${this.best}`;
      [this.isPlaying, this.lockedSeconds] = [false, RESULT_SECONDS];
    }
  }

  private newWorld(): World {
    return new World((name) => this.onMoment?.(name));
  }
}
