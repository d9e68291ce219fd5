// From the wire's integers and indexes to tiles, degrees and names.

/** @import { Reader } from "./bytes.js" */
/** @import { Cell, WireEntity } from "./cell.js" */
/** @import { Entity, GameEvent, Welcome } from "./types.js" */
import { AIM_STEPS, DOTS_PER_TILE, FACING_STEPS } from "./units.js";

const STATES = ["idle", "chase", "flank", "attack", "stagger", "flee", "return", "dead"];
const EFFECTS = ["slow", "damage", "heal"];
const EVENTS = /** @type {const} */ (["attack", "hit", "hurt", "heal", "death", "bolt_end"]);
const FIRST_EVENT_TAG = 16;
const UNKNOWN = "unknown";

/**
 * @param {{name: string}[]} list
 * @param {number} index
 */
export const nameAt = (list, index) => list[index]?.name ?? UNKNOWN;

/**
 * @param {WireEntity} wire
 * @param {Welcome} welcome
 */
export function describeEntity(wire, { kinds, abilities }) {
  /** @type {Entity} */
  const entity = {
    id: wire.id,
    kind: nameAt(kinds, wire.kind),
    x: wire.x / DOTS_PER_TILE,
    y: wire.y / DOTS_PER_TILE,
    z: wire.z / DOTS_PER_TILE,
    facing: (wire.facing * 360) / FACING_STEPS,
    state: STATES[wire.state] ?? UNKNOWN,
    health: wire.health,
    target: wire.target || null,
  };
  if (wire.name !== undefined) entity.name = wire.name;
  if (wire.ability) entity.ability = nameAt(abilities, wire.ability - 1);
  if (wire.effects) entity.effects = EFFECTS.filter((_, bit) => (wire.effects >> bit) & 1);
  return entity;
}

/**
 * @param {number} tag
 * @param {Reader} record
 * @param {Cell} cell
 * @param {Welcome} welcome
 * @returns {GameEvent | null} Null for a record from a later release.
 */
export function readEvent(tag, record, cell, { abilities }) {
  const type = EVENTS[tag - FIRST_EVENT_TAG];
  if (!type) return null;
  const spot = cell.readSpot(record);
  const [x, y] = [spot[0] / DOTS_PER_TILE, spot[1] / DOTS_PER_TILE];
  const next = () => record.varint();
  const ability = () => nameAt(abilities, next());
  switch (type) {
    case "attack":
      return { type, x, y, by: next(), ability: ability(), aim: (next() * 360) / AIM_STEPS };
    case "hit":
    case "hurt":
      return { type, x, y, by: next(), target: next(), damage: next(), ability: ability() };
    case "heal":
      return { type, x, y, by: next(), target: next(), amount: next(), ability: ability() };
    case "death":
      return { type, x, y, by: next(), target: next() };
    case "bolt_end":
      return { type, x, y, bolt: next() };
  }
}
