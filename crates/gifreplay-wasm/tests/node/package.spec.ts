import { execFileSync } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import ts from "typescript";
import { busy, pushFrames, scene } from "../pages/scene.js";
import { fromXtask } from "../support/environment.js";
import { expect, test } from "../support/fixtures.js";
import { range } from "../support/gif.js";
import { downloadBytes } from "../support/weight.js";

const PROGRAM = `
  import { createRecorder } from "gifreplay";
  const recorder = await createRecorder({ onWarning: ({ code }) => console.log(code) });
  await recorder.push({ data: new Uint8Array(16), width: 2, height: 2 });
  console.log((await (await recorder.save()).text()).slice(0, 6));
`;

test("Node exits, after dispose or without it, with a worker or without", ({ project }) => {
  const run = (source: string) =>
    execFileSync(process.execPath, ["--input-type=module", "--eval", source], {
      ...{ cwd: project, encoding: "utf8", timeout: 120_000 },
    }).split("\n");
  const disposing = `${PROGRAM} await recorder.dispose(); console.log("done");`;
  expect(run(PROGRAM)).toEqual(["GIF89a", ""]);
  expect(run(disposing)).toEqual(["GIF89a", "done", ""]);
  const olderNode = `delete process.getBuiltinModule; ${disposing}`;
  expect(run(olderNode)).toEqual(["no-worker", "GIF89a", "done", ""]);
});

test("the download is at most 120 KB", async ({ project }) => {
  expect(await downloadBytes(project)).toBeLessThanOrEqual(120_000);
});

test("the docs' examples pass strict TypeScript, and a mistake does not", async ({ project }) => {
  const pages = ["../../npm/README.md", "../../../../docs/browser.md"];
  const texts = await Promise.all(
    pages.map((page) => readFile(path.join(import.meta.dirname, page), "utf8")),
  );
  const examples = [...texts.join("").matchAll(/^```ts\n(.*?)^```/gms)].map(
    ([, code]) => `${code}export {};`,
  );
  expect(examples.length).toBeGreaterThan(3);
  const given = `
    declare const canvas: HTMLCanvasElement, logo: HTMLImageElement, pixels: Uint8Array;
    declare const game: { draw(): void; pause(): void; resume(): void };
    declare const recorder: import("gifreplay").Recorder;`;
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

const FOOTAGE = { "true colour": busy, "few colours": scene };
const SETTINGS = [
  { flags: "--preset fast", save: { preset: "fast" } },
  { flags: "--preset balanced", save: { preset: "balanced" } },
  { flags: "--preset best", save: { preset: "best" } },
  { flags: "--quality 40 --width 100", save: { quality: 40 }, record: { maxWidth: 100 } },
  { flags: "--max-size 60KB --compact", save: { maxBytes: 60_000 }, record: { compact: true } },
] as const;

for (const [name, draw] of Object.entries(FOOTAGE)) {
  test(`wasm and native give the same bytes for ${name}`, async ({ createRecorder }, info) => {
    const frame = (number: number) => draw(number, 203, 117);
    const input = Buffer.concat(range(0, 24).map((number) => new Uint8Array(frame(number).data)));
    const output = info.outputPath("native.gif");
    for (const settings of SETTINGS) {
      const flags = `record - --size 203x117 --comment same --force ${settings.flags} -o`;
      execFileSync(fromXtask("GIFREPLAY_COMMAND"), [...flags.split(" "), output], { input });
      const recorder = await createRecorder("record" in settings ? settings.record : {});
      await pushFrames(recorder, 0, 24, frame);
      const gif = await recorder.save({ comment: "same", ...settings.save });
      const isSame = (await readFile(output)).equals(new Uint8Array(await gif.arrayBuffer()));
      expect(isSame, settings.flags).toBe(true);
    }
  });
}
