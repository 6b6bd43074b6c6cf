import type { Page } from "@playwright/test";
import { expect, test } from "../support/fixtures.js";
import { OverlayPage } from "../support/overlay.js";

/** Loads the game afresh, and returns the settings that it starts with. */
async function restart(page: Page) {
  await page.reload();
  await page.evaluate(() => window.kit.startGame());
  return page.evaluate(() => window.game.recorder.settings);
}

async function change(overlay: OverlayPage, ...choices: [row: string, name: string][]) {
  await overlay.open();
  await overlay.button("Settings").click();
  for (const [row, name] of choices) await overlay.option(row, name).click();
  await overlay.button("Close").click();
}

const framesHeld = (page: Page) =>
  page.evaluate(async () => (await window.game.recorder.stats()).frames);

test("the player's settings apply, and outlive the page", async ({ kitPage, overlay }) => {
  await restart(kitPage);
  await change(
    overlay,
    ["Capture rate", "10 fps"],
    ["Memory", "50 MB"],
    ["Length", "15 s"],
    ["Recording", "Off"],
  );
  expect(await framesHeld(kitPage)).toBe(0);

  expect(await restart(kitPage)).toEqual({ enabled: false, fps: 10, budgetMb: 50, seconds: 15 });
  await overlay.open();
  await expect(overlay.dialog).toContainText("Recording is off");
  await overlay.option("Recording", "On").click();
  await overlay.button("Close").click();
  await kitPage.evaluate(() => window.kit.pushFrames(window.game.recorder, 0, 20));
  expect(await framesHeld(kitPage)).toBe(10);
});

test("a shorter length costs nothing until the overlay closes", async ({ kitPage, overlay }) => {
  await kitPage.evaluate(() => {
    const frames = Array.from({ length: 240 }, (_, frame) => frame);
    return window.kit.startGame({}, { frames, draw: window.kit.scene });
  });
  await change(overlay, ["Length", "10 s"], ["Memory", "50 MB"], ["Length", "30 s"]);
  expect(await framesHeld(kitPage)).toBe(240);
  await change(overlay, ["Length", "10 s"]);
  expect(Math.abs((await framesHeld(kitPage)) - 200)).toBeLessThanOrEqual(1);
});

test("stored settings open whole, and a broken one spoils no other", async ({ kitPage }) => {
  for (const [stored, settings] of [
    ['{"version":1,"enabled":false,"fps":15,"budgetMb":100}', [false, 15, 100, 30]],
    ['{"version":1,"seconds":60}', [true, 20, 150, 60]],
    ['{"version":1,"fps":"fast","budgetMb":50,"seconds":-1}', [true, 20, 50, 30]],
    ["null", [true, 20, 150, 30]],
  ] as const) {
    await kitPage.evaluate((stored) => localStorage.setItem("gifreplay", stored), stored);
    expect(Object.values(await restart(kitPage))).toEqual(settings);
  }
});

test("two tabs each change a setting, and both are kept", async ({ kitPage, overlay, context }) => {
  const other = await context.newPage();
  await other.goto(kitPage.url());
  await Promise.all([restart(kitPage), restart(other)]);
  await change(new OverlayPage(other), ["Memory", "50 MB"]);
  await kitPage.bringToFront();
  await change(overlay, ["Capture rate", "10 fps"]);
  expect(await restart(kitPage)).toEqual({ enabled: true, fps: 10, budgetMb: 50, seconds: 30 });
});

test("turning recording off and on again keeps the replay", async ({ kitPage, overlay }) => {
  await restart(kitPage);
  await change(overlay, ["Recording", "Off"], ["Recording", "On"]);
  expect(await framesHeld(kitPage)).toBe(80);
});
