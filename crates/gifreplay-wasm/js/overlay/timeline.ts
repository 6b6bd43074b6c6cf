/** The filmstrip, with its handles, markers and playhead, and the play button. */

import type { Editor } from "#editor";
import { numbers } from "../numbers.js";
import type { Clip } from "../types.js";
import { button, element, icon, labelled, percent, setText } from "./dom.js";
import { clock, rounded, type Strings } from "./strings.js";

/** How near a press must be to take a handle, in CSS pixels. */
const REACH = { mouse: 16, touch: 28 };
/** A marker's name shows only if this share of the strip is free before the next one. */
const NAME_ROOM = 0.08;

export class Timeline {
  readonly element: HTMLElement;
  isLocked = false;
  private readonly film = element("div", "film");
  private readonly strip: HTMLElement;
  private readonly handles: [HTMLElement, HTMLElement];
  private readonly play: HTMLButtonElement;
  private readonly times = element("span");
  private readonly length = element("strong");
  private shown = "";

  constructor(
    private readonly editor: Editor,
    private readonly clip: Clip,
    private readonly strings: Strings,
  ) {
    const handle = (name: "start" | "end"): HTMLElement =>
      element("div", `handle ${name}`, {
        role: "slider",
        tabindex: "0",
        "aria-label": strings[name],
        "aria-valuemin": "0",
        "aria-valuemax": clip.seconds.toFixed(2),
      });
    this.handles = [handle("start"), handle("end")];
    const layers = ["shade before", "shade after", "kept", "playhead"];
    this.strip = element("div", "strip", {}, this.film);
    this.strip.append(...layers.map((name) => element("div", name)), ...this.handles);
    this.strip.append(...this.drawMarkers());
    this.play = button("round toggle", () => editor.togglePlay(), icon("play"), icon("pause"));
    const readout = element("div", "readout", {}, this.times, this.length);
    this.element = element("div", "timeline", {}, this.play, this.strip, readout);
    this.followPointer();
  }

  /** Fills the strip, which must be on the page by now, with as many pictures as fit. */
  async drawFilm(): Promise<void> {
    const { clip, film } = this;
    const fit = (film.clientWidth / film.clientHeight) * (clip.height / clip.width);
    const frames = this.editor.filmstrip(Math.min(Math.max(Math.round(fit) || 0, 4), 16));
    const cells = [...frames].map((frame) => [frame, element("canvas")] as const);
    film.append(...cells.map(([, canvas]) => canvas));
    const width = Math.ceil(Math.min(clip.width, (film.clientWidth / cells.length) * 2)) || 1;
    for (const [frame, canvas] of cells) await paint(canvas, clip, frame, width);
  }

  update(): void {
    const { editor, strings, strip } = this;
    const [start, end, playhead] = numbers(editor.times());
    strip.style.setProperty("--playhead", this.position(playhead));
    const state = [start, end, editor.isPlaying()].join();
    if (state === this.shown) return;
    this.shown = state;
    strip.style.setProperty("--start", this.position(start));
    strip.style.setProperty("--end", this.position(end));
    this.handles.forEach((handle, index) => {
      handle.setAttribute("aria-valuenow", (index ? end : start).toFixed(2));
      handle.setAttribute("aria-valuetext", clock(index ? end : start));
    });
    setText(this.times, `${clock(start)} – ${clock(end)}`);
    setText(this.length, `${rounded(end - start)} ${strings.seconds}`);
    this.play.classList.toggle("playing", editor.isPlaying());
    labelled(this.play, editor.isPlaying() ? strings.pause : strings.play);
  }

  /** Returns whether the key was one of a focused handle's. */
  onKey(event: KeyboardEvent, focused: Element | null): boolean {
    const index = this.handles.findIndex((handle) => handle === focused);
    if (index < 0 || this.isLocked) return false;
    const { editor } = this;
    const step = event.shiftKey ? Math.ceil(this.clip.fps) : 1;
    const all = this.clip.frameTimes.length;
    const moves: Partial<Record<string, number>> = {
      ...{ ArrowLeft: -step, ArrowDown: -step, ArrowRight: step, ArrowUp: step },
      ...{ Home: -all, End: all },
    };
    const frames = moves[event.key];
    if (frames !== undefined) editor.nudge(index === 1, frames);
    else if (event.key.startsWith("Page")) editor.jump(index === 1, event.key === "PageUp");
    else if (event.key === " ") editor.togglePlay();
    else return false;
    return true;
  }

  private position(seconds: number): string {
    return percent(seconds / this.clip.seconds);
  }

  private drawMarkers(): HTMLElement[] {
    const { markers, seconds } = this.clip;
    return markers.map(({ name, time }, index) => {
      const room = ((markers[index + 1]?.time ?? seconds) - time) / seconds;
      const behind = (time - (markers[index - 1]?.time ?? 0)) / seconds;
      // A name near the right end goes on the pin's left, where it may share the gap by halves.
      const isFlipped = index === markers.length - 1 && room < NAME_ROOM * 2;
      const shared = index === markers.length - 2 && 1 - time / seconds - room < NAME_ROOM * 2;
      const width = isFlipped ? behind / 2 : shared ? room / 2 : room;
      const marker = element("div", isFlipped ? "marker flipped" : "marker", { title: name });
      marker.append(element("span", width < NAME_ROOM ? "unseen" : "", {}, name));
      marker.style.setProperty("--at", this.position(time));
      marker.style.width = percent(width);
      return marker;
    });
  }

  private followPointer(): void {
    const { editor, strip } = this;
    const along = (event: PointerEvent): number => {
      const { left, width } = strip.getBoundingClientRect();
      return (event.clientX - left) / width;
    };
    strip.addEventListener("pointerdown", (event) => {
      if (this.isLocked || event.button !== 0) return;
      // Or the browser would move the focus off the handle again.
      event.preventDefault();
      strip.setPointerCapture(event.pointerId);
      const reach = event.pointerType === "touch" ? REACH.touch : REACH.mouse;
      const isEnd = editor.press(along(event), reach / strip.clientWidth);
      if (isEnd !== undefined) this.handles[isEnd ? 1 : 0].focus();
    });
    strip.addEventListener("pointermove", (event) => editor.drag(along(event)));
    strip.addEventListener("lostpointercapture", () => editor.release());
  }
}

export async function paint(
  canvas: HTMLCanvasElement,
  clip: Clip,
  frame: number,
  width = clip.width,
): Promise<void> {
  const { data, height } = await clip.frameAt(clip.frameTimes[frame] ?? 0, { width });
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.putImageData(new ImageData(data, width, height), 0, 0);
}
