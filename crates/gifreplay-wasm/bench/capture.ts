/** What a capture of a 1280x720 canvas costs the main thread. */

import type { Page } from "@playwright/test";
import type { Gpu } from "../tests/support/environment.js";
import { busyMsDuring, figure, withPage } from "./browser.js";
import type { Reader } from "./page.js";

const FRAMES = 20;

export async function benchCapture(root: string, gpus: Gpu[]): Promise<void> {
  const rows: Record<string, object> = {};
  for (const gpu of gpus) {
    await withPage({ root }, gpu, async (page) => {
      for (const kind of ["2d", "webgl", "webgl2"] as const) {
        await page.reload();
        const idleNs = await page.evaluate((kind) => window.bench.startGame(kind), kind);
        const [bare, theirs, ours] = [
          await measure(page, "nothing"),
          await measure(page, "getImageData"),
          await measure(page, "capture"),
        ];
        rows[`${kind}, ${gpu}`] = {
          "call ms": figure(ours.call),
          "baseline ms": figure(theirs.call),
          ratio: figure(ours.call / theirs.call),
          "all tasks ms": figure(ours.tasks - bare.tasks),
          "their tasks ms": figure(theirs.tasks - bare.tasks),
          "tasks ratio": figure((ours.tasks - bare.tasks) / (theirs.tasks - bare.tasks)),
          "not due ns": figure(idleNs),
        };
      }
    });
  }
  console.log(
    "\nA capture that is due, beside drawImage + getImageData. Target: ratio under 0.25.",
  );
  console.log('"All tasks" adds the work left for later, less that of a game that reads nothing.');
  console.table(rows);
}

/** Milliseconds a frame: inside the call, and in all of the main thread's tasks. */
async function measure(page: Page, reader: Reader): Promise<{ call: number; tasks: number }> {
  const [call, busyMs] = await busyMsDuring(page, () =>
    page.evaluate(([reader, count]) => window.bench.runFrames(reader, count), [
      reader,
      FRAMES,
    ] as const),
  );
  return { call, tasks: busyMs / FRAMES };
}
