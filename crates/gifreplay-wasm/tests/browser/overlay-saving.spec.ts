import type { Page } from "@playwright/test";
import { downloaded } from "../support/downloads.js";
import { expect, test } from "../support/fixtures.js";
import { range } from "../support/gif.js";

const holdSaves = (page: Page) => page.evaluate(() => window.kit.holdSaves());
const releaseSaves = (page: Page) => page.evaluate(() => window.kit.releaseSaves());
const heardBy = (page: Page) => page.evaluate(() => window.kit.heard);

/** Starts a game that hears of each download as it starts, so that none can still be on its way. */
function startHearingDownloads(page: Page): Promise<void> {
  return page.evaluate(() => {
    const { heard, startGame } = window.kit;
    HTMLAnchorElement.prototype.click = () => void heard.push("download");
    return startGame({ last: 1 });
  });
}

test("a double click on Save, Cancel or Download is one action", async ({ kitPage, overlay }) => {
  await startHearingDownloads(kitPage);
  await holdSaves(kitPage);
  await overlay.open();
  await overlay.button("Save GIF").dblclick();
  await expect(overlay.dialog.getByRole("progressbar")).toBeVisible();
  await overlay.button("Cancel").dblclick();
  await expect(overlay.button("Save GIF")).toBeEnabled();
  await expect(overlay.button("Save GIF")).toBeFocused();
  await releaseSaves(kitPage);

  await overlay.button("Save GIF").click();
  await overlay.button("Download").dblclick();
  await expect(overlay.button("Download")).toBeEnabled();
  expect(await heardBy(kitPage)).toEqual(["open", "download", "download"]);
});

test("the game's Space just after opening, or Enter twice, saves no more than once", async ({
  kitPage,
  overlay,
}) => {
  await kitPage.clock.install();
  await startHearingDownloads(kitPage);
  await kitPage.clock.pauseAt(Date.now() + 3_600_000);
  await holdSaves(kitPage);
  await overlay.open();
  await expect(overlay.button("Save GIF")).toBeFocused();
  await kitPage.keyboard.press("Space");
  await kitPage.keyboard.down("Space");
  await kitPage.clock.runFor(500);
  await kitPage.keyboard.up("Space");
  await kitPage.clock.runFor(50);
  await expect(overlay.button("Save GIF")).toBeEnabled();

  for (let presses = 0; presses < 2; presses++) {
    await kitPage.keyboard.press("Enter");
    await kitPage.clock.runFor(150);
  }
  await expect(overlay.button("Cancel")).toBeFocused();
});

test("Escape cancels a save, and a failed one shows its cause", async ({ kitPage, overlay }) => {
  await kitPage.evaluate(() => window.kit.startGame({ gif: { maxBytes: 20 } }));
  await holdSaves(kitPage);
  await overlay.open();
  await overlay.button("Save GIF").click();
  await kitPage.keyboard.press("Escape");
  await expect(overlay.button("Save GIF")).toBeEnabled();
  await releaseSaves(kitPage);

  await overlay.button("Save GIF").click();
  await expect(overlay.alert).toHaveText(/^Could not save: .*cannot fit in 20 bytes/);
  await overlay.choose("Site", "Discord");
  await expect(overlay.alert).toBeHidden();
  expect((await overlay.save()).seconds).toBe(4);
});

test("closing lets a save finish, and delivers it @firefox", async ({ kitPage, overlay }) => {
  await kitPage.evaluate(() => {
    const { heard, startGame } = window.kit;
    return startGame({
      last: 1,
      onSave: ({ summary }) => heard.push(`saved ${summary.seconds} s`),
    });
  });
  await holdSaves(kitPage);
  await overlay.open();
  await overlay.button("Save GIF").click();
  await overlay.button("Close").click();
  await expect(overlay.toast).toHaveText("Saving");
  // The toast may have come and gone by the time that the file is decoded.
  await overlay.toast.evaluate((toast) => {
    const hear = () => window.kit.heard.push(toast.textContent);
    new MutationObserver(hear).observe(toast, { childList: true, subtree: true });
  });
  (await overlay.download(() => releaseSaves(kitPage))).expectScene(range(60, 80));
  await expect(overlay.toast).toBeEmpty();
  const announcement = expect.stringMatching(/^Saved\d+ KB · 640×360 · 20 fps$/);
  expect(await heardBy(kitPage)).toEqual(["open", "close", "saved 1 s", announcement, ""]);
});

test.describe("in Tokyo", () => {
  test.use({ timezoneId: "Asia/Tokyo" });

  test("the quick-save key saves, under the game's name and the local time", async ({
    kitPage,
    overlay,
  }) => {
    await kitPage.clock.setFixedTime("2031-03-04T20:06:07Z");
    await kitPage.evaluate(() => {
      document.title = "../Zoë: <the game>?";
      return window.kit.startGame({ quickSaveKey: "F8", last: 1, fileName: undefined });
    });
    const name = "Zoë the game-2031-03-05_05-06-07.gif";
    const quickSave = () => downloaded(kitPage, () => kitPage.keyboard.press("F8"), name);
    (await quickSave()).expectScene(range(60, 80));
    await expect(overlay.dialog).toBeHidden();

    await overlay.open();
    await overlay.drag("End", -0.125);
    await expect(overlay.button("Save GIF")).toBeEnabled();
    (await quickSave()).expectScene(range(60, 70));

    await overlay.button("Close").click();
    await kitPage.evaluate(() => window.game.recorder.clear());
    await kitPage.keyboard.press("F8");
    await expect(overlay.toast).toContainText("Nothing has been recorded yet");
  });
});

