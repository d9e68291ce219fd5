/** @import { MapData } from "../../messages.js" */
/** @import { Rect, Entity, Events, GameMap, Welcome } from "../../types.js" */
/** @import { Reply } from "../connection/requests.js" */
/** @import { Message } from "../wire/codec.js" */
/** @import { Snapshot } from "../wire/replica.js" */
import { badFrame } from "../errors.js";
import { Ground } from "../ground/ground.js";
import { boxOf, gameMap } from "../ground/map.js";
import { MAX_BOLTS_IN_SHOT, MAX_LETTERS, MAX_RADIUS, MAX_TICK_RATE } from "../limits.js";
import { Replica } from "../wire/replica.js";

const LETTERS = ["message", "reply", "chat", "notice", "party", "inspection"];

/**
 * What holds from a welcome or a change of map to the next.
 * @typedef {{welcome: Welcome, map: GameMap, ground: Ground}} Scene
 */

/**
 * A message that is delivered with the snapshot that follows it.
 * @typedef {Reply | {[Type in Heard]: Events[Type] & {type: Type}}[Heard]} Letter
 * @typedef {"message" | "chat" | "notice" | "party" | "inspection"} Heard
 */

/**
 * @typedef {object} Keyframe
 * @property {Scene} scene
 * @property {Snapshot} snapshot
 * @property {Map<number, Entity>} entities
 * @property {Letter[]} letters
 * @property {Rect[]} changes Where the ground has changed.
 */

/** Gathers what a server sends into one keyframe a tick. */
export class Feed {
  /** @type {Scene | undefined} */
  #scene;
  /** @type {Replica | undefined} */
  #replica;
  /** @type {Letter[]} */
  #letters = [];

  /** @param {Message} message One of a type that is not known is ignored. */
  readMessage(message) {
    const { type, map } = message;
    if (LETTERS.includes(type)) {
      if (this.#letters.push(/** @type {Letter} */ (message)) > MAX_LETTERS) throw badFrame();
    } else if (type === "welcome" || type === "map") {
      const welcome = /** @type {Welcome} */ (type === "map" ? this.#scene?.welcome : message);
      this.#scene = sceneOf(welcome, map);
      this.#replica = new Replica(welcome, map);
    }
  }

  /**
   * @param {Uint8Array} frame
   * @returns {Keyframe}
   */
  readSnapshot(frame) {
    const [scene, snapshot] = [this.#scene, this.#replica?.apply(frame)];
    if (!scene || !snapshot) throw badFrame();
    for (const door of snapshot.doors) scene.ground.setDoor(door);
    const changed = snapshot.patches.flatMap((patch) => scene.ground.apply(patch));
    const changes = changed.map((tiles) => boxOf(scene.map, tiles));
    const entities = new Map(snapshot.entities.map((entity) => [entity.id, entity]));
    return { scene, snapshot, entities, changes, letters: this.#letters.splice(0) };
  }

  /** Ends a connection's part, and gives the letters that no snapshot followed. */
  end() {
    this.#scene = this.#replica = undefined;
    return this.#letters.splice(0);
  }
}

/**
 * @param {Welcome} welcome
 * @param {MapData} map
 * @returns {Scene}
 */
function sceneOf(welcome, map) {
  const { tick_rate, kinds, abilities, teams } = welcome;
  const isSound =
    tick_rate >= 1 &&
    tick_rate <= MAX_TICK_RATE &&
    kinds.every((kind) => kind.radius <= MAX_RADIUS && Array.isArray(kind.abilities)) &&
    abilities.every(({ count = 1 }) => count <= MAX_BOLTS_IN_SHOT) &&
    (welcome.effects ?? []).every(({ name }) => name) &&
    teams.every(({ hostile }) => Array.isArray(hostile));
  if (!isSound) throw badFrame();
  const ground = new Ground(map, welcome.terrains);
  return { welcome, map: gameMap(map, ground, kinds[0]?.crosses), ground };
}
