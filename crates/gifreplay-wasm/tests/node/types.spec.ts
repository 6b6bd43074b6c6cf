import { readdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import ts from "typescript";
import { fromXtask } from "../support/environment.js";
import { expect, test } from "../support/fixtures.js";

const ROOT = path.join(import.meta.dirname, "../../../..");

/** The files in a folder whose names end so, in order. */
async function filesIn(folder: string, ending: string): Promise<string[]> {
  const names = await readdir(folder, { recursive: folder.endsWith("docs") });
  return names
    .filter((name) => name.endsWith(ending))
    .map((name) => path.join(folder, name))
    .sort();
}

test("the docs' examples pass strict TypeScript, and a mistake does not", async ({ project }) => {
  // The last release's examples must go on working too.
  const folders = [ROOT, fromXtask("GIFREPLAY_RELEASE")].flatMap((root) =>
    [".", "docs", "crates/gifreplay-wasm/npm"].map((name) => path.join(root, name)),
  );
  const pages = await Promise.all(folders.map((folder) => filesIn(folder, ".md")));
  const texts = await Promise.all(pages.flat().map((page) => readFile(page, "utf8")));
  const examples = [...texts.join("").matchAll(/^```(?:ts|js)\n(.*?)^```/gms)].map(
    ([, code]) => `${code}export {};`,
  );
  expect(examples.length).toBeGreaterThan(3);
  const given = `declare global {
    const canvas: HTMLCanvasElement, logo: HTMLImageElement, pixels: Uint8Array;
    const game: { draw(): void; pause(): void; resume(): void };
    const recorder: import("gifreplay").Recorder;
  }`;
  const sources = [given, ...examples, 'void recorder.save({ preset: "slow" }); export {};'];
  const files = sources.map((_, index) => path.join(project, `example-${index}.ts`));
  await Promise.all(files.map((file, index) => writeFile(file, sources[index] ?? "")));
  const options = {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    lib: ["lib.es2022.d.ts"],
    types: [],
  };
  const problems = ts
    .getPreEmitDiagnostics(ts.createProgram(files, { ...options, skipDefaultLibCheck: true }))
    .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, " "));
  expect(problems).toEqual([expect.stringContaining(`Type '"slow"' is not assignable`)]);
});
