/** @import { Ability, Entity, Kind, Welcome } from "../sdk/index.js" */
/** @import { Look } from "./looks.js" */
import { heroHue, looksOf } from "./looks.js";

/**
 * How an entity stands to the player.
 * @typedef {"self" | "friend" | "neutral" | "foe"} Side
 */

/** @typedef {{kind: Kind, look: Look, side: Side}} Role */

/** Stands in for a kind that the welcome did not list. */
const STRANGER = { name: "", team: "", radius: 0.35, speed: 0, health: 1, abilities: [], gait: "" };

/** What the welcome says about a game, arranged for drawing it. */
export class Catalog {
  #abilities;
  #roles;
  #stranger;

  /** @param {Welcome} welcome */
  constructor(welcome) {
    this.welcome = welcome;
    this.#abilities = new Map(welcome.abilities.map((ability) => [ability.name, ability]));
    this.heroKind = welcome.kinds[0] ?? STRANGER;
    this.heroAbilities = this.#abilitiesOf(this.heroKind);

    const lookOf = looksOf();
    /**
     * @param {Kind} kind
     * @returns {Role}
     */
    const cast = (kind) => {
      const side = sideOf(kind.team, this.heroKind.team, welcome);
      return { kind, side, look: lookOf(kind, this.#abilitiesOf(kind), side) };
    };
    this.#roles = new Map(welcome.kinds.map((kind) => [kind.name, cast(kind)]));
    this.#stranger = cast(STRANGER);
  }

  /** @param {string | undefined} name */
  ability(name) {
    return name === undefined ? undefined : this.#abilities.get(name);
  }

  /**
   * @param {Entity} entity
   * @returns {Role}
   */
  roleOf({ id, kind, name }) {
    const role = this.#roles.get(kind) ?? this.#stranger;
    if (role.kind !== this.heroKind) return role;
    const look = { ...role.look, hue: heroHue(name ?? "") };
    return { ...role, look, side: id === this.welcome.hero ? "self" : role.side };
  }

  /** @param {Kind} kind */
  #abilitiesOf(kind) {
    return kind.abilities.flatMap((name) => this.#abilities.get(name) ?? []);
  }
}

/**
 * @param {string} team
 * @param {string} ours
 * @param {Welcome} welcome
 * @returns {Side}
 */
function sideOf(team, ours, { teams }) {
  /** @param {string} name */
  const enemiesOf = (name) => teams.find((each) => each.name === name)?.hostile ?? [];
  if (enemiesOf(team).includes(ours) || enemiesOf(ours).includes(team)) return "foe";
  const sharesAnEnemy = enemiesOf(team).some((enemy) => enemiesOf(ours).includes(enemy));
  return team === ours || sharesAnEnemy ? "friend" : "neutral";
}
