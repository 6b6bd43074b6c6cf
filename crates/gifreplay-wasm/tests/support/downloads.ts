import { readFile, rm } from "node:fs/promises";
import path from "node:path";
import { expect, type Page } from "@playwright/test";
import { Decoded } from "./gif.js";

export const FIREFOX_DOWNLOADS = path.join(import.meta.dirname, "../../../../target/web/downloads");
const TRAILER = 0x3b;

/** The GIF that `start` has the page download under that name. */
export async function downloaded(
  page: Page,
  start: () => Promise<unknown>,
  name: string | RegExp = "replay.gif",
): Promise<Decoded> {
  if (page.context().browser()?.browserType().name() !== "firefox") {
    const [download] = await Promise.all([page.waitForEvent("download"), start()]);
    expect(download.suggestedFilename()).toEqual(
      typeof name === "string" ? name : expect.stringMatching(name),
    );
    return Decoded.downloaded(download);
  }
  // Playwright reports no download of a Blob in Firefox, so this watches the folder.
  const file = path.join(FIREFOX_DOWNLOADS, String(name));
  await rm(file, { force: true });
  await start();
  await expect(async () => {
    expect((await readFile(file)).at(-1)).toBe(TRAILER);
  }).toPass({ timeout: 60_000 });
  return new Decoded(await readFile(file));
}
