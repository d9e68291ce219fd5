// From the wire's integers and indexes to tiles, degrees and names.

/** @import { Reader } from "./bytes.js" */
/** @import { Cell, WireEntity } from "./cell.js" */
/** @import { GameEvent } from "./replica.js" */
/** @import { Entity, Welcome } from "../../types.js" */
import { FIRST_EVENT } from "./tags.js";
import { AIM_STEPS, DOTS_PER_TILE, FACING_STEPS, UNITS_PER_TILE } from "./units.js";

const STATES = ["idle", "chase", "flank", "attack", "stagger", "flee", "return", "dead"];
const EFFECTS = "slow damage heal haste stun root shield taunt dodge channel".split(" ");
const EVENTS = /** @type {const} */ ([
  "attack",
  "hit",
  "hurt",
  "heal",
  "death",
  "bolt_end",
  "pickup",
]);
const UNKNOWN = "unknown";
const NOTHING = Object.freeze({});

/**
 * @param {{name: string}[]} list
 * @param {number} index
 */
export const nameAt = (list, index) => list[index]?.name ?? UNKNOWN;

/**
 * @param {WireEntity} wire
 * @param {Welcome} welcome
 * @param {number} tick
 */
export function describeEntity(wire, { kinds, abilities, effects: named = [], tick_rate }, tick) {
  const [, , facing, state, health, target, kindIndex, ability, effects, z] = wire.values;
  const [kind, { details }] = [kinds[kindIndex], wire];
  /** @type {Entity} */
  const entity = {
    id: wire.id,
    kind: kind?.name ?? UNKNOWN,
    x: wire.x / DOTS_PER_TILE,
    y: wire.y / DOTS_PER_TILE,
    z: z / DOTS_PER_TILE,
    facing: (facing * 360) / FACING_STEPS,
    state: STATES[state] ?? UNKNOWN,
    health,
    max_health: details.max_health ?? kind?.health ?? health,
    radius: kind?.radius ?? 0,
    team: details.team ?? kind?.team ?? UNKNOWN,
    target: target || null,
    look: kind?.look ?? NOTHING,
    fields: details.fields ?? NOTHING,
  };
  const name = wire.name ?? details.name;
  if (name !== undefined) entity.name = name;
  if (kind?.class) entity.class = kind.class;
  if (kind?.item) entity.item = kind.item;
  if (ability) entity.ability = nameAt(abilities, ability - 1);
  if (effects) entity.effects = EFFECTS.filter((_, bit) => (effects >> bit) & 1);
  if (wire.statuses.length > 0) {
    entity.statuses = wire.statuses.map(([effect, stacks, ends]) => ({
      name: nameAt(named, effect),
      stacks,
      left: ends === null ? null : (ends - tick) / tick_rate,
    }));
  }
  return entity;
}

/**
 * Adds an area to its cell, in the place of any that has its id.
 * @param {Reader} record
 * @param {Cell} cell
 * @param {number} sentAt The tick of the snapshot that holds the record.
 * @param {Welcome} welcome
 */
export function readArea(record, cell, sentAt, { abilities, tick_rate }) {
  const next = () => record.varint();
  const [id, [x, y]] = [next(), cell.readSpot(record)];
  const place = {
    id,
    x: x / DOTS_PER_TILE,
    y: y / DOTS_PER_TILE,
    by: next() || null,
    ability: nameAt(abilities, next()),
    aim: (next() * 360) / AIM_STEPS,
    reach: next() / UNITS_PER_TILE,
    width: next() / UNITS_PER_TILE,
    follows: (next() & 1) === 1,
  };
  const [began, delay, linger] = [sentAt - next(), next() / tick_rate, next() / tick_rate];
  cell.areas.set(id, (tick) => ({ ...place, age: (tick - began) / tick_rate, delay, linger }));
}

/**
 * @param {number} tag
 * @param {Reader} record
 * @param {Cell} cell
 * @param {Welcome} welcome
 * @returns {GameEvent | null} Null for a record from a later release.
 */
export function readEvent(tag, record, cell, { kinds, abilities }) {
  const type = EVENTS[tag - FIRST_EVENT];
  if (!type) return null;
  const spot = cell.readSpot(record);
  const [x, y] = [spot[0] / DOTS_PER_TILE, spot[1] / DOTS_PER_TILE];
  const next = () => record.varint();
  const ability = () => nameAt(abilities, next());
  // What a script or an item does has no doer and no ability.
  const maybeId = () => next() || null;
  const maybeAbility = () => abilities[next() - 1]?.name ?? null;
  switch (type) {
    case "attack":
      return { type, x, y, by: next(), ability: ability(), aim: (next() * 360) / AIM_STEPS };
    case "hit":
      return { type, x, y, by: next(), target: next(), damage: next(), ability: ability() };
    case "hurt":
      return { type, x, y, by: maybeId(), target: next(), damage: next(), ability: maybeAbility() };
    case "heal":
      return { type, x, y, by: maybeId(), target: next(), amount: next(), ability: maybeAbility() };
    case "death":
      return { type, x, y, by: maybeId(), target: next() };
    case "pickup": {
      const [by, target, kind] = [next(), next(), kinds[next()]];
      return { type, x, y, by, target, kind: kind?.name ?? UNKNOWN, item: kind?.item ?? UNKNOWN };
    }
    case "bolt_end":
      return { type, x, y, bolt: next() };
  }
}
