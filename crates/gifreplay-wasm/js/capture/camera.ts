/** Takes the game's canvases to the engine as frames, and keeps track of what goes wrong. */

import * as check from "../check.js";
import type { Link } from "../engine/link.js";
import { GifReplayError, toFailure } from "../errors.js";
import { hasTag } from "../pixels.js";
import type { RecorderOptions } from "../types.js";
import { Diagnosis } from "./diagnosis.js";
import { Freshness, type State } from "./freshness.js";
import { Backdrop, isPixelated, type Canvas } from "./page.js";
import { Source } from "./source.js";
import { Stack } from "./stack.js";

/** One canvas, or a stack from the bottom up. */
export type Canvases = Canvas | readonly Canvas[];

/** How the game wants its canvases to come out. */
export interface Look {
  /** As 0xRRGGBB, in place of the page's. */
  background: number | undefined;
  hud: RecorderOptions["hud"];
}

/** Captures on their way to the worker. This rides out a slow step of a save. */
const MAX_CAPTURES_IN_FLIGHT = 4;

/** The size that a canvas is made with. */
const [DEFAULT_WIDTH, DEFAULT_HEIGHT] = [300, 150];

const checkCanvas = check.expecting("a canvas, or an array of one or more", (value) =>
  hasTag(value, "HTMLCanvasElement", "OffscreenCanvas"),
);

const isStack = (canvases: Canvases): canvases is readonly [Canvas, ...Canvas[]] =>
  Array.isArray(canvases) && canvases.length > 0;

export class Camera {
  isScrambled = false;
  private readonly diagnosis: Diagnosis;
  private readonly freshness: Freshness;
  /** Why the latest capture failed. */
  private failure: GifReplayError | undefined;
  private hasStarted = false;
  /** Whether every frame so far was of a canvas that the game had not given a size. */
  private isUnsized = true;
  /** What the engine was last told. Zero is a canvas that the page does not show as pixel art. */
  private artScale = 0;
  private readonly sources = new WeakMap<Canvas, Source>();
  private readonly backdrop = new Backdrop();
  private stack: Stack | undefined;
  private capturesInFlight = 0;

  constructor(
    private readonly link: Link,
    private readonly look: Look,
    private readonly warn: (warning: GifReplayError) => void,
    private readonly disposal: AbortSignal,
  ) {
    this.diagnosis = new Diagnosis(warn);
    this.freshness = new Freshness(disposal);
  }

  /** Why nothing is being recorded, to explain an empty buffer. */
  get problem(): GifReplayError | undefined {
    return this.failure ?? this.diagnosis.blankness;
  }

  get isBehind(): boolean {
    return this.capturesInFlight >= MAX_CAPTURES_IN_FLIGHT;
  }

  /** Throws for what is no canvas. It runs on every frame of the game, so it reads no style. */
  canRead(canvases: Canvases): boolean {
    if (!isStack(canvases)) return this.source(canvases as Canvas).isReadable;
    for (const layer of canvases) this.source(layer);
    return this.canRead(canvases[0]);
  }

  /** Call this for each capture. In a stack, a still upper layer must not freeze the others. */
  stateOf(canvases: Canvases, timeMs: number): State {
    if (!isStack(canvases)) return this.freshness.take(canvases as Canvas, timeMs);
    const states = canvases.map((layer) => this.freshness.take(layer, timeMs));
    return states.includes("skipped") ? "skipped" : (states[0] as State);
  }

  /** Reads the canvases before it returns, and resolves once the frame is recorded or lost. */
  async record(canvases: Canvases, timeMs: number): Promise<void> {
    const [bottom, ...above] = isStack(canvases) ? canvases : [canvases as Canvas];
    if (!this.hasStarted) void this.checkScrambling();
    this.dropUnsized(bottom);
    this.hasStarted = true;
    this.capturesInFlight++;
    try {
      const background = this.look.background ?? this.backdrop.behind(bottom);
      const flat = this.flattened(bottom, above);
      this.tellArtScale(isPixelated(bottom) ? flat.width / bottom.width : 0);
      const mayBeLate = this.freshness.mayBeLate(bottom);
      this.diagnosis.saw(await this.source(flat).record(this.link, background, timeMs), mayBeLate);
      this.failure = undefined;
    } catch (error) {
      // A canvas that was tainted once stays so.
      this.stack = undefined;
      this.failure = Diagnosis.explain(error);
      if (this.failure) this.warn(this.failure);
    } finally {
      this.capturesInFlight--;
    }
  }

  /** What a canvas shows before the game sizes it is a loading screen, and would shape the clip. */
  private dropUnsized({ width, height }: Canvas): void {
    if (!this.isUnsized || (width === DEFAULT_WIDTH && height === DEFAULT_HEIGHT)) return;
    this.isUnsized = false;
    if (this.hasStarted) this.link.call("control", "clear").catch(() => undefined);
  }

  private tellArtScale(scale: number): void {
    if (scale === this.artScale) return;
    this.artScale = scale;
    // If the engine has gone, the capture itself says so.
    this.link.call("setArtScale", scale).catch(() => undefined);
  }

  private flattened(bottom: Canvas, above: Canvas[]): Canvas {
    const { hud } = this.look;
    if (above.length === 0 && !hud) return bottom;
    const stack = (this.stack ??= new Stack());
    const readable = above.filter((layer) => this.canRead(layer));
    const context = stack.flatten(bottom, readable);
    try {
      hud?.(context, bottom.width, bottom.height);
    } catch (error) {
      // The frame is still worth having, and the game's loop must go on.
      this.warn(new GifReplayError("failed", `hud threw: ${toFailure(error).message}`));
    }
    return stack.canvas;
  }

  private source(canvas: Canvas): Source {
    let source = this.sources.get(canvas);
    if (!source) {
      checkCanvas(canvas, "canvas");
      this.sources.set(canvas, (source = new Source(canvas, this.disposal)));
    }
    return source;
  }

  private async checkScrambling(): Promise<void> {
    // If the engine cannot read a canvas at all, the capture itself says so.
    const scrambling = await this.link.call("scrambling").catch(() => undefined);
    this.isScrambled = scrambling === "replaced";
    this.diagnosis.found(scrambling);
  }
}
