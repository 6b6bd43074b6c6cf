/** The crate's examples, as processes that end with their test. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect } from "@playwright/test";
import { fromXtask } from "../../../../gifreplay-wasm/tests/support/environment.js";

export class Game {
  /** What it has printed and no one has taken. */
  readonly lines: string[] = [];
  readonly #process;
  readonly #closed;
  #errors = "";
  link = "";
  watchLink = "";

  constructor(example: string, args: string[], env: NodeJS.ProcessEnv) {
    const program = path.join(fromXtask("EXAMPLES"), example);
    this.#process = spawn(program, args, { env });
    this.#process.stderr.on("data", (text: Buffer) => (this.#errors += text.toString()));
    this.#process.stderr.pipe(process.stderr);
    this.#closed = once(this.#process, "close");
    createInterface(this.#process.stdout).on("line", (line) => this.lines.push(line));
  }

  /** Waits for a line, and takes it with all that came before. */
  async takeUntil(wanted: string | RegExp): Promise<string[]> {
    const matches = (line: string) =>
      typeof wanted === "string" ? line === wanted : wanted.test(line);
    const message = `the game prints ${String(wanted)}`;
    await expect.poll(() => this.lines.some(matches) || this.lines, { message }).toBe(true);
    return this.lines.splice(0, this.lines.findIndex(matches) + 1);
  }

  /** Waits for these lines, in any order, and takes everything. */
  async takeAll(...wanted: string[]): Promise<string[]> {
    await expect.poll(() => this.lines).toEqual(expect.arrayContaining(wanted));
    return this.lines.splice(0);
  }

  pressEnter() {
    this.#process.stdin.end("\n");
  }

  signal(signal: NodeJS.Signals) {
    this.#process.kill(signal);
  }

  /** Waits for it to fail, and gives what it said. */
  async failure(): Promise<string> {
    expect(await this.#closed).toEqual([1, null]);
    return this.#errors;
  }

  /** Waits for it to succeed, and gives its last line. */
  async report(): Promise<string> {
    expect(await this.#closed).toEqual([0, null]);
    return this.lines.at(-1) ?? "";
  }

  async kill() {
    this.signal("SIGKILL");
    await this.#closed;
  }
}

interface Fixtures {
  /** Runs an example with nothing on its `PATH`, and so with no ffmpeg. */
  run: (example: string, args: string[], env?: NodeJS.ProcessEnv) => Game;
  /** Runs `pointer-square`. By default it is small and slow, to spare a busy machine. */
  square: (args?: string) => Promise<Game>;
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern
  run: async ({}, use) => {
    const games: Game[] = [];
    await use((example, args, env = { PATH: "" }) => {
      const game = new Game(example, args, env);
      games.push(game);
      return game;
    });
    await Promise.all(games.map((game) => game.kill()));
  },
  square: ({ run }, use) =>
    use(async (args = "320 180 20") => {
      const game = run("pointer-square", args.split(" "), {
        PATH: path.dirname(fromXtask("FFMPEG")),
      });
      game.link = (await game.takeUntil(/^http/)).join();
      game.watchLink = (await game.takeUntil(/^http/)).join();
      return game;
    }),
});
