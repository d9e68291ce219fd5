/** @import { Frame, GameMap, Point, Terrain } from "../../sdk/index.js" */
/** @import { Camera } from "../camera.js" */
/** @import { Catalog } from "../catalog.js" */
/** @import { Lens } from "../lens.js" */
import { blank } from "../art/bitmaps.js";
import { pathOf } from "../art/outline.js";
import { GOLD, SIDE_COLORS, WHITE } from "../art/palette.js";
import { block, blot } from "../art/pen.js";
import { PORTAL_COLOR } from "../art/portals.js";
import { designOf, isDrawn } from "../art/surfaces.js";
import { toGround } from "../camera.js";
import { context, make } from "../dom.js";
import { halfBox, inverse, through } from "../lens.js";

/** The canvas, in its own pixels. */
const [WIDTH, HEIGHT] = [352, 264];
/** The most tiles shown across. Of a larger map it shows the part round the camera. */
const MAX_SPAN = 128;
/** That part moves in steps of this many tiles, since its walls must then be painted again. */
const STEP = 16;

/** It is turned as the picture is, so that the same way is up on both. */
export class Minimap {
  element = make("canvas", { id: "minimap", width: WIDTH, height: HEIGHT, ariaLabel: "Minimap" });
  #ctx = context(this.element);
  /** @type {{map: GameMap, lens: Lens, left: number, top: number, scale: number, walls: HTMLCanvasElement} | null} */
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
    const { lens, left, top, scale } = this.#sheet;
    const tiles = WIDTH / this.element.clientWidth / scale;
    return through(inverse(lens), { x: left + offsetX * tiles, y: top + offsetY * tiles });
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
    const { lens, screen } = camera;
    const corner = through(lens, toGround(camera, { x: 0, y: 0 }));
    const [across, down] = [screen.width / camera.scale, screen.height / camera.scale];
    block(ctx, "rgb(255 255 255 / 7%)", corner.x, corner.y, across, down);
    ctx.save();
    ctx.transform(...lens, 0, 0);
    for (const { area } of map.portals) block(ctx, PORTAL_COLOR, ...area);
    ctx.restore();
    for (const entity of entities.values()) {
      if (entity.state === "dead" && entity.kind !== "hero") continue;
      const isItem = entity.kind === "item";
      const size = (isItem ? 3 : entity.fields.boss === true ? 14 : 7) / scale;
      const color = isItem ? GOLD : SIDE_COLORS[catalog.sideOf(entity)];
      const { x, y } = through(lens, entity);
      block(ctx, color, x - size / 2, y - size / 2, size, size);
    }
    const own = hero && through(lens, hero);
    if (own) blot(ctx, WHITE, own.x, own.y, 6 / scale);
  }

  /**
   * @param {GameMap} map
   * @param {Camera} camera
   */
  #sheetFor(map, camera) {
    const [{ lens }, [width, height]] = [camera, map.extent];
    const [middle, half] = [
      through(lens, { x: width / 2, y: height / 2 }),
      halfBox(lens, width, height),
    ];
    const scale = Math.max(Math.min(WIDTH / half.x, HEIGHT / half.y) / 2, WIDTH / MAX_SPAN);
    const [across, down] = [WIDTH / scale, HEIGHT / scale];
    const centre = through(lens, {
      x: (camera.left + camera.right) / 2,
      y: (camera.top + camera.bottom) / 2,
    });
    const left = edge(middle.x - half.x, 2 * half.x, across, centre.x);
    const top = edge(middle.y - half.y, 2 * half.y, down, centre.y);
    const sheet = this.#isStale || `${this.#sheet?.lens}` !== `${lens}` ? null : this.#sheet;
    if (sheet?.map === map && sheet.left === left && sheet.top === top) return sheet;

    const { x, y } = through(inverse(lens), { x: left + across / 2, y: top + down / 2 });
    const reach = halfBox(inverse(lens), across, down);
    /** @type {Map<Terrain, Point[][]>} */
    const shapes = new Map();
    for (const { terrain, corners } of map.shapes([
      x - reach.x,
      y - reach.y,
      2 * reach.x,
      2 * reach.y,
    ])) {
      if (!shapes.has(terrain)) shapes.set(terrain, []);
      shapes.get(terrain)?.push(corners);
    }
    const ctx = blank(WIDTH, HEIGHT);
    ctx.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
    ctx.transform(...lens, 0, 0);
    for (const [terrain, loops] of shapes) {
      ctx.fillStyle = isDrawn(terrain) ? designOf(terrain).color : "#41475f";
      if (terrain.name !== "wall") ctx.fill(pathOf(loops));
    }
    this.#isStale = false;
    return (this.#sheet = { map, lens, left, top, scale, walls: ctx.canvas });
  }
}

/**
 * Where the part that is shown starts, along one axis.
 * @param {number} start The map's.
 * @param {number} size The map's.
 * @param {number} span How much is shown.
 * @param {number} centre The camera's.
 */
function edge(start, size, span, centre) {
  if (span >= size) return start + (size - span) / 2;
  const near = Math.round((centre - span / 2) / STEP) * STEP;
  return Math.min(Math.max(near, start), start + size - span);
}
