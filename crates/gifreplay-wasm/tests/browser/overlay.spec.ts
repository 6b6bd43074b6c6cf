import { expect, test } from "../support/fixtures.js";
import { range } from "../support/gif.js";
import { OverlayPage } from "../support/overlay.js";

test("from the key press to the downloaded file, by mouse @firefox", async ({ kitPage }) => {
  await kitPage.evaluate(() => window.kit.startGame());
  const overlay = new OverlayPage(kitPage);
  await overlay.open();
  await overlay.drag("Start", 0.25);
  await overlay.drag("End", -0.25);
  await overlay.option("Size", "320×180").click();
  await overlay.option("Frame rate", "10 fps").click();
  await expect(overlay.dialog.getByRole("status")).toHaveText(/Estimated size≈ \d+ KB/);
  const gif = await overlay.saveAndDownload();
  gif.expectScene(range(20, 60, 2));
  expect([gif.width, gif.height, gif.seconds]).toEqual([320, 180, 2]);

  await overlay.button("Close").click();
  await expect(overlay.dialog).toBeHidden();
  expect(await kitPage.evaluate(() => window.kit.heard)).toEqual(["open", "close"]);
});

test("by keyboard alone, with the keys kept from the game", async ({ kitPage }) => {
  await kitPage.evaluate(() => window.kit.startGame());
  const overlay = new OverlayPage(kitPage);
  const press = async (keys: string) => {
    for (const key of keys.split(" ")) await kitPage.keyboard.press(key);
  };
  await kitPage.keyboard.down("Space");
  await overlay.open();
  await kitPage.keyboard.down("Space");
  await kitPage.keyboard.up("Space");
  await expect(overlay.button("Save GIF")).toBeFocused();

  await press("Tab Tab Tab Tab");
  await expect(overlay.handle("Start")).toBeFocused();
  await press("PageUp ArrowRight Tab Shift+ArrowLeft Tab ArrowRight Tab Tab Tab Enter");
  await expect(overlay.button("Download")).toBeFocused();
  const gif = await overlay.download(() => press("Enter"));
  gif.expectScene(range(21, 60));
  expect(gif.width).toBe(480);

  await press("Escape KeyW");
  expect(await kitPage.evaluate(() => window.kit.heard)).toEqual([
    ...["keydown Space", "open", "keyup Space"],
    ...["close", "keydown KeyW", "keyup KeyW"],
  ]);
});

test("the preview loops between the handles, while the recording is paused", async ({
  kitPage,
}) => {
  await kitPage.evaluate(() => window.kit.startGame({ last: 0.2 }));
  const overlay = new OverlayPage(kitPage);
  await overlay.open();
  const preview = overlay.dialog.getByRole("img", { name: "Preview" });
  const seen = await preview.evaluate(async (canvas: HTMLCanvasElement) => {
    const frames = new Set<number>();
    while (frames.size < 4) {
      await window.kit.nextFrame();
      const { data } = window.kit.contextOf(canvas, "2d").getImageData(600, 300, 1, 1);
      const [red = 0, green = 0, , alpha] = data;
      if (alpha) frames.add(red / 20 + (green / 20) * 12);
    }
    return [...frames].sort();
  });
  expect(seen).toEqual([76, 77, 78, 79]);
  expect(await kitPage.evaluate(() => window.game.recorder.paused)).toBe(true);
  await kitPage.keyboard.press("F9");
  expect(await kitPage.evaluate(() => window.game.recorder.paused)).toBe(false);
});

test("Cancel stops a save, and a failed one shows its cause", async ({ kitPage }) => {
  await kitPage.evaluate(() => window.kit.startGame({ gif: { maxBytes: 20 } }));
  const overlay = new OverlayPage(kitPage);
  await overlay.open();
  // In one task, since this clip may be saved before a second click could land.
  const during = await overlay.button("Save GIF").evaluate((save: HTMLElement) => {
    const footer = save.closest("footer");
    save.click();
    const [bar, cancel] = ["[role=progressbar]", "button"].map((s) => footer?.querySelector(s));
    const shown = [bar?.checkVisibility(), cancel?.textContent];
    (cancel as HTMLElement).click();
    return shown;
  });
  expect(during).toEqual([true, "Cancel"]);
  await expect(overlay.button("Save GIF")).toBeFocused();

  await overlay.button("Save GIF").click();
  await expect(overlay.dialog.getByRole("alert")).toHaveText(/cannot fit in 20 bytes/);
  await overlay.option("Size cap", "Discord").click();
  expect((await overlay.saveAndDownload()).seconds).toBe(4);
});

