// A room as a plain diagram, which suits any game.

/** @import { Entity, Frame, GameMap, Point, Rect, Terrain } from "../sdk/index.js" */
import { blank, color } from "./page.js";

/** Pixels. */
const NAME_HEIGHT = 12;
const MAX_NAMES = 60;
/** Pixels along the minimap's longer side, at most. */
const OVERVIEW_SIDE = 512;
/** And to a tile. */
const OVERVIEW_DETAIL = 4;

/**
 * A square of the map, in tiles.
 * @typedef {{x: number, y: number, side: number}} Square
 */

/**
 * @param {HTMLCanvasElement} canvas
 * @param {GameMap} map
 * @param {Frame} frame
 * @param {Square} square
 * @param {number | null} followed
 */
export function drawRoom(canvas, map, frame, square, followed) {
  const { pen, width } = blank(canvas);
  const scale = width / square.side;
  pen.save();
  pen.scale(scale, scale);
  pen.translate(-square.x, -square.y);
  drawGround(pen, map, square);
  pen.fillStyle = color("gold");
  for (const { column, row, open } of frame.doors) {
    pen.globalAlpha = open ? 0.12 : 0.6;
    pen.fill(traced(new Path2D(), map.corners(column, row)));
  }
  pen.globalAlpha = 1;
  for (const entity of frame.entities.values()) drawBody(pen, entity, entity.id === followed);
  pen.fillStyle = color("text");
  for (const { x, y } of frame.bolts) pen.fillRect(x - 0.08, y - 0.08, 0.16, 0.16);
  pen.restore();

  drawNames(pen, frame, square, scale, followed);
}

/**
 * A name that would cover another is left out. That of the one who is followed never is.
 * @param {CanvasRenderingContext2D} pen
 * @param {Frame} frame
 * @param {Square} square
 * @param {number} scale
 * @param {number | null} followed
 */
