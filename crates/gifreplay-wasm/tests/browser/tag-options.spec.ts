import { downloaded } from "../support/downloads.js";
import { expect } from "../support/fixtures.js";
import { OverlayPage } from "../support/overlay.js";
import { expectMovingScene, record, tag, test } from "../support/tag.js";

test("attributes set the recorder, the keys and the file", async ({ page, play, said }) => {
  const attributes = `data-fps="10" data-seconds="5" data-budget-mb="20" data-max-width="64"
    data-key="F8" data-quick-save-key="KeyG" data-comment="level {level}"
    data-variables='{"level": 1}' data-watermark='{"image": "logo.svg", "opacity": 1}'`;
  const body =
    '<svg xmlns="http://www.w3.org/2000/svg" width="16" height="9"><path d="M0 0h8v9H0z"/></svg>';
  await play("2d", tag(attributes), { routes: { "logo.svg": { type: "image/svg+xml", body } } });
  await record(page, 5);
  const settings = await page.evaluate(() => {
    window.gifreplay.variables.level = 2;
    return window.gifreplay.settings;
  });
  expect(settings).toEqual({ enabled: true, fps: 10, seconds: 5, budgetMb: 20 });
  const gif = await downloaded(page, () => page.keyboard.press("g"));
  expect([gif.width, gif.bytes.includes("level 2")]).toEqual([64, true]);
  gif.expectColor(0, 0.25, 0.25, [0, 0, 0]);
  await page.keyboard.press("F9");
  await page.keyboard.press("F8");
  await expect(new OverlayPage(page).preview).toBeVisible();
  expect(await page.evaluate(() => window.played.keys)).toEqual(["keydown F9", "keyup F9"]);
  expect(said).toEqual([]);
});

test("a wrong attribute is named, and the game is still recorded", async ({ page, play, said }) => {
  const wrong =
    'data-fps="fast" data-secs="9" data-preset="1" data-background="bleu" data-video="no"';
  await play("2d", tag(wrong));
  await record(page);
  expectMovingScene(await downloaded(page, () => page.keyboard.press("F8")));
  const messages = [
    /invalid data-fps: it must be a number above 0, not "fast"/,
    /unknown attribute data-secs; the known ones are: .*data-seconds/,
    /invalid data-preset: it must be one of "fast"/,
    /invalid data-background/,
    /invalid data-video: it must be true or false/,
  ];
  expect(said).toEqual(messages.map((message): unknown => expect.stringMatching(message)));
});

test("the global marks, pauses, saves, opens and tells", async ({ page, play, said }) => {
  const early = "<script>gifreplay.configure({ seconds: 20 })</script>";
  await play("2d", tag() + early);
  await record(page);
  const isPaused = await page.evaluate(async () => {
    const { gifreplay, played } = window;
    for (const type of ["open", "close", "save"]) {
      gifreplay.addEventListener(type, () => played.keys.push(type));
    }
    gifreplay.mark("Boss");
    gifreplay.pause();
    const { frames } = await gifreplay.stats();
    await new Promise((resolve) => setTimeout(resolve, 300));
    gifreplay.resume();
    return (await gifreplay.stats()).frames === frames;
  });
  await record(page, 3);
  const around = { marker: "Boss", before: 60, after: 0.01 };
  const save = () => page.evaluate((around) => void window.gifreplay.save({ around }), around);
  expectMovingScene(await downloaded(page, save));
  await page.evaluate(() => window.gifreplay.open());
  await expect(new OverlayPage(page).preview).toBeVisible();
  await page.evaluate(() => window.gifreplay.close());
  const heard = await page.evaluate(() => window.played.keys);
  expect([isPaused, heard, said]).toEqual([true, ["save", "open", "close"], []]);
  const stored = await page.evaluate(() => localStorage.getItem("gifreplay"));
  expect(JSON.parse(stored ?? "")).toMatchObject({ seconds: 20 });
});
