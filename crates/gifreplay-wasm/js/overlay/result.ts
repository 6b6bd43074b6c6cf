/** A saved file on the stage: a GIF to drag out, or a video to watch and hear. */

import { element } from "./dom.js";
import type { Strings } from "./strings.js";

export class Result {
  readonly element = element("figure", "result");
  private readonly media: HTMLImageElement | HTMLVideoElement;
  private isShown = false;

  constructor(
    readonly file: File,
    strings: Strings,
  ) {
    const { name, type } = file;
    const src = URL.createObjectURL(file);
    if (type === "video/mp4") {
      const flags = { controls: "", loop: "", playsinline: "" };
      this.media = element("video", "", { src, "aria-label": name, ...flags });
      this.element.append(this.media);
      return;
    }
    const image = (this.media = element("img", "", { src, alt: name }));
    image.addEventListener("dragstart", ({ dataTransfer }) => {
      // The browser drags an image as a file by itself, but loses one that a script adds. This
      // only gives Chromium a name for it on the desktop.
      dataTransfer?.setData("DownloadURL", `${type}:${name}:${src}`);
    });
    this.element.append(image, element("figcaption", "", {}, strings.dragHint));
  }

  get hasLoaded(): boolean {
    const { media } = this;
    return ("videoWidth" in media ? media.videoWidth : media.naturalWidth) > 0;
  }

  /** A video plays only while it shows. In between, its own controls may pause it. */
  setShown(isShown: boolean): void {
    const { media } = this;
    if (isShown === this.isShown || !("play" in media)) return;
    this.isShown = isShown;
    // A browser that wants a fresh tap for sound leaves the video's play button up.
    if (isShown) media.play().catch(() => undefined);
    else media.pause();
  }

  remove(): void {
    this.setShown(false);
    URL.revokeObjectURL(this.media.src);
    this.element.remove();
  }
}
