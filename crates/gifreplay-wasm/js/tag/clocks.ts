/** The clocks that the game reads, which leave out the time under the overlay. */

import { hook } from "../capture/hook.js";

/** Each read moves a stopped clock by this much, so that a loop that waits on it still ends. */
const CREEP_MS = 0.001;

class Clock {
  private lagMs = 0;
  private stoppedAt: number | undefined;

  constructor(private readonly realNow: () => number) {}

  now(): number {
    if (this.stoppedAt === undefined) return this.realNow() - this.lagMs;
    return (this.stoppedAt += CREEP_MS);
  }

  /** What this clock read at a recent time of the real one. */
  at(realMs: number): number {
    return Math.min(realMs - this.lagMs, this.stoppedAt ?? Infinity);
  }

  stop(): void {
    this.stoppedAt = this.now();
  }

  start(): void {
    this.lagMs = this.realNow() - this.now();
    this.stoppedAt = undefined;
  }
}

export class Clocks {
  /** `performance.now`, and the time stamps of frames and events. */
  readonly page = new Clock(() => performance.now());
  private readonly calendar = new Clock(Date.now.bind(Date));

  constructor(signal: AbortSignal) {
    hook(Performance.prototype, "now", () => () => this.page.now(), signal);
    this.shiftDates(signal);
    this.shiftEvents(signal);
  }

  hold(): void {
    this.page.stop();
    this.calendar.stop();
  }

  release(): void {
    this.page.start();
    this.calendar.start();
  }

  private shiftDates(signal: AbortSignal): void {
    const now = () => Math.floor(this.calendar.now());
    const shifted = new Proxy(Date, {
      apply: () => new Date(now()).toString(),
      construct: (real, args, kind) =>
        Reflect.construct(real, args.length > 0 ? args : [now()], kind) as Date,
    });
    hook(Date, "now", () => now, signal);
    hook(Date.prototype, "constructor", () => shifted, signal);
    hook(window, "Date", () => shifted, signal);
  }

  private shiftEvents(signal: AbortSignal): void {
    const { page } = this;
    const real: TypedPropertyDescriptor<number> =
      Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp") ?? {};
    Object.defineProperty(Event.prototype, "timeStamp", {
      get(this: Event) {
        return page.at(real.get?.call(this) ?? 0);
      },
    });
    signal.addEventListener("abort", () => {
      Object.defineProperty(Event.prototype, "timeStamp", real);
    });
  }
}
