import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { expect } from "@playwright/test";
import { downloaded } from "../../../gifreplay-wasm/tests/support/downloads.js";
import { test } from "./support/game.js";
import { expectFrames, expectState, open, pixels, received } from "./support/viewer.js";

test("the demo game is played, taped, replayed and saved as a GIF", async ({ page, run }) => {
  const tape = test.info().outputPath("run.tape");
  const game = run("remote-play", ["--tape", tape]);
  const [link = ""] = await game.takeUntil(/./);
  expect(link).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#[0-9a-f]{32}$/);

  await test.step("a wrong secret is refused", async () => {
    await open(page, link.slice(0, -1) + (link.endsWith("0") ? "1" : "0"), "Refused");
    await expect(page.getByRole("alert")).toContainText("This link is wrong");
    await expect(page.getByRole("button")).toBeHidden();
    await expect(page.locator("video")).toHaveJSProperty("videoWidth", 0);
  });

  await test.step("the video moves", async () => {
    await page.goto(link);
    await expectState(page, "Playing");
    await expect(page.locator("video")).toHaveJSProperty("videoWidth", 640);
    const before = await pixels(page, 300, 280, 48);
    const change = async () => {
      const after = await pixels(page, 300, 280, 48);
      return after.filter((value, at) => Math.abs(value - (before[at] ?? 0)) > 20).length;
    };
    await expect.poll(change).toBeGreaterThan(100);
    await expect(page.getByText(/^Latency \d+ ms$/)).toBeVisible();
  });

  await page.keyboard.down("ArrowRight");
  await page.keyboard.down("Space");
  await expectFrames(page, 90);
  await page.keyboard.up("ArrowRight");
  expect((await received(page)).keyframes).toBeGreaterThan(0);

  const save = () => page.getByRole("button", { name: "Save a GIF" }).click();
  const gif = await downloaded(page, save, "Dusk Runner.gif");
  expect([gif.width, gif.height]).toEqual([640, 360]);
  expect(gif.frames.length).toBeGreaterThan(5);

  game.pressEnter();
  const report = await game.report();
  // With no input, the ship stays at 170,160.
  expect(Number(/ship at (\d+),160, checksum [0-9a-f]{16}$/.exec(report)?.[1])).toBeGreaterThan(
    300,
  );
  expect(await run("remote-play", ["--replay", tape]).report()).toBe(report);
  await expectState(page, "Ended");
  await expect(page.getByRole("alert")).toHaveText("The game has ended.");
});

test("Ctrl+C saves the tape", async ({ page, run }) => {
  const tape = test.info().outputPath("run.tape");
  const game = run("remote-play", ["--tape", tape]);
  await expectFrames(await open(page, (await game.takeUntil(/^http/)).join()), 1);
  await expect(page.getByText("Space fires")).toBeVisible();
  game.signal("SIGINT");
  const report = await game.report();
  expect(await run("remote-play", ["--replay", tape]).report()).toBe(report);
});

test("a tape's path that is missing or taken is refused at the start", async ({ run }) => {
  const old = test.info().outputPath("old.tape");
  await writeFile(old, "an old run");
  for (const tape of [old, path.join(test.info().outputPath("missing"), "run.tape")]) {
    const game = run("remote-play", ["--tape", tape]);
    expect(await game.failure()).toContain(`cannot make a new tape at ${tape}: `);
    expect(game.lines).toEqual([]);
  }
  expect(await readFile(old, "utf8")).toBe("an old run");
});

test("a run that no one joins leaves no tape", async ({ run }) => {
  const tape = test.info().outputPath("run.tape");
  const game = run("remote-play", ["--tape", tape]);
  await game.takeUntil(/^http/);
  game.pressEnter();
  await game.report();
  expect(existsSync(tape)).toBe(false);
});
