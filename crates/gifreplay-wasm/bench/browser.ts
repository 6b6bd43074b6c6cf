import path from "node:path";
import { chromium, type Page } from "@playwright/test";
import { chromiumOptions, fromXtask, type Gpu } from "../tests/support/environment.js";
import { html, pageScript, script, serveSite, type SiteOptions } from "../tests/support/site.js";

export async function benchScript(name: string) {
  const folder = path.join(fromXtask("GIFREPLAY_ROOT"), "crates/gifreplay-wasm/bench");
  return script(await pageScript(path.join(folder, name)));
}

/** Opens page.ts in a browser of its own, for as long as `use` runs. */
export async function withPage<T>(
  { root, routes }: SiteOptions,
  gpu: Gpu,
  use: (page: Page) => Promise<T>,
): Promise<T> {
  const site = await serveSite({
    root,
    // Isolation makes performance.now() twenty times finer.
    headers: {
      "cross-origin-opener-policy": "same-origin",
      "cross-origin-embedder-policy": "require-corp",
    },
    routes: {
      "": html('<body><script type="module" src="page.js"></script>'),
      "page.js": await benchScript("page.ts"),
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

/** What `run` gives, and the milliseconds of all the main thread's tasks meanwhile. */
export async function busyMsDuring<T>(page: Page, run: () => Promise<T>): Promise<[T, number]> {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const busyMs = async (): Promise<number> => {
    const { metrics } = await session.send("Performance.getMetrics");
    return (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN) * 1000;
  };
  const before = await busyMs();
  const result = await run();
  const after = await busyMs();
  await session.detach();
  return [result, after - before];
}

/** Three significant digits. */
export function figure(value: number): number {
  return Number(value.toPrecision(3));
}
