/** How far a finger may stray and still tap, in CSS pixels. */
const SLOP = 14;
/** Taps this close together, in milliseconds and in pixels, count as a double click does. */
const [DOUBLE_MILLISECONDS, DOUBLE_PIXELS] = [400, 40];

/** @type {(a: Touch, b: Touch) => number} */
const gap = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/**
 * Makes each tap on a control a click. A browser does that only for a finger that is alone on the
 * screen, and a player's other thumb is on a stick.
 * @param {HTMLElement} root
 */
export function clickOnTaps(root) {
  /** @type {Map<number, Touch>} Where each finger came down. */
  const fingers = new Map();
  /** @type {{touch: Touch, at: number, count: number} | null} */
  let last = null;

  /** @param {TouchEvent} event */
  function press({ changedTouches }) {
    for (const touch of changedTouches) fingers.set(touch.identifier, touch);
  }

  /** @param {TouchEvent} event */
  function lift(event) {
    for (const touch of event.changedTouches) {
      const start = fingers.get(touch.identifier);
      fingers.delete(touch.identifier);
      const control = /** @type {Element} */ (touch.target).closest("button, summary, a");
      const isTap = event.type === "touchend" && start && gap(start, touch) <= SLOP;
      if (!isTap || !control || !root.contains(control)) continue;
      // Or the browser might click as well.
      if (event.cancelable) event.preventDefault();
      const at = event.timeStamp;
      const isRepeat =
        last && at - last.at < DOUBLE_MILLISECONDS && gap(last.touch, touch) < DOUBLE_PIXELS;
      last = { touch, at, count: isRepeat && last ? last.count + 1 : 1 };
      if (control.matches(":disabled")) continue;
      const how = { bubbles: true, cancelable: true, detail: last.count };
      control.dispatchEvent(new MouseEvent("click", how));
    }
  }

  root.addEventListener("touchstart", press, { passive: true });
  root.addEventListener("touchend", lift);
  root.addEventListener("touchcancel", lift);
}
