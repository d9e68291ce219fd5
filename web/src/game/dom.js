/** Milliseconds within which a second press is taken for a slip. */
const BOUNCE = 400;
/** The `keyCode` of a key that an input method has taken. */
const IME = 229;

/**
 * The element that the page is known to have.
 * @template {Element} Type
 * @param {string} selector
 * @param {new () => Type} type
 * @returns {Type}
 */
export function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${selector}.`);
  return element;
}

/**
 * A new element. Strings among its children are text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * A button over the game. It gives up the focus, or Space would press it again.
 * @param {Partial<HTMLButtonElement>} properties
 * @param {(event: MouseEvent) => void} act
 * @param {(Node | string)[]} children
 */
export function button(properties, act, ...children) {
  const element = make("button", { type: "button", ...properties }, ...children);
  element.addEventListener("click", (event) => {
    element.blur();
    act(event);
  });
  return element;
}

/**
 * Leaves out the second half of a double click, whose first may have been on something else.
 * @param {() => void} act
 * @returns {(event: MouseEvent) => void}
 */
export function once(act) {
  return ({ detail }) => {
    if (detail <= 1) act();
  };
}

/**
 * Whether a key is an input method's. Safari ends a composition before it reports the last key.
 * @param {KeyboardEvent} event
 */
export const isComposing = (event) => event.isComposing || event.keyCode === IME;

/** Tells a press from the repeat of it that comes before the player can have seen its effect. */
export class Bounce {
  /** @type {unknown} */
  #what;
  #at = -Infinity;

  /**
   * Whether this press is such a repeat.
   * @param {unknown} what That is pressed.
   * @param {number} ping
   */
  test(what, ping) {
    const now = performance.now();
    if (what === this.#what && now - this.#at < BOUNCE + ping) return true;
    [this.#what, this.#at] = [what, now];
    return false;
  }
}

/**
 * A panel that the player can close. It starts hidden.
 * @param {string} id
 * @param {(Node | string)[]} children
 */
export function card(id, ...children) {
  const element = make("section", { id, className: "panel card", hidden: true }, ...children);
  element.append(button({ ariaLabel: "Close" }, () => (element.hidden = true), "×"));
  return element;
}

/**
 * Leaves an element alone when it already says this, so that a frame costs no layout.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Returns a function that hands plain data on to `show`, unless it is as it was the last time.
 * @template Data
 * @param {(data: Data) => void} show
 * @returns {(data: Data) => void}
 */
export function whenChanged(show) {
  /** @type {string | null} */
  let shown = null;
  return (data) => {
    const json = JSON.stringify(data);
    if (json !== shown) show(data);
    shown = json;
  };
}

/** A bar that is filled from the left. */
export class Bar {
  #fill = make("i");
  element = make("div", { className: "bar" }, this.#fill);

  /**
   * @param {number} value
   * @param {number} most
   */
  set(value, most) {
    const share = most > 0 ? Math.min(Math.max(value / most, 0), 1) : 0;
    this.#fill.style.width = `${share * 100}%`;
    return this;
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {CanvasRenderingContext2DSettings} [settings]
 */
export function context(canvas, settings) {
  const ctx = canvas.getContext("2d", settings);
  if (!ctx) throw new Error("This browser cannot draw on a canvas.");
  return ctx;
}
