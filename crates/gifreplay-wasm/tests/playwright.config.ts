import { defineConfig, type Project } from "@playwright/test";
import { chromiumOptions, fromXtask } from "./support/environment.js";

/** Debian's Firefox lacks some of the commands that Playwright sets these with. */
const NO_EMULATION = { colorScheme: null, contrast: null, forcedColors: null, reducedMotion: null };

const firefox: Project = {
  name: "firefox",
  grep: /@firefox/,
  use: {
    browserName: "firefox",
    channel: "moz-firefox",
    launchOptions: { executablePath: process.env.FIREFOX ?? "" },
    colorScheme: null,
    contextOptions: NO_EMULATION,
  },
};

// No test measures time, and the limits are wide, so that a loaded machine is only slower.
export default defineConfig({
  globalSetup: "./support/setup.ts",
  outputDir: "../../../target/web/test-results",
  snapshotPathTemplate: "{testDir}/{testFileDir}/{arg}{ext}",
  reporter: "list",
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 240_000,
  expect: { timeout: 60_000 },
  projects: [
    { name: "node", testMatch: "node/*.spec.ts" },
    {
      name: "chromium",
      testMatch: "browser/*.spec.ts",
      grepInvert: /@gpu-only/,
      use: { launchOptions: chromiumOptions(fromXtask("CHROMIUM"), "software") },
    },
    {
      name: "chromium-gpu",
      grep: /@gpu/,
      use: { launchOptions: chromiumOptions(fromXtask("CHROMIUM"), "emulated") },
    },
    ...(process.env.FIREFOX ? [firefox] : []),
  ],
});
