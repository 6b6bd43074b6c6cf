// Plays each GIF with Chromium's image decoder.

import { readFile, writeFile } from "node:fs/promises";
import { chromium } from "@playwright/test";

/** Runs in the page. Bytes travel as Base64. @param {string} gif */
async function play(gif) {
  const data = await (await fetch(`data:image/gif;base64,${gif}`)).arrayBuffer();
  const decoder = new ImageDecoder({ data, type: "image/gif" });
  await Promise.all([decoder.tracks.ready, decoder.completed]);
  const count = decoder.tracks.selectedTrack?.frameCount ?? 0;
  let rgba = "";
  let delays = "";
  for (let frameIndex = 0; frameIndex < count; frameIndex++) {
    const { image } = await decoder.decode({ frameIndex });
    const pixels = new Uint8Array(image.displayWidth * image.displayHeight * 4);
    await image.copyTo(pixels, { format: "RGBA" });
    for (const byte of pixels) rgba += String.fromCharCode(byte);
    delays += `${(image.duration ?? 0) / 10_000}\n`;
    image.close();
  }
  return { rgba: btoa(rgba), delays };
}

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "" });
try {
  const page = await browser.newPage();
  // ImageDecoder needs a secure context, which a file is.
  await page.goto(new URL(".", import.meta.url).href);
  for (const path of process.argv.slice(2)) {
    const { rgba, delays } = await page.evaluate(play, await readFile(path, "base64"));
    await writeFile(`${path}.rgba`, rgba, "base64");
    await writeFile(`${path}.delays`, delays);
  }
} finally {
  await browser.close();
}
