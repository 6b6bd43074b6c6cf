/** The game's timers and animation frames, which wait while the overlay is open. */

import { hook, type Method } from "../capture/hook.js";
import type { Clocks } from "./clocks.js";

/** Games divide by the time between frames, so after a pause that is still at least this. */
const LEAST_STEP_MS = 0.1;

interface Wait {
  /** The browser's id for it now. The game keeps the first. */
  browserId: number;
  /** Asks the browser again, for the time that was left. */
  restart: () => number;
}

/** The callbacks of one kind that have yet to run. */
class Waits {
  readonly byId = new Map<number, Wait>();
  private isHeld = false;

  constructor(private readonly cancelInBrowser: (id: number) => void) {}

  add(wait: Wait): number {
    this.byId.set(wait.browserId, wait);
    if (this.isHeld) this.cancelInBrowser(wait.browserId);
    return wait.browserId;
  }

  readonly cancel = (given: unknown): void => {
    const id = Number(given);
    this.cancelInBrowser(this.byId.get(id)?.browserId ?? id);
    this.byId.delete(id);
  };

  hold(): void {
    this.isHeld = true;
    for (const wait of this.byId.values()) this.cancelInBrowser(wait.browserId);
  }

  release(): void {
    // The overlay also closes when it has failed to open.
    if (!this.isHeld) return;
    this.isHeld = false;
    for (const wait of this.byId.values()) wait.browserId = wait.restart();
  }
}

export class Timers {
  private readonly timers = new Waits(clearTimeout);
  private readonly frames = new Waits(cancelAnimationFrame);
  private latestFrame = { realMs: NaN, gameMs: -Infinity };

  constructor(
    private readonly clocks: Clocks,
    signal: AbortSignal,
  ) {
    const wrappers: Record<string, Method> = {
      setTimeout: (handler, delay, ...args) => this.setTimer(false, handler, delay, args),
      setInterval: (handler, delay, ...args) => this.setTimer(true, handler, delay, args),
      clearTimeout: this.timers.cancel,
      clearInterval: this.timers.cancel,
      requestAnimationFrame: (callback) => this.requestFrame(callback as FrameRequestCallback),
      cancelAnimationFrame: this.frames.cancel,
    };
    for (const [name, wrapper] of Object.entries(wrappers)) {
      hook(window, name, () => wrapper, signal);
    }
  }

  hold(): void {
    this.timers.hold();
    this.frames.hold();
  }

  release(): void {
    this.timers.release();
    this.frames.release();
  }

  private setTimer(repeats: boolean, handler: unknown, delay: unknown, args: unknown[]): number {
    const clock = this.clocks.page;
    const delayMs = Number(delay) | 0;
    let dueMs = clock.now() + delayMs;
    const run = (): void => {
      if (repeats) dueMs = clock.now() + delayMs;
      else this.timers.byId.delete(id);
      if (typeof handler === "function") handler.apply(window, args);
      // eslint-disable-next-line @typescript-eslint/no-implied-eval -- The game gave source text.
      else setTimeout(handler as string);
    };
    const start = () => Number(repeats ? setInterval(run, delayMs) : setTimeout(run, delayMs));
    const runAfterPause = (): void => {
      if (repeats) wait.browserId = start();
      run();
    };
    const restart = () => Number(setTimeout(runAfterPause, Math.ceil(dueMs - clock.now())));
    const wait = { browserId: start(), restart };
    const id = this.timers.add(wait);
    return id;
  }

  private requestFrame(callback: FrameRequestCallback): number {
    // The browser's own refusal.
    if (typeof callback !== "function") return requestAnimationFrame(callback);
    const restart = () =>
      requestAnimationFrame((realMs) => {
        this.frames.byId.delete(id);
        callback(this.frameTime(realMs));
      });
    const id = this.frames.add({ browserId: restart(), restart });
    return id;
  }

  private frameTime(realMs: number): number {
    if (realMs !== this.latestFrame.realMs) {
      const gameMs = Math.max(this.clocks.page.at(realMs), this.latestFrame.gameMs + LEAST_STEP_MS);
      this.latestFrame = { realMs, gameMs };
    }
    return this.latestFrame.gameMs;
  }
}
