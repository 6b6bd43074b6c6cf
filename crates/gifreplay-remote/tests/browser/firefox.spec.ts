import { mkdir, writeFile } from "node:fs/promises";
import { networkInterfaces } from "node:os";
import path from "node:path";
import { expect, firefox, type Page } from "@playwright/test";
import { fromXtask } from "../../../gifreplay-wasm/tests/support/environment.js";
import { test } from "./support/game.js";
import { expectFrames, open } from "./support/viewer.js";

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

async function inFirefox(hasOpenH264: boolean, use: (page: Page) => Promise<void>) {
  const plugIn = hasOpenH264 && { MOZ_GMP_PATH: await standInForOpenH264() };
  await using browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath: fromXtask("FIREFOX"),
    args: [],
    env: { ...process.env, ...plugIn },
    firefoxUserPrefs: {
      "media.gmp-gmpopenh264.enabled": hasOpenH264,
      // So that it announces itself on no network.
      "media.peerconnection.ice.obfuscate_host_addresses": false,
    },
  });
  await use(await browser.newPage());
}

function ownNetworkAddress() {
  const addresses = Object.values(networkInterfaces()).flat();
  const own = addresses.find((it) => it?.family === "IPv4" && !it.internal);
  if (!own) throw new Error("Firefox needs this machine to have an address besides loopback");
  return own.address;
}

test("Firefox is told each thing that it needs, and then plays", async ({ run, square }) => {
  const onLoopback = await square("160 90 5");
  await inFirefox(false, async (page) => {
    await open(page, onLoopback.link, "Refused");
    await expect(page.getByRole("alert")).toContainText("turn on the OpenH264 plug-in");
  });
  await inFirefox(true, async (page) => {
    await open(page, onLoopback.link, "Blocked");
    await expect(page.getByRole("alert")).toContainText("on this machine's network address");

    const game = run("remote-play", ["--address", `${ownNetworkAddress()}:0`]);
    await expectFrames(await open(page, (await game.takeUntil(/^http/)).join()), 10);
  });
});
