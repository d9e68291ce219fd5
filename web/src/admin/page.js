// Small helpers for the page and its canvases. The console imports nothing from /game/, which a
// game's own public files can stand in for.

/**
 * @template {Element} [Type=HTMLElement]
 * @param {string} selector
 * @param {new () => Type} [type]
 * @returns {Type}
 */
export function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`The page lacks ${selector}.`);
  return /** @type {Type} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}) {
  return Object.assign(document.createElement(tag), properties);
}

/**
 * Leaves text that is the same alone, so that a selection of it lasts.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {Map<string, string>} */
const colors = new Map();

/** @param {string} name One of the style sheet's variables, without its dashes. */
export function color(name) {
  const value =
    colors.get(name) ?? getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
  colors.set(name, value);
  return value;
}

/**
 * Clears a canvas, sizes it to its place on the page, and draws on it in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function blank(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width * devicePixelRatio, height * devicePixelRatio];
  if (canvas.width !== Math.round(across)) canvas.width = Math.round(across);
  if (canvas.height !== Math.round(down)) canvas.height = Math.round(down);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.font = "11px system-ui, sans-serif";
  return { pen, width, height };
}

/** @param {unknown} error */
export function explain(error) {
  const text = error instanceof Error ? error.message : String(error);
  // A message may begin with a file's name, whose case matters.
  return /^[a-z]+ /.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text;
}
