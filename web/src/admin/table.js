import { count } from "./format.js";
import { find, make, write } from "./page.js";

/**
 * @template Item
 * @typedef {object} Shape
 * @property {(item: Item) => string} key
 * @property {{title: string, text: (item: Item) => string, style?: string}[]} columns
 * @property {Record<string, (item: Item) => void>} actions By the label of each one's button.
 * @property {string} empty What to say when there are no rows.
 * @property {boolean} [isRanked] Whether rows take the order that they are given in.
 */

/**
 * A list that is refreshed in place, so that a refresh never puts someone else's button under the
 * pointer. New rows go last, and one that has gone stays, struck out, until the pointer leaves.
 * @template Item
 */
export class Table {
  #shape;
  #count;
  #box;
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
    this.#box = find(`${section} .rows`);
    this.#box.append(this.#table, this.#note);
  }

  /**
   * @param {Item[]} items
   * @param {number} [total] How many there are, if these are only some.
   */
  show(items, total = items.length) {
    const wanted = new Map(items.map((item) => [this.#shape.key(item), item]));
    const isHeld = this.#box.matches(":hover");
    // What is out of sight below may go, so that a resting pointer does not pile rows up.
    const { bottom } = this.#box.getBoundingClientRect();
    const leaving = [...this.#rows].filter(([key, { row }]) => {
      row.inert = !wanted.has(key);
      return row.inert && !(isHeld && row.getBoundingClientRect().top < bottom);
    });
    for (const [key, { row }] of leaving) {
      row.remove();
      this.#rows.delete(key);
    }
    for (const [key, item] of wanted) {
      const entry = this.#rows.get(key) ?? this.#add(key, item);
      entry.item = item;
      if (this.#shape.isRanked && !isHeld) this.#body.append(entry.row);
      for (const [index, { text }] of this.#shape.columns.entries()) {
        const cell = /** @type {HTMLElement} */ (entry.row.cells[index]);
        write(cell, (cell.title = text(item)));
      }
    }
    const some = total > items.length ? `${count(items.length)} of ` : "";
    write(this.#count, total === 0 ? "" : some + count(total));
    this.#count.classList.remove("error");
    this.#table.hidden = this.#rows.size === 0;
    this.#note.hidden = total > 0;
    write(this.#note, this.#shape.empty);
  }

  /** For when the operator has asked for other rows, and so expects them to move. */
  clear() {
    this.#rows.clear();
    this.#body.replaceChildren();
  }

  /** @param {string} cause Why the rows could not be read. */
  fail(cause) {
    this.#count.classList.add("error");
    write(this.#count, cause);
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
