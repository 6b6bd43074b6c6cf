import { writeFile } from "node:fs/promises";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Frame, Page } from "@playwright/test";
import { downloaded, downloadedVideo } from "../support/downloads.js";
import { expect } from "../support/fixtures.js";
import { OverlayPage } from "../support/overlay.js";
import { html } from "../support/site.js";
import { expectMovingScene, gameFiles, record, tag, TAG_PATH, test } from "../support/tag.js";

/** Starts the noisy game with a click, and checks both kinds of file. */
async function expectGifAndVideo(page: Page, game: Page | Frame = page): Promise<void> {
  await page.mouse.click(300, 100);
  const musicPlayed = () => game.evaluate(() => window.sounds.music.played.length);
  await expect.poll(musicPlayed).toBeGreaterThan(0);
  await record(game, 60);
  expectMovingScene(await downloaded(page, () => page.keyboard.press("F8")));
  const save = () => game.evaluate(() => void window.gifreplay.save({ format: "mp4" }));
  const video = await downloadedVideo(page, save);
  const isHeard = [400, 700, 1000, 1300].map((hertz) => video.loudnessAt(hertz) > 0.1);
  expect(isHeard).toEqual([true, true, true, false]);
}

test("the tag under a sub-path @firefox", async ({ page, play, said }) => {
  await play("noisy", tag("data-video"), { base: "/games/comet/" });
  await expectGifAndVideo(page);
  expect(said).toEqual([]);
});

test("the tag from a CDN that sends no CORS headers", async ({ page, play, serve, said }) => {
  await play("noisy", tag("data-video", await serve()));
  await expectGifAndVideo(page);
  expect(said).toEqual([]);
});

test("the tag on file:// @firefox", async ({ page, project, said }) => {
  for (const [name, { body }] of Object.entries(await gameFiles(tag("data-video")))) {
    await writeFile(path.join(project, name), body);
  }
  await page.goto(`${pathToFileURL(path.join(project, "index.html")).href}#noisy`);
  await expectGifAndVideo(page);
  expect(said).toEqual([]);
});

test("the tag in a sandboxed frame from another origin", async ({ page, serve, said }) => {
  const url = await serve({ routes: await gameFiles(tag("data-video")) });
  const sandbox = 'sandbox="allow-scripts allow-downloads"';
  const frame = `<iframe src="${url}index.html#noisy" width="800" height="600" ${sandbox}></iframe>`;
  await page.goto(await serve({ routes: { "": html(frame) } }));
  await expectGifAndVideo(page, page.frames()[1]);
  await new OverlayPage(page, page.frameLocator("iframe")).open();
  expect(said).toEqual([]);
});

test("the tag under a policy that forbids blob: scripts", async ({ page, play, said }) => {
  const policy = "default-src 'self' 'wasm-unsafe-eval'; media-src blob:";
  await play("noisy", tag("data-video"), { headers: { "content-security-policy": policy } });
  await expectGifAndVideo(page);
  expect(said).toEqual([]);
});

test("without data-video, the tag is the only file that loads", async ({ page, play }) => {
  const paths: string[] = [];
  page.on("request", (request) => paths.push(request.url()));
  await play("2d");
  await record(page);
  await new OverlayPage(page).open();
  expect(paths.filter((url) => url.includes("gifreplay"))).toEqual([
    expect.stringContaining(TAG_PATH),
  ]);
});

test("with the script for video missing, GIFs are saved", async ({ page, play, said }) => {
  const routes = { [TAG_PATH.replace("auto", "video")]: { type: "image/png", body: "" } };
  await play("2d", tag("data-video"), { routes });
  await record(page);
  expectMovingScene(await downloaded(page, () => page.keyboard.press("F8")));
  expect(said).toEqual([expect.stringMatching(/gifreplay\.video\.js did not load.*Only GIFs/)]);
});

test("a tag that cannot start says why once, and leaves the page as it was", async ({
  page,
  play,
  said,
}) => {
  await page.addInitScript(() => {
    const owners = [window, Date, Date.prototype, Event.prototype, Performance.prototype];
    const classes = [WebGLRenderingContext, CanvasRenderingContext2D, HTMLCanvasElement];
    const players = [AudioNode, AudioContext, HTMLMediaElement];
    const parts = [
      ...owners,
      ...[...classes, ...players].map(({ prototype }) => prototype as object),
    ];
    const before = parts.map((part) => Object.getOwnPropertyDescriptors(part));
    const changed = () =>
      parts.flatMap((part, index) =>
        Object.entries<PropertyDescriptor>(before[index] ?? {}).flatMap(([name, was]) => {
          const now = Object.getOwnPropertyDescriptor(part, name) ?? {};
          return Object.entries(was).every(([key, it]) => Object.is(Reflect.get(now, key), it))
            ? []
            : name;
        }),
      );
    Object.assign(window, { changed });
  });
  await play("interval", tag(), { headers: { "content-security-policy": "default-src 'self'" } });
  expect(await page.evaluate(() => window.gifreplay.ready)).toBe(false);
  await page.keyboard.press("F9");
  const frames = await page.evaluate(() => {
    window.gifreplay.open();
    window.gifreplay.mark("Boss");
    return window.played.frames;
  });
  await expect.poll(() => page.evaluate(() => window.played.frames)).toBeGreaterThan(frames);
  expect(await page.evaluate("changed()")).toEqual([]);
  expect(await page.evaluate(() => window.played.keys)).toEqual(["keydown F9", "keyup F9"]);
  await expect(page.locator("gifreplay-overlay")).toHaveCount(0);
  expect(said).toEqual([expect.stringMatching(/instant replay is off: .*wasm-unsafe-eval/)]);
});

test("two copies of the tag act as one", async ({ page, play }) => {
  await play("2d", `<meta id="gifreplay">${tag()}${tag()}`);
  await record(page);
  await new OverlayPage(page).open();
  await expect(page.locator("gifreplay-overlay")).toHaveCount(1);
  expect(page.workers()).toHaveLength(1);
});

test.describe("on a touch screen", () => {
  test.use({ hasTouch: true });

  test("the tag shows a button", async ({ page, play }) => {
    await play("2d");
    await record(page);
    await page.getByRole("button", { name: "Instant replay" }).tap();
    expectMovingScene(await new OverlayPage(page).save("tap"));
  });
});
