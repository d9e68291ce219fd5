/** @import { Game } from "../../sdk/index.js" */
import { button, isComposing, make, setText } from "../dom.js";

const KEPT_LINES = 50;
const SHOWN_MILLISECONDS = 12_000;

/** Lines go after a while, and all come back while the player types. */
export class Chat {
  #log = make("ol", { role: "log" });
  #input = make("input", { ariaLabel: "Chat", maxLength: 280, autocomplete: "off" });
  /** @type {"room" | "near"} */
  #to = "room";
  #reach = button({ title: "Who hears it (Tab)" }, () => this.#switchReach(), "Room");
  #form = make("form", { hidden: true }, this.#reach, this.#input);
  element = make("section", { id: "chat" }, this.#log, this.#form);

  /** @param {Game} game */
  constructor(game) {
    game.on("chat", ({ name, text, to }) => {
      const line = [make("bdi", {}, name), " ", make("span", { dir: "auto" }, text)];
      const item = make("li", { className: to === "near" ? "near" : "" }, ...line);
      this.#log.append(item);
      setTimeout(() => item.classList.add("old"), SHOWN_MILLISECONDS);
      if (this.#log.children.length > KEPT_LINES) this.#log.firstChild?.remove();
      this.#log.scrollTop = this.#log.scrollHeight;
    });
    this.#input.enterKeyHint = "send";
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      // A line that there was no connection for stays in the box.
      if (game.chat(this.#input.value, this.#to)) this.#input.value = "";
      this.#input.blur();
    });
    this.#input.addEventListener("keydown", (event) => {
      if (isComposing(event)) return;
      if (event.key === "Escape") this.#input.blur();
      if (event.key !== "Tab") return;
      event.preventDefault();
      this.#switchReach();
    });
    this.#input.addEventListener("blur", () => this.#setOpen(false));
    // Pressing the switch must not take the focus, which would close the box.
    this.#reach.addEventListener("mousedown", (event) => event.preventDefault());
  }

  open() {
    this.#setOpen(true);
    this.#input.focus();
  }

  /** @param {boolean} open */
  #setOpen(open) {
    this.#form.hidden = !this.element.classList.toggle("open", open);
    this.#log.scrollTop = this.#log.scrollHeight;
  }

  #switchReach() {
    this.#to = this.#to === "room" ? "near" : "room";
    setText(this.#reach, this.#to === "room" ? "Room" : "Near");
  }
}
