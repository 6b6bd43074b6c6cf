import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { picture, pushFrames, race, scene } from "../pages/scene.js";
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

test("the download is at most 195 KB, and 245 KB with the overlay", async ({ project }) => {
  const optimized = path.join(import.meta.dirname, "../../../../target/web/bindings/core.built");
  test.skip(!process.env.CI && !existsSync(optimized), "it needs wasm-opt, which is not installed");
  const { recorder, withOverlay } = await downloadBytes(project);
  expect(recorder).toBeLessThanOrEqual(195_000);
  expect(withOverlay).toBeLessThanOrEqual(245_000);
});

test("the wasm holds no path from the machine that built it", async ({ project }) => {
  const checkout = path.join(import.meta.dirname, "../../../..");
  const folders = [homedir(), checkout, process.env.CARGO_HOME ?? homedir()];
  for (const entry of ["index.js", "overlay.js", "video/index.js"]) {
    const script = await readFile(path.join(project, "node_modules/gifreplay/dist", entry), "utf8");
    const [base64 = ""] = /H4sI[\w+/=]+/.exec(script) ?? [];
    const wasm = gunzipSync(Buffer.from(base64, "base64")).toString("latin1");
    const leaked = folders.filter((folder) => wasm.includes(folder + path.sep));
    expect([wasm.slice(1, 4), leaked]).toEqual(["asm", []]);
  }
});

/** Scrolling tiles. Native packs these with zstd, which must not sway the choices under a cap. */
function tiles(frame: number, width: number, height: number) {
  return picture(width, height, (x, y) => {
    const tile = ((x + frame * 3) >> 2) * 7 + (y >> 1) * 13;
    return [(tile * tile) % 61, (tile * 5 + frame * frame) % 3, 2].map((value) => value * 4);
  });
}

const FOOTAGE = { "true colour": race, "few colours": scene, tiles };
const SETTINGS = [
  { flags: "--preset fast", save: { preset: "fast" } },
  { flags: "--preset balanced", save: { preset: "balanced" } },
  { flags: "--preset best", save: { preset: "best" } },
  { flags: "--quality 40 --width 100", save: { quality: 40 }, record: { maxWidth: 100 } },
  { flags: "--max-size 60KB --compact", save: { maxBytes: 60_000 }, record: { compact: true } },
  { flags: "--max-size 20KB", save: { maxBytes: 20_000 } },
  { flags: "--preset fast --enlarge 2", save: { preset: "fast", enlarge: 2 } },
] as const;

for (const [name, draw] of Object.entries(FOOTAGE)) {
  test(`wasm and native give the same bytes for ${name}`, async ({ createRecorder }, info) => {
    const frame = (number: number) => draw(number, 203, 117);
    const input = Buffer.concat(range(0, 50).map((number) => new Uint8Array(frame(number).data)));
    const output = info.outputPath("native.gif");
    for (const settings of SETTINGS) {
      const flags = `record - --size 203x117 --comment same --force ${settings.flags} -o`;
      execFileSync(fromXtask("GIFREPLAY_COMMAND"), [...flags.split(" "), output], { input });
      const recorder = await createRecorder("record" in settings ? settings.record : {});
      await pushFrames(recorder, 0, 50, frame);
      const gif = await recorder.save({ comment: "same", ...settings.save });
      const isSame = (await readFile(output)).equals(new Uint8Array(await gif.arrayBuffer()));
      expect(isSame, settings.flags).toBe(true);
    }
  });
}
