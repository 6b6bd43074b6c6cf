/**
 * Reads a WebGL 2 canvas through a pixel buffer and a fence. That costs a copy on this thread, so
 * it is only for where a snapshot costs more: there, a snapshot waits for the frame to be drawn.
 */

import type { DrawingBuffer } from "../engine/engine.js";

const POLL_MS = 4;
/** Later calls wait behind a read, so one that the GPU never finishes is given up. */
const MAX_POLLS = 1000;

export class PixelBufferReader {
  private buffers: WebGLBuffer[] = [];
  private readonly arrays: Uint8Array<ArrayBuffer>[] = [];

  constructor(private readonly gl: WebGL2RenderingContext) {}

  /** Whether the drawing buffer holds 8-bit sRGB, which is all that this can read. */
  get isUsable(): boolean {
    const { gl } = this;
    const { drawingBufferColorSpace = "srgb", drawingBufferFormat = gl.RGBA8 } = gl as {
      drawingBufferColorSpace?: string;
      drawingBufferFormat?: number;
    };
    const formats: number[] = [gl.RGBA8, gl.RGB8];
    return drawingBufferColorSpace === "srgb" && formats.includes(drawingBufferFormat);
  }

  /** Starts the read now, and leaves the context's state as it was. */
  async read(): Promise<DrawingBuffer> {
    const { gl } = this;
    const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
    const premultiplied = gl.getContextAttributes()?.premultipliedAlpha ?? true;
    const length = width * height * 4;
    const buffer = this.buffers.pop() ?? gl.createBuffer();
    this.withBuffer(buffer, () => {
      gl.bufferData(gl.PIXEL_PACK_BUFFER, length, gl.STREAM_READ);
      this.readPixels(width, height);
    });
    await this.finished();

    const used = this.arrays.pop();
    const data = used?.length === length ? used : new Uint8Array(length);
    this.withBuffer(buffer, () => {
      gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, data);
    });
    this.buffers.push(buffer);
    return { data, width, height, premultiplied };
  }

  recycle(data: Uint8Array<ArrayBuffer>): void {
    this.arrays.push(data);
  }

  /** Lets go of the buffers. The browser deletes them, and a lost context already has. */
  forget(): void {
    this.buffers = [];
  }

  private withBuffer(buffer: WebGLBuffer, use: () => void): void {
    const { gl } = this;
    const bound = gl.getParameter(gl.PIXEL_PACK_BUFFER_BINDING) as WebGLBuffer | null;
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
    use();
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, bound);
  }

  private readPixels(width: number, height: number): void {
    const { gl } = this;
    const framebuffer = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING) as WebGLFramebuffer | null;
    const names = [gl.PACK_ALIGNMENT, gl.PACK_ROW_LENGTH, gl.PACK_SKIP_PIXELS, gl.PACK_SKIP_ROWS];
    const packing = names.map((name) => [name, gl.getParameter(name) as number] as const);
    for (const name of names) gl.pixelStorei(name, name === gl.PACK_ALIGNMENT ? 4 : 0);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, 0);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    for (const [name, value] of packing) gl.pixelStorei(name, value);
  }

  private async finished(): Promise<void> {
    const { gl } = this;
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
    for (let polls = 0; fence && polls < MAX_POLLS; polls++) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      if (gl.isContextLost()) break;
      if (gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.SIGNALED) {
        gl.deleteSync(fence);
        return;
      }
    }
    throw new DOMException("the WebGL context was lost", "AbortError");
  }
}
