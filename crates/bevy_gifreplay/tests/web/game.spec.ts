/** Plays the example's web build in Chromium. */

import { expect, test, type Page } from "@playwright/test";
import type { Rgb } from "../../../gifreplay-wasm/tests/pages/scene.js";
import { downloaded } from "../../../gifreplay-wasm/tests/support/downloads.js";
import { fromXtask } from "../../../gifreplay-wasm/tests/support/environment.js";
import { html, serveSite } from "../../../gifreplay-wasm/tests/support/site.js";

const PAGE = `<body style="margin: 0; height: 100vh; overflow: hidden">
<link rel="icon" href="data:,">
<script type="module">
  import init from "./core.js";
  await init({ module_or_path: "./core_bg.wasm" });
</script>`;
const SKY: Rgb = [24, 28, 74];
const GROUND: Rgb = [34, 130, 128];
const ACCENT: Rgb = [255, 197, 61];
const PANEL: Rgb = [20, 22, 29];
const WELL: Rgb = [10, 11, 15];

/** Waits for the page to show a colour at a point. */
async function shows(page: Page, x: number, y: number, color: Rgb): Promise<void> {
  const distance = async () => {
    const png = await page.screenshot({ clip: { x, y, width: 1, height: 1 }, timeout: 0 });
    const pixel = await page.evaluate(
      async (bytes) => {
        const context = new OffscreenCanvas(1, 1).getContext("2d");
        context?.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
        return [...(context?.getImageData(0, 0, 1, 1).data ?? [])];
      },
      [...png],
    );
    return Math.max(...color.map((value, index) => Math.abs(value - (pixel[index] ?? NaN))));
  };
  await expect.poll(distance, `the colour at ${x}, ${y}`).toBeLessThan(8);
}

async function passFrames(page: Page, count: number): Promise<void> {
  for (let frame = 0; frame < count; frame++) {
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
}

test("F9 opens the overlay, the GIF downloads, and the settings are kept", async ({ page }) => {
  const routes = { "index.html": html(PAGE) };
  const site = await serveSite({ root: fromXtask("BEVY_GAME"), routes });
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    if (/ERROR|panicked|Could not/.test(message.text())) faults.push(message.text());
  });
  await page.goto(`${site.url}index.html`, { timeout: 0 });
  await shows(page, 200, 600, GROUND);
  await page.mouse.click(5, 5);
  await passFrames(page, 30);

  await page.keyboard.press("F9");
  await shows(page, 908, 569, ACCENT);
  await page.screenshot({ path: test.info().outputPath("overlay.png") });
  // A press left of the start handle, or on it, and a drag: only the last fifth is left.
  await page.mouse.move(107, 476);
  await page.mouse.down();
  await page.mouse.move(111 + 794 * 0.8, 476);
  await page.mouse.up();
  await shows(page, 111 + 794 * 0.75, 448, PANEL);
  const name = /^Star Catcher-\d{4}-[\d_-]+\.gif$/;
  const gif = await downloaded(page, () => page.mouse.click(908, 569), name);
  expect([gif.width, gif.height]).toEqual([640, 427]);
  expect(gif.frames.length).toBeGreaterThan(1);
  expect(gif.seconds).toBeLessThan(6.5);
  gif.frames.forEach((_, frame) => {
    gif.expectColor(frame, 0.01, 0.01, SKY, 8);
    gif.expectColor(frame, 0.3, 0.99, GROUND, 8);
  });

  // The settings page opens on Recording. With that off, nothing is there after a reload.
  for (const key of ["ArrowDown", "Enter", "ArrowLeft"]) await page.keyboard.press(key);
  const stored = () => page.evaluate(() => localStorage.getItem("gifreplay.toml /index.html"));
  await expect.poll(stored).toContain("enabled = false");
  await page.reload({ timeout: 0 });
  await shows(page, 200, 600, GROUND);
  await page.mouse.click(5, 5);
  await passFrames(page, 5);
  await page.keyboard.press("F9");
  await shows(page, 270, 200, WELL);

  expect(faults).toEqual([]);
  site.close();
});
