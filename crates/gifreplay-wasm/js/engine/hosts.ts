/** The places where an engine can run. */

import { nodeThreads } from "./node.js";
import { serve, type Post, type Reply, type Request } from "./serve.js";
import { nextTask } from "./tasks.js";
import { urlsOf } from "./urls.js";

declare const WORKER_SOURCE: string;

/** The build pastes the text wherever its name stands, so that is only here. */
const source = WORKER_SOURCE;

export interface Host {
  post: Post<Request>;
  /** Whether replies are awaited. An idle worker must not keep Node running. */
  setBusy?(busy: boolean): void;
  end(): unknown;
}

export type StartHost = (onReply: (reply: Reply) => void, onCrash: (why: string) => void) => Host;

function webWorker(create: () => Worker): StartHost {
  return (onReply, onCrash) => {
    const worker = create();
    worker.onmessage = (event: MessageEvent<Reply>) => {
      onReply(event.data);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      onCrash(event.message || "its script was blocked or is missing");
    };
    return { post: worker.postMessage.bind(worker), end: worker.terminate.bind(worker) };
  };
}

const textWorkers = urlsOf(source).map((url) => webWorker(() => new Worker(url())));

/** For a policy that forbids `blob:`. Bundlers look for exactly this expression. */
const fileWorker = webWorker(
  () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
);

/** The workers to try, best first. */
export function workerHosts(): StartHost[] {
  const threads = nodeThreads();
  if (!threads) return [...textWorkers, fileWorker];
  const nodeWorker: StartHost = (onReply, onCrash) => {
    // The parent's flags, such as a loader or --input-type, are not meant for this script.
    const worker = new threads.Worker(source, { eval: true, execArgv: [] });
    worker.on("message", onReply).on("error", (error) => {
      onCrash(error.message);
    });
    return {
      post: worker.postMessage.bind(worker) as Post<Request>,
      setBusy: (busy) => {
        worker[busy ? "ref" : "unref"]();
      },
      end: () => worker.terminate(),
    };
  };
  return [nodeWorker];
}

/** The last resort: the same engine, in short tasks on this thread. */
export const thisThread: StartHost = (onReply) => {
  const take = serve(onReply);
  const post = (request: Request): Promise<void> =>
    nextTask().then(() => {
      take(request);
    });
  return {
    post: (request) => void post(request),
    end: () => post({ id: -1, method: "stop", args: [] }),
  };
};
