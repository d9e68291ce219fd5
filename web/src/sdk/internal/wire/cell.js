// One cell of the view, in the wire's own integers, so that its checksum can be taken.

/** @import { Reader } from "./bytes.js" */
/** @import { Details } from "../../messages.js" */
/** @import { MoveReader } from "./moves.js" */
/** @import { Door } from "../../types.js" */
import { unzigzag, zigzag } from "./bytes.js";
import { badFrame } from "../errors.js";
import { DOTS_PER_CELL, TILES_PER_CELL } from "./units.js";

/** An entity's fields, in the order of their bits. */
const FIELDS = /** @type {const} */ ([
  "stepX",
  "stepY",
  "facing",
  "state",
  "health",
  "target",
  "kind",
  "ability",
  "effects",
  "z",
]);

const NO_DETAILS = Object.freeze({});

/** An entity as it stands on the wire: its position is in dots, and its step is zigzagged. */
export class WireEntity {
  stepX = 0;
  stepY = 0;
  facing = 0;
  state = 0;
  health = 0;
  target = 0;
  z = 0;
  ability = 0;
  effects = 0;
  kind = 0;
  /** @type {string | undefined} */
  name;
  /** @type {Details} */
  details = NO_DETAILS;

  /**
   * @param {number} id
   * @param {[number, number]} spot
   */
  constructor(id, [x, y]) {
    this.id = id;
    this.x = x;
    this.y = y;
  }

  /** @param {Reader} reader */
  readFields(reader) {
    for (const [bit, value] of reader.masked()) {
      const field = FIELDS[bit];
      if (field) this[field] = value;
    }
  }

  /**
   * Changes the step by so many dots, and takes it.
   * @param {number} changeX
   * @param {number} changeY
   */
  walk(changeX, changeY) {
    this.stepX = zigzag(unzigzag(this.stepX) + changeX);
    this.stepY = zigzag(unzigzag(this.stepY) + changeY);
    const [x, y] = [this.x + unzigzag(this.stepX), this.y + unzigzag(this.stepY)];
    // It may not step out of its cell.
    if (((x ^ this.x) | (y ^ this.y)) & -DOTS_PER_CELL) throw badFrame();
    this.x = x;
    this.y = y;
  }
}

export class Cell {
  /**
   * In order of rising id.
   * @type {WireEntity[]}
   */
  entities = [];
  /**
   * By their place within the cell.
   * @type {Map<number, Door>}
   */
  doors = new Map();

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

  /** @param {MoveReader} moves */
  readMoves(moves) {
    this.entities = this.entities.filter((entity) => moves.apply(entity));
  }

  /** @param {Reader} record */
  readEntities(record) {
    while (record.remaining > 0) {
      const entity = new WireEntity(record.varint(), this.readSpot(record));
      entity.readFields(record);
      this.entities.push(entity);
    }
    this.entities.sort((a, b) => a.id - b.id);
    // None may be there twice.
    if (this.entities.some(({ id }, index) => id === this.entities[index + 1]?.id)) {
      throw badFrame();
    }
  }

  /** @param {Reader} record */
  readName(record) {
    this.#readSubject(record).name = record.text(record.varint());
  }

  /** @param {Reader} record */
  readDetails(record) {
    this.#readSubject(record).details = record.object();
  }

  /** @param {Reader} record */
  readDoor(record) {
    const place = record.byte();
    if (place >= TILES_PER_CELL ** 2) throw badFrame();
    this.doors.set(place, {
      column: this.column * TILES_PER_CELL + (place % TILES_PER_CELL),
      row: this.row * TILES_PER_CELL + Math.floor(place / TILES_PER_CELL),
      open: record.varint() === 1,
    });
  }

  /** This cell's share of the view's checksum. */
  checksum() {
    let sum = 0;
    for (const entity of this.entities) {
      sum += hash([entity.id, entity.x, entity.y, ...FIELDS.map((field) => entity[field])]);
    }
    for (const { column, row, open } of this.doors.values()) {
      if (!open) sum += hash([column, row]);
    }
    return sum >>> 0;
  }

  /** @param {Reader} record */
  #readSubject(record) {
    const id = record.varint();
    const subject = this.entities.find((entity) => entity.id === id);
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
