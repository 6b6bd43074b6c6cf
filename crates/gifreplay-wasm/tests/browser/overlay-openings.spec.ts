/** What one opening leaves for the next, and what must not move or reach the game. */

import { expect, test } from "../support/fixtures.js";

test("the trim and a running save are there at the next opening", async ({ kitPage, overlay }) => {
  await kitPage.evaluate(() => window.kit.startGame());
  await kitPage.evaluate(() => window.kit.holdSaves());
  await overlay.open();
  await overlay.drag("Start", 0.5);
  await overlay.button("Pause").click();
  await overlay.button("Save GIF").click();
  await overlay.button("Close").click();
  await overlay.open();
  await overlay.expectTrim(2, 4);
  await expect(overlay.button("Cancel")).toBeVisible();
  await expect(overlay.dialog.getByRole("progressbar")).toBeVisible();
  const gif = await overlay.download(() => kitPage.evaluate(() => window.kit.releaseSaves()));
  expect(gif.seconds).toBe(2);
  await expect(overlay.button("Download")).toBeVisible();
});

test("a result shows though the preview was paused", async ({ kitPage, overlay }) => {
  await kitPage.evaluate(() => window.kit.startGame({ last: 1 }));
  await overlay.open();
  await overlay.button("Pause").click();
  await overlay.save();
  await expect(overlay.dialog.getByRole("img", { name: "replay.gif" })).toBeVisible();
});

test("a double click on Close only closes", async ({ kitPage, overlay }) => {
  await kitPage.evaluate(() => window.kit.startGame());
  await overlay.open();
  await overlay.button("Close").dblclick();
  await expect(overlay.dialog).toBeHidden();
  expect(await kitPage.evaluate(() => window.kit.heard)).toEqual(["open", "close"]);
});

test("Close works again at once, if the overlay is opened again", async ({ kitPage, overlay }) => {
  await kitPage.evaluate(() => {
    // The time of a double click never ends.
    AbortSignal.timeout = () => new AbortController().signal;
    return window.kit.startGame();
  });
  for (let opening = 0; opening < 2; opening++) {
    await overlay.open();
    await overlay.button("Close").click();
    await expect(overlay.dialog).toBeHidden();
  }
});

test("arrows stop at a row's end, and Escape leaves a page", async ({ kitPage, overlay }) => {
  await kitPage.evaluate(() => window.kit.startGame());
  await overlay.open();
  await overlay.button("Settings").click();
  await overlay.option("Length", "60 s").click();
  await kitPage.keyboard.press("ArrowRight");
  await expect(overlay.option("Length", "60 s")).toBeChecked();
  await kitPage.keyboard.press("Escape");
  await expect(overlay.option("Length", "60 s")).toBeHidden();
  await expect(overlay.dialog).toBeVisible();
});

test("another tab's setting is followed, and the game's own stays on offer", async ({
  kitPage,
  overlay,
}) => {
  await kitPage.evaluate(() => window.kit.startGame({}, { hasVideo: true }));
  const other = await kitPage.context().newPage();
  await other.goto(kitPage.url());
  await other.evaluate(() => localStorage.setItem("gifreplay", '{"version":1,"budgetMb":100}'));
  await kitPage.bringToFront();
  await kitPage.waitForFunction(() => window.game.recorder.settings.budgetMb === 100);
  await overlay.open();
  await overlay.button("Settings").click();
  await expect(overlay.option("Memory", "100 MB")).toBeChecked();
  await expect(overlay.option("Memory", "200 MB")).toBeVisible();
});

for (const width of [454, 533, 568]) {
  test(`at ${width}x320 a note moves nothing, even with wide and long texts`, async ({
    kitPage,
  }) => {
    await kitPage.setViewportSize({ width, height: 320 });
    await kitPage.addStyleTag({ content: ':root { --gifreplay-font: "DejaVu Sans", Verdana }' });
    const strings = {
      title: "Wiederholung ansehen",
      options: "Optionen …",
      saveVideo: "Video speichern",
      video: "Videos ",
      gif: "GIF-Bild",
    };
    await kitPage.evaluate(
      (strings) => window.kit.startGame({ strings }, { hasVideo: true }),
      strings,
    );
    const dialog = kitPage.getByRole("dialog");
    await kitPage.keyboard.press("F9");
    await dialog.getByRole("button", { name: strings.options }).click();
    await dialog.getByRole("radio", { name: "Videos" }).click();
    const strip = await dialog.locator(".strip").boundingBox();
    await dialog.getByRole("radio", { name: "Find a loop" }).click();
    await expect(dialog.locator(".note").first()).toContainText("oop");
    expect(await dialog.locator(".strip").boundingBox()).toEqual(strip);
    const buttons = ["Close", strings.saveVideo].map((name) =>
      dialog.getByRole("button", { name }),
    );
    const row = dialog.locator(".row", { hasText: "Find a loop" });
    await row.scrollIntoViewIfNeeded();
    for (const part of [...buttons, ...(await dialog.locator(".handle").all()), row]) {
      await expect(part).toBeInViewport({ ratio: 0.99 });
    }
  });
}
