/**
 * Brings all of the game's sound to one node, for the recorder. That node is in the game's own
 * context, the *host*, so the usual game is heard directly. Any other context is streamed to it.
 */

import type { VideoRecorder } from "../../video/types.js";
import type { Sounds } from "../sounds.js";
import { Twins } from "./twins.js";

interface Host {
  context: BaseAudioContext;
  mix: GainNode;
  /** What feeds the mix, for each context's bus. */
  inputs: Map<GainNode, AudioNode | undefined>;
}

export class Mixer {
  private host: Host | undefined;
  private twins: Twins | undefined;
  private readonly streams = new WeakMap<GainNode, MediaStream>();

  constructor(
    private readonly recorder: VideoRecorder,
    private readonly sounds: Sounds,
  ) {}

  /** Call this after each change to the game's sounds. */
  update(): void {
    const { sounds } = this;
    if (sounds.isHeld) return;
    for (const element of sounds.elements) {
      (this.twins ??= new Twins(sounds.routed, sounds.onChange)).follow(element);
    }
    const buses = [...sounds.contexts.values(), this.twins?.bus].filter((bus) => bus !== undefined);
    const running = buses.map(({ context }) => context).filter(({ state }) => state === "running");
    const context = running[0];
    if (!context) return;
    const host = this.host?.context === context ? this.host : this.moveTo(context);
    for (const bus of buses) if (!host.inputs.has(bus)) this.feed(host, bus);
  }

  private moveTo(context: BaseAudioContext): Host {
    const old = this.host;
    old?.inputs.forEach((input) => input?.disconnect(old.mix));
    const mix = new GainNode(context);
    this.recorder.listen(mix).catch(reportError);
    return (this.host = { context, mix, inputs: new Map() });
  }

  private feed({ context, mix, inputs }: Host, bus: GainNode): void {
    // Set first, so that a stream that the browser refuses is not tried again.
    inputs.set(bus, undefined);
    const isOwn = bus.context === context;
    const input = isOwn
      ? bus
      : (context as AudioContext).createMediaStreamSource(this.streamOf(bus));
    input.connect(mix);
    inputs.set(bus, input);
  }

  private streamOf(bus: GainNode): MediaStream {
    let stream = this.streams.get(bus);
    if (!stream) {
      const outlet = (bus.context as AudioContext).createMediaStreamDestination();
      bus.connect(outlet);
      this.streams.set(bus, (stream = outlet.stream));
    }
    return stream;
  }
}
