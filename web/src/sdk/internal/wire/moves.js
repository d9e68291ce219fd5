/** @import { Reader } from "./bytes.js" */
/** @import { WireEntity } from "./cell.js" */
import { SET_FIELDS, LEAVE, RUN, SHORTEST_RUN, SWERVE, TURN, TURN_BACK, TURN_ON } from "./tags.js";

/**
 * Reads the codes of half a byte that say how each entity of a cell changed.
 * @param {Reader} reader
 * @param {boolean} hasMoves Without it nothing is read, and each entity only takes its step.
 * @returns {(entity: WireEntity) => boolean} Applies the next move, and says whether the entity
 *   stays in its cell.
 */
export function moveReader(reader, hasMoves) {
  /** Entities to come that have no change, and no codes of their own. */
  let unchanged = hasMoves ? 0 : Infinity;
  let [byte, codesRead] = [0, 0];
  const next = () => (codesRead++ % 2 ? byte >> 4 : (byte = reader.byte()) & 15);

  return (entity) => {
    while (unchanged === 0) {
      const code = next();
      if (code === TURN_BACK) entity.turn(-1);
      else if (code === TURN_ON) entity.turn(1);
      else if (code === TURN) entity.turn(next() - 8);
      else if (code === SET_FIELDS) reader.fieldList(entity.values);
      else if (code === RUN) unchanged = SHORTEST_RUN + next();
      else if (code === LEAVE) return false;
      else {
        if (code === SWERVE) entity.walk(next() - 8, next() - 8);
        else entity.walk((code % 3) - 1, Math.floor(code / 3) - 1);
        return true;
      }
    }
    unchanged--;
    entity.walk(0, 0);
    return true;
  };
}
