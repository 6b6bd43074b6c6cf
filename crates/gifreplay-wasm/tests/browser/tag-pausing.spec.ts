import type { Page } from "@playwright/test";
import { expect } from "../support/fixtures.js";
import { OverlayPage } from "../support/overlay.js";
import { expectMovingScene, record, tag, test } from "../support/tag.js";

const framesOf = (page: Page) => page.evaluate(() => window.played.frames);

for (const [name, tags] of Object.entries({
  "2d": "@firefox",
  interval: "",
  "timeouts-of-text": "",
})) {
  test(`the game "${name}" pauses, and its clocks do not jump ${tags}`, async ({ page, play }) => {
    await play(name);
    await record(page);
    const overlay = new OverlayPage(page);
    // The document's timeline is the one clock that is left real.
    const lag = () =>
      page.evaluate(() => Number(document.timeline.currentTime) - performance.now());
    await overlay.open();
    const frames = await framesOf(page);
    expectMovingScene(await overlay.save());
    await expect.poll(lag).toBeGreaterThan(2000);
    expect(await framesOf(page)).toBe(frames);
    const pausedMs = await lag();
    await page.keyboard.press("F9");
    await record(page, 3);

    const { clocks, keys } = await page.evaluate(() => window.played);
    const [before = [], after = []] = clocks.slice(frames - 1);
    expect(after).toHaveLength(5);
    after.forEach((time, clock) => {
      expect(time - (before[clock] ?? NaN)).toBeGreaterThanOrEqual(0);
      expect(time - (before[clock] ?? NaN)).toBeLessThan(pausedMs / 2);
    });
    expect(keys).toEqual([]);
  });
}

test("a timer keeps the time that it had left, and its id", async ({ page, play }) => {
  await play("2d");
  await record(page, 1);
  await page.evaluate(() => {
    const { keys: heard } = window.played;
    const started = performance.now();
    const say = (name: string) => () => heard.push(`${name} ${performance.now() - started > 499}`);
    const [timer, frame] = [setInterval(say("cleared"), 400), requestAnimationFrame(say("frame"))];
    setTimeout(say("before"), 500);
    window.gifreplay.open();
    setTimeout(say("during"), 600);
    // A game may wait like this, and must not hang.
    for (const end = performance.now() + 5; performance.now() < end;);
    window.gifreplay.addEventListener("close", () => {
      clearInterval(timer);
      cancelAnimationFrame(frame);
    });
  });
  const heard = () => page.evaluate(() => window.played.keys);
  await page.waitForTimeout(1000);
  expect(await heard()).toEqual([]);
  await page.keyboard.press("Escape");
  await expect.poll(heard).toEqual(["before true", "during true"]);
});

test("the wrapped Date is still a Date", async ({ page, play }) => {
  await play("2d");
  const facts = await page.evaluate(() => {
    class Birthday extends Date {}
    return [
      new Date(5).getTime() === 5 && Date.UTC(1970, 0) === 0,
      new Date() instanceof Date && new Date().constructor === Date,
      new Birthday() instanceof Birthday,
      Number.isInteger(Date.now()) && Date.parse(Date()) > 0,
    ];
  });
  expect(facts).toEqual([true, true, true, true]);
});

test("sound stops under the overlay, and only what was playing goes on", async ({ page, play }) => {
  await play("noisy");
  await page.mouse.click(300, 300);
  const states = () =>
    page.evaluate(() => {
      const { contexts, music } = window.sounds;
      return [...contexts.map(({ state }) => state), music.paused];
    });
  await expect.poll(states).toEqual(["running", "running", false]);
  await record(page);
  const overlay = new OverlayPage(page);
  await overlay.open();
  await overlay.save();
  await expect.poll(states).toEqual(["suspended", "suspended", true]);
  await page.evaluate(() => window.sounds.contexts[1]?.suspend());
  await page.keyboard.press("F9");
  await expect.poll(states).toEqual(["running", "suspended", false]);
});

for (const [name, head] of [
  ["worker", tag()],
  ["2d", tag('data-pause="false"')],
] as const) {
  test(`the game "${name}" can run on under the overlay`, async ({ page, play }) => {
    await play(name, head);
    await record(page);
    const overlay = new OverlayPage(page);
    await overlay.open();
    const frames = await framesOf(page);
    expectMovingScene(await overlay.save());
    await expect.poll(() => framesOf(page)).toBeGreaterThan(frames);
  });
}
