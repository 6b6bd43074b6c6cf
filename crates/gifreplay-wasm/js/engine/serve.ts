/** The messages between the page and the engine, and the engine's end of them. */

import { toFailure, type Failure } from "../errors.js";
import { Engine, type Chunk } from "./engine.js";
import { nodeThreads } from "./node.js";

export interface Request {
  id: number;
  method: string;
  args: unknown[];
}

export type Reply =
  | { id: number; value: unknown }
  /** After a `fatal` failure the wasm's state cannot be trusted. */
  | { id: number; failure: Failure; fatal: boolean }
  | { chunk: Chunk };

export type Post<Message> = (message: Message, transfer: Transferable[]) => void;

type Call = (...args: unknown[]) => unknown;

/** Starts an engine that replies through `post`, and returns what takes its requests. */
export function serve(post: Post<Reply>, Kind = Engine): (request: Request) => void {
  const engine = new Kind((chunk) => {
    post({ chunk }, [chunk.bytes.buffer]);
  });
  const answer = async ({ id, method, args }: Request): Promise<void> => {
    try {
      const value: unknown = await (engine[method as keyof Engine] as Call)(...args);
      const pixels = (value as { data?: Uint8Array<ArrayBuffer> } | undefined)?.data;
      post({ id, value }, pixels ? [pixels.buffer] : []);
    } catch (error) {
      const fatal = error instanceof WebAssembly.RuntimeError;
      post({ id, failure: toFailure(error), fatal }, []);
    }
  };
  return (request) => void answer(request);
}

/** Makes this worker, in a browser or in Node, the home of an engine. */
export function serveInWorker(Kind = Engine): void {
  const port = (nodeThreads()?.parentPort ?? globalThis) as unknown as MessagePort;
  const take = serve(port.postMessage.bind(port), Kind);
  port.onmessage = (event: MessageEvent<Request>) => {
    take(event.data);
  };
}
