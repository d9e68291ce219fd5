/** @import { Game } from "../../sdk/index.js" */
/** @import { Item, Menu, Option } from "../fields.js" */
/** @import { Devices } from "../input/devices.js" */
import { PincerError } from "../../sdk/index.js";
import { Bounce, button, make, once, setText, whenChanged } from "../dom.js";
import { menuOf, recordOf, textOf } from "../fields.js";
import { faceOf, gridElement, spokenOf, Tooltip } from "./grid.js";

/** Entries that have a key. */
const NUMBERED = 9;

/** @typedef {{option: Option, element: HTMLElement, item?: Item}} Entry */

/** The hero's `menu`: grids of items, and then options. Play goes on while it is open. */
export class MenuPanel {
  #title = make("h2");
  #text = make("p");
  #choices = make("div", { id: "choices" });
  #tooltip = new Tooltip();
  #answer = make("p", { id: "answer", role: "status" });
  // Only the middle scrolls, so that an answer is always in sight.
  element = make(
    "section",
    { id: "menu", className: "panel", hidden: true },
    this.#title,
    make("div", { id: "menu-body" }, this.#text, this.#choices),
    this.#tooltip.element,
    this.#answer,
  );
  /** @type {Entry[]} */
  #entries = [];
  /** @type {Entry[]} Those that a number can choose, which leaves out items that are only shown. */
  #numbered = [];
  #highlighted = 0;
  #bounce = new Bounce();
  /** @type {Set<string>} The requests that await their answers. */
  #awaited = new Set();
  #game;
  #devices;
  #toast;
  // Apart from the words, so that a countdown there does not take a button from under a finger.
  #lay = whenChanged((/** @type {Pick<Menu, "grids" | "options">} */ menu) => this.#show(menu));

  /**
   * @param {Game} game
   * @param {Devices} devices
   * @param {(text: string) => void} toast
   */
  constructor(game, devices, toast) {
    this.#game = game;
    this.#devices = devices;
    this.#toast = toast;
  }

  update() {
    const menu = menuOf(this.#game.own.fields.menu);
    const { title = "", text = "", grids = [], options = [] } = menu ?? {};
    if (title !== this.#title.textContent || this.element.hidden !== !menu) {
      setText(this.#answer, "");
      this.#highlight(0);
      this.#tooltip.hide();
      this.element.hidden = !menu;
    }
    setText(this.#title, title);
    setText(this.#text, text);
    this.#lay({ grids, options });
  }

  /**
   * @param {number} index
   * @returns {boolean} Whether there is such an option.
   */
  choose(index) {
    return this.#pick(this.#numbered[index]);
  }

  /** @param {number} step */
  browse(step) {
    const count = this.#entries.length;
    if (count === 0) return false;
    const index = (this.#highlighted + step + count) % count;
    this.#entries[index]?.element.scrollIntoView({ block: "nearest" });
    this.#describe(index);
    return true;
  }

  confirm() {
    return this.#pick(this.#entries[this.#highlighted]);
  }

  /** @param {Entry | undefined} entry */
  #pick(entry) {
    if (!entry) return false;
    // By its place, since the first press may have put another choice there.
    const isBounce = this.#bounce.test(this.#entries.indexOf(entry), this.#game.stats.ping);
    if (!entry.option.disabled && !isBounce) void this.#send(entry.option);
    return true;
  }

  /** @param {Option} option */
  async #send({ name, data, isRequest }) {
    const key = JSON.stringify([name, data]);
    if (this.#awaited.has(key)) return;
    this.#awaited.add(key);
    setText(this.#answer, "");
    try {
      if (!isRequest) this.#game.send(name, data);
      else this.#toast(textOf(recordOf(await this.#game.request(name, data)).text));
    } catch (error) {
      if (!(error instanceof PincerError)) throw error;
      if (this.element.hidden) this.#toast(textOf(error.message));
      else setText(this.#answer, textOf(error.message));
    } finally {
      this.#awaited.delete(key);
    }
  }

  /** @param {Pick<Menu, "grids" | "options">} menu */
  #show({ grids, options }) {
    const described = this.#tooltip.element.hidden ? null : this.#entries[this.#highlighted];
    [this.#entries, this.#numbered] = [[], []];
    const addItem = (/** @type {Item} */ item) => this.#addItem(item);
    this.#choices.replaceChildren(
      ...grids.map((grid) => gridElement(grid, grid.items.map(addItem))),
      make("div", { className: "options" }, ...options.map((option) => this.#addOption(option))),
    );
    const entry = this.#entries[this.#highlighted];
    this.#highlight(entry ? this.#highlighted : 0);
    if (described && entry?.option.label === described.option.label) {
      this.#describe(this.#highlighted);
    } else this.#tooltip.hide();
  }

  /** @param {Option} option */
  #addOption(option) {
    const { label, detail, disabled } = option;
    const index = this.#entries.length;
    const pick = once(() => this.#pick(this.#entries[index]));
    const element = button({ disabled }, pick, make("b", {}, label), make("span", {}, detail));
    return this.#add({ option, element }, true);
  }

  /** @param {Item} item */
  #addItem(item) {
    const index = this.#entries.length;
    const pick = once(() => this.#pick(this.#entries[index]));
    // It is not `disabled`, or it could not be asked what it is.
    const element = button(
      { className: "cell", ariaLabel: spokenOf(item), ariaDisabled: String(item.disabled) },
      (event) => (this.#devices.device === "touch" ? this.#describe(index) : pick(event)),
      ...faceOf(this.#game, item),
    );
    element.classList.toggle("dim", item.isDim);
    element.style.borderColor = item.color ?? "";
    element.onfocus = () => this.#describe(index);
    element.onpointerenter = ({ pointerType }) => pointerType === "touch" || this.#describe(index);
    element.onpointerleave = ({ pointerType }) => pointerType === "touch" || this.#tooltip.hide();
    return this.#add({ option: item, element, item }, item.name !== "");
  }

  /**
   * @param {Entry} entry
   * @param {boolean} isNumbered
   */
  #add(entry, isNumbered) {
    this.#entries.push(entry);
    const number = isNumbered ? this.#numbered.push(entry) : Infinity;
    if (number <= NUMBERED) entry.element.prepend(make("kbd", {}, String(number)));
    return entry.element;
  }

  /** @param {number} index */
  #describe(index) {
    this.#highlight(index);
    const entry = this.#entries[index];
    if (!entry?.item) return this.#tooltip.hide();
    const { item, element } = entry;
    const pick = once(() => this.#pick(entry));
    this.#tooltip.show(item, element, item.disabled ? "" : button({}, pick, item.action));
  }

  /** @param {number} index */
  #highlight(index) {
    this.#highlighted = index;
    this.#entries.forEach(({ element }, at) =>
      element.classList.toggle("highlighted", at === index),
    );
  }
}
