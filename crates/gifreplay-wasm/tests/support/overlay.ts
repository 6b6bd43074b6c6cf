import { expect, type FrameLocator, type Locator, type Page } from "@playwright/test";
import { downloaded } from "./downloads.js";
import type { Decoded } from "./gif.js";

/** The overlay as a player, or a screen reader, finds it. */
export class OverlayPage {
  readonly dialog: Locator;

  constructor(
    private readonly page: Page,
    within: Page | FrameLocator = page,
  ) {
    this.dialog = within.getByRole("dialog", { name: "Instant replay" });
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

  async saveAndDownload(how: "click" | "tap" = "click"): Promise<Decoded> {
    await this.button("Save GIF")[how]();
    return this.download(() => this.button("Download")[how]());
  }

  download(start: () => Promise<void>): Promise<Decoded> {
    return downloaded(this.page, start);
  }
}
