import path from "node:path";
import { chromium, type Page } from "@playwright/test";
import { chromiumOptions, fromXtask, type Gpu } from "../tests/support/environment.js";
import { html, pageScript, script, serveSite, type SiteOptions } from "../tests/support/site.js";

/** Opens page.ts in a browser of its own, for as long as `use` runs. */
export async function withPage<T>(
  { root, routes }: SiteOptions,
  gpu: Gpu,
  use: (page: Page) => Promise<T>,
): Promise<T> {
  const entry = path.join(fromXtask("GIFREPLAY_ROOT"), "crates/gifreplay-wasm/bench/page.ts");
  const site = await serveSite({
    root,
    // Isolation makes performance.now() twenty times finer.
    headers: {
      "cross-origin-opener-policy": "same-origin",
      "cross-origin-embedder-policy": "require-corp",
    },
    routes: {
      "": html('<body><script type="module" src="page.js"></script>'),
      "page.js": script(await pageScript(entry)),
      ...routes,
    },
  });
  const browser = await chromium.launch(chromiumOptions(fromXtask("CHROMIUM"), gpu));
  try {
    const page = await browser.newPage();
    await page.goto(site.url);
    return await use(page);
  } finally {
    await browser.close();
    site.close();
  }
}

/** Three significant digits. */
export function figure(value: number): number {
  return Number(value.toPrecision(3));
}
