/** The big picture: the preview and its crop, and after a save the GIF itself, to drag out. */

import { numbers } from "../numbers.js";
import { element, followPointers, percent } from "./dom.js";
import { cropOf } from "./editor.js";
import { paint } from "./paint.js";
import type { Session } from "./session.js";

export class Stage {
  readonly element: HTMLElement;
  readonly crop: HTMLElement;
  private readonly picture: HTMLElement;
  private readonly preview: HTMLCanvasElement;
  private result: { file: File; image: HTMLImageElement; figure: HTMLElement } | undefined;
  private paintedFrame = -1;
  private isPainting = false;
  private revision: number | undefined;

  constructor(private readonly session: Session) {
    const { editor, clip, setup } = session;
    const { strings } = setup;
    this.preview = element("canvas", "preview", { role: "img", "aria-label": strings.preview });
    this.crop = element("div", "crop", {
      role: "slider",
      tabindex: "0",
      "aria-label": strings.crop,
    });
    this.picture = element("div", "picture", {}, this.preview, this.crop);
    this.element = element("div", "stage", {}, this.picture);
    this.element.classList.toggle("pixel-art", editor.isPixelArt());
    Object.assign(this.preview, { width: clip.width, height: clip.height });
    followPointers(this.picture, {
      press: ({ isPrimary }, x, y) => {
        if (!isPrimary || this.crop.hidden) return;
        editor.pressCrop(x, y);
        this.crop.focus();
      },
      drag: ({ isPrimary }, x, y) => isPrimary && editor.dragCrop(x, y),
      release: ({ isPrimary }) => isPrimary && editor.releaseCrop(),
    });
  }

  /** `isScrubbing` brings the preview back, since a GIF cannot be moved to a time. */
  update(isScrubbing: boolean): void {
    const { editor, file } = this.session;
    if (this.revision !== editor.revision()) this.placeCrop();
    if (this.result?.file !== file) this.showResult(file);
    // A Content-Security-Policy may keep the GIF from loading, and then the preview stays.
    const showsResult = !!this.result?.image.naturalWidth && editor.isPlaying() && !isScrubbing;
    this.element.classList.toggle("shows-result", showsResult);
    if (!showsResult) this.paintPreview();
  }

  stop(): void {
    this.showResult(undefined);
  }

  private paintPreview(): void {
    const { editor, clip, save } = this.session;
    const [, , , frame] = numbers(editor.times());
    // During a save, the worker's time goes to the save.
    if (frame === this.paintedFrame || this.isPainting || save) return;
    [this.paintedFrame, this.isPainting] = [frame, true];
    this.session.report(paint(this.preview, clip, frame).finally(() => (this.isPainting = false)));
  }

  private placeCrop(): void {
    const { editor, clip } = this.session;
    this.revision = editor.revision();
    const crop = cropOf(editor);
    this.crop.hidden = !crop;
    if (!crop) return;
    const { x, y, width, height } = crop;
    Object.assign(this.crop.style, {
      ...{ left: percent(x / clip.width), top: percent(y / clip.height) },
      ...{ width: percent(width / clip.width), height: percent(height / clip.height) },
    });
    // A crop fills the picture one way, and so slides only the other way.
    const slack = clip.width - width + clip.height - height;
    this.crop.setAttribute("aria-valuenow", String(Math.round((100 * (x + y)) / (slack || 1))));
  }

  private showResult(file: File | undefined): void {
    if (this.result) URL.revokeObjectURL(this.result.image.src);
    this.result?.figure.remove();
    this.result = undefined;
    if (!file) return;
    const src = URL.createObjectURL(file);
    const image = element("img", "", { src, alt: file.name });
    image.addEventListener("dragstart", ({ dataTransfer }) => {
      // The browser drags an image as a file by itself, but loses one that a script adds. This
      // only gives Chromium a name for it on the desktop.
      dataTransfer?.setData("DownloadURL", `${file.type}:${file.name}:${src}`);
    });
    const hint = element("figcaption", "", {}, this.session.setup.strings.dragHint);
    const figure = this.element.appendChild(element("figure", "result", {}, image, hint));
    this.result = { file, image, figure };
  }
}
