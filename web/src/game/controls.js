// Keys go by their place on the keyboard, so WASD is under the same fingers in every layout.

/** @type {Map<string, [number, number]>} */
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
  ["ShiftLeft", 2],
  ["ShiftRight", 2],
  ["KeyE", 3],
]);
for (let slot = 0; slot < 9; slot++) SLOTS.set(`Digit${slot + 1}`, slot);

/** By their bit in a pointer event's `buttons`. */
const BUTTONS = ["MouseLeft", "MouseRight"];
const INSPECT_KEY = "KeyI";

/** @param {number} slot */
export const slotLabel = (slot) => ["Click", "Right", "Shift", "E"][slot] ?? String(slot + 1);

/** The keyboard and the mouse, read once a tick. */
export class Controls {
  /**
   * Where the mouse is over the canvas, in CSS pixels. Null until it has been used.
   * @type {{x: number, y: number} | null}
   */
  pointer = null;
  /** @type {Set<string>} */
  #held = new Set();
  /**
   * Pressed since the last read, so that a tap shorter than a tick still counts.
   * @type {Set<string>}
   */
  #tapped = new Set();

  /**
   * @param {object} options
   * @param {Window} options.window
   * @param {HTMLElement} options.canvas
   * @param {() => void} options.onInspect
   * @param {AbortSignal} options.signal Stops the listening.
   */
  constructor({ window, canvas, onInspect, signal }) {
    const until = { signal };
    window.addEventListener("keydown", (event) => this.#keyDown(event, onInspect), until);
    window.addEventListener("keyup", ({ code }) => this.#held.delete(code), until);

    // A second button pressed while one is down comes as a move.
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup"])) {
      canvas.addEventListener(type, (event) => this.#point(event), until);
    }
    canvas.addEventListener("pointerdown", (e) => canvas.setPointerCapture(e.pointerId), until);
    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), until);

    // A key that is let go elsewhere is never reported.
    const releaseAll = () => this.#releaseAll();
    window.addEventListener("blur", releaseAll, until);
    window.document.addEventListener("visibilitychange", releaseAll, until);
    canvas.addEventListener("pointercancel", releaseAll, until);
  }

  /** @returns {{move: [number, number], slots: number[]}} The slots come latest press first. */
  read() {
    const codes = [...new Set([...this.#held, ...this.#tapped])].reverse();
    this.#tapped.clear();
    const ways = codes.map((code) => DIRECTIONS.get(code));
    /** @param {0 | 1} axis */
    const along = (axis) =>
      Number(ways.some((way) => way?.[axis] === 1)) -
      Number(ways.some((way) => way?.[axis] === -1));
    const length = Math.hypot(along(0), along(1)) || 1;
    return {
      move: [along(0) / length, along(1) / length],
      slots: codes.flatMap((code) => SLOTS.get(code) ?? []),
    };
  }

  /**
   * @param {KeyboardEvent} event
   * @param {() => void} onInspect
   */
  #keyDown(event, onInspect) {
    // macOS reports no key as let go while Command is down.
    if (event.metaKey) this.#releaseAll();
    if (event.metaKey || event.ctrlKey || event.altKey) return;
    if (event.code === INSPECT_KEY && !event.repeat) onInspect();
    if (!DIRECTIONS.has(event.code) && !SLOTS.has(event.code)) return;
    event.preventDefault();
    this.#press(event.code);
  }

  /** @param {PointerEvent} event */
  #point({ clientX, clientY, buttons }) {
    this.pointer = { x: clientX, y: clientY };
    BUTTONS.forEach((code, bit) => {
      if ((buttons >> bit) & 1) this.#press(code);
      else this.#held.delete(code);
    });
  }

  /** @param {string} code */
  #press(code) {
    if (!this.#held.has(code)) this.#tapped.add(code);
    this.#held.add(code);
  }

  #releaseAll() {
    this.#held.clear();
    this.#tapped.clear();
  }
}
