/** The viewer's page, as a test sees it. */

import { expect, type Page } from "@playwright/test";

declare global {
  /** The page's latest connection and channel. */
  var peer: RTCPeerConnection, channel: RTCDataChannel;
}

/** Opens a link, and waits for a state such as "Playing". */
export async function open(page: Page, link: string, state: string | RegExp = "Playing") {
  await page.addInitScript(() => {
    window.RTCPeerConnection = class extends RTCPeerConnection {
      override createDataChannel(label: string) {
        globalThis.peer = this;
        return (globalThis.channel = super.createDataChannel(label));
      }
    };
  });
  await page.goto(link);
  await expectState(page, state);
  return page;
}

export function expectState(page: Page, state: string | RegExp) {
  return expect(page.getByRole("status")).toHaveText(state);
}

/** What the browser says of the video that it has received. */
export function received(page: Page) {
  return page.evaluate(async () => {
    let video: Partial<RTCInboundRtpStreamStats> = {};
    (await peer.getStats()).forEach((stats: RTCInboundRtpStreamStats) => {
      if (stats.type === "inbound-rtp") video = stats;
    });
    const { framesDecoded = 0, keyFramesDecoded = 0, bytesReceived = 0 } = video;
    const { nackCount = 0, pliCount = 0 } = video;
    const time = performance.now();
    return {
      frames: framesDecoded,
      keyframes: keyFramesDecoded,
      bytes: bytesReceived,
      nackCount,
      pliCount,
      time,
    };
  });
}

export async function expectFrames(page: Page, count: number) {
  const { frames } = await received(page);
  await expect.poll(async () => (await received(page)).frames).toBeGreaterThan(frames + count);
}

/** The RGB of a part of the picture that is showing. */
export function pixels(page: Page, x: number, y: number, side = 1) {
  return page.locator("video").evaluate(
    (video: HTMLVideoElement, { x, y, side }) => {
      const context = new OffscreenCanvas(side, side).getContext("2d");
      context?.drawImage(video, -x, -y);
      return [...(context?.getImageData(0, 0, side, side).data ?? [])].filter(
        (_, at) => at % 4 < 3,
      );
    },
    { x, y, side },
  );
}

/** Where a pixel of the picture is on the page. The picture must be as wide as the page. */
export async function onPage(page: Page, x: number, y: number): Promise<[number, number]> {
  await expect(page.locator("video")).not.toHaveJSProperty("videoWidth", 0);
  return page.locator("video").evaluate(
    (video: HTMLVideoElement, { x, y }): [number, number] => {
      const scale = video.clientWidth / video.videoWidth;
      return [x * scale, (video.clientHeight - video.videoHeight * scale) / 2 + y * scale];
    },
    { x, y },
  );
}

/** Points at a pixel, and waits for `pointer-square` to draw there in the right colour. */
export async function expectSquareAt(page: Page, x: number, y: number) {
  await page.mouse.move(...(await onPage(page, x, y)));
  const error = async () => {
    const [red = 0, green = 255, blue = 0] = await pixels(page, x, y);
    return Math.max(255 - red, green, 255 - blue);
  };
  await expect.poll(error).toBeLessThan(12);
}
