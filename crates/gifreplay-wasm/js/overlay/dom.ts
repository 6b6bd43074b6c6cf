/** Builds elements without parsing any markup, so that text from the game stays text. */

type Attributes = Readonly<Record<string, string>>;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  attributes: Attributes = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const ICONS = {
  close: "M6 6l12 12M18 6L6 18",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  pause: "M8.5 6v12M15.5 6v12",
  play: "M8 5.5v13l10.5-6.5z",
  replay: "M4.5 12a7.5 7.5 0 1 0 2.4-5.5L4.5 8.7M4.5 4.2v4.5H9",
  settings: "M12 3l7.8 4.5v9L12 21l-7.8-4.5v-9zM12 9a3 3 0 1 0 .01 0",
  options: "M4 8h9M19 8h1M4 16h1M11 16h9M16 5.5a2.5 2.5 0 1 0 .01 0M8 13.5a2.5 2.5 0 1 0 .01 0",
  share: "M12 15V4M8 7.5l4-4 4 4M5 13v7h14v-7",
};

export function icon(name: keyof typeof ICONS): SVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add(name);
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", ICONS[name]);
  return svg;
}

/** A button whose every click counts, however quick. */
export function toggle(
  className: string,
  onClick: (event: MouseEvent) => void,
  ...children: (Node | string)[]
): HTMLButtonElement {
  const made = element("button", className, { type: "button" }, ...children);
  made.addEventListener("click", onClick);
  return made;
}

/** A button that ignores a double click's second half, which was aimed at what was there before. */
export function button(className: string, onClick: () => void, ...children: (Node | string)[]) {
  return toggle(className, ({ detail }) => detail > 1 || onClick(), ...children);
}

export function labelled<T extends HTMLElement>(control: T, label: string): T {
  control.title = label;
  control.setAttribute("aria-label", label);
  return control;
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(3)}%`;
}

/** Leaves unchanged text alone, since a screen reader would say it again. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** `x` and `y` run from 0 to 1 across the element, and go beyond it in a drag. */
type OnPointer = (event: PointerEvent, x: number, y: number) => unknown;

/** Follows each pointer that goes down on `target`, wherever it moves, until it lifts. */
export function followPointers(
  target: HTMLElement,
  { press, drag, release }: Record<"press" | "drag" | "release", OnPointer>,
): void {
  const tell = (listener: OnPointer, event: PointerEvent): void => {
    const { left, top, width, height } = target.getBoundingClientRect();
    listener(event, (event.clientX - left) / width, (event.clientY - top) / height);
  };
  target.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    // Or the browser would move the focus off what was taken hold of.
    event.preventDefault();
    target.setPointerCapture(event.pointerId);
    tell(press, event);
  });
  target.addEventListener("pointermove", (event) => {
    if (target.hasPointerCapture(event.pointerId)) tell(drag, event);
  });
  target.addEventListener("lostpointercapture", (event) => tell(release, event));
}

/**
 * Only the top layer shows over a fullscreen game, and there the latest arrival is in front.
 * Returns a function that brings `target` to the front again.
 */
export function keepInFront(target: HTMLElement, signal: AbortSignal): () => void {
  const raise = (): void => {
    if (typeof target.togglePopover !== "function" || !target.isConnected) return;
    target.popover = "manual";
    target.togglePopover(false);
    target.togglePopover(true);
  };
  raise();
  document.addEventListener("fullscreenchange", raise, { signal });
  return raise;
}
