import path from "node:path";
import { pathToFileURL } from "node:url";
import { test as base, type Page } from "@playwright/test";
import type * as Package from "gifreplay";
import { fromXtask } from "./environment.js";
import { OverlayPage } from "./overlay.js";
import { html, pageScript, script, serveSite, type Site, type SiteOptions } from "./site.js";

export { expect } from "@playwright/test";

export const pagePath = (name: string) => path.join(import.meta.dirname, "../pages", name);
export const MODULE_PAGE = html('<body><script type="module" src="./page.js"></script>');

interface Fixtures {
  /** The folder outside the checkout where the tarball is installed. */
  project: string;
  /** Makes recorders in Node, from the installed package. They are disposed of after the test. */
  createRecorder: typeof Package.createRecorder;
  /** Serves the project, or another root, until the test ends. Returns the address. */
  serve: (options?: Partial<SiteOptions>) => Promise<string>;
  /** Serves a page that runs one of the scripts in pages/. */
  servePage: (name: string, options?: Partial<SiteOptions>) => Promise<string>;
  /** A page with `window.kit`. An error that nothing catches there fails the test. */
  kitPage: Page;
  /** The overlay on that page. */
  overlay: OverlayPage;
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern for dependencies.
  project: ({}, use) => use(fromXtask("GIFREPLAY_PROJECT")),

  createRecorder: async ({ project }, use) => {
    const entry = pathToFileURL(path.join(project, "node_modules/gifreplay/dist/index.js"));
    const { createRecorder } = (await import(entry.href)) as typeof Package;
    const made: Package.Recorder[] = [];
    await use(async (options) => {
      const recorder = await createRecorder(options);
      made.push(recorder);
      return recorder;
    });
    await Promise.all(made.map((recorder) => recorder.dispose()));
  },

  serve: async ({ project }, use) => {
    const sites: Site[] = [];
    await use(async (options) => {
      const site = await serveSite({ root: project, ...options });
      sites.push(site);
      return site.url;
    });
    for (const site of sites) site.close();
  },

  servePage: ({ serve }, use) =>
    use(async (name, options) => {
      const routes = { "": MODULE_PAGE, "page.js": script(await pageScript(pagePath(name))) };
      return serve({ ...options, routes: { ...routes, ...options?.routes } });
    }),

  kitPage: async ({ page, servePage }, use) => {
    const uncaught: Error[] = [];
    page.on("pageerror", (error) => uncaught.push(error));
    await page.goto(await servePage("kit.ts"));
    await use(page);
    base.expect(uncaught).toEqual([]);
  },

  overlay: ({ kitPage }, use) => use(new OverlayPage(kitPage)),
});
