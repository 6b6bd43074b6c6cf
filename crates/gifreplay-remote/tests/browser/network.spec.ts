import { expect, type Page } from "@playwright/test";
import { test } from "./support/game.js";
import { Relay } from "./support/relay.js";
import { expectFrames, expectSquareAt, expectState, open, received } from "./support/viewer.js";

test("under loss, the picture goes on and no press or release is lost", async ({
  page,
  square,
}) => {
  const game = await square();
  using relay = await Relay.between(page, game.link);
  await open(page, game.link);
  await expectFrames(page, 3);
  relay.loss = 0.05;
  for (let taps = 0; taps < 50; taps++) await page.keyboard.press("KeyA");
  await page.keyboard.press("Space");
  const keys = (await game.takeUntil("Space down")).filter((line) => line.startsWith("KeyA"));
  expect(keys).toEqual(Array<string[]>(50).fill(["KeyA down", "KeyA up"]).flat());
  await expect.poll(async () => (await received(page)).nackCount).toBeGreaterThan(0);
  await expectSquareAt(page, 240, 120);
});

test("a cut line releases the keys, and the player gets its seat back", async ({
  page,
  context,
  square,
}) => {
  const game = await square();
  using relay = await Relay.between(page, game.link);
  await open(page, game.link);
  const watcher = await open(await context.newPage(), game.link, "Watching");
  await page.keyboard.down("Space");
  await game.takeAll("Space down");

  relay.loss = 1;
  await game.takeAll("Space up");
  await expectFrames(watcher, 3);
  await expectState(page, "Reconnecting");
  relay.loss = 0;
  await expectState(page, "Playing");
  await expectSquareAt(page, 100, 100);
  await expectState(watcher, "Watching");
});

test("a page whose UDP is blocked says so, and does not keep the controls", async ({
  page,
  context,
  square,
}) => {
  const game = await square("160 90 5");
  using relay = await Relay.between(page, game.link);
  relay.loss = 1;
  await open(page, game.link, "Blocked");
  await expect(page.getByRole("alert")).toContainText(`Allow UDP port ${new URL(game.link).port}`);
  await open(await context.newPage(), game.link, "Playing");
  relay.loss = 0;
  await expectState(page, "Watching");
});

test("a game that is killed has ended, and the next at its address has a new link", async ({
  page,
  run,
}) => {
  const game = run("remote-play", []);
  const link = (await game.takeUntil(/^http/)).join();
  await open(page, link);
  await game.kill();
  await expectState(page, "Ended");
  await expect(page.getByRole("alert")).toContainText("The game has ended");
  run("remote-play", ["--address", new URL(link).host]);
  await expect(page.getByRole("alert")).toContainText("started again with a new link");
});

/** Counted by the frame, so that a slow machine gives the same figure. */
async function bitsPerFrame(page: Page) {
  const before = await received(page);
  await expectFrames(page, 20);
  const after = await received(page);
  return (8 * (after.bytes - before.bytes)) / (after.frames - before.frames);
}

test("the bitrate follows the network", async ({ page, square }) => {
  const game = await square("480 270 20");
  using relay = await Relay.between(page, game.link);
  await open(page, game.link);
  await expect.poll(() => bitsPerFrame(page)).toBeGreaterThan(800_000 / 20);
  relay.bitsPerSecond = 400_000;
  await expect.poll(() => bitsPerFrame(page)).toBeLessThan(400_000 / 20);
});
