/**
 * Notices when a game draws. A WebGL or WebGPU canvas reads as blank in a frame in which it was not
 * drawn to, and its pixels cannot tell that from a cut to black.
 */

import { hook, prototypeOf } from "./hook.js";
import type { Canvas } from "./page.js";

export interface Context {
  readonly canvas: Canvas;
}

const WEBGL =
  "clear drawArrays drawElements drawArraysInstanced drawElementsInstanced drawRangeElements " +
  "blitFramebuffer clearBufferfv";

/** The calls that change the picture of a GPU canvas, by the class that has them. */
const GPU_DRAWS = {
  WebGLRenderingContext: WEBGL,
  WebGL2RenderingContext: WEBGL,
  GPUCanvasContext: "getCurrentTexture",
};

/** WebGL 1 has its instanced draws in an extension, and both versions their batched ones. */
const EXTENSION_DRAWS =
  "drawArraysInstancedANGLE drawElementsInstancedANGLE multiDrawArraysWEBGL multiDrawElementsWEBGL " +
  "multiDrawArraysInstancedWEBGL multiDrawElementsInstancedWEBGL";

/** The browser's functions are wrapped once, however many recorders there are. */
const watchers = new Set<(context: Context) => void>();
let watching: AbortController | undefined;

/** Hears of the draws to GPU canvases until `signal` aborts. */
export function onGpuDraw(watcher: (context: Context) => void, signal: AbortSignal): void {
  if (watchers.size === 0) {
    watching = new AbortController();
    const tell = (context: Context) => watchers.forEach((watcher) => watcher(context));
    watchDraws(GPU_DRAWS, tell, watching.signal);
  }
  watchers.add(watcher);
  signal.addEventListener("abort", () => {
    watchers.delete(watcher);
    if (watchers.size === 0) watching?.abort();
  });
}

/**
 * Calls `onDraw` for a context's first draw to the screen in each run of script. That is before the
 * draw itself, and it may be called again for a context that takes turns with another.
 */
export function watchDraws(
  draws: Readonly<Record<string, string>>,
  onDraw: (context: Context) => void,
  signal: AbortSignal,
): void {
  // A game makes thousands of calls a frame, so all but the first cost only one comparison.
  let latest: object | undefined;
  let isOnScreen = false;
  let willForget = false;
  const forget = (): void => {
    latest = undefined;
    willForget = false;
  };
  const note = (context: object): void => {
    if (!willForget) queueMicrotask(forget);
    willForget = true;
    latest = context;
    isOnScreen = drawsToScreen(context);
    if (isOnScreen && !signal.aborted) onDraw(context as Context);
  };
  const watch = (owner: object | undefined, names: string, context?: object): void => {
    for (const name of names.split(" ")) {
      hook(
        owner,
        name,
        (draw) =>
          function (...args) {
            if ((context ?? this) !== latest) note(context ?? this);
            return draw.apply(this, args);
          },
        signal,
      );
    }
  };

  const extensions = new WeakSet();
  for (const [className, names] of Object.entries(draws)) {
    const prototype = prototypeOf(className);
    watch(prototype, names);
    hook(
      prototype,
      "bindFramebuffer",
      (bind) =>
        function (...args) {
          if (!isOnScreen) latest = undefined;
          return bind.apply(this, args);
        },
      signal,
    );
    hook(
      prototype,
      "getExtension",
      (get) =>
        function (...args) {
          const extension = get.apply(this, args) as object | null;
          if (extension && !extensions.has(extension)) {
            extensions.add(extension);
            watch(extension, EXTENSION_DRAWS, this);
          }
          return extension;
        },
      signal,
    );
  }
}

/** A draw into a texture leaves the canvas as it was. */
function drawsToScreen(context: object): boolean {
  const gl = context as WebGLRenderingContext;
  return !("bindFramebuffer" in context) || !gl.getParameter(gl.FRAMEBUFFER_BINDING);
}
