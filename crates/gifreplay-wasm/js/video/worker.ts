/** The entry point of a video recorder's worker. */

import { serveInWorker } from "../engine/serve.js";
import { VideoEngine } from "./engine.js";

serveInWorker(VideoEngine);
