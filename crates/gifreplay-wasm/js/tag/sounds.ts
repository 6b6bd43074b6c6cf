/** Finds what the game plays, in Web Audio and in media elements, and stops it under the overlay. */

import { hook } from "../capture/hook.js";
import { isOurs } from "./ours.js";

type Player = AudioContext | HTMLMediaElement;

const ignore = (): void => undefined;

export class Sounds {
  /** The open contexts that reach the speakers. For video, each has a node with all that it plays. */
  readonly contexts = new Map<AudioContext, GainNode | undefined>();
  /** The elements that are playing. */
  readonly elements = new Set<HTMLMediaElement>();
  /** The elements that the game plays through a context. */
  readonly routed = new WeakSet<HTMLMediaElement>();
  /** Hears of each change to those. */
  onChange: () => void = ignore;
  /** While the game is held, what is to play afterwards. */
  private held: Set<Player> | undefined;

  constructor(
    private readonly isRecorded: boolean,
    private readonly signal: AbortSignal,
  ) {
    this.watchConnections();
    this.watchControls(AudioContext.prototype, "resume", "suspend");
    this.watchControls(HTMLMediaElement.prototype, "play", "pause");
    // An element with `autoplay` starts with no call.
    const onPlay = ({ target }: Event): void => {
      if (target instanceof HTMLMediaElement) this.addElement(target);
    };
    window.addEventListener("play", onPlay, { capture: true, signal });
  }

  get isHeld(): boolean {
    return this.held !== undefined;
  }

  hold(): void {
    const contexts = [...this.contexts.keys()].filter(({ state }) => state === "running");
    const elements = [...this.elements].filter(({ paused }) => !paused);
    for (const context of contexts) context.suspend().catch(ignore);
    for (const element of elements) element.pause();
    this.held = new Set([...contexts, ...elements]);
  }

  release(): void {
    const { held = [] } = this;
    this.held = undefined;
    for (const player of held) {
      (player instanceof AudioContext ? player.resume() : player.play()).catch(ignore);
    }
  }

  /** Many games restart their sound at any click, which under the overlay has to wait. */
  private watchControls(prototype: Player, start: string, stop: string): void {
    const isPutOff = (player: Player): boolean => {
      if (player instanceof HTMLMediaElement) {
        if (isOurs(player)) return false;
        this.addElement(player);
      }
      return this.held?.add(player) !== undefined;
    };
    const forget = (player: Player) => this.held?.delete(player);
    hook(
      prototype,
      start,
      (real) =>
        function () {
          return isPutOff(this) ? Promise.resolve() : real.call(this);
        },
      this.signal,
    );
    hook(
      prototype,
      stop,
      (real) =>
        function () {
          forget(this);
          return real.call(this);
        },
      this.signal,
    );
  }

  private watchConnections(): void {
    const busFor = (node: AudioNode, target: unknown): GainNode | undefined => {
      if (node instanceof MediaElementAudioSourceNode) this.routed.add(node.mediaElement);
      const { context } = node;
      if (target !== context.destination || !(context instanceof AudioContext)) return undefined;
      if (!this.contexts.has(context)) this.addContext(context);
      return this.contexts.get(context);
    };
    for (const name of ["connect", "disconnect"]) {
      hook(
        AudioNode.prototype,
        name,
        (real) =>
          function (...args) {
            const result = real.apply(this, args);
            const bus = busFor(this, args[0]);
            if (bus) real.call(this, bus, ...args.slice(1));
            return result;
          },
        this.signal,
      );
    }
  }

  private addContext(context: AudioContext): void {
    if (context.state === "closed") return;
    this.contexts.set(context, this.isRecorded ? new GainNode(context) : undefined);
    context.addEventListener("statechange", () => {
      if (context.state === "closed") this.contexts.delete(context);
      this.onChange();
    });
    this.onChange();
  }

  private addElement(element: HTMLMediaElement): void {
    if (this.elements.has(element)) return;
    // Some games make an element for each shot, and one that failed to play never says so.
    for (const other of this.elements) if (other.paused) this.elements.delete(other);
    this.elements.add(element);
    this.onChange();
  }
}
