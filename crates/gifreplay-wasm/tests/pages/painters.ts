/** Draws the scene with each kind of context. */

import type { Recorder } from "gifreplay";
import { FRAME_MS, scene, sceneColors, type Rgb } from "./scene.js";

export type Canvas = HTMLCanvasElement | OffscreenCanvas;
export type Kind = "2d" | "webgl" | "webgl2" | "webgpu";
export type Painter = (frame: number) => void;

export function addCanvas(width = 128, height = 72): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return document.body.appendChild(canvas);
}

export function contextOf(canvas: Canvas, kind: "2d"): CanvasRenderingContext2D;
export function contextOf(canvas: Canvas, kind: "webgpu"): GPUCanvasContext;
export function contextOf(canvas: Canvas, kind: Kind, attributes?: object): WebGL2RenderingContext;
export function contextOf(canvas: Canvas, kind: Kind, attributes?: object): unknown {
  const context = (canvas as HTMLCanvasElement).getContext(kind as string, attributes);
  if (!context) throw new Error(`this browser has no ${kind} context`);
  return context;
}

export async function painter(canvas: Canvas, kind: Kind, attributes?: object): Promise<Painter> {
  if (kind === "webgpu") return webGpuPainter(canvas);
  const fill = kind === "2d" ? fill2d(canvas) : fillGl(contextOf(canvas, kind, attributes));
  return (frame) => {
    const [width, height] = [canvas.width / 2, canvas.height / 2];
    sceneColors(frame).forEach((color, quarter) => {
      fill(color, (quarter % 2) * width, (quarter >> 1) * height, width, height);
    });
  };
}

export function fill(canvas: Canvas, color: string): void {
  const context = Object.assign(contextOf(canvas, "2d"), { fillStyle: color });
  context.fillRect(0, 0, canvas.width, canvas.height);
}

type Fill = (color: Rgb, x: number, y: number, width: number, height: number) => void;

function fill2d(canvas: Canvas): Fill {
  const context = contextOf(canvas, "2d");
  return (color, ...rectangle) => {
    context.fillStyle = `rgb(${color.join()})`;
    context.fillRect(...rectangle);
  };
}

function fillGl(gl: WebGL2RenderingContext): Fill {
  return ([red, green, blue], x, y, width, height) => {
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(x, height - y, width, height);
    gl.clearColor(red / 255, green / 255, blue / 255, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
  };
}

async function webGpuPainter(canvas: Canvas): Promise<Painter> {
  const device = await (await navigator.gpu.requestAdapter())?.requestDevice();
  if (!device) throw new Error("this browser has no WebGPU adapter");
  const context = contextOf(canvas, "webgpu");
  const [COPY_DST, RENDER_ATTACHMENT] = [0x02, 0x10];
  context.configure({ device, format: "rgba8unorm", usage: COPY_DST | RENDER_ATTACHMENT });
  return (frame) => {
    const { data, width, height } = scene(frame, canvas.width, canvas.height);
    const texture = context.getCurrentTexture();
    device.queue.writeTexture({ texture }, data, { bytesPerRow: width * 4 }, [width, height]);
  };
}

export function nextFrame(): Promise<number> {
  return new Promise((resolve) => requestAnimationFrame(resolve));
}

/** Draws and captures as a game does, but waits for the worker, so that none is ever dropped. */
export async function captureFrames(
  recorder: Recorder,
  canvas: Canvas | Canvas[],
  paint: Painter,
  [start, end]: [number, number],
): Promise<void> {
  for (let frame = start; frame < end; frame++) {
    await nextFrame();
    paint(frame);
    recorder.capture(canvas, frame * FRAME_MS);
    await recorder.stats();
  }
}