test("Share gets the file, and the game hears of the save", async ({ kitPage }) => {
  await kitPage.evaluate(() => {
    const { heard, startGame } = window.kit;
    navigator.canShare = () => true;
    navigator.share = (data) => {
      const file = data?.files?.[0];
      heard.push(`share ${file?.name ?? ""} ${file?.type ?? ""}`);
      return Promise.resolve();
    };
    const onSave = ({ summary }: { summary: { seconds: number } }) =>
      heard.push(`${summary.seconds} s`);
    return startGame({ last: 1, fileName: "boss.gif", onSave });
  });
  const overlay = new OverlayPage(kitPage);
  await overlay.open();
  await overlay.button("Save GIF").click();
  await overlay.button("Share").click();
  const heard = await kitPage.evaluate(() => window.kit.heard);
  expect(heard).toEqual(["open", "1 s", "share boss.gif image/gif"]);
});

test("the player's settings apply, and outlive the page", async ({ kitPage }) => {
  const overlay = new OverlayPage(kitPage);
  const restart = async () => {
    await kitPage.reload();
    await kitPage.evaluate(() => window.kit.startGame());
    return kitPage.evaluate(() => window.game.recorder.settings);
  };
  await kitPage.evaluate(() => localStorage.setItem("gifreplay", '{"version":1,"fps":"fast"}'));
  expect(await restart()).toEqual({ enabled: true, fps: 20, budgetMb: 150 });
  await overlay.open();
  await overlay.button("Settings").click();
  await overlay.option("Capture rate", "10 fps").click();
  await overlay.option("Memory", "50 MB").click();
  await overlay.option("Recording", "Off").click();

  expect(await restart()).toEqual({ enabled: false, fps: 10, budgetMb: 50 });
  await overlay.open();
  await expect(overlay.dialog).toContainText("Recording is off");
  await overlay.option("Recording", "On").click();
  await overlay.button("Close").click();
  const stats = await kitPage.evaluate(async () => {
    await window.kit.pushFrames(window.game.recorder, 0, 20);
    return window.game.recorder.stats();
  });
  expect(stats.frames).toBe(10);
});

test("the game's text stays text, and the page's styles stay out", async ({ kitPage }) => {
  await kitPage.evaluate(() => window.kit.startGame({ key: "r", strings: { save: "<b>Sichern" } }));
  const overlay = new OverlayPage(kitPage);
  await kitPage.keyboard.press("r");
  await expect(overlay.button("<b>Sichern")).toBeVisible();
  await expect(overlay.dialog).toContainText("Boss <img src=x onerror=alert(1)>");
  await expect(overlay.dialog.locator("img, b")).toHaveCount(0);

  const look = () =>
    overlay.dialog.getByRole("heading").evaluate((heading) => {
      const { color, font, letterSpacing, textTransform, visibility } = getComputedStyle(heading);
      return [color, font, letterSpacing, textTransform, visibility, heading.clientWidth];
    });
  const before = await look();
  const rules = "color: red; font: 40px serif; letter-spacing: 9px; text-transform: uppercase;";
  const hiding = "visibility: hidden; padding: 50px; transform: scale(2);";
  await kitPage.addStyleTag({
    content: `* { ${(rules + hiding).replaceAll(";", " !important;")} }`,
  });
  expect(await look()).toEqual(before);
});

test("a mistyped option is named, and dispose removes it all", async ({ kitPage }) => {
  await kitPage.evaluate(() => window.kit.startGame());
  const mistyped = kitPage.evaluate(() => {
    window.kit.createOverlay(window.game.recorder, { hotkey: "F8" } as object);
  });
  await expect(mistyped).rejects.toThrow('unknown option "hotkey"');
  await kitPage.evaluate(() => window.game.overlay.dispose());
  await kitPage.keyboard.press("F9");
  await expect(kitPage.locator("gifreplay-overlay")).toHaveCount(0);
  expect(await kitPage.evaluate(() => window.kit.heard)).toEqual(["keydown F9", "keyup F9"]);
});
