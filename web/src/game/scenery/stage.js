/** @import { Door, Game, MapArt, Rect } from "../../sdk/index.js" */
/** @import { Pen } from "../art/pen.js" */
/** @import { Figure } from "./scenery.js" */
import { loadArt } from "../../sdk/art.js";
import { Doors } from "../art/doors.js";
import { block } from "../art/pen.js";
import { Terrain } from "../art/terrain.js";
import { VOID } from "./backdrop.js";
import { Scenery } from "./scenery.js";
import { Tilesets } from "./tilesets.js";

/** Milliseconds for which the map is dark while its art loads, before the built-in art stands in. */
const PATIENCE = 700;
/** Maps whose art is kept, so that going back through a portal shows it at once. */
const MAX_KEPT = 3;

/**
 * By asset, the last used last.
 * @type {Map<string, [MapArt, Tilesets]>}
 */
const kept = new Map();

/** One map under its bodies: in its own art if it has any that loads, and else in the built-in art. */
export class Stage {
  #map;
  #terrain;
  #doors = new Doors();
  /** @type {Scenery | null} */
  #scenery = null;
  #darkUntil = 0;

  /** @param {Game} game */
  constructor(game) {
    const { art } = (this.#map = game.map);
    this.#terrain = new Terrain(this.#map, false);
    if (art) this.#load(game, art);
  }

  /** From the ground to the pixels of the map's own art, if that is shown. */
  get pixels() {
    return this.#scenery?.pixels;
  }

  /** @param {Rect} area In which the ground has changed. */
  repaint(area) {
    this.#terrain.repaint(area);
    this.#scenery?.repaint(area);
  }

  /**
   * @param {Pen} pen
   * @param {Door[]} doors
   */
  draw(pen, doors) {
    const { left, top, right, bottom } = pen.camera;
    if (pen.now < this.#darkUntil) {
      block(pen.ctx, VOID, left, top, right - left, bottom - top);
      return;
    }
    const gates = this.#scenery?.draw(pen, doors) ?? doors;
    this.#terrain.draw(pen);
    this.drawAmong(pen, this.#doors.figures(pen, this.#map, gates));
  }

  /**
   * @param {Pen} pen
   * @param {Figure[]} figures From the back to the front.
   */
  drawAmong(pen, figures) {
    if (this.#scenery) this.#scenery.drawAmong(pen, figures);
    else for (const { draw } of figures) draw();
  }

  /**
   * @param {Game} game
   * @param {string} asset
   */
  async #load(game, asset) {
    this.#darkUntil = performance.now() + PATIENCE;
    try {
      const loaded = kept.get(asset) ?? (await fetchArt(game));
      kept.delete(asset);
      kept.set(asset, loaded);
      for (const old of [...kept.keys()].slice(0, -MAX_KEPT)) kept.delete(old);
      this.#scenery = new Scenery(this.#map, ...loaded);
      this.#terrain = new Terrain(this.#map, true);
    } catch (error) {
      console.warn(`The map "${this.#map.name}" is drawn with the built-in art.`, error);
    }
    this.#darkUntil = 0;
  }
}

/**
 * @param {Game} game On a map that has art.
 * @returns {Promise<[MapArt, Tilesets]>}
 */
async function fetchArt(game) {
  const art = /** @type {MapArt} */ (await loadArt(game));
  return [art, await Tilesets.load(art.images)];
}
