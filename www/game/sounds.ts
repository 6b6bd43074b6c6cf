/** The game's sound effects. Each is one tone that slides and fades. */

import type { Effect } from "./world";

type Tone = [shape: OscillatorType, fromHertz: number, toHertz: number, seconds: number];

const TONES: Record<Effect, Tone> = {
  launch: ["triangle", 180, 520, 0.18],
  land: ["triangle", 392, 392, 0.35],
  gem: ["sine", 1050, 1570, 0.12],
  miss: ["sawtooth", 160, 50, 0.45],
};

export class Sounds {
  private readonly context = new AudioContext();
  /** Every sound passes through here on its way to the speakers. */
  readonly master = new GainNode(this.context, { gain: 0.3 });

  constructor() {
    this.master.connect(this.context.destination);
  }

  /** A browser lets sound start only on a press. */
  wake(): void {
    void this.context.resume();
  }

  /** A streak raises the pitch. */
  play(effect: Effect, streak: number): void {
    const { context } = this;
    const [type, frequency, toHertz, seconds] = TONES[effect];
    const [now, detune] = [context.currentTime, Math.min(streak, 12) * 100];
    const tone = new OscillatorNode(context, { type, frequency, detune });
    const fade = new GainNode(context);
    tone.frequency.setValueAtTime(frequency, now);
    tone.frequency.exponentialRampToValueAtTime(toHertz, now + seconds);
    fade.gain.setValueAtTime(1, now).exponentialRampToValueAtTime(0.001, now + seconds);
    tone.connect(fade).connect(this.master);
    tone.start(now);
    tone.stop(now + seconds);
  }
}
