/**
 * The wasm travels inside the JavaScript, so there is no URL for a bundler, a CDN or a server to
 * get wrong. It is gzipped first: base64 of raw wasm would compress a third worse.
 */

import { GifReplayError, toFailure } from "./errors.js";

type Instantiate = (options: { module_or_path: WebAssembly.Module }) => Promise<unknown>;

/** A module with one function type, which returns a v128. */
const SIMD_PROBE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 0, 1, 0x7b];

/** Returns a function that compiles the module, and starts this thread's instance of it, once. */
export function wasmLoader(gzippedBase64: string, instantiate: Instantiate) {
  let loading: Promise<WebAssembly.Module> | undefined;
  return () => (loading ??= load(gzippedBase64, instantiate));
}

async function load(gzippedBase64: string, instantiate: Instantiate): Promise<WebAssembly.Module> {
  const needs = "gifreplay needs Chrome 96, Firefox 114, Safari 16.4, Node 20 or later";
  if (typeof WebAssembly !== "object" || !WebAssembly.validate(new Uint8Array(SIMD_PROBE))) {
    throw new GifReplayError("unsupported", `this browser has no WebAssembly SIMD: ${needs}`);
  }
  try {
    const module = await WebAssembly.compile(await inflate(gzippedBase64));
    await instantiate({ module_or_path: module });
    return module;
  } catch (error) {
    const cure = `a Content-Security-Policy must allow 'wasm-unsafe-eval' in script-src; ${needs}`;
    const message = `the wasm cannot start: ${cure} (${toFailure(error).message})`;
    throw new GifReplayError("unsupported", message);
  }
}

function inflate(base64: string): Promise<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}
