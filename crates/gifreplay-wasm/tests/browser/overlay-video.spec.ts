import { withholdEncoders } from "../support/encoders.js";
import { downloaded, downloadedVideo } from "../support/downloads.js";
import { expect, test } from "../support/fixtures.js";

test("the player picks Video, and it plays and downloads @firefox", async ({
  kitPage,
  overlay,
}) => {
  await kitPage.evaluate(() => window.kit.startGame({ last: 2 }, { hasVideo: true }));
  await overlay.open();
  await expect(overlay.option("Format", "GIF")).toBeChecked();
  await overlay.option("Format", "Video").click();
  await expect(overlay.status).toContainText(/^File size\d+ KB/);
  const mp4 = await downloadedVideo(kitPage, () => overlay.button("Save video").click());
  expect([mp4.video.width, mp4.video.height, mp4.times.length]).toEqual([640, 360, 40]);
  mp4.expectScene(0, 40);
  mp4.expectScene(39, 79);

  const video = overlay.dialog.locator("video");
  await expect(video).toBeVisible();
  const played = () => video.evaluate((video: HTMLVideoElement) => video.currentTime);
  await expect.poll(played).toBeGreaterThan(0.2);
  const again = await downloadedVideo(kitPage, () => overlay.button("Download").click());
  expect(again.bytes.equals(mp4.bytes)).toBe(true);

  // It must not go on sounding once it is gone.
  const element = await video.elementHandle();
  await overlay.option("Format", "GIF").click();
  await expect(video).toHaveCount(0);
  expect(await element.evaluate((video: HTMLVideoElement) => video.paused)).toBe(true);
  expect((await overlay.save()).frames).toHaveLength(40);
});

test("a video is shared, and its caps are the sites' for video", async ({ kitPage, overlay }) => {
  await kitPage.evaluate(async () => {
    const { kit } = window;
    kit.offerSharing(({ name, type }) => Promise.resolve(void kit.heard.push(`${name} ${type}`)));
    await kit.startGame({ last: 1, fileName: "boss" }, { hasVideo: true });
  });
  await overlay.open();
  await downloaded(kitPage, () => overlay.button("Save GIF").click(), "boss.gif");
  await overlay.choose("Site", "X");
  await expect(overlay.option("Site", "X")).toHaveAccessibleDescription("15 MB, 350 frames");
  await overlay.option("Format", "Video").click();
  await expect(overlay.option("Site", "X")).toHaveAccessibleDescription("512 MB");
  await downloadedVideo(kitPage, () => overlay.button("Save video").click(), "boss.mp4");
  await overlay.button("Share").click();
  await expect.poll(() => kitPage.evaluate(() => window.kit.heard)).toContain("boss.mp4 video/mp4");
});

test("a quick save follows the last pick, and a GIF is not 720p", async ({ kitPage, overlay }) => {
  await kitPage.evaluate(() => {
    const draw = (frame: number) => window.kit.scene(frame, 1280, 720);
    return window.kit.startGame({ quickSaveKey: "F8" }, { hasVideo: true, draw, frames: [0, 1] });
  });
  const quickSave = () => kitPage.keyboard.press("F8");
  expect((await downloaded(kitPage, quickSave)).width).toBe(640);
  await overlay.open();
  await expect(overlay.status).toContainText("640×360");
  await overlay.option("Format", "Video").click();
  await expect(overlay.status).toContainText("1280×720");
  await overlay.button("Close").click();
  expect((await downloadedVideo(kitPage, quickSave)).video.width).toBe(1280);
});

const LACKS = [
  { withheld: /^mp4a/, warning: "saves videos as H.264 + Opus, which some sites refuse" },
  { withheld: /^mp4a|^opus/, warning: "saves videos without sound" },
  { withheld: /./, warning: "cannot save videos" },
];

for (const { withheld, warning } of LACKS) {
  test(`before a save, the player hears that it ${warning}`, async ({ kitPage, overlay }) => {
    await withholdEncoders(kitPage, withheld);
    await kitPage.evaluate(() => window.kit.startGame({}, { hasVideo: true, frames: [0, 1] }));
    await overlay.open();
    await expect(overlay.button("Save GIF")).toBeEnabled();
    await expect(overlay.dialog).not.toContainText("This browser");
    await overlay.option("Format", "Video").click();
    await expect(overlay.dialog).toContainText(warning);
    const enabled = !warning.startsWith("cannot");
    await expect(overlay.button("Save video")).toBeEnabled({ enabled });
  });
}

test("a game without video offers none, and fetches none of it", async ({ kitPage, overlay }) => {
  await kitPage.evaluate(() => window.kit.startGame({}, { frames: [0, 1] }));
  await overlay.open();
  await overlay.save();
  await expect(overlay.option("Format", "Video")).toHaveCount(0);
  const fetched = await kitPage.evaluate(() =>
    performance.getEntriesByType("resource").map(({ name }) => name),
  );
  expect(fetched.join()).toContain("dist/overlay.js");
  expect(fetched.join()).not.toContain("video");
});

test("the switch and Save fit on a phone", async ({ kitPage, overlay }) => {
  await kitPage.evaluate(() => window.kit.startGame({}, { hasVideo: true, frames: [0, 1] }));
  await overlay.open();
  await overlay.option("Format", "Video").click();
  for (const [width, height] of [
    [320, 568],
    [667, 320],
  ] as const) {
    await kitPage.setViewportSize({ width, height });
    const buttons = ["Options", "Settings", "Close", "Save video"].map((name) =>
      overlay.button(name),
    );
    for (const control of [overlay.option("Format", "GIF"), ...buttons]) {
      await expect(control).toBeInViewport({ ratio: 0.999 });
      await control.click({ trial: true });
    }
  }
});
