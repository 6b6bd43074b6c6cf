/** The filmstrip, with its handles, markers and playhead, and the play button. */

import { Control, Phase } from "#editor";
import { numbers } from "../numbers.js";
import { element, followPointers, icon, labelled, percent, setText, toggle } from "./dom.js";
import { Markers } from "./markers.js";
import { paint } from "./paint.js";
import type { Session } from "./session.js";
import { clock, rounded } from "./strings.js";

/** How near a press must be to take a handle, in CSS pixels. */
const REACH = { mouse: 16, touch: 28 };

export class Timeline {
  readonly element: HTMLElement;
  readonly handles: [start: HTMLElement, end: HTMLElement];
  /** The pointers that are down on the strip. */
  readonly pointers = new Set<number>();
  private readonly film = element("div", "film");
  private readonly strip = element("div", "strip", {}, this.film);
  private readonly markers: Markers;
  private readonly play: HTMLButtonElement;
  private readonly times = element("span");
  private readonly length = element("strong");
  private readonly resizing = new ResizeObserver(() => this.layOut());
  private shown = "";

  constructor(private readonly session: Session) {
    const { clip, setup } = session;
    const handle = (name: "start" | "end"): HTMLElement =>
      element("div", `handle ${name}`, {
        role: "slider",
        tabindex: "0",
        "aria-label": setup.strings[name],
        "aria-valuemin": "0",
        "aria-valuemax": clip.seconds.toFixed(2),
      });
    this.handles = [handle("start"), handle("end")];
    const layers = ["shade before", "shade after", "kept", "playhead"];
    this.strip.append(...layers.map((name) => element("div", name)), ...this.handles);
    this.markers = new Markers(session);
    const onPlay = () => session.click(Control.Play);
    this.play = toggle("round toggle", onPlay, icon("play"), icon("pause"));
    const readout = element("div", "readout", {}, this.times, this.length);
    const parts = [this.play, this.markers.element, this.strip, readout];
    this.element = element("div", "timeline", {}, ...parts);
    this.followPointers();
  }

  /** Call this once the element is on the page. */
  start(): void {
    this.layOut();
    this.resizing.observe(this.film);
  }

  stop(): void {
    this.resizing.disconnect();
  }

  update(): void {
    const { editor, clip, setup } = this.session;
    const { strings } = setup;
    const place = (name: string, seconds: number): void =>
      this.strip.style.setProperty(name, percent(seconds / clip.seconds));
    const [start, end, playhead] = numbers(editor.times());
    place("--playhead", playhead);
    this.markers.update(playhead);
    this.element.classList.toggle("locked", editor.phase() === Phase.Saving);
    const state = [start, end, editor.revision(), editor.isPlaying()].join();
    if (state === this.shown) return;
    this.shown = state;
    // A loop that was found lies between the handles, and only it is saved.
    const [savedStart, savedEnd] = numbers(editor.selection());
    const edges = { start, end, "saved-start": savedStart, "saved-end": savedEnd };
    for (const [name, seconds] of Object.entries(edges)) place(`--${name}`, seconds);
    this.handles.forEach((handle, index) => {
      handle.setAttribute("aria-valuenow", (index ? end : start).toFixed(2));
      handle.setAttribute("aria-valuetext", clock(index ? end : start));
    });
    setText(this.times, `${clock(savedStart)} – ${clock(savedEnd)}`);
    setText(this.length, `${rounded(savedEnd - savedStart)} ${strings.seconds}`);
    this.play.classList.toggle("playing", editor.isPlaying());
    labelled(this.play, editor.isPlaying() ? strings.pause : strings.play);
  }

  /** Fills the strip with as many pictures as fit. */
  private layOut(): void {
    const { film, session } = this;
    const { clip, editor } = session;
    if (film.clientWidth === 0) return;
    this.markers.layOut();
    const fit = (film.clientWidth / film.clientHeight) * (clip.height / clip.width);
    const count = Math.min(Math.max(Math.round(fit), 4), 16);
    if (count === film.childElementCount) return;
    const width = Math.ceil(Math.min(clip.width, (film.clientWidth / count) * 2));
    const cells = [...editor.filmstrip(count)].map((frame) => [frame, element("canvas")] as const);
    film.replaceChildren(...cells.map(([, canvas]) => canvas));
    const painting = cells.map(([frame, canvas]) => paint(canvas, clip, frame, width));
    session.report(Promise.all(painting));
  }

  private followPointers(): void {
    const { strip, pointers } = this;
    const { editor } = this.session;
    followPointers(strip, {
      press: ({ pointerId, pointerType }, along) => {
        pointers.add(pointerId);
        const reach = pointerType === "touch" ? REACH.touch : REACH.mouse;
        const taken = editor.press(pointerId, along, reach / strip.clientWidth);
        if (taken !== undefined) this.handles[taken === Control.End ? 1 : 0].focus();
      },
      drag: ({ pointerId }, along) => editor.drag(pointerId, along),
      release: ({ pointerId }) => {
        pointers.delete(pointerId);
        editor.release(pointerId);
      },
    });
  }
}
