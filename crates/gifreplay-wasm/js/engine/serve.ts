/** The messages between the page and the engine, and the engine's end of them. */

import { toFailure, type Failure } from "../errors.js";
import { Engine, type Chunk } from "./engine.js";

export type Method = keyof Engine;

export interface Request {
  id: number;
  method: Method;
  args: unknown[];
}

export type Reply =
  | { id: number; value: unknown }
  /** After a `fatal` failure the wasm's state cannot be trusted. */
  | { id: number; failure: Failure; fatal: boolean }
  | { chunk: Chunk };

export type Post<Message> = (message: Message, transfer: Transferable[]) => void;

/** Starts an engine that replies through `post`, and returns what takes its requests. */
export function serve(post: Post<Reply>): (request: Request) => void {
  const engine = new Engine((chunk) => {
    post({ chunk }, [chunk.bytes.buffer]);
  });
  const answer = async ({ id, method, args }: Request): Promise<void> => {
    try {
      const value: unknown = await (engine[method] as (...args: unknown[]) => unknown)(...args);
      const pixels = (value as { data?: Uint8Array<ArrayBuffer> } | undefined)?.data;
      post({ id, value }, pixels ? [pixels.buffer] : []);
    } catch (error) {
      const fatal = error instanceof WebAssembly.RuntimeError;
      post({ id, failure: toFailure(error), fatal }, []);
    }
  };
  return (request) => void answer(request);
}
