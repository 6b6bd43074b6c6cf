import { expect } from "@playwright/test";
import { test } from "./support/game.js";
import { expectFrames, expectSquareAt, expectState, open, received } from "./support/viewer.js";

test("one plays, four watch, and a sixth waits for a seat", async ({ context, square }) => {
  const game = await square("160 90 5");
  const join = async (link: string, state: string) => open(await context.newPage(), link, state);
  const onlooker = await join(game.watchLink, "Watching");
  const player = await join(game.link, "Playing");
  const next = await join(game.link, "Watching");
  await join(game.link, "Watching");
  // The stream has long since started, so this one needs a key frame of its own.
  await expectFrames(await join(game.watchLink, "Watching"), 1);
  const sixth = await join(game.link, "Waiting");
  await expect(sixth.getByRole("alert")).toContainText("Every seat is taken");
  await expect(player.getByText("5 viewers")).toBeVisible();

  for (const watcher of [onlooker, next]) {
    await watcher.evaluate(() => channel.send('[{"button":["KeyA",true]}]'));
    await expectFrames(watcher, 1);
  }
  await player.keyboard.down("Space");
  expect(await game.takeAll("Space down")).not.toContain("KeyA down");

  await player.goto("about:blank");
  await game.takeAll("Space up");
  await expectState(next, "Playing");
  await expectState(sixth, "Watching");
  await expectState(onlooker, "Watching");
});

test("a viewer who breaks the rules is released and dropped", async ({ page, square }) => {
  const game = await square();
  await open(page, game.link);
  for (const [message, times] of [
    ["not JSON", 1],
    ['[{"launch":1}]', 1],
    ["[]", 12_000],
  ] as const) {
    await page.keyboard.down("Space");
    await game.takeAll("Space down");
    const first = await page.evaluateHandle(() => channel);
    await first.evaluate(
      (channel, { message, times }) => {
        for (let sent = 0; sent < times; sent++) channel.send(message);
      },
      { message, times },
    );
    await game.takeAll("Space up");
    await page.waitForFunction(
      (first) => channel !== first && channel.readyState === "open",
      first,
    );
    await expectState(page, "Playing");
    await page.keyboard.up("Space");
  }
  expect(await page.evaluate(() => peer.sctp?.maxMessageSize)).toBe(4096);
});

test("ffmpeg can be the encoder, and a late viewer gets a key frame", async ({
  page,
  context,
  square,
}) => {
  const game = await square("320 180 20 libx264");
  await open(page, game.link);
  await expectSquareAt(page, 200, 100);
  const { keyframes } = await received(page);
  await expectFrames(await open(await context.newPage(), game.watchLink, "Watching"), 3);
  await expectSquareAt(page, 60, 60);
  expect((await received(page)).keyframes).toBeGreaterThan(keyframes);
});
