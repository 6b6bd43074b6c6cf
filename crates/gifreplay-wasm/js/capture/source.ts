/** One of the game's canvases, and the cheapest way found to read it. */

import { Reading } from "#core";
import type { Link, Send } from "../engine/link.js";
import type { Canvas } from "./page.js";
import { PixelBufferReader } from "./webgl.js";

/** A snapshot that stays on the GPU takes a fraction of this. */
const SLOW_SNAPSHOT_MS = 2;
const SLOW_SNAPSHOTS_IN_A_ROW = 3;

export class Source {
  private isLost = false;
  private hasContext = false;
  private slowSnapshots = 0;
  /** Null for a canvas that turned out not to be WebGL 2. */
  private reader: PixelBufferReader | null | undefined;

  constructor(
    private readonly canvas: Canvas,
    signal: AbortSignal,
  ) {
    for (const change of ["lost", "restored"]) {
      const onChange = (): void => {
        this.isLost = change === "lost";
        this.reader?.forget();
      };
      canvas.addEventListener(`webglcontext${change}`, onChange, { signal });
      canvas.addEventListener(`context${change}`, onChange, { signal });
    }
  }

  get isReadable(): boolean {
    return !this.isLost && this.canvas.width > 0 && this.canvas.height > 0;
  }

  /** Reads the canvas now and records it over that colour. Rejects if that frame is lost. */
  async record(link: Link, background: number, timeMs: number): Promise<Reading> {
    const { reader } = this;
    if (reader?.isUsable) {
      const { reading, data } = await deliver(link, timeMs, reader.read(), (buffer, send) =>
        send("pushDrawingBuffer", [buffer, background, timeMs], [buffer.data.buffer]),
      );
      reader.recycle(data);
      return reading;
    }
    const reading = await deliver(link, timeMs, this.snapshot(), (bitmap, send) =>
      send("pushBitmap", [bitmap, background, timeMs], [bitmap]),
    );
    this.hasContext ||= reading === Reading.Picture;
    return reading;
  }

  private snapshot(): Promise<ImageBitmap> {
    const started = performance.now();
    const bitmap = createImageBitmap(this.canvas);
    const isSlow = performance.now() - started >= SLOW_SNAPSHOT_MS;
    this.slowSnapshots = isSlow ? this.slowSnapshots + 1 : 0;
    // Asking a canvas that has no context yet would give it one, and take the game's choice away.
    if (this.slowSnapshots >= SLOW_SNAPSHOTS_IN_A_ROW && this.hasContext) {
      if (this.reader === undefined) this.reader = this.openReader();
    }
    return bitmap;
  }

  private openReader(): PixelBufferReader | null {
    try {
      const gl = (this.canvas as OffscreenCanvas).getContext("webgl2");
      return gl && new PixelBufferReader(gl);
    } catch {
      // Its control was transferred to an OffscreenCanvas.
      return null;
    }
  }
}

/** Sends a frame in its turn. If it cannot be read or sent, the engine hears of a drop instead. */
function deliver<Pixels, R>(
  link: Link,
  timeMs: number,
  reading: Promise<Pixels>,
  push: (pixels: Pixels, send: Send) => Promise<R>,
): Promise<R> {
  return link.inTurn(Promise.allSettled([reading]), ([outcome], send) => {
    try {
      if (outcome.status === "rejected") throw outcome.reason;
      return push(outcome.value, send);
    } catch (error) {
      return send("drop", [timeMs]).then(() => {
        throw error;
      });
    }
  });
}
