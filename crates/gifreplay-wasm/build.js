// Lays out the npm package in a folder. `cargo xtask pack` runs it, after building the wasm.
// Usage: node build.js FOLDER VERSION

import { copyFile, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { build } from "esbuild";
import { compress } from "lzma1";
import ts from "typescript";

const [folder = "", version = ""] = process.argv.slice(2);
const here = import.meta.dirname;
const root = path.join(here, "../..");
const dist = path.join(folder, "dist");

/** The modules whose declarations the two entry points reach. */
const PUBLIC_MODULES = "index types errors download recorder overlay/index overlay/types";

/** Higher modes only have a larger window, and this one's already holds a whole module. */
const LZMA_MODE = 7;

/** @type {import("esbuild").BuildOptions} */
const common = { absWorkingDir: here, bundle: true, minify: true, target: "es2022" };

/**
 * A wasm module as a string literal, in the form that js/wasm.ts reads.
 * @param {string} name
 */
async function embedded(name) {
  const wasm = await readFile(path.join(root, `target/web/bindings/${name}_bg.wasm`));
  return JSON.stringify(Buffer.from(compress(wasm, LZMA_MODE)).toString("base64"));
}

async function bundle() {
  const worker = path.join(dist, "worker.js");
  await build({ ...common, entryPoints: ["js/engine/worker.ts"], outfile: worker });
  const css = await build({
    ...common,
    entryPoints: ["js/overlay/styles/index.css"],
    write: false,
  });
  await build({
    ...common,
    entryPoints: { index: "js/index.ts", overlay: "js/overlay/index.ts" },
    outdir: dist,
    format: "esm",
    splitting: true,
    chunkNames: "shared",
    define: {
      OVERLAY_CSS: JSON.stringify(css.outputFiles[0]?.text),
      WORKER_SOURCE: JSON.stringify(await readFile(worker, "utf8")),
      CORE_WASM: await embedded("core"),
      EDITOR_WASM: await embedded("editor"),
    },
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
  await copyFile(path.join(here, "npm/README.md"), path.join(folder, "README.md"));
  for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) {
    await copyFile(path.join(root, licence), path.join(folder, licence));
  }
}

if (!folder || !version) throw new Error("usage: node build.js FOLDER VERSION");
await rm(dist, { recursive: true, force: true });
await mkdir(dist, { recursive: true });
await Promise.all([bundle(), describe()]);
declare();
