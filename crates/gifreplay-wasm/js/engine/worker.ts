/** The worker's entry point, in a browser or in Node. */

import { nodeThreads } from "./node.js";
import { serve, type Request } from "./serve.js";

const port = (nodeThreads()?.parentPort ?? globalThis) as unknown as MessagePort;
const take = serve((reply, transfer) => {
  port.postMessage(reply, transfer);
});
port.onmessage = (event: MessageEvent<Request>) => {
  take(event.data);
};
