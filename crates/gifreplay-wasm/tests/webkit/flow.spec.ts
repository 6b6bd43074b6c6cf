import { writeFile } from "node:fs/promises";
import { expect, test as base } from "../support/fixtures.js";
import { Decoded, range } from "../support/gif.js";
import { WebKit } from "../support/webkit.js";

const F9 = "\uE039";

const test = base.extend<{ webkit: WebKit }>({
  webkit: async ({ servePage }, use) => {
    const webkit = await WebKit.start();
    await webkit.goto(await servePage("kit.ts"));
    await expect.poll(() => webkit.evaluate(() => "kit" in window)).toBe(true);
    await use(webkit);
    await webkit.stop();
  },
});

/** The middle and the width of a part of the overlay, if it is showing and takes input. */
function locate(selector: string) {
  const roots = Array.from(document.querySelectorAll("*"), (host) => host.shadowRoot);
  const box = roots.map((root) => root?.querySelector(selector)).find(Boolean);
  const { x = 0, y = 0, width = 0, height = 0 } = box?.getBoundingClientRect() ?? {};
  const isMoving = roots.some((root) => root?.getAnimations().length);
  return { x: x + width / 2, y: y + height / 2, width: isMoving ? 0 : width };
}

for (const kind of ["2d", "webgl", "webgl2"] as const) {
  test(`a ${kind} canvas, from capture through the overlay to the file`, async ({ webkit }) => {
    await webkit.evaluate(async (kind) => {
      const { kit } = window;
      const [canvas, recorder] = [kit.addCanvas(640, 360), await kit.newRecorder()];
      await kit.captureFrames(recorder, canvas, await kit.painter(canvas, kind), [0, 40]);
      kit.createOverlay(recorder);
      // The test browser would ask where to put a download.
      HTMLAnchorElement.prototype.click = function () {
        kit.heard.push(this.href);
      };
    }, kind);
    const find = async (selector: string) => {
      await expect.poll(async () => (await webkit.evaluate(locate, selector)).width).not.toBe(0);
      return webkit.evaluate(locate, selector);
    };
    const downloads = () => webkit.evaluate(() => window.kit.heard);

    await webkit.press(F9);
    await webkit.drag(await find(".handle.start"), (await find(".strip")).width / 4);
    await find(".handle.start[aria-valuenow='0.50']");
    await writeFile(test.info().outputPath("overlay.png"), await webkit.screenshot());
    await webkit.drag(await find("button.primary:not([aria-disabled=true], :disabled)"));
    await expect.poll(downloads).toHaveLength(1);

    const { gif, warnings } = await webkit.evaluate(async () => {
      const { bytesOf, heard, warnings } = window.kit;
      return { gif: await bytesOf((await fetch(heard[0] ?? "")).blob()), warnings };
    });
    const decoded = await Decoded.of(gif);
    decoded.expectScene(range(10, 40));
    expect([decoded.width, decoded.seconds, warnings]).toEqual([640, 1.5, []]);
  });
}
