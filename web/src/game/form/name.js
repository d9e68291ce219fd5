/** @import { Heroes } from "../heroes.js" */
/** @import { Guest } from "../links.js" */
import { copyFrom } from "../clipboard.js";
import { button, find, make, setText } from "../dom.js";
import { heroLink } from "../links.js";

const MAX_OFFERED = 8;

/** The name, the heroes that this browser has, and the link that carries one to another. */
export class NameField {
  input = find("#name", HTMLInputElement);
  #hint = find("#name-hint", HTMLElement);
  #others = find("#heroes", HTMLElement);
  #carry = find("#carry", HTMLDetailsElement);
  #link = find("#hero-link", HTMLInputElement);
  #copy = find("#copy-hero", HTMLButtonElement);
  #heroes;

  /** @param {Heroes} heroes */
  constructor(heroes) {
    this.#heroes = heroes;
    this.input.addEventListener("input", () => this.#describe());
    this.#carry.addEventListener("toggle", () => this.#describe());
    this.#copy.addEventListener("click", async () => {
      if (await copyFrom(this.#link)) setText(this.#copy, "Copied");
    });
  }

  /** What was typed, but spelt as the hero is whom it means. */
  get value() {
    const typed = this.input.value.trim();
    return this.#heroes.find(typed)?.name ?? typed;
  }

  /** @param {string} [name] Without one it keeps what is typed, or offers the last that was played. */
  show(name = this.input.value || this.#heroes.all[0]?.name) {
    this.input.value = name ?? "";
    const { all } = this.#heroes;
    const chips = all
      .slice(0, all.length > 1 ? MAX_OFFERED : 0)
      .map((hero) => button({}, () => this.show(hero.name), make("bdi", {}, hero.name)));
    this.#others.replaceChildren(...chips);
    this.#others.hidden = chips.length === 0;
    this.#describe();
  }

  /** @param {Guest} guest From a link. */
  adopt(guest) {
    const name = this.#heroes.adopt(guest);
    this.show(name);
    const isKept = this.#heroes.find(name) !== undefined;
    const kept = `${guest.name} is now in this browser${name === guest.name ? "" : `, as ${name}`}.`;
    setText(this.#hint, isKept ? kept : "This browser's storage is blocked, so it keeps no hero.");
  }

  #describe() {
    const typed = this.input.value.trim();
    const hero = this.#heroes.find(typed);
    const isNew = typed !== "" && this.#heroes.all.length > 0;
    setText(this.#hint, hero ? `Continue as ${hero.name}.` : isNew ? "A new hero." : "");
    this.#carry.hidden = !hero;
    this.#link.value = hero && this.#carry.open ? heroLink(hero) : "";
    setText(this.#copy, "Copy");
  }
}
