import { expect } from "@playwright/test";
import { test } from "./support/game.js";
import { expectSquareAt, onPage, open } from "./support/viewer.js";

test("keys and the mouse reach the game, and losing focus releases them", async ({
  page,
  square,
}) => {
  const game = await square();
  await open(page, game.link);
  await expect(page.getByRole("heading")).toHaveText("<b>Square</b> & co");
  // This game offers no clips.
  await expect(page.getByRole("button")).toBeHidden();

  await expectSquareAt(page, 80, 45);
  await page.mouse.down();
  await page.mouse.down({ button: "right" });
  await page.keyboard.down("Space");
  await game.takeAll("pointer 80,45", "MouseLeft down", "MouseRight down", "Space down");

  // A page under test never really loses focus.
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await game.takeAll("pointer none", "MouseLeft up", "MouseRight up", "Space up");

  await page.keyboard.down("KeyA");
  await game.takeAll("KeyA down");
  await page.goto("about:blank");
  await game.takeAll("KeyA up", "viewers 0");
});

test("a gamepad reaches the game, and unplugging it releases it", async ({ page, square }) => {
  const game = await square();
  await open(page, game.link);
  await page.evaluate(() => {
    const buttons = Array.from({ length: 17 }, (_, at) => ({
      pressed: at === 0,
      value: at === 7 ? 0.25 : 0,
    }));
    const pad = { mapping: "standard", buttons, axes: [-0.5, 0.01, 0, 0] };
    Object.assign(navigator, { getGamepads: () => [null, pad] });
  });
  await game.takeAll("PadSouth down", "PadLeftX -0.5", "PadRightTrigger 0.25");
  await page.evaluate(() => Object.assign(navigator, { getGamepads: () => [] }));
  await game.takeAll("PadSouth up", "PadLeftX 0", "PadRightTrigger 0");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true });

  test("fingers reach the game", async ({ page, context, square }) => {
    const game = await square();
    await open(page, game.link);
    await expect(page.getByText("Latency")).toBeVisible();
    const [x, y] = await onPage(page, 100, 60);
    await page.touchscreen.tap(x, y);
    expect(await game.takeAll("pointer 100,60", "Touch down", "Touch up")).not.toContain(
      "MouseLeft down",
    );

    const browser = await context.newCDPSession(page);
    const touchPoints = [
      { x: x + 20, y },
      { x: x + 100, y },
    ];
    await browser.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
    await game.takeAll("pointer 120,60", "Touch down", "SecondTouch down");
    await browser.send("Input.dispatchTouchEvent", { type: "touchCancel", touchPoints: [] });
    await game.takeAll("Touch up", "SecondTouch up");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  });
});
