import { readFile } from "node:fs/promises";
import path from "node:path";
import { gzipSync } from "node:zlib";

/** What a page fetches for `import "gifreplay"`, gzipped. The wasm and the worker are in it. */
export async function downloadBytes(project: string): Promise<number> {
  const dist = path.join(project, "node_modules/gifreplay/dist");
  const files = await Promise.all(
    ["index.js", "shared.js"].map((name) => readFile(path.join(dist, name))),
  );
  return files.reduce((sum, file) => sum + gzipSync(file, { level: 9 }).length, 0);
}
