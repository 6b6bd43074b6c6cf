/**
 * The wasm travels inside the JavaScript, so there is no URL for a bundler, a CDN or a server to
 * get wrong. It is gzipped first: base64 of raw wasm would compress a third worse.
 */

import instantiate from "#core";
import { GifReplayError, toFailure } from "./errors.js";

declare const GZIPPED_WASM_BASE64: string;

/** A module with one function type, which returns a v128. */
const SIMD_PROBE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 0, 1, 0x7b];

let loading: Promise<WebAssembly.Module> | undefined;

/** Compiles the module, and starts this thread's instance of it, once. */
export function loadWasm(): Promise<WebAssembly.Module> {
  return (loading ??= load());
}

async function load(): Promise<WebAssembly.Module> {
  const needs = "gifreplay needs Chrome 96, Firefox 114, Safari 16.4, Node 20 or later";
  if (typeof WebAssembly !== "object" || !WebAssembly.validate(new Uint8Array(SIMD_PROBE))) {
    throw new GifReplayError("unsupported", `this browser has no WebAssembly SIMD: ${needs}`);
  }
  try {
    const module = await WebAssembly.compile(await inflate(GZIPPED_WASM_BASE64));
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
