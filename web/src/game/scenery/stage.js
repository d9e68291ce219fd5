/** @import { Door, Game, MapArt, Rect } from "../../sdk/index.js" */
/** @import { Pen } from "../art/pen.js" */
/** @import { Figure } from "./scenery.js" */
import { Doors } from "../art/doors.js";
import { Terrain } from "../art/terrain.js";

/** One map under its bodies. */
export class Stage {
  /** @type {MapArt["pixels"] | undefined} */
  pixels;
  #map;
  #terrain;
  #doors = new Doors();

  /** @param {Game} game */
  constructor({ map }) {
    this.#map = map;
    this.#terrain = new Terrain(map, false);
  }

  close() {}

  /** @param {Rect} area In which the ground has changed. */
  repaint(area) {
    this.#terrain.repaint(area);
  }

  /**
   * @param {Pen} pen
   * @param {Door[]} doors
   */
  draw(pen, doors) {
    this.#terrain.draw(pen);
    this.#doors.draw(pen, this.#map, doors);
  }

  /**
   * @param {Pen} _pen
   * @param {Figure[]} figures From the back to the front.
   */
  drawAmong(_pen, figures) {
    for (const { draw } of figures) draw();
  }
}
