/** @import { Game } from "../../sdk/index.js" */
/** @import { Grid, Item } from "../fields.js" */
import { make } from "../dom.js";
import { iconOf } from "../icon.js";

/**
 * What an item's cell shows. Without an icon, that is its label.
 * @param {Game} game
 * @param {Item} item
 */
export function faceOf(game, { label, icon, count, price }) {
  return [
    (icon && iconOf(game, icon)) || make("small", {}, label),
    make("b", { className: "count" }, count && `×${count}`),
    make("span", { className: "price" }, price),
  ];
}

/**
 * What a screen reader says of a cell.
 * @param {Item} item
 */
export const spokenOf = ({ label, count, price }) =>
  [label, count && `× ${count}`, price].filter(Boolean).join(", ");

/**
 * @param {Grid} grid
 * @param {HTMLElement[]} cells Those of its items. Empty ones make up its `slots`.
 */
export function gridElement({ title, slots }, cells) {
  const empty = Array.from({ length: slots - cells.length }, () => make("i"));
  return make(
    "section",
    { className: "grid" },
    make("h3", { className: "caption" }, title),
    make("div", {}, ...cells, ...empty),
  );
}

/** Describes one item: beside its cell, or on a touch screen at the foot of the menu. */
export class Tooltip {
  element = make("div", { id: "tooltip", className: "panel", role: "tooltip", hidden: true });

  /**
   * @param {Item} item
   * @param {HTMLElement} cell
   * @param {HTMLElement | ""} action For a finger, which cannot look without pressing.
   */
  show({ label, detail, color, count }, cell, action) {
    const name = make("b", {}, count ? `${label} × ${count}` : label);
    name.style.color = color ?? "";
    this.element.replaceChildren(make("div", {}, name, make("p", {}, detail)), action);
    this.element.hidden = false;
    const { left, top, bottom } = cell.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = this.element;
    const y = bottom + height + 8 > innerHeight ? top - height - 4 : bottom + 4;
    this.element.style.left = `${Math.max(Math.min(left, innerWidth - width - 4), 0)}px`;
    this.element.style.top = `${Math.max(y, 0)}px`;
  }

  hide() {
    this.element.hidden = true;
  }
}
