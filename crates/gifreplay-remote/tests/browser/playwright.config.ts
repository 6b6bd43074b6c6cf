import { defineConfig } from "@playwright/test";
import { chromiumOptions, fromXtask } from "../../../gifreplay-wasm/tests/support/environment.js";

const chromium = chromiumOptions(fromXtask("CHROMIUM"), "software");
// For a machine that has no other network, and so that Chromium announces itself on none.
const loopback = [
  "--allow-loopback-in-peer-connection",
  "--disable-features=WebRtcHideLocalIpsWithMdns",
];

// No test measures time, and the limits are wide, so that a loaded machine is only slower.
export default defineConfig({
  outputDir: "../../../../target/remote/test-results",
  reporter: "list",
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 240_000,
  expect: { timeout: 60_000 },
  use: {
    launchOptions: { ...chromium, args: [...(chromium.args ?? []), ...loopback] },
    viewport: { width: 640, height: 480 },
  },
  projects: [
    { name: "tests", testMatch: "*.spec.ts" },
    { name: "bench", testMatch: "*.bench.ts" },
  ],
});
