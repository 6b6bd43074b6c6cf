/** The button that opens the overlay on a screen with no keyboard. */

import { button, icon, keepInFront, labelled } from "./dom.js";

export function addLauncher(
  root: ShadowRoot,
  label: string,
  isForTouchOnly: boolean,
  open: () => void,
  signal: AbortSignal,
): void {
  const className = isForTouchOnly ? "launcher for-touch" : "launcher";
  const launcher = root.appendChild(labelled(button(className, open, icon("replay")), label));
  // A press must not take the focus, or the game's next Space would press the button again.
  launcher.addEventListener("mousedown", (event) => event.preventDefault());
  keepInFront(launcher, signal);

  // Everything outside a fullscreen element is inert, so the press lands on the game beneath.
  const onPress = (event: PointerEvent): void => {
    if (!document.fullscreenElement || document.pointerLockElement) return;
    if (event.composedPath().includes(root.host)) return;
    const { left, right, top, bottom } = launcher.getBoundingClientRect();
    const { clientX: x, clientY: y } = event;
    if (x <= left || x >= right || y <= top || y >= bottom) return;
    event.stopImmediatePropagation();
    event.preventDefault();
    open();
  };
  window.addEventListener("pointerdown", onPress, { capture: true, signal });
}
