// Keys, the pointer, touch and a gamepad, under the names in `src/input/names.rs`.

/** @import { GameEvent } from "./connection.js" */

/** In the order of `PointerEvent.buttons`' bits. */
const MOUSE_BUTTONS = ["MouseLeft", "MouseRight", "MouseMiddle"];
/** In the order of the standard mapping: https://www.w3.org/TR/gamepad/#remapping */
const PAD_BUTTONS = [
  ...["South", "East", "West", "North", "LeftBumper", "RightBumper", "LeftTrigger", "RightTrigger"],
  ...["Select", "Start", "LeftStick", "RightStick", "Up", "Down", "Left", "Right"],
].map((name) => `Pad${name}`);
const PAD_AXES = ["PadLeftX", "PadLeftY", "PadRightX", "PadRightY"];
/** A gamepad has no events of its own. */
const PAD_POLL_MS = 8;
/** A stick at rest wanders, which would fill the game's tape. */
const DEAD_ZONE = 0.08;

export class Controls {
  #video;
  #send;
  /** A watcher's keys are left to the browser. */
  #isEnabled = false;
  /** @type {Set<string>} */
  #held = new Set();
  /** @type {Map<string, number>} */
  #axes = new Map();
  /** The fingers on the picture. The first moves the pointer. @type {Set<number>} */
  #fingers = new Set();
  /** @type {GameEvent[]} */
  #unsent = [];

  /** @param {HTMLVideoElement} video @param {(events: GameEvent[]) => void} send */
  constructor(video, send) {
    this.#video = video;
    this.#send = send;
    for (const type of /** @type {const} */ (["keydown", "keyup"])) {
      addEventListener(type, (event) => this.#onKey(event));
    }
    for (const type of /** @type {const} */ (["down", "move", "up", "cancel", "leave"])) {
      video.addEventListener(`pointer${type}`, (event) => this.#onPointer(event));
    }
    video.addEventListener("contextmenu", (event) => event.preventDefault());
    // What is let go elsewhere is never reported here.
    addEventListener("blur", () => this.#releaseAll());
    document.addEventListener("visibilitychange", () => this.#releaseAll());
    // Some browsers have gamepads only on a secure page.
    if ("getGamepads" in navigator) setInterval(() => this.#pollPad(), PAD_POLL_MS);
  }

  /** @param {boolean} isEnabled */
  enable(isEnabled) {
    if (!isEnabled) this.#releaseAll();
    this.#isEnabled = isEnabled;
  }

  /** All that is held, for a game that has released it during a silence. @returns {GameEvent[]} */
  held() {
    return [
      ...[...this.#held].map((name) => ({
        button: /** @type {[string, boolean]} */ ([name, true]),
      })),
      ...[...this.#axes].map((axis) => ({ axis })),
    ];
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const isDown = event.type === "keydown";
    // Shift and Tab is the keyboard's way out of the game, to the button.
    const isThePages =
      event.target instanceof HTMLButtonElement || (event.shiftKey && event.code === "Tab");
    if (!this.#isEnabled || (isDown && isThePages)) return;
    // The browser keeps its shortcuts, such as reload and fullscreen.
    const isShortcut = event.ctrlKey || event.metaKey || /^F(5|11|12)$/.test(event.code);
    if (!isShortcut && !isThePages) event.preventDefault();
    // macOS reports no release of a key while Command is held.
    if (!isDown && event.key === "Meta") this.#releaseAll();
    this.#setButton(event.code, isDown);
  }

  /** @param {PointerEvent} event */
  #onPointer(event) {
    if (!this.#isEnabled) return;
    const { type, pointerId } = event;
    // So that a release outside the picture comes here too.
    if (type === "pointerdown") this.#video.setPointerCapture(pointerId);
    if (event.pointerType !== "touch") {
      this.#queue({ pointer: type === "pointerleave" ? null : this.#placeOf(event) });
      MOUSE_BUTTONS.forEach((name, bit) => this.#setButton(name, (event.buttons >> bit) % 2 === 1));
      return;
    }
    // The pointer stays where a finger lifts, so that a tap within one frame still has a place.
    if (type === "pointerdown") this.#fingers.add(pointerId);
    else if (type !== "pointermove") this.#fingers.delete(pointerId);
    if ([...this.#fingers][0] === pointerId) this.#queue({ pointer: this.#placeOf(event) });
    this.#setButton("Touch", this.#fingers.size >= 1);
    this.#setButton("SecondTouch", this.#fingers.size >= 2);
  }

  /** As shares of the picture, which is letterboxed in its element. @param {PointerEvent} event */
  #placeOf({ clientX, clientY }) {
    const { videoWidth, videoHeight } = this.#video;
    if (videoWidth === 0) return null;
    const { x, y, width, height } = this.#video.getBoundingClientRect();
    const scale = Math.min(width / videoWidth, height / videoHeight);
    return /** @type {[number, number]} */ ([
      0.5 + (clientX - x - width / 2) / (videoWidth * scale),
      0.5 + (clientY - y - height / 2) / (videoHeight * scale),
    ]);
  }

  #pollPad() {
    if (!this.#isEnabled || !document.hasFocus()) return;
    const pad = navigator.getGamepads().find((pad) => pad?.mapping === "standard");
    PAD_BUTTONS.forEach((name, index) => {
      const button = pad?.buttons[index];
      this.#setButton(name, button?.pressed ?? false);
      if (name.endsWith("Trigger")) this.#setAxis(name, button?.value ?? 0);
    });
    PAD_AXES.forEach((name, index) => this.#setAxis(name, pad?.axes[index] ?? 0));
  }

  /** @param {string} name @param {boolean} isDown */
  #setButton(name, isDown) {
    if (this.#held.has(name) === isDown) return;
    if (isDown) this.#held.add(name);
    else this.#held.delete(name);
    this.#queue({ button: [name, isDown] });
  }

  /** @param {string} name @param {number} position */
  #setAxis(name, position) {
    const value = Math.abs(position) < DEAD_ZONE ? 0 : Math.round(position * 100) / 100;
    if (value === (this.#axes.get(name) ?? 0)) return;
    this.#axes.set(name, value);
    this.#queue({ axis: [name, value] });
  }

  #releaseAll() {
    for (const state of [this.#held, this.#axes, this.#fingers]) state.clear();
    if (this.#isEnabled) this.#queue("release");
  }

  /** Events of one moment go in one message, so the game sees them together. @param {GameEvent} event */
  #queue(event) {
    if (this.#unsent.push(event) === 1) queueMicrotask(() => this.#send(this.#unsent.splice(0)));
  }
}
