// Keys go by their place on the keyboard, so WASD is under the same fingers in every layout.

/** @import { ScriptButton } from "../fields.js" */
/** @import { Actions, Vector, Wish } from "./wish.js" */

/** @type {Map<string, Vector>} */
const DIRECTIONS = new Map([
  ["KeyW", [0, -1]],
  ["KeyA", [-1, 0]],
  ["KeyS", [0, 1]],
  ["KeyD", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowLeft", [-1, 0]],
  ["ArrowDown", [0, 1]],
  ["ArrowRight", [1, 0]],
]);

/** Which of the hero's abilities each key or button uses. */
const SLOTS = new Map([
  ["MouseLeft", 0],
  ["Space", 0],
  ["MouseRight", 1],
  ["KeyQ", 1],
  ["ShiftLeft", 2],
  ["ShiftRight", 2],
]);
/** A key for each ability in order: the top row, and then letters, the nearest to WASD first. */
const BAR = "1234567890-=RFGTZXCVBHYUJKLNMOP[";
const SIGNS = new Map([
  ["-", "Minus"],
  ["=", "Equal"],
  ["[", "BracketLeft"],
]);
[...BAR].forEach((key, slot) => {
  SLOTS.set(SIGNS.get(key) ?? (/\d/.test(key) ? "Digit" : "Key") + key, slot);
});

/** @type {Map<string, "interact" | "chat" | "inspect">} */
const ACTIONS = new Map([
  ["KeyE", "interact"],
  ["Enter", "chat"],
  ["KeyI", "inspect"],
]);

/** By their bit in a pointer event's `buttons`. */
const MOUSE_BUTTONS = ["MouseLeft", "MouseRight"];

/** It opens its menu on Shift and right click, and tells the page nothing that could prevent that. */
const IS_FIREFOX = /Firefox\//.test(globalThis.navigator?.userAgent ?? "");
const LABELS = ["Click", "Right", ...(IS_FIREFOX ? [] : ["Shift"])];

/** @param {number} slot */
export const keyLabel = (slot) => LABELS[slot] ?? BAR.charAt(slot);

/** The keyboard and the mouse. */
export class Keyboard {
  /**
   * Where the mouse is over the canvas, in CSS pixels. Null until it has been used.
   * @type {{x: number, y: number} | null}
   */
  pointer = null;
  /**
   * The game's own keys, which outrank the client's.
   * @type {ScriptButton[]}
   */
  scriptButtons = [];
  /** @type {Set<string>} */
  #held = new Set();
  /**
   * Pressed in this frame, so that a shorter tap still counts.
   * @type {Set<string>}
   */
  #tapped = new Set();
  #isCancelled = false;
  #mouseButtons = 0;
  #actions;

  /**
   * @param {object} options
   * @param {Window} options.window
   * @param {HTMLElement} options.canvas
   * @param {Actions} options.actions
   * @param {AbortSignal} options.signal Stops the listening.
   */
  constructor({ window, canvas, actions, signal }) {
    this.#actions = actions;
    const until = { signal };
    window.addEventListener("keydown", (event) => this.#keyDown(event), until);
    window.addEventListener("keyup", ({ code }) => this.#held.delete(code), until);

    // A second button pressed while one is down comes as a move.
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup"])) {
      canvas.addEventListener(type, (event) => this.#point(event), until);
    }
    canvas.addEventListener("pointerdown", (e) => canvas.setPointerCapture(e.pointerId), until);
    window.addEventListener(
      "contextmenu",
      (event) => isTyping(event) || event.preventDefault(),
      until,
    );

    // A key that is let go elsewhere is never reported.
    const releaseAll = () => this.#releaseAll();
    window.addEventListener("blur", releaseAll, until);
    window.document.addEventListener("visibilitychange", releaseAll, until);
    canvas.addEventListener("pointercancel", releaseAll, until);
  }

  /** @returns {Wish} Its aim is left to whoever knows where the hero is on the screen. */
  read() {
    const down = new Set([...this.#held, ...this.#tapped]);
    let buttons = 0;
    for (const { code, bit } of this.scriptButtons) {
      // The SDK keeps a short press. To draw it out here would run it into the next.
      if (down.delete(code) && this.#held.has(code)) buttons |= 1 << bit;
    }
    const codes = [...down].reverse();
    const ways = codes.map((code) => DIRECTIONS.get(code));
    /** @param {0 | 1} axis */
    const along = (axis) =>
      Number(ways.some((way) => way?.[axis] === 1)) -
      Number(ways.some((way) => way?.[axis] === -1));
    const length = Math.hypot(along(0), along(1)) || 1;
    return {
      move: [along(0) / length, along(1) / length],
      aim: null,
      slots: codes.flatMap((code) => SLOTS.get(code) ?? []),
      buttons,
      ...(this.#isCancelled && { isCancelled: true }),
    };
  }

  endFrame() {
    this.#isCancelled = false;
    this.#tapped.clear();
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    const { code, repeat } = event;
    // macOS reports no key as let go while Command is down.
    if (event.metaKey) this.#releaseAll();
    if (event.metaKey || event.ctrlKey || event.altKey || isTyping(event)) return;
    // One who has tabbed to a button means to press it.
    if (tagOf(event) === "BUTTON" && (code === "Enter" || code === "Space")) return;

    const action = ACTIONS.get(code);
    const option = /^Digit[1-9]$/.test(code) ? Number(code.at(-1)) - 1 : null;
    if (this.scriptButtons.some((each) => each.code === code)) this.#press(code);
    else if (repeat && (action || option !== null)) return;
    else if (code === "Escape") return this.#cancel();
    else if (action) this.#actions[action]();
    else if (option !== null && this.#actions.choose(option)) return;
    // A key that is still down after Escape does not begin to aim again.
    else if (repeat && SLOTS.has(code)) return event.preventDefault();
    else if (DIRECTIONS.has(code) || SLOTS.has(code)) this.#press(code);
    else return;
    event.preventDefault();
  }

  /** @param {PointerEvent} event */
  #point({ clientX, clientY, buttons, button, shiftKey, pointerType }) {
    if (pointerType === "touch") return;
    // The menu will take the keys' releases.
    if (IS_FIREFOX && shiftKey && button === 2) return this.#releaseAll();
    this.pointer = { x: clientX, y: clientY };
    MOUSE_BUTTONS.forEach((code, bit) => {
      if (!((buttons >> bit) & 1)) this.#held.delete(code);
      else if (!((this.#mouseButtons >> bit) & 1)) this.#press(code);
    });
    this.#mouseButtons = buttons;
  }

  /** @param {string} code */
  #press(code) {
    if (!this.#held.has(code)) this.#tapped.add(code);
    this.#held.add(code);
  }

  /** Lets go of every ability, and casts none that was being aimed. */
  #cancel() {
    this.#isCancelled = true;
    for (const keys of [this.#held, this.#tapped]) {
      for (const code of keys) if (SLOTS.has(code)) keys.delete(code);
    }
  }

  #releaseAll() {
    [this.#isCancelled, this.#mouseButtons] = [true, 0];
    this.#held.clear();
    this.#tapped.clear();
  }
}

/** @param {Event} event */
const tagOf = ({ target }) => /** @type {Element | null} */ (target)?.tagName;

/** @param {Event} event */
const isTyping = (event) =>
  ["INPUT", "SELECT", "TEXTAREA"].includes(tagOf(event) ?? "") ||
  /** @type {HTMLElement | null} */ (event.target)?.isContentEditable === true;
