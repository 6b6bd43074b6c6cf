import { defineConfig } from "@playwright/test";
import { chromiumOptions, fromXtask } from "../../../gifreplay-wasm/tests/support/environment.js";

// The game is not optimised and its GPU is emulated, so the limits are wide.
export default defineConfig({
  outputDir: "../../../../target/web/bevy/test-results",
  reporter: "list",
  timeout: 900_000,
  expect: { timeout: 300_000 },
  use: {
    launchOptions: chromiumOptions(fromXtask("CHROMIUM"), "emulated"),
    viewport: { width: 960, height: 640 },
  },
});