test("the GIF can be shared, dragged out, or given to the game's button", async ({
  kitPage,
  overlay,
}) => {
  await kitPage.evaluate(() => {
    const { heard, offerSharing, startGame } = window.kit;
    const hear = async (how: string, file: File | undefined) =>
      void heard.push([how, file?.name, file?.type, await file?.slice(0, 6).text()].join(" "));
    offerSharing((file) => hear("share", file));
    const run = (file: File) => hear("upload", file).then(() => "Link copied");
    return startGame({
      ...{ last: 1, fileName: "{level} {a}.MP4", gif: { variables: { level: "1/2" } } },
      action: { label: "Upload", run },
    });
  });
  await overlay.open();
  const name = "1 2 {a}.gif";
  const gif = await downloaded(kitPage, () => overlay.button("Save GIF").click(), name);
  await overlay.button("Share").click();
  await overlay.button("Upload").click();
  await expect(overlay.dialog).toContainText("Link copied");
  const file = `${name} image/gif GIF89a`;
  expect(await heardBy(kitPage)).toEqual(["open", `share ${file}`, `upload ${file}`]);

  // Playwright carries no file to a drop, so this looks at what the drag sets out with.
  const dragging = await overlay.dialog.evaluateHandle((dialog) => ({
    started: new Promise((resolve) => {
      dialog.addEventListener("dragstart", (event) => {
        const { dataTransfer } = event as DragEvent;
        resolve([dataTransfer?.files[0]?.size, dataTransfer?.getData("DownloadURL")]);
      });
    }),
  }));
  await overlay.dialog.getByRole("img", { name }).dragTo(overlay.status);
  expect(await dragging.evaluate(({ started }) => started)).toEqual([
    gif.bytes.length,
    expect.stringContaining(`image/gif:${name}:blob:`),
  ]);
});

test("a failed Share or upload gives plain words that later clear", async ({
  kitPage,
  overlay,
}) => {
  await kitPage.clock.install();
  await kitPage.evaluate(() => {
    const { offerSharing, startGame } = window.kit;
    offerSharing(() => Promise.reject(new DOMException("Permission denied", "NotAllowedError")));
    const run = () => Promise.reject(new Error("you are offline"));
    return startGame({ last: 1, action: { label: "Upload", run } });
  });
  await overlay.open();
  await overlay.save();
  await overlay.button("Share").click();
  await expect(overlay.alert).toHaveText(/^Sharing did not work here/);
  await kitPage.clock.fastForward(10_000);
  await expect(overlay.alert).toBeHidden();
  await overlay.button("Upload").click();
  await expect(overlay.alert).toHaveText("That did not work: you are offline");
});

test("each quick save gives a file, until too many wait", async ({ kitPage }) => {
  await kitPage.evaluate(() => window.kit.startGame({ quickSaveKey: "F8" }));
  let files = 0;
  kitPage.on("download", () => files++);
  const toast = await kitPage.evaluate(() => {
    for (let press = 0; press < 9; press++) {
      window.dispatchEvent(new KeyboardEvent("keydown", { key: "F8", code: "F8" }));
    }
    const roots = [...document.querySelectorAll("*")].map((element) => element.shadowRoot);
    return roots.map((root) => root?.querySelector(".toast")?.textContent).join("");
  });
  expect(toast).toBe("Could not save: Too many saves are waiting");
  await expect.poll(() => files, { timeout: 30_000 }).toBe(8);
});

test("the file is ready before Save, at the size shown and with a cold save's bytes", async ({
  kitPage,
  overlay,
}) => {
  await kitPage.evaluate(() => window.kit.startGame({ last: 4 }, { draw: window.kit.race }));
  await overlay.open();
  await expect(overlay.status).toContainText("File size");
  await overlay.handle("Start").press("Shift+ArrowRight");
  await expect(overlay.status).toContainText(/^File size.* · 3 s$/);
  const shown = await overlay.status.locator(".figure").innerText();
  await holdSaves(kitPage);
  const gif = await overlay.save();
  await expect(overlay.status).toContainText(`Saved${shown}`);
  await releaseSaves(kitPage);
  const cold = await kitPage.evaluate(() =>
    window.kit.bytesOf(window.game.recorder.save({ start: 1 })),
  );
  expect(Buffer.from(cold).equals(gif.bytes)).toBe(true);
});

test("a quick save says what its limit lowered", async ({ kitPage, overlay }) => {
  await kitPage.evaluate(() =>
    window.kit.startGame(
      { gif: { maxBytes: 60_000 }, quickSaveKey: "F8" },
      { draw: window.kit.race },
    ),
  );
  await overlay.download(() => kitPage.keyboard.press("F8"));
  await expect(overlay.toast).toContainText(/The limit lowered this to \d+×\d+, [\d.]+ fps/);
});

test("a save gives the same bytes on any number of workers, and ends them", async ({ kitPage }) => {
  const saves = await kitPage.evaluate(async () => {
    const { bytesOf, newRecorder, pushFrames, race, workers } = window.kit;
    const recorder = await newRecorder();
    await pushFrames(recorder, 0, 130, race);
    const saves: { bytes: string; helpers: number }[] = [];
    for (const value of [1, 2, 6]) {
      Object.defineProperty(navigator, "hardwareConcurrency", { value, configurable: true });
      const started = workers.started;
      const bytes = String(await bytesOf(recorder.save()));
      saves.push({ bytes, helpers: workers.started - started });
    }
    return saves.map(({ bytes, helpers }) => [bytes === saves[0]?.bytes, helpers]);
  });
  expect(saves).toEqual([
    [true, 0],
    [true, 1],
    [true, 4],
  ]);
  await expect.poll(() => kitPage.workers().length).toBe(1);
});
