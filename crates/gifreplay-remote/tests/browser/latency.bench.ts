/** Times a move of the mouse until the square shows at its new place, all on one machine. */

import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { test } from "./support/game.js";
import { Relay } from "./support/relay.js";
import { expectFrames, expectSquareAt, onPage, open, received } from "./support/viewer.js";

const MOVES = 100;
const WARM_UP_MS = 3000;
const OUTAGE_MS = 1000;
const CASES = [
  { name: "640x360", width: 640, height: 360 },
  { name: "1280x720", width: 1280, height: 720 },
  { name: "640x360, 2% loss", width: 640, height: 360, loss: 0.02 },
  { name: "640x360, libx264", width: 640, height: 360, encoder: "libx264" },
];

/** Milliseconds from the browser's own time for the input, to when the changed frame is on screen. */
async function timeMove(page: Page, x: number, y: number) {
  const place = await onPage(page, x, y);
  const timing = await page.locator("video").evaluateHandle(
    (video: HTMLVideoElement, { x, y }) => ({
      done: new Promise<number>((resolve) => {
        const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
        const watch = (moved: number) =>
          video.requestVideoFrameCallback((_, { expectedDisplayTime }) => {
            const shown = Math.max(expectedDisplayTime, performance.now());
            context?.drawImage(video, x, y, 1, 1, 0, 0, 1, 1);
            const [red = 0, green = 0, blue = 0] = context?.getImageData(0, 0, 1, 1).data ?? [];
            if (red > 200 && green < 60 && blue > 200) resolve(shown - moved);
            else watch(moved);
          });
        video.addEventListener("pointermove", ({ timeStamp }) => watch(timeStamp), { once: true });
      }),
    }),
    { x, y },
  );
  // A player's moves are not in step with the frames.
  await sleep(20 + Math.random() * 17);
  await page.mouse.move(...place);
  return timing.evaluate(({ done }) => done);
}

/** Milliseconds from the end of an outage until a move shows. */
async function timeRecovery(page: Page, relay: Relay, x: number, y: number) {
  const { loss } = relay;
  relay.loss = 1;
  await sleep(OUTAGE_MS);
  relay.loss = loss;
  return timeMove(page, x, y);
}

for (const { name, width, height, loss, encoder } of CASES) {
  test(name, async ({ page, square }) => {
    const game = await square([width, height, 60, encoder].join(" ").trim());
    using relay = loss ? await Relay.between(page, game.link) : undefined;
    await page.setViewportSize({ width, height: height + 60 });
    await open(page, game.link);
    await expectSquareAt(page, width / 2, height / 2);
    if (relay && loss) relay.loss = loss;
    await sleep(WARM_UP_MS);

    const [before, times] = [await received(page), Array<number>()];
    for (let move = 0; move < MOVES; move++) {
      times.push(await timeMove(page, (width * (1 + 2 * (move % 2))) / 4, height / 2));
    }
    const after = await received(page);
    times.sort((a, b) => a - b);
    const at = (share: number) => times[Math.ceil(share * MOVES) - 1]?.toFixed(0) ?? "";
    const perSecond = (key: keyof typeof after) =>
      (1000 * (after[key] - before[key])) / (after.time - before.time);
    const figures = [
      `median ${at(0.5)} ms, p95 ${at(0.95)}, worst ${at(1)}`,
      `${perSecond("frames").toFixed(1)} fps at ${(perSecond("bytes") / 125_000).toFixed(1)} Mb/s`,
      `${after.keyframes - before.keyframes} key frames`,
      `the page shows "${await page.locator("#latency").innerText()}"`,
    ];
    if (relay) {
      figures.push(
        `${relay.lost} packets lost, ${after.nackCount - before.nackCount} requests to resend`,
      );
      const recovery = await timeRecovery(page, relay, width / 2, height / 4);
      figures.push(`playable ${recovery.toFixed(0)} ms after a ${OUTAGE_MS} ms outage`);
      await expectFrames(page, 1);
    }
    console.log(`${name}: ${figures.join("; ")}`);
  });
}
