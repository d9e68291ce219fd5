// Reads what a game's script and file say, which may be any JSON at all. Whatever is malformed is
// left out, and whatever is too long is cut.

const MAX_TEXT = 200;
const MAX_ROWS = 12;
const MAX_OPTIONS = 50;
const MAX_GRIDS = 4;
const MAX_ITEMS = 100;
const MAX_BUTTONS = 8;
/** The server ends a connection that sends any other name, or a blank one. */
const MESSAGE_NAME = /^[^\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069]{1,64}$/u;

/** @typedef {{label: string, value: string, share: number | null}} Row */
/** @typedef {{title: string, rows: Row[]}} Board */
/** @typedef {{title: string, text: string, grids: Grid[], options: Option[]}} Menu */
/** @typedef {{title: string, slots: number, items: Item[]}} Grid */
/** @typedef {{key: string, code: string, label: string, bit: number}} ScriptButton */

/**
 * @typedef {object} Option
 * @property {string} label
 * @property {string} detail
 * @property {string} name Of its message or request.
 * @property {boolean} isRequest
 * @property {unknown} data
 * @property {boolean} disabled
 */

/**
 * @typedef {Option & ItemFace} Item
 * @typedef {object} ItemFace
 * @property {string} icon
 * @property {string} count
 * @property {string} price
 * @property {string} action What its button says on a touch screen.
 * @property {string | undefined} color
 * @property {boolean} isDim Whether the script has disabled it. One with no action is only shown.
 */

/**
 * @param {unknown} value
 * @returns {Record<string, unknown>}
 */
export const recordOf = (value) => (typeof value === "object" && value ? { ...value } : {});

/** @param {unknown} value */
export function textOf(value, most = MAX_TEXT) {
  if (typeof value === "number") return String(Math.round(value * 100) / 100);
  if (typeof value !== "string" && typeof value !== "boolean") return "";
  const text = String(value);
  // The cut must not leave half of a surrogate pair.
  return text.length > most ? `${text.slice(0, most - 1).replace(/\p{Cs}$/u, "")}…` : text;
}

/**
 * What to call a kind, class, ability, mode or map.
 * @param {{name: string, look?: Record<string, unknown>}} thing
 */
export const labelOf = ({ name, look }) =>
  textOf(look?.label, 64) ||
  name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());

/** @param {unknown} value */
export const colorOf = (value) =>
  typeof value === "string" && (globalThis.CSS?.supports("color", value) ?? true)
    ? value
    : undefined;

/**
 * @param {unknown} list
 * @param {number} most
 */
const recordsOf = (list, most) => (Array.isArray(list) ? list.slice(0, most).map(recordOf) : []);

/**
 * @param {unknown} field
 * @returns {Row[]}
 */
export function rowsOf(field) {
  return recordsOf(field, MAX_ROWS)
    .map(({ label, name, value, max }) => {
      const isBar = typeof value === "number" && typeof max === "number" && max > 0;
      return {
        label: textOf(label ?? name),
        value: isBar ? `${textOf(value)} / ${textOf(max)}` : textOf(value),
        share: isBar ? value / max : null,
      };
    })
    .filter(({ label, value }) => label || value);
}

/**
 * @param {unknown} field
 * @returns {Board}
 */
export function boardOf(field) {
  const { title, rows } = recordOf(field);
  return { title: textOf(title), rows: rowsOf(rows) };
}

/**
 * @param {unknown} field
 * @returns {Menu | null}
 */
export function menuOf(field) {
  const { title, text, grids, options } = recordOf(field);
  const menu = {
    title: textOf(title),
    text: textOf(text, 5 * MAX_TEXT),
    grids: recordsOf(grids, MAX_GRIDS).map(gridOf),
    options: recordsOf(options, MAX_OPTIONS).flatMap(optionOf),
  };
  return menu.title || menu.text || menu.grids.length + menu.options.length > 0 ? menu : null;
}

/**
 * @param {Record<string, unknown>} grid
 * @returns {Grid}
 */
function gridOf({ title, slots, items }) {
  return {
    title: textOf(title),
    slots: typeof slots === "number" ? Math.min(slots, MAX_ITEMS) : 0,
    items: recordsOf(items, MAX_ITEMS).flatMap((item) =>
      optionOf(item).map((option) => ({
        ...option,
        icon: textOf(item.icon),
        count: textOf(item.count, 7),
        price: textOf(item.price, 12),
        action: textOf(item.action, 24) || "Choose",
        color: colorOf(item.color),
        isDim: item.disabled === true,
      })),
    ),
  };
}

/**
 * @param {Record<string, unknown>} option
 * @returns {Option[]}
 */
function optionOf({ label, detail, message, request, data, disabled }) {
  const asked = request ?? message;
  const name = typeof asked === "string" && MESSAGE_NAME.test(asked) && asked.trim() ? asked : "";
  const option = {
    label: textOf(label),
    detail: textOf(detail),
    name,
    isRequest: name === request,
    data,
    disabled: disabled === true || name === "",
  };
  return option.label ? [option] : [];
}

/**
 * The game's `look.buttons`, such as "Q=Ready, R=Dig". The first is bit 0.
 * @param {unknown} text
 * @returns {ScriptButton[]}
 */
export function buttonsOf(text) {
  const entries = textOf(text, 2 * MAX_TEXT).split(",", MAX_BUTTONS);
  return entries.flatMap((entry, bit) => {
    const [, key, label] = /^\s*(\w+)\s*=\s*(.*\S)/.exec(entry) ?? [];
    if (!key || !label) return [];
    const name = key.charAt(0).toUpperCase() + key.slice(1);
    const prefix = key.length > 1 ? "" : /\d/.test(key) ? "Digit" : "Key";
    return [{ key: name, code: prefix + name, label, bit }];
  });
}
