/**
 * Calls back at the end of each frame: after all of the game's animation callbacks, and before the
 * browser shows and clears the canvases. Only a resize observer runs there, and a new one always has
 * a size to report. Whatever a timer drew since the last frame can still be read then, too.
 */
export function atEndOfFrames(callback: (timeMs: number) => void, signal: AbortSignal): void {
  requestAnimationFrame(function onFrame(timeMs) {
    if (signal.aborted) return;
    requestAnimationFrame(onFrame);
    const observer = new ResizeObserver(() => {
      observer.disconnect();
      callback(timeMs);
    });
    observer.observe(document.documentElement);
  });
}
