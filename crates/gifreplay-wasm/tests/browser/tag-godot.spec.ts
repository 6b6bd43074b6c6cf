/** The page's end of the Godot add-on's bridge. `tools/godot-test` has the other end. */

import type { Page } from "@playwright/test";
import type { Bridge } from "../../js/tag/godot.js";
import { downloaded } from "../support/downloads.js";
import { expect } from "../support/fixtures.js";
import { OverlayPage } from "../support/overlay.js";
import { expectMovingScene, record, tag, TAG_PATH, test } from "../support/tag.js";

declare global {
  interface Window {
    gifreplayGodot: Bridge;
  }
}

async function ask(page: Page, method: string, argument: unknown = null): Promise<unknown> {
  const call = [method, JSON.stringify(argument)] as const;
  return JSON.parse(await page.evaluate((call) => window.gifreplayGodot.ask(...call), call));
}

test("the autoload's calls reach the tag, and its signals come back", async ({ page, play }) => {
  const bridge = `<script src="${TAG_PATH.replace("auto", "godot")}"></script>`;
  await play("2d", tag(`data-comment="level {level}" data-variables='{"level": 1}'`) + bridge);
  await page.evaluate(() => {
    window.gifreplayGodot.listen((kind, text) => window.played.keys.push(`${kind} ${text}`));
  });
  await record(page);
  await expect.poll(() => ask(page, "stats")).not.toMatchObject({ frames: 0 });

  await ask(page, "setVariables", { level: "2" });
  const save = async () => {
    await ask(page, "save", { last: 1e9, format: "gif" });
  };
  const gif = await downloaded(page, save);
  expectMovingScene(gif);
  expect(gif.bytes.includes("level 2")).toBe(true);
  await ask(page, "save", { last: 1, format: "mp4" });
  await expect.poll(() => ask(page, "stats")).toMatchObject({ is_saving: false });

  await ask(page, "open");
  await expect(new OverlayPage(page).preview).toBeVisible();
  expect(await ask(page, "isOpen")).toBe(true);
  await ask(page, "close");
  expect(await page.evaluate(() => window.played.keys)).toEqual([
    "saved replay.gif",
    expect.stringMatching(/^failed .*video/),
    "opened ",
    "closed ",
  ]);

  const settings = { ...((await ask(page, "settings")) as object), budget_mb: 50 };
  await ask(page, "configure", settings);
  expect(await ask(page, "settings")).toEqual(settings);
  const stored = await page.evaluate(() => localStorage.getItem("gifreplay"));
  expect(JSON.parse(stored ?? "")).toEqual({ version: 1, budgetMb: 50 });
});
