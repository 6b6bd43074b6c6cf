import type { ErrorCode } from "./types.js";

/** Anything that gifreplay throws or warns of. The message names the cause. */
export class GifReplayError extends Error {
  override readonly name = "GifReplayError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    /** For `"cannot-fit"`: the smallest file possible. */
    readonly smallestBytes?: number,
  ) {
    super(message);
  }
}

/**
 * An error as plain data, which is how it leaves the wasm and crosses between threads.
 * @internal
 */
export interface Failure {
  code: ErrorCode;
  message: string;
  smallestBytes?: number | undefined;
}

/** @internal */
export function toFailure(thrown: unknown): Failure {
  const { code, message = String(thrown), smallestBytes } = Object(thrown) as Partial<Failure>;
  return { code: typeof code === "string" ? code : "failed", message, smallestBytes };
}

/** @internal */
export function toError(thrown: unknown): GifReplayError {
  const { code, message, smallestBytes } = toFailure(thrown);
  return new GifReplayError(code, message, smallestBytes);
}
