// Lays out the npm package in a folder. `cargo xtask pack` runs it, after building the wasm.
// Usage: node build.js FOLDER VERSION

import { copyFile, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { gzipAsync } from "@gfx/zopfli";
import { build } from "esbuild";
import ts from "typescript";

const [folder = "", version = ""] = process.argv.slice(2);
const here = import.meta.dirname;
const root = path.join(here, "../..");
const bindings = path.join(root, "target/web/bindings");
const dist = path.join(folder, "dist");

/** The modules whose declarations the entry points reach. */
const PUBLIC_MODULES =
  "index types errors download recorder overlay/index overlay/strings overlay/types video/index video/types";

/** @type {import("esbuild").BuildOptions} */
const common = { absWorkingDir: here, bundle: true, minify: true, target: "es2022" };

/**
 * A wasm module as a string literal, in the form that js/wasm.ts reads.
 * @param {string} name
 */
async function embedded(name) {
  const wasm = await readFile(path.join(bindings, `${name}_bg.wasm`));
  // Zopfli writes plain gzip, 5% smaller than zlib's.
  const packed = await gzipAsync(wasm, { numiterations: 15 });
  return JSON.stringify(Buffer.from(packed).toString("base64"));
}

/**
 * Writes a script that runs on another thread, and returns its text as a string literal.
 * @param {string} entry
 * @param {string} name
 * @param {import("esbuild").BuildOptions} options
 */
async function script(entry, name, options = {}) {
  const outfile = path.join(dist, name);
  await build({ ...common, ...options, entryPoints: [entry], outfile });
  return JSON.stringify(await readFile(outfile, "utf8"));
}

/**
 * Sends the imports that match to another module.
 * @param {RegExp} filter
 * @param {import("esbuild").OnResolveResult} module
 * @returns {import("esbuild").Plugin}
 */
function redirect(filter, module) {
  return { name: "redirect", setup: (plugin) => plugin.onResolve({ filter }, () => module) };
}

/**
 * Every entry takes `GifReplayError` from one file, so that `instanceof` holds across them.
 * @param {string} url
 */
const errorsFrom = (url) => redirect(/\/errors\.js$/, { path: url, external: true });

/**
 * A classic script for the tag. Each global that the module `globals` exports is replaced by that.
 * @param {string} entry
 * @param {string} name
 * @param {string} globals
 * @param {import("esbuild").BuildOptions} options
 */
function classicScript(entry, name, globals, options) {
  const outfile = path.join(dist, name);
  return build({ ...common, ...options, entryPoints: [entry], outfile, inject: [globals] });
}

async function bundleForGifs() {
  await build({ ...common, entryPoints: ["js/errors.ts"], outdir: dist, format: "esm" });
  const css = await build({
    ...common,
    entryPoints: ["js/overlay/styles/index.css"],
    write: false,
  });
  const define = {
    OVERLAY_CSS: JSON.stringify(css.outputFiles[0]?.text),
    WORKER_SOURCE: await script("js/engine/worker.ts", "worker.js"),
    CORE_WASM: await embedded("core"),
    EDITOR_WASM: await embedded("editor"),
  };
  await build({
    ...common,
    entryPoints: { index: "js/index.ts", overlay: "js/overlay/index.ts" },
    outdir: dist,
    format: "esm",
    splitting: true,
    chunkNames: "shared",
    plugins: [errorsFrom("./errors.js")],
    define,
  });
  await classicScript("js/tag/index.ts", "gifreplay.auto.js", "js/tag/originals.ts", { define });
  await script("js/tag/godot.ts", "gifreplay.godot.js");
}

/** The recorder's code again, on the larger wasm. Shared chunks would make the GIF entry heavier. */
async function bundleForVideo() {
  const videoAsCore = redirect(/^#core$/, { path: path.join(bindings, "video.js") });
  const banner = { js: `/*! ${await readFile(path.join(here, "npm/NOTICE"), "utf8")} */` };
  const define = {
    WORKER_SOURCE: await script("js/video/worker.ts", "video/worker.js", {
      plugins: [videoAsCore],
      legalComments: "none",
      banner,
    }),
    TAP_SOURCE: await script("js/video/tap.ts", "video/tap.js"),
    CORE_WASM: await embedded("video"),
  };
  await build({
    ...common,
    entryPoints: ["js/video/index.ts"],
    outfile: path.join(dist, "video/index.js"),
    format: "esm",
    plugins: [videoAsCore, errorsFrom("../errors.js")],
    define,
  });
  const borrowed = path.join(here, "js/tag/video/borrowed.ts");
  await classicScript("js/tag/video/index.ts", "gifreplay.video.js", borrowed, {
    plugins: [videoAsCore, redirect(/\/draws\.js$/, { path: borrowed })],
    define,
    banner,
  });
}

function declare() {
  const sources = PUBLIC_MODULES.split(" ").map((name) => path.join(here, "js", `${name}.ts`));
  const program = ts.createProgram(sources, {
    declaration: true,
    emitDeclarationOnly: true,
    noCheck: true,
    stripInternal: true,
    strict: true,
    types: [],
    rootDir: path.join(here, "js"),
    outDir: path.join(dist, "types"),
  });
  for (const source of sources) program.emit(program.getSourceFile(source));
}

async function describe() {
  const manifest = await readFile(path.join(here, "npm/package.json"), "utf8");
  await writeFile(path.join(folder, "package.json"), manifest.replace("0.0.0", version));
  for (const name of ["README.md", "NOTICE"]) {
    await copyFile(path.join(here, "npm", name), path.join(folder, name));
  }
  // Parcel ignores `exports`, and looks for a file with the entry's name.
  for (const [name, file] of Object.entries({ overlay: "overlay.js", video: "video/index.js" })) {
    await writeFile(path.join(folder, `${name}.js`), `export * from "./dist/${file}";\n`);
  }
  for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) {
    await copyFile(path.join(root, licence), path.join(folder, licence));
  }
}

if (!folder || !version) throw new Error("usage: node build.js FOLDER VERSION");
await rm(dist, { recursive: true, force: true });
await mkdir(dist, { recursive: true });
await Promise.all([bundleForGifs(), bundleForVideo(), describe()]);
declare();
