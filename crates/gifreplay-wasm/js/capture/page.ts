/** How the page shows a canvas, which the canvas's own pixels do not say. */

import { blend } from "../pixels.js";

export type Canvas = HTMLCanvasElement | OffscreenCanvas;

export function isOnPage(canvas: Canvas): canvas is HTMLCanvasElement {
  return "isConnected" in canvas && canvas.isConnected;
}

export function isPixelated(canvas: Canvas): boolean {
  return isOnPage(canvas) && /pixelated|crisp/.test(getComputedStyle(canvas).imageRendering);
}

/** The colour that shows through a canvas: its CSS background, over those of its ancestors. */
export class Backdrop {
  private colors = "";
  private color = 0;

  /** As 0xRRGGBB. Where the page sets no colour, it is black. */
  behind(canvas: Canvas): number {
    const colors: string[] = [];
    for (let box: Element | null = isOnPage(canvas) ? canvas : null; box; box = parentOf(box)) {
      colors.unshift(getComputedStyle(box).backgroundColor);
    }
    // Blending reads a canvas back, which is too slow for every frame.
    if (colors.join() !== this.colors) [this.colors, this.color] = [colors.join(), blend(colors)];
    return this.color;
  }
}

function parentOf(box: Element): Element | null {
  return box.parentElement ?? (box.parentNode as Partial<ShadowRoot> | null)?.host ?? null;
}
