/** Files that are made for a place, and a studio's own look. */

import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { downloadedVideo } from "../support/downloads.js";
import { fromXtask } from "../support/environment.js";
import { expect, test } from "../support/fixtures.js";

test("each site gets its format and its size", async ({ kitPage, overlay }) => {
  const caps = [{ name: "Forum", maxBytes: 1e6, width: 200, height: 300 }];
  await kitPage.evaluate(
    (caps) => window.kit.startGame({ last: 0.5, caps }, { hasVideo: true }),
    caps,
  );
  await overlay.open();
  for (const [site, width, height] of [
    ["Forum", 200, 300],
    ["itch.io cover", 630, 500],
    ["Steam", 1170, 658],
  ] as const) {
    await overlay.choose("Site", site);
    await expect(overlay.status).toContainText(`${width}×${height}`);
    expect(await overlay.save()).toMatchObject({ width, height });
  }
  await overlay.choose("Site", "Shorts");
  await expect(overlay.dialog.getByRole("slider", { name: "Crop" })).toBeVisible();
  await downloadedVideo(kitPage, () => overlay.button("Save video").click());
  await expect(overlay.dialog.locator("video")).toHaveJSProperty("videoWidth", 1080);
  await expect(overlay.dialog.locator("video")).toHaveJSProperty("videoHeight", 1920);
});

test("a still is a PNG with the crop and the watermark", async ({ kitPage, overlay }) => {
  await kitPage.evaluate(() => {
    const image = { data: Uint8Array.of(255, 0, 255, 255), width: 1, height: 1 };
    const watermark = { image, corner: "bottom-right", margin: 0 } as const;
    return window.kit.startGame({ sites: ["steam"], gif: { watermark } });
  });
  await overlay.open();
  await overlay.choose("Shape", "1:1");
  await expect(
    overlay.dialog.getByRole("radiogroup", { name: "Site" }).getByRole("radio"),
  ).toHaveCount(2);
  await expect(overlay.button("Save GIF")).toBeEnabled();
  const [download] = await Promise.all([
    kitPage.waitForEvent("download"),
    overlay.button("Save still").click(),
  ]);
  const png = await readFile(await download.path());
  const header = [png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)];
  expect([download.suggestedFilename(), ...header]).toEqual(["replay.png", "PNG", 360, 360]);
  const decode = ["-v", "error", "-i", "-", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"];
  const rgb = execFileSync(fromXtask("FFMPEG"), decode, { input: png });
  expect([...rgb.subarray(-3)]).toEqual([255, 0, 255]);
  expect([...rgb.subarray(-6, -3)]).not.toEqual([255, 0, 255]);
});

test("the manual's theme changes the colours, the corners and the rows", async ({
  kitPage,
  overlay,
}) => {
  const manual = await readFile(
    path.join(import.meta.dirname, "../../../../docs/topics/overlay.md"),
    "utf8",
  );
  await kitPage.addStyleTag({ content: /```css\n([^`]+)/.exec(manual)?.[1] ?? "" });
  await kitPage.evaluate(() => window.kit.startGame());
  await overlay.open();
  await overlay.button("Options").click();
  await expect(overlay.dialog.locator(".panel")).toHaveCSS(
    "background-color",
    "rgb(244, 233, 208)",
  );
  await expect(overlay.button("Save GIF")).toHaveCSS("border-radius", "0px");
  await expect(overlay.dialog.locator(".drawer:visible .caption")).toHaveText([
    "Shape",
    "Loop",
    "Size",
    "Site",
  ]);
});
