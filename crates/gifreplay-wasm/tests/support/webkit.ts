/** Drives the system's WebKit by plain WebDriver. Playwright works only with a build of its own. */

import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { expect } from "@playwright/test";
import { fromXtask } from "./environment.js";

export class WebKit {
  private session = "";

  private constructor(
    private readonly port: number,
    private readonly display: ChildProcess,
    private readonly driver: ChildProcess,
  ) {}

  static async start(): Promise<WebKit> {
    const display = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x900x24"]);
    const [number] = (await once(display.stdout, "data")) as [Buffer];
    const port = await freePort();
    const driver = spawn(fromXtask("WEBKIT_DRIVER"), [`--port=${port}`], {
      env: { ...process.env, DISPLAY: `:${number.toString().trim()}` },
      stdio: "ignore",
    });
    const webkit = new WebKit(port, display, driver);
    await expect(() => webkit.send("GET", "/status")).toPass();
    const capabilities = { alwaysMatch: { timeouts: { script: 120_000 } } };
    const made = await webkit.send<{ sessionId: string }>("POST", "/session", { capabilities });
    webkit.session = `/session/${made.sessionId}`;
    return webkit;
  }

  async stop(): Promise<void> {
    await this.send("DELETE", "").finally(() => {
      this.driver.kill();
      this.display.kill();
    });
  }

  goto(url: string): Promise<void> {
    return this.send("POST", "/url", { url });
  }

  evaluate<Result, Argument>(run: (argument: Argument) => Result, argument?: Argument) {
    const body = { script: `return (${run.toString()})(arguments[0])`, args: [argument ?? null] };
    return this.send<Awaited<Result>>("POST", "/execute/sync", body);
  }

  /** `key` is one of WebDriver's codes. */
  press(key: string): Promise<void> {
    const actions = ["keyDown", "keyUp"].map((type) => ({ type, value: key }));
    return this.send("POST", "/actions", { actions: [{ type: "key", id: "keys", actions }] });
  }

  /** Presses the mouse at a point, and lets go `across` pixels to its right. */
  drag({ x, y }: { x: number; y: number }, across = 0): Promise<void> {
    const move = (x: number) => ({ type: "pointerMove", x: Math.round(x), y: Math.round(y) });
    const button = (type: string) => ({ type, button: 0 });
    const actions = [move(x), button("pointerDown"), move(x + across), button("pointerUp")];
    return this.send("POST", "/actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
  }

  async screenshot(): Promise<Buffer> {
    return Buffer.from(await this.send<string>("GET", "/screenshot"), "base64");
  }

  private async send<Value>(method: string, path: string, body?: object): Promise<Value> {
    const url = `http://127.0.0.1:${this.port}${this.session}${path}`;
    const response = await fetch(url, { method, body: body ? JSON.stringify(body) : null });
    const { value } = (await response.json()) as { value: Value };
    if (!response.ok) throw new Error(`${method} ${path}: ${JSON.stringify(value)}`);
    return value;
  }
}

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
