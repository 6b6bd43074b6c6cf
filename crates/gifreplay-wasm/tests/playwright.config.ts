import { defineConfig, type Project } from "@playwright/test";
import { FIREFOX_DOWNLOADS } from "./support/downloads.js";
import { chromiumOptions, fromXtask } from "./support/environment.js";

// Playwright is held at 1.64: 1.66 sends a command that Debian's Firefox does not know.
const firefox: Project = {
  name: "firefox",
  grep: /@firefox/,
  use: {
    browserName: "firefox",
    channel: "moz-firefox",
    launchOptions: {
      executablePath: process.env.FIREFOX ?? "",
      downloadsPath: FIREFOX_DOWNLOADS,
      // With no sound card, an AudioContext would stay suspended.
      firefoxUserPrefs: { "media.cubeb.force_mock_context": true, "media.cubeb.sandbox": false },
    },
  },
};

function projectsOf(tests: string): Project[] {
  if (tests !== "browsers") return [{ name: tests, testMatch: `${tests}/*.spec.ts` }];
  return [
    {
      name: "chromium",
      testMatch: "browser/*.spec.ts",
      grepInvert: /@(gpu|firefox)-only/,
      use: { launchOptions: chromiumOptions(fromXtask("CHROMIUM"), "software") },
    },
    {
      name: "chromium-gpu",
      grep: /@gpu/,
      use: { launchOptions: chromiumOptions(fromXtask("CHROMIUM"), "emulated") },
    },
    ...(process.env.FIREFOX ? [firefox] : []),
  ];
}

// No test measures time, and the limits are wide, so that a loaded machine is only slower.
export default defineConfig({
  globalSetup: "./support/setup.ts",
  outputDir: "../../../target/web/test-results",
  reporter: "list",
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 240_000,
  expect: { timeout: 60_000 },
  projects: projectsOf(fromXtask("GIFREPLAY_TESTS")),
});
