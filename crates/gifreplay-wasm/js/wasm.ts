/**
 * The wasm travels inside the JavaScript, so there is no URL for a bundler, a CDN or a server to
 * get wrong. It is gzipped first, since base64 of raw wasm compresses badly.
 */

import { GifReplayError, toFailure } from "./errors.js";

type Instantiate = (options: { module_or_path: WebAssembly.Module }) => Promise<unknown>;

/** A module with one function type, which returns a v128. */
const SIMD_PROBE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 0, 1, 0x7b];

/** Returns a function that compiles the module, and starts this thread's instance of it, once. */
export function wasmLoader(packedBase64: string, instantiate: Instantiate) {
  let loading: Promise<WebAssembly.Module> | undefined;
  return () => (loading ??= load(packedBase64, instantiate));
}

async function load(packedBase64: string, instantiate: Instantiate): Promise<WebAssembly.Module> {
  const needs = "gifreplay needs Chrome 100, Firefox 114, Safari 16.4, Node 20 or later";
  if (typeof WebAssembly !== "object" || !WebAssembly.validate(new Uint8Array(SIMD_PROBE))) {
    throw new GifReplayError("unsupported", `this browser has no WebAssembly SIMD: ${needs}`);
  }
  try {
    const module = await WebAssembly.compile(await unpack(packedBase64));
    await instantiate({ module_or_path: module });
    return module;
  } catch (error) {
    const cure = `a Content-Security-Policy must allow 'wasm-unsafe-eval' in script-src; ${needs}`;
    const message = `the wasm cannot start: ${cure} (${toFailure(error).message})`;
    throw new GifReplayError("unsupported", message);
  }
}

function unpack(base64: string): Promise<ArrayBuffer> {
  const packed = new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}
