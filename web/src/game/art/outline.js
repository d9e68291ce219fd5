// The edge of a piece of ground, as a path.

/** @import { Rect, GameMap, Point, Terrain } from "../../sdk/index.js" */

/** The most cells of a wall's edge that one step in it is spread over, on either side. */
const MAX_SLANT = 3;

/** @typedef {[from: Point, to: Point]} Edge */

/** @param {Point} point */
const keyOf = ({ x, y }) => `${Math.round(x * 64 + 0.25)} ${Math.round(y * 64 + 0.25)}`;

/**
 * The loops round the cells of an area that pass a test. Fine cells stand for slants and curves, so
 * their stairs are smoothed. A bend depends only on what is near it, so that areas which overlap
 * agree away from their own edges.
 * @param {GameMap} map
 * @param {Rect} area In whole tiles.
 * @param {(terrain: Terrain, at: Point) => boolean} test
 * @returns {Point[][]}
 */
export function outline(map, area, test) {
  const [left, top, width, height] = area;
  /** @param {Point} at */
  const covers = (at) => {
    const isInArea = at.x > left && at.x < left + width && at.y > top && at.y < top + height;
    return isInArea && test(map.groundAt(at.x, at.y), at);
  };
  /** @type {Edge[]} */
  const edges = [];
  for (const [centre, corners] of cellsIn(map, area)) {
    if (!covers(centre)) continue;
    corners().forEach((from, index, all) => {
      const to = all[(index + 1) % all.length] ?? from;
      // In every tiling, a neighbour's centre is this one's mirror image in their edge.
      if (!covers({ x: from.x + to.x - centre.x, y: from.y + to.y - centre.y }))
        edges.push([from, to]);
    });
  }
  const loops = chained(edges);
  return map.cells_per_tile > 1 ? loops.map((it) => smoothed(it, 1 / map.cells_per_tile)) : loops;
}

/**
 * The columns and rows of the tiles that reach into an area, on the map or off it.
 * @param {GameMap} map
 * @param {Rect} area
 * @returns {Generator<[number, number]>}
 */
export function* tilesIn(map, [x, y, width, height]) {
  const [[left, top], [right, bottom]] = [map.tileAt(x, y), map.tileAt(x + width, y + height)];
  for (let row = top - 1; row <= bottom + 1; row++) {
    for (let column = left - 1; column <= right + 1; column++) yield [column, row];
  }
}

/**
 * @param {GameMap} map
 * @param {Rect} area
 * @returns {Generator<[centre: Point, corners: () => Point[]]>}
 */
function* cellsIn(map, area) {
  const side = 1 / map.cells_per_tile;
  for (const [column, row] of tilesIn(map, area)) {
    if (side === 1) {
      yield [map.centre(column, row), () => map.corners(column, row)];
      continue;
    }
    for (let y = row; y < row + 1; y += side) {
      for (let x = column; x < column + 1; x += side) {
        const corners = () =>
          [x, x + side, x + side, x].map((at, index) => ({ x: at, y: y + side * (index >> 1) }));
        yield [{ x: x + side / 2, y: y + side / 2 }, corners];
      }
    }
  }
}

/** @param {Edge[]} edges */
function chained(edges) {
  /** @type {Map<string, Point[]>} */
  const ways = new Map();
  for (const [from, to] of edges) ways.set(keyOf(from), [...(ways.get(keyOf(from)) ?? []), to]);
  return edges.flatMap(([start]) => {
    const loop = [];
    for (let [last, at] = [start, start]; ;) {
      // Where two cells meet at a corner, the turn to the left joins them.
      const choices = (ways.get(keyOf(at)) ?? []).sort(
        (a, b) => turn(last, at, b) - turn(last, at, a),
      );
      const next = choices.pop();
      if (!next) return loop.length ? [loop] : [];
      loop.push(next);
      [last, at] = [at, next];
    }
  });
}

/**
 * Above zero for a turn to the right at `b`.
 * @type {(a: Point, b: Point, c: Point) => number}
 */
const turn = (a, b, c) => (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);

/**
 * @param {Point[]} loop
 * @param {number} index Any whole number.
 */
const nth = (loop, index) => /** @type {Point} */ (loop.at(index % loop.length));

/**
 * Cuts the corners of each step that is one cell high, and leaves other corners sharp.
 * @param {Point[]} loop
 * @param {number} side A cell's.
 */
function smoothed(loop, side) {
  /** @type {(points: Point[], index: number) => number} */
  const bend = (points, index) =>
    Math.sign(turn(nth(points, index - 1), nth(points, index), nth(points, index + 1)));
  const corners = loop.filter((_, index) => bend(loop, index));
  /** @type {(a: Point, b: Point) => number} */
  const gap = (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);

  return corners.flatMap((corner, index) => {
    const others = [index - 1, index + 1];
    const isOfStep = others.some(
      (other) =>
        gap(corner, nth(corners, other)) === side && bend(corners, other) !== bend(corners, index),
    );
    if (!isOfStep) return corner;
    return others.map((other) => {
      const to = nth(corners, other);
      const share = Math.min(0.5, (MAX_SLANT * side) / gap(corner, to));
      return { x: corner.x + (to.x - corner.x) * share, y: corner.y + (to.y - corner.y) * share };
    });
  });
}

/**
 * @param {Point[][]} loops
 * @param {number} rounding How far from a corner its curve may begin.
 */
export function pathOf(loops, rounding = 0) {
  const path = new Path2D();
  for (const loop of loops) {
    loop.forEach((corner, index) => {
      /** @type {(to: Point) => [number, number]} */
      const toward = ({ x, y }) => {
        const share = Math.min(0.5, rounding / (Math.hypot(x - corner.x, y - corner.y) || 1));
        return [corner.x + (x - corner.x) * share, corner.y + (y - corner.y) * share];
      };
      path[index ? "lineTo" : "moveTo"](...toward(nth(loop, index - 1)));
      if (rounding) path.quadraticCurveTo(corner.x, corner.y, ...toward(nth(loop, index + 1)));
    });
    path.closePath();
  }
  return path;
}
