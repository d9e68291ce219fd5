// Maps of every orientation, against Tiled's own `tmxrasterizer`. Each feature covers well over 1%
// of its map, so a fault in any one fails the test.

import { test } from "node:test";
import { scratch } from "./harness.js";
import { ACROSS, csv, DOWN, layer, pick, png, range, speckle, tag } from "./maps/draw.js";
import { tileset, tmx, TRANSPOSED, TURNED, write } from "./maps/draw.js";
import { assertLikeness } from "./maps/likeness.js";

const [MARGIN, SPACING, KEY] = [2, 1, [255, 0, 255, 255]];

/** Four by two tiles, each cut to the shape that `isIn` gives for shares of its sides. */
const sheet = ([width, height], isIn = () => true) =>
  png(2 * MARGIN + 4 * (width + SPACING), 2 * MARGIN + 2 * (height + SPACING), (x, y) => {
    const [across, down] = [(x - MARGIN) % (width + SPACING), (y - MARGIN) % (height + SPACING)];
    if (Math.min(across, down) < 0 || across === width || down === height) return KEY;
    return isIn((across + 0.5) / width, (down + 0.5) / height) && speckle(x, y, height);
  });
const spaced = (first, source, size, ...children) =>
  tileset(first, source, size, { margin: MARGIN, spacing: SPACING }, ...children);
const diamond = (x, y) => Math.abs(x - 0.5) + Math.abs(y - 0.5) <= 0.6;

/** One of eight tiles, with any of these flips, on one cell in `rarity`. */
const strewn = (first, flips, rarity) => (x, y) =>
  pick(rarity, first, x, y) === 0 &&
  flips.reduce((tile, flip) => tile + flip * pick(2, flip, x, y), first + pick(8, x, y));

/** A floor, tall tiles that overlap, and tile objects. */
function map({ size, tile, attributes, flips = [ACROSS, DOWN], more = [], reach = tile }) {
  const tall = [tile[0], 2 * tile[1] + 4];
  const [width, height] = size;
  const isInside = (x, y) => x > 1 && y > 4 && x < width - 2 && y < height - 1;
  const object = (id) => {
    const [x, y] = [4 + pick(width - 7, id), 5 + pick(height - 7, id, id)];
    const scale = 1 + pick(2, id, "scale");
    const gid = 9 + pick(8, id) + ACROSS * pick(2, id, "flip");
    const place = { x: x * reach[0], y: y * reach[1], rotation: id % 3 ? 0 : 90 };
    return tag("object", { id, gid, ...place, width: tall[0] * scale, height: tall[1] });
  };
  return {
    "floor.png": sheet(tile, attributes.orientation ? diamond : undefined),
    "tall.png": sheet(tall, diamond),
    "map.tmx": tmx(
      size,
      tile,
      attributes,
      spaced(1, "floor.png", tile),
      spaced(9, "tall.png", tall, tag("tileoffset", { x: 3, y: -2 })),
      layer({ name: "ground" }, size, strewn(1, flips, 1)),
      layer({ name: "trees" }, size, (x, y) => isInside(x, y) && strewn(9, flips, 2)(x, y)),
      tag("objectgroup", { name: "props" }, range(6).map(object)),
      more,
    ),
  };
}

const check = (name, files, { map: played = "map.tmx", margin } = {}) =>
  test(`${name} map is drawn as Tiled draws it`, (t) => {
    const folder = write(scratch(t), files);
    return assertLikeness(t, `${folder}/${played}`, { twin: `${folder}/map.tmx`, margin });
  });

const SIZE = [24, 15];
const keyed = { source: "keyed.png", trans: "ff00ff" };
check(
  "an orthogonal",
  {
    "keyed.png": png(70, 50, (x, y) => ((x + y) % 3 ? speckle(x, y) : KEY)),
    ...map({
      size: SIZE,
      tile: [16, 16],
      attributes: { renderorder: "left-up", backgroundcolor: "#335577" },
      flips: [ACROSS, DOWN, TRANSPOSED],
      more: [
        tag("imagelayer", { name: "mural", offsetx: 21, offsety: 9 }, tag("image", keyed)),
        layer({ name: "hidden", visible: 0 }, SIZE, () => 1),
        tag(
          "group",
          { name: "tinted", offsetx: -5, tintcolor: "#80ffc0", opacity: 0.8 },
          layer({ name: "roof", offsety: -7, opacity: 0.75 }, SIZE, strewn(1, [], 7)),
        ),
      ],
    }),
  },
  { margin: [5, 7] },
);

