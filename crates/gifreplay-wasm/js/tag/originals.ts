/**
 * The browser's clocks and timers, from before the tag wraps them. The build puts these in place of
 * the globals throughout the tag's script, so the recorder and the overlay run while the game is held.
 */

const setTimeout = window.setTimeout.bind(window);
const setInterval = window.setInterval.bind(window);
const clearTimeout = window.clearTimeout.bind(window);
const requestAnimationFrame = window.requestAnimationFrame.bind(window);
const cancelAnimationFrame = window.cancelAnimationFrame.bind(window);
const performance = { now: window.performance.now.bind(window.performance) };
const { Date } = window;

/** An error of ours must not reach the game's `onerror`, where many engines stop. */
const reportError = (error: unknown): void => console.error("gifreplay:", error);

/** A classic script has no `import.meta`. */
const url = (document.currentScript as HTMLScriptElement | null)?.src || document.baseURI;

export { setTimeout, setInterval, clearTimeout, requestAnimationFrame, cancelAnimationFrame };
export { performance, Date, reportError, url as "import.meta.url" };
