import type { Page } from "@playwright/test";
import { expect, test } from "../support/fixtures.js";
import { range } from "../support/gif.js";
import { OverlayPage } from "../support/overlay.js";
import { html } from "../support/site.js";

/** Has the game ask for something that needs a click, and waits until it has it. */
async function grant(page: Page, what: "Fullscreen" | "PointerLock"): Promise<void> {
  await page.evaluate((what) => {
    const { canvas } = window.game;
    canvas.addEventListener("click", () => void canvas[`request${what}`](), { once: true });
  }, what);
  await page.locator("body > canvas").click();
  await page.waitForFunction(() => document.fullscreenElement ?? document.pointerLockElement);
}

for (const viewport of [
  { width: 360, height: 640 },
  { width: 740, height: 360 },
]) {
  test.describe(`on a ${viewport.width}x${viewport.height} phone`, () => {
    test.use({ viewport, hasTouch: true });

    test("a finger opens, trims and saves, with all of it on the screen", async ({ kitPage }) => {
      await kitPage.evaluate(() => window.kit.startGame({ button: "touch" }));
      await kitPage.getByRole("button", { name: "Instant replay" }).tap();
      const overlay = new OverlayPage(kitPage);
      const { from, to } = await overlay.dragPath("Start", 0.5);
      for (const control of await overlay.dialog.locator("button:visible, input:visible").all()) {
        await expect(control).toBeInViewport({ ratio: 0.99 });
      }
      const screen = await kitPage.context().newCDPSession(kitPage);
      await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [from] });
      await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [to] });
      // The finger rests before it lifts: after a flick, Chromium takes the next tap as a brake.
      await kitPage.waitForTimeout(300);
      await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      await expect(overlay.handle("Start")).toHaveAttribute("aria-valuenow", "2.00");
      (await overlay.saveAndDownload("tap")).expectScene(range(40, 80));
    });
  });
}

test("over a fullscreen canvas, from the button", async ({ kitPage }) => {
  await kitPage.evaluate(() => window.kit.startGame({ button: true, last: 1 }));
  await grant(kitPage, "Fullscreen");
  await kitPage.locator(".launcher").click({ force: true });
  const overlay = new OverlayPage(kitPage);
  await overlay.button("Save GIF").click();
  await expect(overlay.button("Download")).toBeVisible();
  expect(await kitPage.evaluate(() => document.fullscreenElement?.tagName)).toBe("CANVAS");
  const gif = await overlay.download(() => overlay.button("Download").click());
  gif.expectScene(range(60, 80));
});

test("under pointer lock, which it lets go of and gives back", async ({ kitPage }) => {
  await kitPage.evaluate(() => window.kit.startGame());
  await grant(kitPage, "PointerLock");
  const overlay = new OverlayPage(kitPage);
  await overlay.open();
  await kitPage.waitForFunction(() => !document.pointerLockElement);
  await overlay.drag("End", -0.5);
  await expect(overlay.handle("End")).toHaveAttribute("aria-valuenow", "2.00");
  await overlay.button("Close").click();
  await kitPage.waitForFunction(() => document.pointerLockElement === window.game.canvas);
});

test("in a sandboxed iframe from another origin, with no storage", async ({
  page,
  servePage,
  serve,
}) => {
  const game = await servePage("kit.ts", { headers: { "access-control-allow-origin": "*" } });
  const iframe = `<iframe src="${game}" width="800" height="600" sandbox="allow-scripts allow-downloads">`;
  await page.goto(await serve({ routes: { "": html(`${iframe}</iframe>`) } }));
  const body = page.frameLocator("iframe").locator("body");
  await body.evaluate(() => window.kit.startGame({ last: 1 }));
  await body.click();
  const overlay = new OverlayPage(page, page.frameLocator("iframe"));
  await overlay.open();
  await overlay.button("Settings").click();
  await overlay.option("Memory", "50 MB").click();
  (await overlay.saveAndDownload()).expectScene(range(60, 80));
  const state = await body.evaluate(() => [
    window.game.recorder.settings.budgetMb,
    window.kit.warnings,
  ]);
  expect(state).toEqual([50, []]);
});
