// One cell of the view, in the wire's own integers, so that its checksum can be taken.

/** @import { Reader } from "./bytes.js" */
/** @import { Details } from "../../messages.js" */
/** @import { Area, Door } from "../../types.js" */
import { unzigzag, zigzag } from "./bytes.js";
import { badFrame } from "../errors.js";
import { MAX_DOORS_IN_CELL, MAX_MAP_SIDE } from "../limits.js";
import { FACING, FIELD_COUNT, STEP_X, STEP_Y } from "./tags.js";
import { DOTS_PER_CELL, FACING_STEPS, TILES_PER_CELL } from "./units.js";

/**
 * In the order of their bits. The step is zigzagged.
 * @typedef {[stepX: number, stepY: number, facing: number, state: number, health: number,
 *   target: number, kind: number, ability: number, effects: number, z: number]} WireFields
 */

/** An entity as it stands on the wire. Its position is in dots. */
export class WireEntity {
  values = /** @type {WireFields} */ (Array(FIELD_COUNT).fill(0));
  /** @type {string | undefined} */
  name;
  /** @type {Details} */
  details = {};
  /**
   * Each with its last tick, or null if it has none.
   * @type {[effect: number, stacks: number, ends: number | null][]}
   */
  statuses = [];

  /**
   * @param {number} id
   * @param {[number, number]} spot
   */
  constructor(id, [x, y]) {
    this.id = id;
    this.x = x;
    this.y = y;
  }

  /** @param {number} steps */
  turn(steps) {
    this.values[FACING] = (this.values[FACING] + steps) & (FACING_STEPS - 1);
  }

  /**
   * Changes the step by so many dots, and takes it.
   * @param {number} changeX
   * @param {number} changeY
   */
  walk(changeX, changeY) {
    const { values } = this;
    const [stepX, stepY] = [unzigzag(values[STEP_X]) + changeX, unzigzag(values[STEP_Y]) + changeY];
    [values[STEP_X], values[STEP_Y]] = [zigzag(stepX), zigzag(stepY)];
    const [x, y] = [this.x + stepX, this.y + stepY];
    // It may not step out of its cell.
    if (((x ^ this.x) | (y ^ this.y)) & -DOTS_PER_CELL) throw badFrame();
    this.x = x;
    this.y = y;
  }
}

export class Cell {
  /**
   * By id.
   * @type {Map<number, WireEntity>}
   */
  entities = new Map();
  /**
   * By their column and row.
   * @type {Map<string, Door>}
   */
  doors = new Map();
  /**
   * By id, each as it is in a given tick.
   * @type {Map<number, (tick: number) => Area>}
   */
  areas = new Map();

  /**
   * @param {number} column
   * @param {number} row
   */
  constructor(column, row) {
    this.column = column;
    this.row = row;
  }

  /**
   * A spot, in dots from the map's corner.
   * @param {Reader} reader
   * @returns {[number, number]}
   */
  readSpot(reader) {
    return [this.column * DOTS_PER_CELL + reader.byte(), this.row * DOTS_PER_CELL + reader.byte()];
  }

  /** @param {(entity: WireEntity) => boolean} move Says whether the entity stays. */
  moveEntities(move) {
    for (const entity of [...this.entities.values()].sort((a, b) => a.id - b.id)) {
      if (!move(entity)) this.entities.delete(entity.id);
    }
  }

  /** @param {Reader} record */
  readEntities(record) {
    while (record.remaining > 0) {
      const entity = new WireEntity(record.varint(), this.readSpot(record));
      record.fieldList(entity.values);
      if (this.entities.has(entity.id)) throw badFrame();
      this.entities.set(entity.id, entity);
    }
  }

  /** @param {Reader} record */
  readName(record) {
    this.#readSubject(record).name = record.text();
  }

  /** @param {Reader} record */
  readDetails(record) {
    this.#readSubject(record).details = record.object();
  }

  /**
   * @param {Reader} record
   * @param {number} tick
   */
  readStatuses(record, tick) {
    this.#readSubject(record).statuses = record.list(() => {
      const [effect, stacks, left] = [record.varint(), record.varint(), record.varint()];
      return [effect, stacks, left ? tick + left - 1 : null];
    });
  }

  /** @param {Reader} record */
  readDoor(record) {
    const place = record.byte();
    if (place >= TILES_PER_CELL ** 2) throw badFrame();
    const column = this.column * TILES_PER_CELL + (place % TILES_PER_CELL);
    this.#setDoor(column, this.row * TILES_PER_CELL + Math.floor(place / TILES_PER_CELL), record);
  }

  /** @param {Reader} record */
  readFarDoor(record) {
    const [column, row] = [record.varint(), record.varint()];
    if (Math.max(column, row) >= MAX_MAP_SIDE || this.doors.size > MAX_DOORS_IN_CELL)
      throw badFrame();
    this.#setDoor(column, row, record);
  }

  /**
   * @param {number} column
   * @param {number} row
   * @param {Reader} record
   */
  #setDoor(column, row, record) {
    this.doors.set(`${column} ${row}`, { column, row, open: record.varint() === 1 });
  }

  /** This cell's share of the view's checksum. */
  checksum() {
    let sum = 0;
    for (const { id, x, y, values } of this.entities.values()) sum += hash([id, x, y, ...values]);
    for (const { column, row, open } of this.doors.values()) {
      if (!open) sum += hash([column, row]);
    }
    return sum >>> 0;
  }

  /** @param {Reader} record */
  #readSubject(record) {
    const subject = this.entities.get(record.varint());
    if (!subject) throw badFrame();
    return subject;
  }
}

/** @param {number[]} words */
function hash(words) {
  let h = 0x811c9dc5;
  for (const word of words) {
    h = Math.imul(h ^ word, 0x01000193);
    h ^= h >>> 15;
  }
  return h >>> 0;
}