function drawNames(pen, frame, square, scale, followed) {
  const named = [...frame.entities.values()].filter(({ name }) => name);
  named.sort((a, b) => Number(b.id === followed) - Number(a.id === followed) || a.id - b.id);
  /** @type {{x: number, y: number, half: number}[]} */
  const drawn = [];
  pen.textAlign = "center";
  pen.fillStyle = color("text");
  for (const { name = "", radius, ...at } of named.slice(0, MAX_NAMES)) {
    const [x, y] = [(at.x - square.x) * scale, (at.y - radius - 0.4 - square.y) * scale];
    const half = pen.measureText(name).width / 2 + 2;
    const isClear = drawn.every(
      (other) => Math.abs(other.y - y) > NAME_HEIGHT || Math.abs(other.x - x) > other.half + half,
    );
    if (!isClear) continue;
    drawn.push({ x, y, half });
    pen.fillText(name, x, y);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {GameMap} map
 * @param {Square} square
 */
function drawGround(pen, map, { x, y, side }) {
  pen.fillStyle = color("floor");
  pen.fillRect(0, 0, ...map.extent);
  // One path for each, since tiles that are filled one by one show seams.
  /** @type {Map<Terrain, Path2D>} */
  const paths = new Map();
  for (const { terrain, corners } of map.shapes([x, y, side, side])) {
    if (terrain.name !== "floor")
      paths.set(terrain, traced(paths.get(terrain) ?? new Path2D(), corners));
  }
  for (const [terrain, path] of paths) {
    dip(pen, terrain);
    pen.fill(path);
  }
  pen.fillStyle = color("blue");
  pen.globalAlpha = 0.3;
  for (const { area } of map.portals) pen.fillRect(...area);
  pen.globalAlpha = 1;
}

/**
 * Adds a polygon. Filling closes it.
 * @param {Path2D} path
 * @param {Point[]} corners
 */
function traced(path, corners) {
  corners.forEach(({ x, y }, index) => path[index ? "lineTo" : "moveTo"](x, y));
  return path;
}

/**
 * Takes up a terrain's own colour, or else one for what it does.
 * @param {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} pen
 * @param {Terrain} terrain
 */
function dip(pen, { name, blocks, look }) {
  const tint = blocks.includes("walk") ? "blue" : blocks.length ? "green" : "gold";
  pen.globalAlpha = name === "wall" ? 1 : 0.35;
  pen.fillStyle = color(name === "wall" ? name : tint);
  // A canvas ignores what is not a colour.
  pen.fillStyle = String(look.color);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Entity} entity
 * @param {boolean} isFollowed
 */
function drawBody(pen, entity, isFollowed) {
  const { x, y, radius, kind, state } = entity;
  const tint = kind === "hero" ? "gold" : kind === "item" ? "green" : "red";
  pen.fillStyle = color(state === "dead" ? "muted" : state === "attack" ? "text" : tint);
  pen.beginPath();
  if (kind === "item") {
    pen.arc(x, y, Math.min(radius, 0.25), 0, 2 * Math.PI);
  } else {
    // A drop, whose point is the way that it faces.
    const facing = (entity.facing * Math.PI) / 180;
    pen.arc(x, y, radius, facing + Math.PI / 4, facing + (7 * Math.PI) / 4);
    pen.lineTo(
      x + Math.SQRT2 * radius * Math.cos(facing),
      y + Math.SQRT2 * radius * Math.sin(facing),
    );
  }
  pen.fill();
  if (entity.health > 0 && entity.health < entity.max_health) {
    pen.fillStyle = color("green");
    pen.fillRect(x - 0.5, y + radius + 0.12, entity.health / entity.max_health, 0.12);
  }
  if (isFollowed) {
    pen.strokeStyle = color("blue");
    pen.lineWidth = 0.1;
    pen.beginPath();
    pen.arc(x, y, radius + 0.25, 0, 2 * Math.PI);
    pen.stroke();
  }
}

/** @type {WeakMap<GameMap, OffscreenCanvas>} */
const overviews = new WeakMap();

/**
 * @param {GameMap} map
 * @param {Rect} area In which its ground has changed.
 */
export function repaintOverview(map, area) {
  const overview = overviews.get(map);
  if (overview) paintOverview(overview, map, area);
}

/**
 * The whole map, and the part of it that is shown.
 * @param {HTMLCanvasElement} canvas
 * @param {GameMap} map
 * @param {Square} shown
 */
export function drawMinimap(canvas, map, shown) {
  const { pen, width } = blank(canvas);
  const whole = wholeMap(map);
  const scale = width / whole.side;
  const overview = overviews.get(map) ?? newOverview(map);
  overviews.set(map, overview);
  pen.scale(scale, scale);
  pen.translate(-whole.x, -whole.y);
  pen.imageSmoothingEnabled = overview.width > map.extent[0] * scale;
  pen.drawImage(overview, 0, 0, ...map.extent);
  pen.strokeStyle = color("gold");
  pen.lineWidth = 1 / scale;
  pen.strokeRect(shown.x, shown.y, shown.side, shown.side);
}

/**
 * @param {GameMap} map
 * @returns {Square}
 */
export function wholeMap({ extent: [width, height] }) {
  const side = Math.max(width, height);
  return { x: (width - side) / 2, y: (height - side) / 2, side };
}

/** @param {GameMap} map */
function newOverview(map) {
  const [width, height] = map.extent;
  const detail = Math.min(OVERVIEW_SIDE / wholeMap(map).side, OVERVIEW_DETAIL);
  const canvas = new OffscreenCanvas(Math.ceil(width * detail), Math.ceil(height * detail));
  paintOverview(canvas, map, [0, 0, width, height]);
  return canvas;
}

/**
 * @param {OffscreenCanvas} canvas
 * @param {GameMap} map
 * @param {Rect} area
 */
function paintOverview(canvas, map, [x, y, width, height]) {
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const [across, down] = [canvas.width / map.extent[0], canvas.height / map.extent[1]];
  const [left, right] = [Math.floor(x * across), Math.ceil((x + width) * across)];
  const [top, bottom] = [Math.floor(y * down), Math.ceil((y + height) * down)];
  pen.globalAlpha = 1;
  pen.fillStyle = color("floor");
  pen.fillRect(left, top, right - left, bottom - top);
  let last;
  for (let row = top; row < bottom; row++) {
    for (let column = left; column < right; column++) {
      const terrain = map.groundAt((column + 0.5) / across, (row + 0.5) / down);
      if (terrain.name === "floor") continue;
      if (terrain !== last) dip(pen, (last = terrain));
      pen.fillRect(column, row, 1, 1);
    }
  }
}
