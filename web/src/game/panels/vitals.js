/** @import { Entity, Game } from "../../sdk/index.js" */
/** @import { Ailments } from "../ailments.js" */
/** @import { Catalog } from "../catalog.js" */
/** @import { Board, Row } from "../fields.js" */
import { Bar, make, setText, whenChanged } from "../dom.js";
import { rowsOf, textOf } from "../fields.js";
import { pictureOf } from "../icon.js";

const LOW_HEALTH = 0.3;

/** @param {Row} row */
const rowItem = ({ label, value, share }) =>
  make(
    "li",
    {},
    make("bdi", {}, label),
    make("b", {}, value),
    share === null ? "" : new Bar().set(share, 1).element,
  );

/** @typedef {[color: string, text: string, icon?: string]} Chip */

/** @param {Chip} effect */
function chip([color, text, icon]) {
  const item = make("li", {}, icon ? pictureOf(() => icon, {}) : "", text);
  item.style.color = color;
  return item;
}

/** The hero's health, mana and effects, and the `hud` rows of the room and of the hero. */
export class Vitals {
  #name = make("bdi", { id: "hero-name" });
  #effects = make("ul", { id: "effects" });
  #health = make("span", { id: "health" });
  #bar = new Bar();
  #manaText = make("span");
  #manaBar = new Bar();
  #mana = make("div", { id: "mana" }, this.#manaBar.element, this.#manaText);
  #hero = make(
    "header",
    {},
    this.#name,
    this.#health,
    this.#bar.element,
    this.#mana,
    this.#effects,
  );
  #showEffects = whenChanged((/** @type {Chip[]} */ effects) =>
    this.#effects.replaceChildren(...effects.map(chip)),
  );
  #rows = make("ul", { id: "rows", className: "rows" });
  element = make("section", { id: "vitals", className: "panel" }, this.#hero, this.#rows);
  #showRows = whenChanged((/** @type {Row[]} */ rows) =>
    this.#rows.replaceChildren(...rows.map(rowItem)),
  );

  /**
   * @param {Game} game
   * @param {Entity | null} hero
   * @param {Ailments} ailments
   */
  update(game, hero, ailments) {
    const { room, own } = game;
    const rows = [...rowsOf(room.fields.hud), ...rowsOf(own.fields.hud)];
    this.#showRows(rows);
    this.#hero.hidden = !hero;
    this.element.hidden = !hero && rows.length === 0;
    if (!hero) return;
    setText(this.#name, hero.name ?? "");
    setText(this.#health, `${hero.health} / ${hero.max_health}`);
    this.#bar.set(hero.health, hero.max_health);
    this.#hero.classList.toggle("low", hero.health < LOW_HEALTH * hero.max_health);
    this.#mana.hidden = own.max_mana === 0;
    setText(this.#manaText, `${Math.floor(own.mana)} / ${own.max_mana}`);
    this.#manaBar.set(own.mana, own.max_mana);
    const effects = ailments.of(hero).filter(({ label }) => label);
    this.#showEffects(
      effects.map(({ color, label, stacks = 1, left, effect }) => [
        color,
        label + (stacks > 1 ? ` ×${stacks}` : "") + (left ? ` ${Math.ceil(left)}s` : ""),
        game.asset(effect?.look?.icon),
      ]),
    );
  }
}

/** The room's `board`. It folds, and starts folded on a small screen. */
export class Scoreboard {
  element = make("details", {
    id: "board",
    className: "panel",
    open: innerHeight > 560 && innerWidth > 760,
  });
  update = whenChanged((/** @type {Board} */ { title, rows }) => {
    this.element.hidden = rows.length === 0;
    this.element.replaceChildren(
      make("summary", { className: "caption", tabIndex: -1 }, title || "Scores"),
      make("ol", { className: "rows" }, ...rows.map(rowItem)),
    );
  });
}

/** A large health bar for an entity whose field `boss` is true. */
export class BossBar {
  #name = make("bdi");
  #bar = new Bar();
  element = make("section", { id: "boss", hidden: true }, this.#name, this.#bar.element);

  /**
   * @param {Catalog} catalog
   * @param {Iterable<Entity>} entities
   */
  update(catalog, entities) {
    const boss = [...entities].find(
      ({ fields, state }) => fields.boss === true && state !== "dead",
    );
    this.element.hidden = !boss;
    if (!boss) return;
    setText(this.#name, textOf(boss.name) || catalog.roleOf(boss).look.label);
    this.#bar.set(boss.health, boss.max_health);
  }
}
