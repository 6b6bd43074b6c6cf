/** The worker's entry point. */

import { serveInWorker } from "./serve.js";

serveInWorker();
