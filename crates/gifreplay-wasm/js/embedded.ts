/**
 * The core's wasm, which the build puts here. It is imported first: in the middle of the bundle it
 * would keep gzip from matching the code after it with the code before.
 */

declare const CORE_WASM: string;

export const coreWasm = CORE_WASM;
