/** Finds the game's canvas among all those of the page, and knows when it has been drawn to. */

import { onGpuDraw, watchDraws } from "../capture/draws.js";
import { STILL_MS } from "../capture/freshness.js";
import { hook } from "../capture/hook.js";
import type { Canvas } from "../capture/page.js";
import { isOurs } from "./ours.js";

const DRAWS = {
  CanvasRenderingContext2D:
    "clearRect fillRect strokeRect fill stroke fillText strokeText drawImage putImageData",
  ImageBitmapRenderingContext: "transferFromImageBitmap",
};

/** How often the page's layout is looked at. */
const CHOICE_MS = 250;
/** A canvas with this share of the largest one's area is as large. */
const AS_LARGE = 0.9;
/** Of two canvases that are as large, one takes over when the other has had no draw for this long. */
const IDLE_FRAMES = 30;

/** A `gpu` canvas can be read only in a frame in which it was drawn. A `worker`'s draws are unseen. */
type Kind = "2d" | "gpu" | "worker";

interface Drawn {
  canvas: HTMLCanvasElement;
  kind: Kind;
  /** The number of the latest frame with a draw. */
  frame: number;
}

interface Shown {
  drawn: Drawn;
  box: DOMRect;
  area: number;
  zIndex: number;
}

export class Finder {
  private readonly drawn = new WeakMap<Canvas, Drawn>();
  /** The drawn canvases that are on the page, even inside a shadow root. */
  private readonly onPage = new Set<Drawn>();
  private frame = 0;
  /** The game's main canvas, and the stack that it is part of. */
  private lead: Drawn | undefined;
  private layers: Drawn[] = [];
  private nextChoiceMs = 0;
  private latestDrawMs = 0;

  constructor(signal: AbortSignal) {
    onGpuDraw(({ canvas }) => this.note(canvas, "gpu"), signal);
    watchDraws(DRAWS, ({ canvas }) => this.note(canvas, "2d"), signal);
    const noteWorker = (canvas: Canvas) => this.note(canvas, "worker");
    hook(
      HTMLCanvasElement.prototype,
      "transferControlToOffscreen",
      (real) =>
        function () {
          noteWorker(this);
          return real.call(this);
        },
      signal,
    );
  }

  /** Call this at the end of each frame. Returns what to capture, from the bottom up, if anything. */
  endFrame(timeMs: number): HTMLCanvasElement[] {
    const isGone = this.layers.some(({ canvas }) => !canvas.isConnected);
    if (isGone || timeMs >= this.nextChoiceMs) this.choose(timeMs);
    const isDrawn = this.layers.some((layer) => this.idleFrames(layer) === 0);
    this.frame++;
    if (isDrawn) this.latestDrawMs = timeMs;
    // The recorder has to hear of the time that passes while a game stands still.
    const isWanted = isDrawn || timeMs - this.latestDrawMs >= STILL_MS;
    return isWanted ? this.layers.map(({ canvas }) => canvas) : [];
  }

  private note(canvas: Canvas, kind: Kind): void {
    let drawn = this.drawn.get(canvas);
    if (!drawn) {
      if (!(canvas instanceof HTMLCanvasElement)) return;
      this.drawn.set(canvas, (drawn = { canvas, kind, frame: -1 }));
    }
    if (drawn.frame === this.frame) return;
    drawn.frame = this.frame;
    if (!drawn.canvas.isConnected || this.onPage.has(drawn)) return;
    this.onPage.add(drawn);
    this.nextChoiceMs = 0;
  }

  private idleFrames({ kind, frame }: Drawn): number {
    return kind === "worker" ? 0 : this.frame - frame;
  }

  private choose(timeMs: number): void {
    const shown = this.shown();
    const largest = Math.max(...shown.map(({ area }) => area));
    const large = shown.filter(({ area }) => area >= largest * AS_LARGE);
    const idleness = ({ drawn }: Shown) =>
      this.idleFrames(drawn) - (drawn === this.lead ? IDLE_FRAMES : 0);
    const [lead] = [...large].sort((a, b) => idleness(a) - idleness(b));
    const isNew = lead?.drawn !== this.lead;
    if (isNew && lead?.drawn.kind === "gpu" && this.idleFrames(lead.drawn) > 0) {
      // It would read as blank until its next draw.
      [this.lead, this.layers] = [undefined, []];
      return;
    }
    this.nextChoiceMs = timeMs + CHOICE_MS;
    this.lead = lead?.drawn;
    this.layers = lead ? this.stackAround(lead, shown, large) : [];
  }

  /** Backdrops beneath the main canvas, that canvas, and whatever lies over it. */
  private stackAround(lead: Shown, shown: Shown[], large: Shown[]): Drawn[] {
    const stack = shown.filter(({ box }) => hasMiddleIn(box, lead.box)).sort(byPaintOrder);
    const isBackdrop = (layer: Shown) =>
      large.includes(layer) &&
      (layer.drawn.kind !== "gpu" || this.idleFrames(layer.drawn) < IDLE_FRAMES);
    return stack
      .filter((layer, index) => index >= stack.indexOf(lead) || isBackdrop(layer))
      .map(({ drawn }) => drawn);
  }

  private shown(): Shown[] {
    // These may have been drawn before they were put on the page.
    for (const canvas of document.getElementsByTagName("canvas")) {
      const drawn = this.drawn.get(canvas);
      if (drawn) this.onPage.add(drawn);
    }
    return [...this.onPage].flatMap((drawn) => {
      const { canvas } = drawn;
      if (!canvas.isConnected) this.onPage.delete(drawn);
      const box = canvas.getBoundingClientRect();
      const area = box.width * box.height;
      const isInView = box.right > 0 && box.bottom > 0 && box.x < innerWidth && box.y < innerHeight;
      if (area === 0 || !isInView || isOurs(canvas)) return [];
      const { visibility, opacity, zIndex, position } = getComputedStyle(canvas);
      if (visibility !== "visible" || opacity === "0") return [];
      // What is positioned is painted over what is not, and under a z-index of 1.
      return { drawn, box, area, zIndex: position === "static" ? -0.5 : Number(zIndex) || 0 };
    });
  }
}

function hasMiddleIn({ x, y, width, height }: DOMRect, frame: DOMRect): boolean {
  const [across, down] = [x + width / 2, y + height / 2];
  return across > frame.left && across < frame.right && down > frame.top && down < frame.bottom;
}

function byPaintOrder(a: Shown, b: Shown): number {
  const position = a.drawn.canvas.compareDocumentPosition(b.drawn.canvas);
  return a.zIndex - b.zIndex || (position & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1);
}