const [DIAMOND, isometric] = [[32, 16], { orientation: "isometric" }];
check(
  "an isometric",
  map({ size: [17, 14], tile: DIAMOND, attributes: isometric, reach: [16, 16] }),
);

for (const [staggeraxis, staggerindex] of [
  ["y", "odd"],
  ["x", "even"],
]) {
  const [isX, stagger] = [staggeraxis === "x", { staggeraxis, staggerindex }];
  check(
    `a staggered (${staggeraxis}, ${staggerindex})`,
    map({
      size: isX ? [26, 15] : [13, 30],
      tile: DIAMOND,
      attributes: { orientation: "staggered", ...stagger },
      reach: isX ? [16, 16] : [32, 8],
    }),
  );
  check(
    `a hexagonal (${staggeraxis}, ${staggerindex})`,
    map({
      size: [18, 13],
      tile: isX ? [20, 16] : [16, 20],
      attributes: { orientation: "hexagonal", hexsidelength: 10, ...stagger },
      reach: isX ? [15, 16] : [16, 15],
      // Both turns together make half a turn, which lands on whole pixels.
      flips: [ACROSS, DOWN, TRANSPOSED + TURNED],
    }),
  );
}

const chunk = (x) =>
  tag("chunk", { x, y: -16, width: 16, height: 16 }, csv([16, 16], strewn(1, [ACROSS], 1)));
check("an infinite", {
  "floor.png": sheet([16, 16]),
  "map.tmx": tmx(
    SIZE,
    [16, 16],
    { infinite: 1 },
    spaced(1, "floor.png", [16, 16]),
    tag("layer", { name: "ground" }, tag("data", { encoding: "csv" }, chunk(-16), chunk(0))),
  ),
});

// Tiled cannot open LDtk's files, so it is given the same tiles in its own.
const [GROUND, ABOVE] = [strewn(1, [ACROSS, DOWN], 1), strewn(1, [ACROSS], 5)];
function ldtkLayer(name, key, tileAt, more) {
  const tiles = range(SIZE[0] * SIZE[1]).flatMap((cell) => {
    const [x, y] = [cell % SIZE[0], Math.floor(cell / SIZE[0])];
    const tile = tileAt(x, y);
    const src = [(tile - 1) & 3, ((tile - 1) >> 2) & 1].map((it) => MARGIN + it * (16 + SPACING));
    return tile ? { px: [16 * x, 16 * y], src, f: (tile >>> 31) + ((tile >>> 29) & 2) } : [];
  });
  const grid = { __cWid: SIZE[0], __cHei: SIZE[1], __gridSize: 16 };
  return { __identifier: name, __tilesetRelPath: "floor.png", [key]: tiles, ...grid, ...more };
}
const layerInstances = [
  ldtkLayer("Tops", "gridTiles", ABOVE, { __type: "Tiles", __opacity: 0.5, __pxTotalOffsetX: 4 }),
  ldtkLayer("Ground", "autoLayerTiles", GROUND, { __type: "AutoLayer" }),
];
check(
  "an LDtk",
  {
    "floor.png": sheet([16, 16]),
    "map.ldtk": JSON.stringify({ levels: [{ pxWid: 384, pxHei: 240, layerInstances }] }),
    "map.tmx": tmx(
      SIZE,
      [16, 16],
      {},
      spaced(1, "floor.png", [16, 16]),
      layer({ name: "ground" }, SIZE, GROUND),
      layer({ name: "tops", opacity: 0.5, offsetx: 4 }, SIZE, ABOVE),
    ),
  },
  { map: "map.ldtk" },
);
