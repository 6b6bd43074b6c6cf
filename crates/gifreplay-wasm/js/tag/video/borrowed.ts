/**
 * What the script for video takes from the tag. It loads after the clocks and the draws were wrapped,
 * so the build puts these in place of the globals, as with originals.ts, and of capture/draws.ts.
 */

import type { Loan } from "../loan.js";

export const loan = document.currentScript as Loan;
export const { onGpuDraw } = loan;
export const { setTimeout, clearTimeout, performance, Date, reportError } = loan.originals;

/** Where the package keeps the worker and the worklet for video as files. */
const url = new URL("video/", loan.src).href;
export { url as "import.meta.url" };
