/**
 * The game's markers, as pins above the filmstrip. A name shows whole or not at all: names take
 * the room there is from left to right, and the *current* marker's covers those in its way. That
 * is the one under the pointer, or else the one nearest to the playhead.
 */

import { element, percent } from "./dom.js";
import type { Session } from "./session.js";

/** The least room between two names, in CSS pixels. */
const GAP = 10;

interface Pin {
  time: number;
  button: HTMLElement;
  name: HTMLElement;
  /** The name's edges, from the lane's left. */
  left: number;
  right: number;
  hasRoom: boolean;
}

export class Markers {
  readonly element = element("div", "markers");
  private readonly pins: Pin[];
  private hovered: Pin | undefined;
  private current: Pin | undefined;

  constructor(private readonly session: Session) {
    const { clip, editor } = session;
    const lane = this.element;
    this.pins = clip.markers.map(({ name: text, time }) => {
      const name = element("span", "", {}, text);
      // Page Up and Page Down reach the markers, so Tab need not stop at each.
      const attributes = { type: "button", tabindex: "-1", "aria-label": text };
      const button = lane.appendChild(element("button", "marker", attributes, name));
      button.style.left = percent(time / clip.seconds);
      return { time, button, name, left: 0, right: 0, hasRoom: false };
    });
    lane.hidden = this.pins.length === 0;
    lane.addEventListener("mousedown", (event) => event.preventDefault());
    lane.addEventListener("pointermove", (event) => (this.hovered = this.pinAt(event)));
    lane.addEventListener("pointerleave", () => (this.hovered = undefined));
    lane.addEventListener("click", (event) => {
      const pin = this.pinAt(event);
      if (pin) editor.goToMarker(this.pins.indexOf(pin));
    });
  }

  /** Call this whenever the lane's width changes. */
  layOut(): void {
    const lane = this.element.clientWidth;
    this.element.style.setProperty("--lane", `${lane}px`);
    // All are measured before any is moved, so that the page is laid out only once.
    const widths = this.pins.map(({ name }) => name.offsetWidth);
    let taken = -GAP;
    this.pins.forEach((pin, index) => {
      const [at, width] = [(lane * pin.time) / this.session.clip.seconds, widths[index] ?? 0];
      pin.left = Math.max(Math.min(at - width / 2, lane - width), 0);
      pin.right = pin.left + width;
      pin.hasRoom = pin.left >= taken + GAP;
      if (pin.hasRoom) taken = pin.right;
      pin.name.style.marginLeft = `${pin.left - at}px`;
    });
    this.current = undefined;
  }

  update(playhead: number): void {
    const current = this.hovered ?? this.nearest(playhead);
    if (!current || current === this.current) return;
    this.current = current;
    for (const pin of this.pins) {
      const isCovered = pin.left < current.right + GAP && current.left < pin.right + GAP;
      pin.button.classList.toggle("current", pin === current);
      pin.button.classList.toggle("named", pin === current || (pin.hasRoom && !isCovered));
    }
  }

  /** Crowded pins overlap, so the nearest counts, and not whichever lies on top. */
  private pinAt({ target, clientX, type, detail }: MouseEvent): Pin | undefined {
    const isFromPointer = type !== "click" || detail > 0;
    const aimedAt = this.pins.find((pin) => target === (isFromPointer ? pin.name : pin.button));
    const { left, width } = this.element.getBoundingClientRect();
    return aimedAt ?? this.nearest(((clientX - left) / width) * this.session.clip.seconds);
  }

  private nearest(time: number): Pin | undefined {
    const distance = (pin: Pin) => Math.abs(pin.time - time);
    const nearer = (best: Pin | undefined, pin: Pin) =>
      best && distance(best) <= distance(pin) ? best : pin;
    return this.pins.reduce(nearer, undefined);
  }
}
