/** A bad network on loopback, between a page and its game. */

import { createSocket, type Socket } from "node:dgram";
import { once } from "node:events";
import type { Page } from "@playwright/test";

const LOOPBACK = "127.0.0.1";
/** A router's buffer, beyond which it drops packets. */
const QUEUE_MS = 150;

export class Relay implements Disposable {
  /** The share of packets that is lost, in each direction. */
  loss = 0;
  /** The most that goes from the game to the page. */
  bitsPerSecond = Infinity;
  lost = 0;
  readonly #front = createSocket({ type: "udp4", recvBufferSize: 1 << 20 });
  /** One for each of the page's ports, as a NAT would have. */
  readonly #backs = new Map<number, Socket>();
  #busyUntil = 0;
  #isClosed = false;

  /** Puts a relay's port in place of the game's, in each answer that the page gets. */
  static async between(page: Page, link: string) {
    const relay = new Relay();
    const gamePort = Number(new URL(link).port);
    relay.#front.on("message", (packet, { port }) => {
      if (!relay.#loses()) relay.#backFor(port).send(packet, gamePort, LOOPBACK);
    });
    await once(relay.#front.bind(0, LOOPBACK), "listening");
    await page.route("**/join?*", async (route) => {
      const response = await route.fetch();
      const candidate = (port: number) => `${LOOPBACK} ${port} typ host`;
      const body = (await response.text()).replace(
        candidate(gamePort),
        candidate(relay.#front.address().port),
      );
      await route.fulfill({ response, body });
    });
    return relay;
  }

  [Symbol.dispose]() {
    this.#isClosed = true;
    for (const socket of [this.#front, ...this.#backs.values()]) socket.close();
  }

  #backFor(pagePort: number) {
    let back = this.#backs.get(pagePort);
    if (!back) {
      back = createSocket({ type: "udp4", recvBufferSize: 1 << 20 }).bind(0, LOOPBACK);
      this.#backs.set(
        pagePort,
        back.on("message", (packet) => this.#toPage(packet, pagePort)),
      );
    }
    return back;
  }

  #toPage(packet: Buffer, port: number) {
    const send = () => this.#isClosed || this.#front.send(packet, port, LOOPBACK);
    const now = performance.now();
    if (this.#loses() || this.#busyUntil > now + QUEUE_MS) return;
    if (this.bitsPerSecond === Infinity) return void send();
    this.#busyUntil = Math.max(this.#busyUntil, now) + (packet.length * 8000) / this.bitsPerSecond;
    setTimeout(send, this.#busyUntil - now);
  }

  #loses() {
    const loses = Math.random() < this.loss;
    this.lost += Number(loses);
    return loses;
  }
}
