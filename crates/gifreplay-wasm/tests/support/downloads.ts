import { readFile, rm } from "node:fs/promises";
import path from "node:path";
import { expect, type Page } from "@playwright/test";
import { Decoded } from "./gif.js";
import { Mp4 } from "./mp4.js";

export const FIREFOX_DOWNLOADS = path.join(import.meta.dirname, "../../../../target/web/downloads");
const TRAILER = 0x3b;

type Start = () => Promise<unknown>;
type Name = string | RegExp;

/** The GIF that `start` has the page download under that name. */
export async function downloaded(page: Page, start: Start, name: Name = "replay.gif") {
  return new Decoded(await bytesOf(page, start, name, (bytes) => bytes.at(-1) === TRAILER));
}

export async function downloadedVideo(page: Page, start: Start, name: Name = "replay.mp4") {
  const isWhole = (bytes: Buffer): boolean => {
    const data = bytes.indexOf("mdat") - 4;
    return data > 0 && data + bytes.readUInt32BE(data) === bytes.length;
  };
  return new Mp4(await bytesOf(page, start, name, isWhole));
}

async function bytesOf(page: Page, start: Start, name: Name, isWhole: (bytes: Buffer) => boolean) {
  if (page.context().browser()?.browserType().name() !== "firefox") {
    const [download] = await Promise.all([page.waitForEvent("download"), start()]);
    expect(download.suggestedFilename()).toEqual(
      typeof name === "string" ? name : expect.stringMatching(name),
    );
    return readFile(await download.path());
  }
  // Playwright reports no download of a Blob in Firefox, so this watches the folder.
  const file = path.join(FIREFOX_DOWNLOADS, String(name));
  await rm(file, { force: true });
  await start();
  await expect(async () => {
    expect(isWhole(await readFile(file))).toBe(true);
  }).toPass({ timeout: 60_000 });
  return readFile(file);
}
