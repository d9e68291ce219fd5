// What a team sees under fog. It is only for the picture, since the server decides what is sent.

/** @import { Entity, Frame, GameMap, Point, Welcome } from "../sdk/index.js" */

/** In tiles, as on the server: how far one sees into cover, or out of the cover that one is in. */
const COVER_DEPTH = 2;
/** How far into a wall the light goes, so that its face shows. */
const WALL_DEPTH = 0.5;
const FARTHEST = 24;
const RAYS = 480;
const MAX_EYES = 12;

/** The ground is sampled this many times a tile, into a table that wraps round. */
const DETAIL = 4;
const SIDE = 512;
/** The table is emptied when the camera has moved this many tiles, before it can wrap. */
const DRIFT = SIDE / DETAIL / 2 - 2 * FARTHEST - 2;
const [UNKNOWN, CLEAR, COVER, SOLID] = [0, 1, 2, 3];

/**
 * The living entities that see for the player, the nearest first.
 * @param {Welcome} welcome
 * @param {Frame} frame
 * @returns {Entity[]}
 */
export function eyesOf({ teams }, { hero, entities }) {
  if (!hero) return [];
  const isAlone = teams.some(({ name, hostile }) => name === hero.team && hostile.includes(name));
  const distance = (/** @type {Point} */ { x, y }) => Math.hypot(x - hero.x, y - hero.y);
  return (isAlone ? [hero] : [...entities.values()])
    .filter(({ kind, team, state }) => team === hero.team && kind !== "item" && state !== "dead")
    .filter((eye) => distance(eye) < FARTHEST)
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, MAX_EYES);
}

/** Casts lines of sight over one map. */
export class Vision {
  #map;
  #view;
  #samples = new Uint8Array(SIDE * SIDE);
  #anchor = { x: 0, y: 0 };

  /**
   * @param {Pick<GameMap, "groundAt">} map
   * @param {number} view How far one sees each way.
   */
  constructor(map, view) {
    this.#map = map;
    this.#view = view;
  }

  /** Call when the ground or a door has changed. */
  forget() {
    this.#samples.fill(UNKNOWN);
  }

  /** @param {Point} centre Which the eyes will be near. */
  moveTo({ x, y }) {
    if (Math.hypot(x - this.#anchor.x, y - this.#anchor.y) < DRIFT) return;
    this.#anchor = { x, y };
    this.forget();
  }

  /**
   * The corners of what is seen from a point.
   * @param {Point} eye
   * @returns {Point[]}
   */
  outline(eye) {
    return Array.from({ length: RAYS }, (_, ray) => {
      const angle = (2 * Math.PI * (ray + 0.5)) / RAYS;
      const far = this.reach(eye, angle);
      return { x: eye.x + far * Math.cos(angle), y: eye.y + far * Math.sin(angle) };
    });
  }

  /**
   * How far one sees in a direction.
   * @param {Point} eye
   * @param {number} angle In radians.
   */
  reach(eye, angle) {
    const [x, y] = [eye.x * DETAIL, eye.y * DETAIL];
    const [across, down] = [Math.cos(angle), Math.sin(angle)];
    const most = Math.min(this.#view / Math.max(Math.abs(across), Math.abs(down)), FARTHEST);
    let [column, row] = [Math.floor(x), Math.floor(y)];
    const isInCover = this.#sample(column, row) === COVER;
    // How far along the line the next column and the next row begin.
    const [strideX, strideY] = [1 / Math.abs(across * DETAIL), 1 / Math.abs(down * DETAIL)];
    let nextX = (across < 0 ? x - column : column + 1 - x) * strideX;
    let nextY = (down < 0 ? y - row : row + 1 - y) * strideY;
    let limit = most;
    for (let far = 0; far < limit;) {
      const ground = this.#sample(column, row);
      if (ground === SOLID) return Math.min(far + WALL_DEPTH, limit);
      if (ground === COVER && far >= COVER_DEPTH) return far;
      if (ground === COVER && !isInCover) limit = Math.min(limit, COVER_DEPTH);
      far = Math.min(nextX, nextY);
      if (nextX < nextY) [column, nextX] = [column + Math.sign(across), nextX + strideX];
      else [row, nextY] = [row + Math.sign(down), nextY + strideY];
    }
    return limit;
  }

  /**
   * @param {number} column
   * @param {number} row
   */
  #sample(column, row) {
    const index = (row & (SIDE - 1)) * SIDE + (column & (SIDE - 1));
    if (this.#samples[index] === UNKNOWN) {
      const { blocks } = this.#map.groundAt((column + 0.5) / DETAIL, (row + 0.5) / DETAIL);
      const isSolid = blocks.includes("walk") && blocks.includes("shots");
      this.#samples[index] = !blocks.includes("sight") ? CLEAR : isSolid ? SOLID : COVER;
    }
    return this.#samples[index];
  }
}
