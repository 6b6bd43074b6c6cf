import { mkdir, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import path from "node:path";
import { promisify } from "node:util";
import { Parcel } from "@parcel/core";
import type { Page } from "@playwright/test";
import * as vite from "vite";
import * as vite7 from "vite7";
import webpack from "webpack";
import { expect, MODULE_PAGE, pagePath, test } from "../support/fixtures.js";
import { expectSceneAt, outcomeAt } from "../support/outcome.js";
import { html, pageScript, script } from "../support/site.js";

const WORKER = "node_modules/gifreplay/dist/worker.js";
const NO_BLOBS = { "content-security-policy": "default-src 'self' 'wasm-unsafe-eval'" };

/** Writes the app's sources in a folder of the project, with no configuration. */
async function writeApp(project: string, name: string, app = "app.ts"): Promise<string> {
  const root = path.join(project, name);
  await mkdir(root, { recursive: true });
  await writeFile(path.join(root, "index.html"), MODULE_PAGE.body);
  await writeFile(path.join(root, "page.js"), await pageScript(pagePath(app), null));
  return root;
}

async function expectWorking(page: Page, url: string, warnings?: string[]): Promise<void> {
  await expectSceneAt(page, url, warnings);
  await expect(page.getByRole("button", { name: "Save GIF" })).toHaveCSS("height", "44px");
}

test("a plain module script @firefox", async ({ page, servePage }) => {
  await expectWorking(page, await servePage("app.ts"));
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
});

test("a CDN on another origin @firefox", async ({ page, serve }) => {
  const cdn = await serve({ headers: { "access-control-allow-origin": "*" } });
  const app = await pageScript(pagePath("app.ts"), `${cdn}node_modules/gifreplay/dist/`);
  await expectWorking(page, await serve({ routes: { "": MODULE_PAGE, "page.js": script(app) } }));
});

for (const [name, { createServer }] of Object.entries({ vite, vite7 })) {
  test(`${name} in development`, async ({ page, project }) => {
    const root = await writeApp(project, `${name}-dev`);
    const config = { root, cacheDir: path.join(root, ".cache"), logLevel: "warn" } as const;
    const server = await createServer({ ...config, server: { host: "127.0.0.1", port: 0 } });
    try {
      await server.listen();
      await expectWorking(page, server.resolvedUrls?.local[0] ?? "");
    } finally {
      await server.close();
    }
  });
}

test("a Vite build under a sub-path, with and without blob: workers", async ({
  page,
  project,
  serve,
}) => {
  const [root, base] = [await writeApp(project, "vite-build"), "/games/comet/"];
  await vite.build({ root, base, logLevel: "warn" });
  for (const headers of [{}, NO_BLOBS]) {
    await expectWorking(page, await serve({ root: path.join(root, "dist"), base, headers }));
  }
});

test("webpack 5, with and without blob: workers", async ({ page, project, serve }) => {
  const context = await writeApp(project, "webpack");
  const output = { path: path.join(context, "dist") };
  const compiler = webpack({ mode: "production", context, entry: "./page.js", output });
  const stats = await promisify(compiler.run.bind(compiler))();
  expect(stats?.compilation.errors).toEqual([]);
  const routes = { "": html('<body><script src="main.js"></script>') };
  for (const headers of [{}, NO_BLOBS]) {
    await expectWorking(page, await serve({ root: output.path, routes, headers }));
  }
});

test("Parcel, with each entry", async ({ page, project, serve }) => {
  const bundled = async (app: string): Promise<string> => {
    const root = await writeApp(project, `parcel-${app}`, `${app}.ts`);
    const distDir = path.join(root, "dist");
    await new Parcel({
      entries: path.join(root, "index.html"),
      defaultConfig: fileURLToPath(import.meta.resolve("@parcel/config-default")),
      ...{ mode: "production", shouldDisableCache: true, cacheDir: path.join(root, ".cache") },
      defaultTargetOptions: { distDir, sourceMaps: false },
    }).run();
    return serve({ root: distDir });
  };
  await expectWorking(page, await bundled("app"));
  await page.goto(await bundled("video-app"));
  await expect(page).toHaveTitle("video/mp4");
});

test("video on demand, through Vite and webpack, with and without blob:", async ({
  page,
  project,
  serve,
}) => {
  const root = await writeApp(project, "video-app", "video-app.ts");
  await vite.build({ root, logLevel: "error" });
  const output = { path: path.join(root, "packed") };
  const compiler = webpack({
    mode: "development",
    devtool: false,
    context: root,
    entry: "./page.js",
    output,
  });
  expect((await promisify(compiler.run.bind(compiler))())?.compilation.errors).toEqual([]);
  const routes = { "": html('<body><script src="main.js"></script>') };
  for (const site of [{ root: path.join(root, "dist") }, { root: output.path, routes }]) {
    for (const headers of [{}, NO_BLOBS]) {
      await page.goto(await serve({ ...site, headers }));
      await expect(page).toHaveTitle("video/mp4");
    }
  }
});

test("with no worker, a recorder for video still saves GIFs", async ({ page, servePage }) => {
  const policy = `${NO_BLOBS["content-security-policy"]}; worker-src 'none'`;
  await page.goto(
    await servePage("video-app.ts", { headers: { "content-security-policy": policy } }),
  );
  await expect(page).toHaveTitle("no-worker,image/gif");
});

test("a sub-path whose server answers the worker's URL with HTML", async ({ page, servePage }) => {
  const site = { base: "/games/comet/", routes: { [WORKER]: html("<p>Not found") } };
  await expectWorking(page, await servePage("app.ts", site));
  await expectWorking(page, await servePage("app.ts", { ...site, headers: NO_BLOBS }), [
    "no-worker",
  ]);
});

test("a worker script that never arrives", async ({ page, servePage }) => {
  const url = await servePage("app.ts", { headers: NO_BLOBS, routes: { [WORKER]: null } });
  await expectWorking(page, url, ["no-worker"]);
});

test("a policy with no workers and Trusted Types @firefox", async ({ page, servePage }) => {
  const policy = `${NO_BLOBS["content-security-policy"]}; worker-src 'none'; require-trusted-types-for 'script'`;
  const url = await servePage("app.ts", { headers: { "content-security-policy": policy } });
  await expectWorking(page, url, ["no-worker"]);
});

test("a policy that forbids wasm gives the cure", async ({ page, servePage }) => {
  const headers = { "content-security-policy": "default-src 'self'" };
  const { error } = await outcomeAt(page, await servePage("app.ts", { headers }));
  expect(error).toMatch(/^unsupported: .*must allow 'wasm-unsafe-eval'/);
});

test("a browser without SIMD gets a clear error", async ({ page, servePage }) => {
  await page.addInitScript(() => {
    const { validate } = WebAssembly;
    const V128 = 0x7b;
    WebAssembly.validate = (bytes) => !(bytes as Uint8Array).includes(V128) && validate(bytes);
  });
  const { error } = await outcomeAt(page, await servePage("app.ts"));
  expect(error).toMatch(/^unsupported: this browser has no WebAssembly SIMD/);
});
