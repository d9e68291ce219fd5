/** @import { Entity, Game, Kind, Welcome } from "../sdk/index.js" */
/** @import { Costume } from "./looks.js" */
import { Ailments } from "./ailments.js";
import { colorOf } from "./fields.js";
import { heroColor, looksOf } from "./looks.js";
import { Pending } from "./sprites/sprite.js";

/**
 * How an entity stands to the player.
 * @typedef {"self" | "friend" | "neutral" | "foe"} Side
 */

/** @typedef {{look: Costume, side: Side}} Role */

/** @type {Costume} For a kind that the welcome did not list. */
const STRANGER = { figure: "ghost", weapon: null, color: "#c9cde0", label: "" };

/** @param {{class?: string, item?: string}} which */
const keyOf = (/** @type {string} */ kind, which) => `${kind} ${which.class ?? which.item ?? ""}`;

/** What the welcome says about a game, arranged for drawing it. */
export class Catalog {
  #abilities;
  #enemies;
  /** @type {Map<string, {kind: Kind, look: Costume}>} */
  #kinds = new Map();
  /** @type {Map<string, Pending | undefined>} By the names of abilities. */
  #spells;

  /**
   * @param {Welcome} welcome
   * @param {Pick<Game, "asset">} [game] Without it, there are no sprites.
   */
  constructor(welcome, game) {
    const artOf = (/** @type {{sprite?: string}} */ { sprite }) => {
      const url = sprite && game?.asset(sprite);
      return url ? new Pending(url) : undefined;
    };
    this.#spells = new Map(welcome.abilities.map((ability) => [ability.name, artOf(ability)]));
    this.welcome = welcome;
    /** The player's own, which a script may change. A spectator sides with the plain hero. */
    this.team = welcome.kinds[0]?.team ?? "";
    this.ailments = new Ailments(welcome.effects, artOf);
    this.#abilities = new Map(welcome.abilities.map((ability) => [ability.name, ability]));
    this.#enemies = new Map(welcome.teams.map(({ name, hostile }) => [name, hostile]));

    const lookOf = looksOf();
    for (const kind of welcome.kinds) {
      const abilities = kind.abilities.flatMap((name) => this.#abilities.get(name) ?? []);
      const look = lookOf(kind, abilities, this.#sideOfTeam(kind.team));
      if (kind.sprite) look.art = artOf(kind);
      this.#kinds.set(keyOf(kind.name, kind), { kind, look });
    }
  }

  /** @param {string | null | undefined} name */
  ability(name) {
    return name ? this.#abilities.get(name) : undefined;
  }

  /** @param {string} ability */
  spriteOf(ability) {
    return this.#spells.get(ability)?.sprite;
  }

  /** @param {Kind} kind */
  costumeOf(kind) {
    return this.#kinds.get(keyOf(kind.name, kind))?.look ?? STRANGER;
  }

  /** @param {Entity} entity */
  kindOf(entity) {
    return this.#kinds.get(keyOf(entity.kind, entity))?.kind;
  }

  /**
   * @param {Entity} entity
   * @returns {Side}
   */
  sideOf({ id, kind, team }) {
    if (id === this.welcome.hero) return "self";
    return kind === "item" ? "neutral" : this.#sideOfTeam(team);
  }

  /**
   * @param {Entity} entity
   * @returns {Role}
   */
  roleOf(entity) {
    const { kind, look = STRANGER } = this.#kinds.get(keyOf(entity.kind, entity)) ?? {};
    const byName = entity.kind === "hero" && !colorOf(kind?.look?.color);
    const side = this.sideOf(entity);
    return { side, look: byName ? { ...look, color: heroColor(entity.name ?? "") } : look };
  }

  /**
   * @param {string} team
   * @returns {Side}
   */
  #sideOfTeam(team) {
    const [theirs, ours] = [this.#enemies.get(team) ?? [], this.#enemies.get(this.team) ?? []];
    if (theirs.includes(this.team) || ours.includes(team)) return "foe";
    const sharesAnEnemy = theirs.some((enemy) => ours.includes(enemy));
    return team === this.team || sharesAnEnemy ? "friend" : "neutral";
  }
}
