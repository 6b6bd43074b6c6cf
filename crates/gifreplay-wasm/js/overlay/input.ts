/** Keeps the overlay's input from the game, and the game's from the overlay. */

export interface KeyTarget {
  readonly isOpen: boolean;
  toggle(): void;
  /** Returns whether it used the key, which then has no default action. */
  onKey(event: KeyboardEvent): boolean;
}

/** Listens at the window's capture phase, ahead of the game's usual listeners. */
export function routeKeys(target: KeyTarget, hotkey: string | null, signal: AbortSignal): void {
  // The game must hear the release of a key that it heard pressed, or that key would stick.
  const ours = new Set<string>();
  const listen = (type: `key${"down" | "press" | "up"}`, listener: (e: KeyboardEvent) => void) => {
    window.addEventListener(type, listener, { capture: true, signal });
  };
  listen("keydown", (event) => {
    const isHotkey = hotkey !== null && matches(event, hotkey);
    if (!event.repeat) ours.delete(event.code);
    if (!isHotkey && !target.isOpen) return;
    event.stopImmediatePropagation();
    if (!event.repeat) ours.add(event.code);
    if (isHotkey && !event.repeat) target.toggle();
    // A key still held from the game must not press our buttons.
    if (isHotkey || !ours.has(event.code) || target.onKey(event)) event.preventDefault();
  });
  listen("keypress", (event) => {
    if (target.isOpen) event.stopImmediatePropagation();
  });
  listen("keyup", (event) => {
    if (ours.delete(event.code)) event.stopImmediatePropagation();
  });
}

function matches(event: KeyboardEvent, hotkey: string): boolean {
  if (event.ctrlKey || event.altKey || event.metaKey) return false;
  // Autofill sends key events that have no key.
  const { key = "", code } = event as Partial<KeyboardEvent>;
  const [focused] = event.composedPath();
  const isTyping =
    focused instanceof HTMLElement &&
    (focused.isContentEditable || focused.matches("textarea, input:not([type=radio])"));
  if (isTyping && key.length === 1) return false;
  return code === hotkey || key.toLowerCase() === hotkey.toLowerCase();
}

/** Stops the pointer's events on their way up to the game's listeners. */
export function containPointer(host: HTMLElement): void {
  const types = "click dblclick contextmenu wheel touchstart touchmove touchend";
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
