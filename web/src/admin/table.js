import { count } from "./format.js";
import { find, make, write } from "./page.js";

/**
 * @template Item
 * @typedef {object} Shape
 * @property {(item: Item) => string} key
 * @property {{title: string, text: (item: Item) => string, style?: string}[]} columns
 * @property {Record<string, (item: Item) => void>} actions By the label of each one's button.
 * @property {string} empty What to say when there are no rows.
 */

/**
 * A list that is refreshed in place. Rows keep their places, and new ones go last, so that a
 * refresh does not put someone else's button under the pointer.
 * @template Item
 */
export class Table {
  #shape;
  #count;
  #table = make("table", { hidden: true });
  #body = this.#table.createTBody();
  #note = make("p", { className: "empty" });
  /** @type {Map<string, {row: HTMLTableRowElement, item: Item}>} */
  #rows = new Map();

  /**
   * @param {string} section
   * @param {Shape<Item>} shape
   */
  constructor(section, shape) {
    this.#shape = shape;
    this.#count = find(`${section} .count`);
    const titles = [...shape.columns.map(({ title }) => title), ""];
    const header = this.#table.createTHead().insertRow();
    header.append(...titles.map((textContent) => make("th", { textContent })));
    find(`${section} .rows`).append(this.#note, this.#table);
  }

  /**
   * @param {Item[]} items
   * @param {number} [total] How many there are, if these are only some.
   */
  show(items, total = items.length) {
    const wanted = new Map(items.map((item) => [this.#shape.key(item), item]));
    for (const [key, { row }] of this.#rows) {
      if (wanted.has(key)) continue;
      row.remove();
      this.#rows.delete(key);
    }
    for (const [key, item] of wanted) {
      const entry = this.#rows.get(key) ?? this.#add(key, item);
      entry.item = item;
      for (const [index, { text }] of this.#shape.columns.entries()) {
        const cell = /** @type {HTMLElement} */ (entry.row.cells[index]);
        write(cell, (cell.title = text(item)));
      }
    }
    const some = total > items.length ? `${count(items.length)} of ` : "";
    write(this.#count, total === 0 ? "" : some + count(total));
    this.#table.hidden = total === 0;
    this.note(total === 0 ? this.#shape.empty : "");
  }

  /** @param {string} text */
  note(text) {
    this.#note.hidden = text === "";
    write(this.#note, text);
  }

  /** @param {string | null} chosen A row's key. */
  mark(chosen) {
    for (const [key, { row }] of this.#rows) row.ariaCurrent = String(key === chosen);
  }

  /**
   * @param {string} key
   * @param {Item} item
   */
  #add(key, item) {
    const entry = { row: this.#body.insertRow(), item };
    for (const { style = "" } of this.#shape.columns) entry.row.insertCell().className = style;
    const cell = make("td", { className: "actions" });
    for (const [label, act] of Object.entries(this.#shape.actions)) {
      cell.append(make("button", { textContent: label, onclick: () => act(entry.item) }));
    }
    entry.row.append(cell);
    this.#rows.set(key, entry);
    return entry;
  }
}
