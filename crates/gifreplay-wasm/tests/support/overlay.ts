import { expect, type FrameLocator, type Locator, type Page } from "@playwright/test";
import { downloaded } from "./downloads.js";
import type { Decoded } from "./gif.js";

interface Point {
  x: number;
  y: number;
}

/** The overlay as a player, or a screen reader, finds it. */
export class OverlayPage {
  readonly dialog: Locator;
  readonly preview: Locator;
  readonly status: Locator;
  readonly alert: Locator;
  readonly toast: Locator;

  constructor(
    private readonly page: Page,
    within: Page | FrameLocator = page,
  ) {
    this.dialog = within.getByRole("dialog", { name: "Instant replay" });
    this.preview = this.dialog.getByRole("img", { name: "Preview" });
    this.status = this.dialog.getByRole("status");
    this.alert = this.dialog.getByRole("alert");
    this.toast = within.locator(".toast");
  }

  button(name: string): Locator {
    return this.dialog.getByRole("button", { name, exact: true });
  }

  handle(name: "Start" | "End"): Locator {
    return this.dialog.getByRole("slider", { name });
  }

  option(row: string, name: string): Locator {
    const group = this.dialog.getByRole("radiogroup", { name: row, exact: true });
    return group.getByRole("radio", { name, exact: true });
  }

  async open(): Promise<void> {
    await this.page.keyboard.press("F9");
    await expect(this.button("Close")).toBeVisible();
  }

  /** Where a handle is, and where it would be after moving by a share of the strip. */
  async dragPath(name: "Start" | "End", share: number) {
    // Waits for the panel to stop moving.
    await this.handle(name).click({ trial: true });
    const handle = await this.handle(name).boundingBox();
    const strip = await this.dialog.locator(".strip").boundingBox();
    if (!handle || !strip) throw new Error("the filmstrip is not showing");
    const [x, y] = [handle.x + handle.width / 2, handle.y + handle.height / 2];
    return { from: { x, y }, to: { x: x + strip.width * share, y } };
  }

  async drag(name: "Start" | "End", share: number): Promise<void> {
    const { from, to } = await this.dragPath(name, share);
    await this.page.mouse.move(from.x, from.y);
    await this.page.mouse.down();
    await this.page.mouse.move(to.x, to.y, { steps: 3 });
    await this.page.mouse.up();
  }

  /** Puts a finger on each path's start, moves them together, and lifts them. */
  async swipe(...paths: { from: Point; to: Point }[]): Promise<void> {
    const screen = await this.page.context().newCDPSession(this.page);
    const touch = (type: "touchStart" | "touchMove" | "touchEnd", points: Point[], ago = 0) =>
      screen.send("Input.dispatchTouchEvent", {
        ...{ type, touchPoints: points.map((point, id) => ({ ...point, id })) },
        timestamp: Date.now() / 1000 - ago,
      });
    // Dated so that the fingers rest before they lift: after a flick, a tap only brakes.
    await touch(
      "touchStart",
      paths.map(({ from }) => from),
      2,
    );
    await touch(
      "touchMove",
      paths.map(({ to }) => to),
      1,
    );
    await touch("touchEnd", []);
  }

  /** Opens the drawer of options, if it is shut, and picks one. */
  async choose(row: string, name: string): Promise<void> {
    // A save shuts the drawer on the frame after its download, and a trial waits for that frame.
    await this.button("Close").click({ trial: true });
    if (await this.option(row, name).isHidden()) await this.button("Options").click();
    await this.option(row, name).click();
  }

  async expectTrim(start: number, end: number): Promise<void> {
    await expect(this.handle("Start")).toHaveAttribute("aria-valuenow", start.toFixed(2));
    await expect(this.handle("End")).toHaveAttribute("aria-valuenow", end.toFixed(2));
  }

  /** The numbers of the next different frames of the scene that the preview shows. */
  previewed(count: number): Promise<number[]> {
    return this.preview.evaluate(async (canvas: HTMLCanvasElement, count) => {
      const frames: number[] = [];
      while (frames.length < count) {
        await window.kit.nextFrame();
        const { data } = window.kit.contextOf(canvas, "2d").getImageData(600, 300, 1, 1);
        const [red = 0, green = 0, , alpha] = data;
        const frame = red / 20 + (green / 20) * 12;
        if (alpha && !frames.includes(frame)) frames.push(frame);
      }
      return frames;
    }, count);
  }

  /** Saves, which also downloads. */
  save(how: "click" | "tap" = "click"): Promise<Decoded> {
    return this.download(() => this.button("Save GIF")[how]());
  }

  download(start: () => Promise<unknown>): Promise<Decoded> {
    return downloaded(this.page, start);
  }
}
