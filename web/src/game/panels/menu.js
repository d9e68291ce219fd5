/** @import { Game } from "../../sdk/index.js" */
/** @import { Menu } from "../fields.js" */
import { PincerError } from "../../sdk/index.js";
import { button, make, setText, whenChanged } from "../dom.js";
import { menuOf, recordOf, textOf } from "../fields.js";

/** The hero's `menu`. Play goes on while it is open. */
export class MenuPanel {
  element = make("section", { id: "menu", className: "panel", hidden: true });
  #answer = make("p", { id: "answer", role: "status" });
  #game;
  /** @type {Menu | null} */
  #menu = null;
  /** @type {HTMLButtonElement[]} */
  #buttons = [];
  #highlighted = 0;
  #toast;
  #lay = whenChanged((/** @type {Menu | null} */ menu) => this.#show(menu));

  /**
   * @param {Game} game
   * @param {(text: string) => void} toast
   */
  constructor(game, toast) {
    this.#game = game;
    this.#toast = toast;
  }

  update() {
    this.#lay(menuOf(this.#game.own.fields.menu));
  }

  /**
   * @param {number} index
   * @returns {boolean} Whether there is such an option.
   */
  choose(index) {
    const option = this.#menu?.options[index];
    if (option && !option.disabled) void this.#send(option);
    return option !== undefined;
  }

  /** @param {number} step */
  browse(step) {
    const count = this.#buttons.length;
    if (count > 0) this.#highlight((this.#highlighted + step + count) % count);
    this.#buttons[this.#highlighted]?.scrollIntoView({ block: "nearest" });
    return count > 0;
  }

  confirm() {
    return this.choose(this.#highlighted);
  }

  /** @param {Menu["options"][number]} option */
  async #send({ name, data, isRequest }) {
    setText(this.#answer, "");
    try {
      if (!isRequest) this.#game.send(name, data);
      else {
        const text = textOf(recordOf(await this.#game.request(name, data)).text);
        if (text) this.#toast(text);
      }
    } catch (error) {
      if (!(error instanceof PincerError)) throw error;
      if (this.#menu) setText(this.#answer, textOf(error.message));
      else this.#toast(textOf(error.message));
    }
  }

  /** @param {Menu | null} menu */
  #show(menu) {
    const same = menu?.title === this.#menu?.title;
    this.#menu = menu;
    this.#buttons = (menu?.options ?? []).map(({ label, detail, disabled }, index) =>
      button(
        { disabled },
        () => this.choose(index),
        make("kbd", {}, index < 9 ? String(index + 1) : ""),
        make("b", {}, label),
        make("span", {}, detail),
      ),
    );
    this.element.hidden = !menu;
    if (!same) setText(this.#answer, "");
    this.#highlight(same && this.#highlighted < this.#buttons.length ? this.#highlighted : 0);
    this.element.replaceChildren(
      make("h2", {}, menu?.title ?? ""),
      make("p", {}, menu?.text ?? ""),
      make("div", {}, ...this.#buttons),
      this.#answer,
    );
  }

  /** @param {number} index */
  #highlight(index) {
    this.#highlighted = index;
    this.#buttons.forEach((each, at) => each.classList.toggle("highlighted", at === index));
  }
}
