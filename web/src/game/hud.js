/** @import { Ability, Frame } from "../sdk/index.js" */
/** @import { Catalog } from "./catalog.js" */
import { paintIcon } from "./art/icons.js";
import { STATE_COLORS } from "./art/palette.js";
import { slotLabel } from "./controls.js";
import { context, find, setText } from "./dom.js";

const NOTICE_MILLISECONDS = 6000;
const LOW_HEALTH = 0.3;
const EFFECT_WORDS = new Map([
  ["slow", "Slowed"],
  ["damage", "Losing health"],
  ["heal", "Healing"],
]);

/** The panels over the game. */
export class Hud {
  #root = find("#hud", HTMLElement);
  #health = find("#health", HTMLElement);
  #healthBar = find("#health-bar", HTMLElement);
  #effects = find("#effects", HTMLElement);
  #company = find("#company", HTMLElement);
  #fallen = find("#fallen", HTMLElement);
  #legend = find("#legend", HTMLElement);
  #notice = find("#notice", HTMLElement);
  #noticeTimer = 0;
  #catalog;
  #slots;

  /**
   * @param {Catalog} catalog
   * @param {string} name
   */
  constructor(catalog, name) {
    this.#catalog = catalog;
    setText(find("#hero-name", HTMLElement), name);

    const { room } = catalog.welcome;
    const link = find("#room-code", HTMLAnchorElement);
    link.href = `?${new URLSearchParams({ room })}`;
    setText(link, room);

    const items = catalog.heroAbilities.map(abilityItem);
    this.#slots = items.map((item) => find(".slot", HTMLElement, item));
    find("#abilities", HTMLElement).replaceChildren(...items);

    this.#legend.replaceChildren(
      ...[...STATE_COLORS].map(([state, color]) => legendItem("●", state, color)),
      legendItem("━", "route"),
      legendItem("┅", "target"),
      legendItem("◇", "ring place"),
    );
    this.#root.hidden = false;
  }

  /**
   * @param {Frame} frame
   * @param {number[]} readiness Of each ability, from 0 to 1.
   */
  update({ entities }, readiness) {
    const { welcome, heroKind } = this.#catalog;
    const hero = entities.get(welcome.hero);
    if (!hero) return;

    const share = hero.health / heroKind.health;
    setText(this.#health, `${hero.health} / ${heroKind.health}`);
    this.#healthBar.style.setProperty("--share", `${share * 100}%`);
    this.#healthBar.classList.toggle("low", share < LOW_HEALTH);
    const effects = (hero.effects ?? []).flatMap((effect) => EFFECT_WORDS.get(effect) ?? []);
    setText(this.#effects, effects.join(" · "));
    this.#fallen.hidden = !this.#root.classList.toggle("down", hero.state === "dead");

    let others = -1;
    for (const { kind } of entities.values()) if (kind === heroKind.name) others++;
    const company = `${others || "No"} other ${others === 1 ? "hero" : "heroes"} nearby`;
    setText(this.#company, company);

    this.#slots.forEach((slot, index) => {
      const ready = readiness[index] ?? 1;
      slot.style.setProperty("--ready", `${ready}turn`);
      slot.classList.toggle("cooling", ready < 1);
    });
  }

  /** @param {string} text */
  notify(text) {
    setText(this.#notice, text);
    this.#notice.hidden = false;
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = setTimeout(() => (this.#notice.hidden = true), NOTICE_MILLISECONDS);
  }

  /** @param {boolean} shown */
  showLegend(shown) {
    this.#legend.hidden = !shown;
  }

  close() {
    clearTimeout(this.#noticeTimer);
    this.#root.hidden = this.#notice.hidden = this.#legend.hidden = true;
  }
}

/**
 * @param {Ability} ability
 * @param {number} slot
 */
function abilityItem(ability, slot) {
  const item = document.importNode(find("#ability", HTMLTemplateElement).content, true);
  paintIcon(context(find("canvas", HTMLCanvasElement, item)), ability);
  setText(find("kbd", HTMLElement, item), ability.auto ? "Auto" : slotLabel(slot));
  setText(find(".ability-name", HTMLElement, item), ability.name.replaceAll("_", " "));
  return item;
}

/**
 * @param {string} mark
 * @param {string} meaning
 * @param {string} [color]
 */
function legendItem(mark, meaning, color = "") {
  const item = document.createElement("li");
  item.dataset.mark = mark;
  item.style.setProperty("--color", color);
  item.textContent = meaning;
  return item;
}
