import { cp } from "node:fs/promises";
import path from "node:path";
import { build } from "vite";
import { expect, test } from "../support/fixtures.js";
import { OverlayPage } from "../support/overlay.js";

test("the playable page records its game and saves it", async ({ page, project, serve }) => {
  const root = path.join(project, "www");
  const filter = (source: string) => path.basename(source) !== "node_modules";
  await cp(path.join(import.meta.dirname, "../../../../www"), root, { recursive: true, filter });
  await build({ root, logLevel: "warn" });
  await page.goto(await serve({ root: path.join(root, "dist") }));
  await expect(page.locator("code")).toContainText("await createRecorder()");
  await page.keyboard.press("Space");
  await expect
    .poll(async () => Number(await page.locator("#frames").textContent()))
    .toBeGreaterThan(20);

  const overlay = new OverlayPage(page);
  await overlay.open();
  const time = async (name: "Start" | "End") =>
    Number(await overlay.handle(name).getAttribute("aria-valuenow"));
  const seconds = (await time("End")) - (await time("Start"));
  const gif = await overlay.saveAndDownload();
  expect([gif.width, gif.height]).toEqual([640, 360]);
  expect(Math.abs(gif.seconds - seconds)).toBeLessThan(0.03);
  expect(gif.frames.length).toBeGreaterThan(5);
  gif.expectColor(-1, 0.005, 0.995, [0x34, 0x18, 0x4f], 16);
});
