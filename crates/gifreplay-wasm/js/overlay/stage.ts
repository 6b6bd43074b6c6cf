/** The big picture: the preview and its crop, and after a save the file itself. */

import { numbers } from "../numbers.js";
import { element, followPointers, percent } from "./dom.js";
import { cropOf } from "./editor.js";
import { paint } from "./paint.js";
import { Result } from "./result.js";
import type { Session } from "./session.js";

export class Stage {
  readonly element: HTMLElement;
  readonly crop: HTMLElement;
  private readonly picture: HTMLElement;
  private readonly preview: HTMLCanvasElement;
  private result: Result | undefined;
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
    // A Content-Security-Policy may keep the file from loading, and then the preview stays.
    const showsResult = !!this.result?.hasLoaded && editor.isPlaying() && !isScrubbing;
    this.element.classList.toggle("shows-result", showsResult);
    this.result?.setShown(showsResult);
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
    this.result?.remove();
    this.result = file && new Result(file, this.session.setup.strings);
    if (this.result) this.element.append(this.result.element);
  }
}
