/** @import { Game } from "../../sdk/index.js" */
import { card, make, whenChanged } from "../dom.js";

/** What `pincer check` would say of the game's files. A server sends it only under --watch. */
export class Warnings {
  #heading = make("b");
  #list = make("ul");
  element = card("warnings", make("div", {}, this.#heading, this.#list));
  /** @type {string[]} */
  #ofFiles = [];
  #ofPage = "";
  /** Once it is closed, it opens again only with news. */
  #show = whenChanged((/** @type {string[]} */ warnings) => {
    this.#heading.textContent = warnings.length > 1 ? `${warnings.length} warnings` : "Warning";
    this.#list.replaceChildren(...warnings.map((warning) => make("li", {}, warning)));
    this.element.hidden = warnings.length === 0;
  });

  /** @param {Game} game */
  constructor(game) {
    game.on("welcome", ({ warnings = [] }) => {
      this.#ofFiles = warnings;
      this.note(this.#ofPage);
    });
  }

  /** @param {string} text What the page itself has found wrong, in place of the last. */
  note(text) {
    this.#ofPage = text;
    this.#show([text, ...this.#ofFiles].filter(Boolean));
  }
}
