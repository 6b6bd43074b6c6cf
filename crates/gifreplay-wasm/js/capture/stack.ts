/**
 * Flattens a *stack*, which is canvases that lie over each other, into one canvas to capture.
 *
 * The first canvas is the bottom one, and its box on the page is the frame. Each of the others is
 * drawn where the page shows it. One that is not on the page covers the whole frame.
 */

import { isOnPage, isPixelated, type Canvas } from "./page.js";

type Box = [x: number, y: number, width: number, height: number];

export class Stack {
  readonly canvas = new OffscreenCanvas(1, 1);
  private readonly context = this.canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;

  /** Returns a context for drawing the HUD on top, in the bottom canvas's pixels. */
  flatten(bottom: Canvas, above: Canvas[]): OffscreenCanvasRenderingContext2D {
    const { canvas, context } = this;
    // A sharp layer over a coarse backdrop keeps its detail. Setting a size also clears the
    // picture, and whatever state the last HUD left.
    const scale = Math.max(1, ...above.map(({ width }) => width / bottom.width));
    canvas.width = Math.round(bottom.width * scale);
    canvas.height = Math.round(bottom.height * scale);
    context.save();
    context.imageSmoothingEnabled = !isPixelated(bottom);
    context.drawImage(bottom, 0, 0, canvas.width, canvas.height);
    for (const layer of above) this.drawLayer(layer, bottom);
    context.restore();
    context.scale(scale, scale);
    return context;
  }

  private drawLayer(layer: Canvas, bottom: Canvas): void {
    const { context } = this;
    const box = this.boxOf(layer, bottom);
    const style = isOnPage(layer) ? getComputedStyle(layer) : undefined;
    if (style?.visibility === "hidden" || style?.display === "none") return;
    context.globalAlpha = Number(style?.opacity ?? 1);
    context.imageSmoothingEnabled = !isPixelated(layer);
    context.fillStyle = style?.backgroundColor ?? "transparent";
    context.fillRect(...box);
    context.drawImage(layer, ...box);
  }

  private boxOf(layer: Canvas, bottom: Canvas): Box {
    const { width, height } = this.canvas;
    const frame = isOnPage(bottom) ? bottom.getBoundingClientRect() : undefined;
    if (!frame?.width || !isOnPage(layer)) return [0, 0, width, height];
    const shown = layer.getBoundingClientRect();
    // Whole pixels, or a layer that lies a fraction off would be blurred.
    const across = (length: number) => Math.round((length * width) / frame.width);
    const down = (length: number) => Math.round((length * height) / frame.height);
    const [x, y] = [across(shown.x - frame.x), down(shown.y - frame.y)];
    return [x, y, across(shown.width), down(shown.height)];
  }
}
