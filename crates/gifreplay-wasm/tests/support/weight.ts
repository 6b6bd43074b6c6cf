import { readFile } from "node:fs/promises";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

/**
 * The download's gzipped bytes: of the recorder alone, with `gifreplay/overlay`, of `gifreplay/video`
 * with the overlay, and of the script tag. The wasm and the worker are in the files that these import.
 */
export async function downloadBytes(project: string) {
  const dist = path.join(project, "node_modules/gifreplay/dist");
  const weigh = async (...entryPoints: string[]): Promise<number> => {
    const { metafile } = await build({
      ...{ absWorkingDir: dist, entryPoints, outdir: "unused", format: "esm" },
      ...{ bundle: true, write: false, metafile: true },
    });
    const names = Object.keys(metafile.inputs);
    const files = await Promise.all(names.map((name) => readFile(path.join(dist, name))));
    return files.reduce((sum, file) => sum + gzipSync(file, { level: 9 }).length, 0);
  };
  return {
    recorder: await weigh("index.js"),
    withOverlay: await weigh("index.js", "overlay.js"),
    video: await weigh("video/index.js", "overlay.js"),
    tag: await weigh("gifreplay.auto.js"),
  };
}
