/** Whether a GPU canvas has a picture to read now, going by the game's draws. */

import { onGpuDraw, type Context } from "./draws.js";
import type { Canvas } from "./page.js";

/** A game that has not drawn for this long is standing still, and not just skipping frames. */
export const STILL_MS = 250;

/**
 * - `drawn`: it has been drawn to since the last capture, or it keeps its picture.
 * - `skipped`: it has been cleared, and will likely be drawn again in a frame or two.
 * - `still`: it has been cleared, and the game draws nothing for now.
 */
export type State = "drawn" | "skipped" | "still";

interface Draws {
  /** Whether the script that drew is still running, so that a read cannot be too late. */
  isDrawing: boolean;
  /** Whether that was since the last capture. */
  isNew: boolean;
  /** The time of the first capture after it. */
  timeMs: number;
}

export class Freshness {
  /** Null for a canvas with `preserveDrawingBuffer`. */
  private readonly draws = new WeakMap<Canvas, Draws | null>();

  constructor(signal: AbortSignal) {
    onGpuDraw((context) => this.drew(context), signal);
  }

  /** Call this for each capture, due or not. */
  take(canvas: Canvas, timeMs: number): State {
    const draws = this.draws.get(canvas);
    if (!draws) return "drawn";
    if (draws.isNew || draws.isDrawing) {
      draws.isNew = false;
      draws.timeMs = timeMs;
      return "drawn";
    }
    return Math.abs(timeMs - draws.timeMs) < STILL_MS ? "skipped" : "still";
  }

  /** Whether the browser may have cleared the canvas since the game drew. */
  mayBeLate(canvas: Canvas): boolean {
    return this.draws.get(canvas)?.isDrawing === false;
  }

  private drew(context: Context): void {
    const { canvas } = context;
    if (!this.draws.has(canvas)) {
      const attributes = (context as Partial<WebGLRenderingContext>).getContextAttributes?.();
      const isKept = attributes?.preserveDrawingBuffer;
      this.draws.set(canvas, isKept ? null : { isDrawing: false, isNew: false, timeMs: 0 });
    }
    const draws = this.draws.get(canvas);
    if (!draws || draws.isDrawing) return;
    draws.isDrawing = draws.isNew = true;
    queueMicrotask(() => (draws.isDrawing = false));
  }
}
