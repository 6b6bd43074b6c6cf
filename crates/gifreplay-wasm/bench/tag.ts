/** What the script tag adds to each frame of a WebGL game that makes many draw calls. */

import type { Page } from "@playwright/test";
import type { Gpu } from "../tests/support/environment.js";
import { html } from "../tests/support/site.js";
import { benchScript, busyMsDuring, figure, withPage } from "./browser.js";

const DRAWS = 5000;
const FRAMES = 60;
const ROUNDS = 3;
/** No game's frame is shorter at 60 fps, however little it does. */
const FRAME_MS = 1000 / 60;

const GAME = '<body><script type="module" src="draws.js"></script>';
const TAG = '<script src="node_modules/gifreplay/dist/gifreplay.auto.js"></script>';

export async function benchTag(root: string, gpus: Gpu[]): Promise<void> {
  const rows: Record<string, object> = {};
  const routes = {
    bare: html(GAME),
    tagged: html(TAG + GAME),
    "draws.js": await benchScript("draws.ts"),
  };
  for (const gpu of gpus) {
    await withPage({ root, routes }, gpu, async (page) => {
      const runs = { bare: [] as Cost[], tagged: [] as Cost[] };
      // In turns, so that a change in the machine's load falls on both.
      for (let round = 0; round < ROUNDS; round++) {
        for (const name of ["bare", "tagged"] as const) runs[name].push(await measure(page, name));
      }
      const added = (part: keyof Cost) => median(runs.tagged, part) - median(runs.bare, part);
      const frameMs = Math.max(median(runs.bare, "frame"), FRAME_MS);
      rows[gpu] = {
        "frame ms": figure(frameMs),
        "added to it ms": figure(added("frame")),
        "game's calls ms": figure(median(runs.bare, "calls")),
        "added to them ms": figure(added("calls")),
        "all tasks added ms": figure(added("tasks")),
        "% of a frame": figure((100 * added("tasks")) / frameMs),
      };
    });
  }
  console.log(`\nThe tag, in a game of ${DRAWS} draw calls a frame. Target: under 2% of a frame.`);
  console.log('"All tasks" is the main thread\'s whole work, with the captures.');
  console.table(rows);
}

/** Milliseconds a frame: from one to the next, in the game's callback, and in all tasks. */
type Cost = Record<"frame" | "calls" | "tasks", number>;

async function measure(page: Page, name: string): Promise<Cost> {
  await page.goto(new URL(name, page.url()).href);
  const play = () => page.evaluate((frames) => window.playDraws(frames), FRAMES);
  const recorded = () => page.evaluate(async () => (await window.gifreplay.stats()).frames);
  await page.evaluate((draws) => window.startDraws(draws), DRAWS);
  // The first run warms up the compiler.
  await play();
  const [cost, busyMs] = await busyMsDuring(page, play);
  if (name === "tagged" && (await recorded()) < 10) throw new Error("the tag did not record");
  return { ...cost, tasks: busyMs / FRAMES };
}

function median(costs: Cost[], part: keyof Cost): number {
  return costs.map((cost) => cost[part]).sort((a, b) => a - b)[costs.length >> 1] ?? NaN;
}
