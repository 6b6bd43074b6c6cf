import { readFile } from "node:fs/promises";
import path from "node:path";
import { gzipSync } from "node:zlib";

/** What a page fetches for `import "gifreplay"`. The wasm and the worker are in these files. */
const RECORDER = ["index.js", "shared.js"];

/** The download's gzipped bytes: of the recorder alone, and with `gifreplay/overlay`. */
export async function downloadBytes(
  project: string,
): Promise<{ recorder: number; withOverlay: number }> {
  const dist = path.join(project, "node_modules/gifreplay/dist");
  const weigh = async (names: string[]): Promise<number> => {
    const files = await Promise.all(names.map((name) => readFile(path.join(dist, name))));
    return files.reduce((sum, file) => sum + gzipSync(file, { level: 9 }).length, 0);
  };
  return { recorder: await weigh(RECORDER), withOverlay: await weigh([...RECORDER, "overlay.js"]) };
}
