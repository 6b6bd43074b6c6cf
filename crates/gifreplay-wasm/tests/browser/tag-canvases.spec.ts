import { downloaded } from "../support/downloads.js";
import { expect } from "../support/fixtures.js";
import { expectMovingScene, record, test } from "../support/tag.js";

const GAMES = {
  "2d": "@firefox",
  webgl: "@gpu",
  webgl2: "@gpu",
  webgpu: "@gpu-only",
  "every-second-frame": "@gpu",
  "two-callbacks": "@firefox",
  interval: "@gpu",
  "one-of-dozens": "",
  replaced: "",
  layers: "",
  worker: "@gpu @firefox",
};

for (const [name, tags] of Object.entries(GAMES)) {
  test(`the tag records the game "${name}" ${tags}`, async ({ page, play, said }) => {
    await play(name);
    await record(page);
    expectMovingScene(await downloaded(page, () => page.keyboard.press("F8")));
    expect(said).toEqual([]);
  });
}

test("the tag finds the grid of pixel art", async ({ page, play }) => {
  await play("pixel-art");
  await record(page);
  const gif = await downloaded(page, () => page.keyboard.press("F8"));
  const scale = gif.width / 40;
  expect([Number.isInteger(scale), scale === 7, gif.height]).toEqual([true, false, 30 * scale]);
  const colors = new Set(new Uint32Array(gif.frames[0]?.buffer ?? new ArrayBuffer()));
  expect(colors).toEqual(new Set([0xff0000ff, 0xff00ff00, 0xffff0000]));
});
