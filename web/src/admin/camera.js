/** @import { Frame, Game } from "../sdk/index.js" */
/** @import { Square } from "./diagram.js" */
import { wholeMap } from "./diagram.js";

/** Milliseconds between the looks that a drag sends. */
const LOOK_INTERVAL = 100;

/** Where a spectator looks. It keeps the server's view and the picture on the same place. */
export class Camera {
  #game;
  #centre = { x: 0, y: 0 };
  #hasMoved = false;
  #lastLook = 0;
  /** @type {number | null} */
  followed = null;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
    this.recentre();
  }

  /**
   * The part of the map to draw.
   * @returns {Square}
   */
  get square() {
    if (this.showsWholeMap) return wholeMap(this.#game.map);
    const { view } = this.#game.welcome;
    return { x: this.#centre.x - view, y: this.#centre.y - view, side: 2 * view };
  }

  /** Whether the view covers it all. One that follows somebody must do so even from a corner. */
  get showsWholeMap() {
    const sides = this.followed === null ? 2 : 1;
    return wholeMap(this.#game.map).side <= sides * this.#game.welcome.view;
  }

  /** For a new map. */
  recentre() {
    const [width, height] = this.#game.map.extent;
    this.#centre = { x: width / 2, y: height / 2 };
    this.#hasMoved = this.followed === null;
  }

  /** @param {number} id */
  follow(id) {
    [this.followed, this.#hasMoved] = [id, false];
    this.#game.watch({ follow: id });
  }

  /** @param {string} map */
  visit(map) {
    [this.followed, this.#hasMoved] = [null, false];
    this.#game.watch({ map });
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  moveTo(x, y) {
    if (this.showsWholeMap) return;
    const [width, height] = this.#game.map.extent;
    this.#centre = { x: Math.max(0, Math.min(width, x)), y: Math.max(0, Math.min(height, y)) };
    [this.followed, this.#hasMoved] = [null, true];
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  moveBy(x, y) {
    this.moveTo(this.#centre.x + x, this.#centre.y + y);
  }

  /**
   * @param {Frame} frame
   * @param {number} now
   */
  update(frame, now) {
    const followed = this.followed === null ? null : frame.entities.get(this.followed);
    if (followed) this.#centre = { x: followed.x, y: followed.y };
    if (!this.#hasMoved || now - this.#lastLook < LOOK_INTERVAL) return;
    [this.#hasMoved, this.#lastLook] = [false, now];
    this.#game.watch({ map: this.#game.map.name, at: [this.#centre.x, this.#centre.y] });
  }
}
