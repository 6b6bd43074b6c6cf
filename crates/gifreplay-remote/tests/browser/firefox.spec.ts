import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { expect, firefox, type Page } from "@playwright/test";
import { fromXtask } from "../../../gifreplay-wasm/tests/support/environment.js";
import { test } from "./support/game.js";
import { expectSquareAt, open } from "./support/viewer.js";

const LOOPBACK = "media.peerconnection.ice.loopback";
const OPENH264 = "media.gmp-gmpopenh264.enabled";

/**
 * Firefox offers H.264 only if it has Cisco's plug-in, which it downloads. It then decodes with the
 * system's library, so an empty plug-in will do.
 */
async function standInForOpenH264() {
  const folder = test.info().outputPath("gmp-gmpopenh264", "1.0");
  await mkdir(folder, { recursive: true });
  const info = "Name: gmpopenh264\nDescription: Empty\nVersion: 2.6.0\n";
  const apis = "APIs: encode-video[h264], decode-video[h264]\n";
  await writeFile(path.join(folder, "gmpopenh264.info"), info + apis);
  await writeFile(path.join(folder, "libgmpopenh264.so"), "");
  return folder;
}

async function inFirefox(preferences: string[], use: (page: Page) => Promise<void>) {
  const plugIn = preferences.includes(OPENH264) && { MOZ_GMP_PATH: await standInForOpenH264() };
  await using browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath: fromXtask("FIREFOX"),
    args: [],
    env: { ...process.env, ...plugIn },
    firefoxUserPrefs: {
      // So that it announces itself on no network.
      "media.peerconnection.ice.obfuscate_host_addresses": false,
      ...Object.fromEntries(preferences.map((name) => [name, true])),
    },
  });
  await use(await browser.newPage());
}

test("Firefox is told each thing that it needs, and then plays", async ({ square }) => {
  const game = await square();
  await inFirefox([], async (page) => {
    await open(page, game.link, "Refused");
    await expect(page.getByRole("alert")).toContainText("turn on the OpenH264 plug-in");
  });
  await inFirefox([OPENH264], async (page) => {
    await open(page, game.link, "Blocked");
    await expect(page.getByRole("alert")).toContainText(`set ${LOOPBACK} to true`);
  });
  await inFirefox([OPENH264, LOOPBACK], async (page) => {
    await open(page, game.link);
    await expectSquareAt(page, 200, 100);
  });
});
