type Threads = typeof import("node:worker_threads");

/** Node's workers, reached with no `import` that a bundler for browsers would trip over. */
export function nodeThreads(): Threads | undefined {
  // Electron and Deno have both kinds, and only the web's takes bitmaps.
  if (typeof Worker !== "undefined" || "WorkerGlobalScope" in globalThis) return undefined;
  const { process } = globalThis as { process?: Partial<NodeJS.Process> };
  return process?.getBuiltinModule?.("node:worker_threads");
}
