/** @import { Frame, GameMap, Point, Terrain } from "../../sdk/index.js" */
/** @import { Camera } from "../camera.js" */
/** @import { Catalog } from "../catalog.js" */
import { blank } from "../art/bitmaps.js";
import { pathOf } from "../art/outline.js";
import { GOLD, SIDE_COLORS, WHITE } from "../art/palette.js";
import { block, blot } from "../art/pen.js";
import { PORTAL_COLOR } from "../art/portals.js";
import { designOf, isDrawn } from "../art/surfaces.js";
import { context, make } from "../dom.js";

/** The canvas, in its own pixels. */
const [WIDTH, HEIGHT] = [352, 264];
/** The most tiles shown across. Of a larger map it shows the part round the camera. */
const MAX_SPAN = 128;
/** That part moves in steps of this many tiles, since its walls must then be painted again. */
const STEP = 16;

export class Minimap {
  element = make("canvas", { id: "minimap", width: WIDTH, height: HEIGHT, ariaLabel: "Minimap" });
  #ctx = context(this.element);
  /** @type {{map: GameMap, left: number, top: number, scale: number, walls: HTMLCanvasElement} | null} */
  #sheet = null;
  #isStale = false;

  /** Call when the ground has changed. */
  repaint() {
    this.#isStale = true;
  }

  /**
   * The point of the map that is under a pointer.
   * @param {MouseEvent} event
   * @returns {Point | null}
   */
  pointAt({ offsetX, offsetY }) {
    if (!this.#sheet) return null;
    const { left, top, scale } = this.#sheet;
    const tiles = WIDTH / this.element.clientWidth / scale;
    return { x: left + offsetX * tiles, y: top + offsetY * tiles };
  }

  /**
   * @param {GameMap} map
   * @param {Catalog} catalog
   * @param {Frame} frame
   * @param {Camera} camera
   */
  draw(map, catalog, { entities, hero }, camera) {
    const ctx = this.#ctx;
    const { left, top, scale, walls } = this.#sheetFor(map, camera);
    ctx.resetTransform();
    ctx.clearRect(0, 0, WIDTH, HEIGHT);
    ctx.drawImage(walls, 0, 0);
    ctx.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
    const [across, down] = [camera.right - camera.left, camera.bottom - camera.top];
    block(ctx, "rgb(255 255 255 / 7%)", camera.left, camera.top, across, down);
    for (const { area } of map.portals) block(ctx, PORTAL_COLOR, ...area);
    for (const entity of entities.values()) {
      if (entity.state === "dead" && entity.kind !== "hero") continue;
      const isItem = entity.kind === "item";
      const size = (isItem ? 3 : entity.fields.boss === true ? 14 : 7) / scale;
      const color = isItem ? GOLD : SIDE_COLORS[catalog.sideOf(entity)];
      block(ctx, color, entity.x - size / 2, entity.y - size / 2, size, size);
    }
    if (hero) blot(ctx, WHITE, hero.x, hero.y, 6 / scale);
  }

  /**
   * @param {GameMap} map
   * @param {Camera} camera
   */
  #sheetFor(map, camera) {
    const [width, height] = map.extent;
    const scale = Math.max(Math.min(WIDTH / width, HEIGHT / height), WIDTH / MAX_SPAN);
    const left = edge(width, WIDTH / scale, (camera.left + camera.right) / 2);
    const top = edge(height, HEIGHT / scale, (camera.top + camera.bottom) / 2);
    const sheet = this.#isStale ? null : this.#sheet;
    if (sheet?.map === map && sheet.left === left && sheet.top === top) return sheet;

    /** @type {Map<Terrain, Point[][]>} */
    const shapes = new Map();
    for (const { terrain, corners } of map.shapes([left, top, WIDTH / scale, HEIGHT / scale])) {
      if (!shapes.has(terrain)) shapes.set(terrain, []);
      shapes.get(terrain)?.push(corners);
    }
    const ctx = blank(WIDTH, HEIGHT);
    ctx.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
    for (const [terrain, loops] of shapes) {
      ctx.fillStyle = isDrawn(terrain) ? designOf(terrain).color : "#41475f";
      if (terrain.name !== "wall") ctx.fill(pathOf(loops));
    }
    this.#isStale = false;
    return (this.#sheet = { map, left, top, scale, walls: ctx.canvas });
  }
}

/**
 * Where the part that is shown starts, along one axis.
 * @param {number} size The map's.
 * @param {number} span How much is shown.
 * @param {number} centre The camera's.
 */
function edge(size, span, centre) {
  if (span >= size) return (size - span) / 2;
  return Math.min(Math.max(Math.round((centre - span / 2) / STEP) * STEP, 0), size - span);
}
