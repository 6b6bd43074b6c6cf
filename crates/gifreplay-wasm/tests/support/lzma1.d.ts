// The library's own types are its source, which does not pass our stricter compiler options.

export function compress(data: Uint8Array, mode?: number): Uint8Array;
export function decompress(data: Uint8Array): Uint8Array;
