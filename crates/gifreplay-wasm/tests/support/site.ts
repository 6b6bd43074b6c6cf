import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { build } from "esbuild";
import sirv from "sirv";

export interface SiteOptions {
  /** The folder to serve. */
  root: string;
  /** The path that it is served under, ending in a slash. */
  base?: string;
  headers?: Record<string, string>;
  /** Responses by path, ahead of the folder. One that is null never comes. */
  routes?: Record<string, { type: string; body: string | Buffer } | null>;
}

export interface Site {
  url: string;
  close: () => void;
}

const ENTRIES: Partial<Record<string, string>> = {
  "gifreplay/overlay": "overlay.js",
  "gifreplay/video": "video/index.js",
};

export const html = (body: string) => ({ type: "text/html", body: `<!doctype html>${body}` });
export const script = (body: string) => ({ type: "text/javascript", body });

export async function serveSite(options: SiteOptions): Promise<Site> {
  const { root, base = "/", headers = {}, routes = {} } = options;
  const files = sirv(root, { dev: true });
  const server = createServer((request: IncomingMessage, response: ServerResponse) => {
    response.setHeaders(new Map(Object.entries(headers)));
    const url = request.url ?? "";
    const route = routes[url.slice(base.length)];
    request.url = url.slice(base.length - 1);
    if (!url.startsWith(base)) response.writeHead(404).end();
    else if (route) response.writeHead(200, { "content-type": route.type }).end(route.body);
    else if (route === undefined) files(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`,
    close: () => {
      server.close().closeAllConnections();
    },
  };
}

/**
 * A page's TypeScript as one script. The package is left out of it: it is imported from `dist`, or
 * by its bare name if that is null.
 */
export async function pageScript(
  entry: string,
  dist: string | null = "./node_modules/gifreplay/dist/",
): Promise<string> {
  const locate = (name: string) => ENTRIES[name] ?? "index.js";
  const { outputFiles } = await build({
    ...{ entryPoints: [entry], bundle: true, format: "esm", write: false },
    plugins: [
      {
        name: "installed-package",
        setup(plugin) {
          plugin.onResolve({ filter: /^gifreplay/ }, ({ path }) => ({
            path: dist === null ? path : dist + locate(path),
            external: true,
          }));
        },
      },
    ],
  });
  return outputFiles[0]?.text ?? "";
}
