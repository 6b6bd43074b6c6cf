/** The editor's wasm. It is imported first, for the reason given in ../embedded.ts. */

declare const EDITOR_WASM: string;

export const editorWasm = EDITOR_WASM;
