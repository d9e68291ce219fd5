// The codes of half a byte that say how each entity of a cell changed.

/** @import { Reader } from "./bytes.js" */
/** @import { WireEntity } from "./cell.js" */
import { FACING_STEPS } from "./units.js";

// The codes. Those below `TURN_BACK` change the step by at most a dot each way.
const TURN_BACK = 9;
const TURN_ON = 10;
const TURN = 11;
const FIELDS = 12;
const SWERVE = 13;
const LEAVE = 14;
const RUN = 15;

const SHORTEST_RUN = 3;

/** Reads the moves of one cell. */
export class MoveReader {
  #reader;
  /** @type {number | null} */
  #highHalf = null;
  /** Entities to come that have no change, and no codes of their own. */
  #unchanged;

  /**
   * @param {Reader} reader
   * @param {boolean} hasMoves Without it nothing is read, and no entity changes.
   */
  constructor(reader, hasMoves) {
    this.#reader = reader;
    this.#unchanged = hasMoves ? 0 : Infinity;
  }

  /**
   * Applies the next move, and says whether the entity stays in its cell.
   * @param {WireEntity} entity
   */
  apply(entity) {
    /** @param {number} by */
    const turn = (by) => (entity.facing = (entity.facing + by) & (FACING_STEPS - 1));
    while (this.#unchanged === 0) {
      const code = this.#code();
      if (code === TURN_BACK) turn(-1);
      else if (code === TURN_ON) turn(1);
      else if (code === TURN) turn(this.#code() - 8);
      else if (code === FIELDS) entity.readFields(this.#reader);
      else if (code === RUN) this.#unchanged = SHORTEST_RUN + this.#code();
      else if (code === LEAVE) return false;
      else {
        if (code === SWERVE) entity.walk(this.#code() - 8, this.#code() - 8);
        else entity.walk((code % 3) - 1, Math.floor(code / 3) - 1);
        return true;
      }
    }
    this.#unchanged--;
    entity.walk(0, 0);
    return true;
  }

  #code() {
    const held = this.#highHalf;
    this.#highHalf = null;
    if (held !== null) return held;
    const byte = this.#reader.byte();
    this.#highHalf = byte >> 4;
    return byte & 15;
  }
}
