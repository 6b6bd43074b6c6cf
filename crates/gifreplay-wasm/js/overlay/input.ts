/** Keeps the overlay's input from the game, and the game's from the overlay. */

export interface KeyTarget {
  readonly isOpen: boolean;
  /** Returns whether it used the key, which then has no default action. */
  onKey(event: KeyboardEvent): boolean;
}

export interface Hotkey {
  /** A `key` or a `code`, or null for none. */
  key: string | null;
  action: () => void;
}

const KEY_EVENTS = ["keydown", "keypress", "keyup"] as const;

const DOUBLE_CLICK_MS = 400;
const DOUBLE_CLICK_PIXELS = 24;

type KeyListener = (event: KeyboardEvent) => void;

/** The listeners of an overlay that was made after its place was reserved. */
let reserved: Map<string, KeyListener> | undefined;

/** Listeners run in the order of their adding, so this keeps a place for an overlay to come. */
export function reserveKeys(signal: AbortSignal): void {
  const listeners = (reserved = new Map<string, KeyListener>());
  for (const type of KEY_EVENTS) {
    window.addEventListener(type, (event) => listeners.get(type)?.(event), {
      capture: true,
      signal,
    });
  }
}

/** Listens at the window's capture phase, ahead of the game's usual listeners. */
export function routeKeys(target: KeyTarget, hotkeys: Hotkey[], signal: AbortSignal): void {
  // The game must hear the release of a key that it heard pressed, or that key would stick.
  const ours = new Set<string>();
  const listen = (type: (typeof KEY_EVENTS)[number], listener: KeyListener) => {
    if (reserved) reserved.set(type, listener);
    else window.addEventListener(type, listener, { capture: true, signal });
  };
  listen("keydown", (event) => {
    const isShortcut = event.ctrlKey || event.altKey || event.metaKey;
    const hotkey = hotkeys.find(({ key }) => key !== null && !isShortcut && matches(event, key));
    if (!event.repeat) ours.delete(event.code);
    if (!hotkey && !target.isOpen) return;
    event.stopImmediatePropagation();
    if (!event.repeat) ours.add(event.code);
    if (!event.repeat) hotkey?.action();
    if (isShortcut) return;
    // A key still held from the game must not press our buttons.
    if (hotkey || !ours.has(event.code) || target.onKey(event)) event.preventDefault();
  });
  listen("keypress", (event) => {
    if (target.isOpen) event.stopImmediatePropagation();
  });
  listen("keyup", (event) => {
    if (ours.delete(event.code)) event.stopImmediatePropagation();
  });
}

function matches(event: KeyboardEvent, hotkey: string): boolean {
  // Autofill sends key events that have no key.
  const { key = "", code } = event as Partial<KeyboardEvent>;
  const [focused] = event.composedPath();
  const isTyping =
    focused instanceof HTMLElement &&
    (focused.isContentEditable || focused.matches("textarea, input:not([type=radio])"));
  if (isTyping && key.length === 1) return false;
  // Shift is a modifier like the others, unless it is how the hotkey is typed, as with "?".
  if (event.shiftKey) return key === hotkey && key.length === 1;
  return code === hotkey || key.toLowerCase() === hotkey.toLowerCase();
}

/** What has the focus, even inside a shadow root, as the launcher is. */
export function focusedElement(): HTMLElement | null {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused as HTMLElement | null;
}

/**
 * Keeps Tab from leaving for the browser's own controls, or for the page around an iframe.
 * Returns whether it moved the focus.
 */
export function wrapFocus(within: Element, focused: Element | null, isBackwards: boolean): boolean {
  const selector = "button:enabled, input:checked, [tabindex]";
  const stops = [...within.querySelectorAll<HTMLElement>(selector)].filter(
    (stop) => stop.tabIndex >= 0 && stop.offsetParent !== null,
  );
  if (isBackwards) stops.reverse();
  if (focused !== stops.at(-1)) return false;
  stops[0]?.focus();
  return true;
}

/** Stops the pointer's events on their way up to the game's listeners. */
export function containPointer(host: HTMLElement): void {
  const types = "click dblclick contextmenu wheel touchstart touchmove touchend dragstart";
  for (const type of types.split(" ")) stop(type, () => true);
  for (const device of ["mouse", "pointer"]) {
    let isPressed = false;
    stop(`${device}move`, () => true);
    stop(`${device}down`, () => (isPressed = true));
    // As with keys, a button that went down in the game goes up in the game.
    stop(`${device}up`, () => {
      const wasPressed = isPressed;
      isPressed = false;
      return wasPressed;
    });
  }

  function stop(type: string, isOurs: () => boolean): void {
    const listener = (event: Event): void => {
      if (isOurs()) event.stopPropagation();
    };
    host.addEventListener(type, listener, { passive: true });
  }
}

/** Keeps the second half of a double click from the game, which is by then under the pointer. */
export function swallowSecondPress(closed: HTMLDialogElement, click: MouseEvent): void {
  const { clientX, clientY, detail } = click;
  let isNear = false;
  const swallow = (event: Event): void => {
    // A touch event follows its own pointer event.
    if (event instanceof MouseEvent) {
      isNear = Math.hypot(event.clientX - clientX, event.clientY - clientY) < DOUBLE_CLICK_PIXELS;
    }
    if (!isNear || closed.open) return;
    event.stopImmediatePropagation();
    event.preventDefault();
  };
  // A key has pressed the button.
  if (detail === 0) return;
  const options = { capture: true, passive: false, signal: AbortSignal.timeout(DOUBLE_CLICK_MS) };
  const types = "pointerdown pointerup mousedown mouseup touchstart touchend click dblclick";
  for (const type of types.split(" ")) window.addEventListener(type, swallow, options);
}
