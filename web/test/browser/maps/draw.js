// Images and Tiled maps for tests, made from seeds.

import { writeFileSync } from "node:fs";
import { crc32, deflateSync } from "node:zlib";

export const [ACROSS, DOWN, TRANSPOSED, TURNED] = [2 ** 31, 2 ** 30, 2 ** 29, 2 ** 28];

/** A fixed number from 0 up to `count`, for some whole numbers. */
export const pick = (count, ...seeds) => (crc32(`${crc32(seeds.join())}`) >>> 4) % count;

/** A PNG in which `paint(x, y)` gives each pixel as `[r, g, b, a]`, or nothing. */
export function png(width, height, paint) {
  const row = (y) => [0, ...range(width).flatMap((x) => paint(x, y) || [0, 0, 0, 0])];
  const word = (number) => Buffer.from(number.toString(16).padStart(8, "0"), "hex");
  const chunk = (name, ...parts) => {
    const body = Buffer.concat([Buffer.from(name), ...parts]);
    return [word(body.length - 4), body, word(crc32(body))];
  };
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    ...chunk("IHDR", word(width), word(height), Buffer.from([8, 6, 0, 0, 0])),
    ...chunk("IDAT", deflateSync(Buffer.from(range(height).flatMap(row)))),
    ...chunk("IEND"),
  ]);
}

/** One colour for each tile, such as "#ff0000", in a row. */
export const swatches = (colors, width = 16, height = width) =>
  png(colors.length * width, height, (x) => [
    ...Buffer.from(colors[Math.floor(x / width)].slice(1), "hex"),
    255,
  ]);

/** No two neighbours are alike, so a tile that is a pixel out or flipped does not match. */
export const speckle = (...seeds) => [...[1, 2, 3].map((part) => pick(256, part, ...seeds)), 255];

export const range = (count) => Array.from({ length: count }, (_, index) => index);

export function tag(name, attributes, ...children) {
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${value}"`);
  return `<${name}${pairs.join("")}>${children.flat().join("\n")}</${name}>`;
}

export const tileset = (firstgid, source, [tilewidth, tileheight], more = {}, ...children) =>
  tag(
    "tileset",
    { firstgid, name: source, tilewidth, tileheight, ...more },
    tag("image", { source }),
    ...children,
  );

/** The data of a layer in which `tileAt(column, row)` gives each tile. */
export const csv = ([width, height], tileAt) =>
  range(width * height)
    .map((cell) => Number(tileAt(cell % width, Math.floor(cell / width))))
    .join();

export const layer = (attributes, [width, height], tileAt) =>
  tag(
    "layer",
    { width, height, ...attributes },
    tag("data", { encoding: "csv" }, csv([width, height], tileAt)),
  );

export const tmx = ([width, height], [tilewidth, tileheight], attributes, ...children) =>
  tag(
    "map",
    { orientation: "orthogonal", width, height, tilewidth, tileheight, ...attributes },
    ...children,
  );

export function write(folder, files) {
  for (const [name, content] of Object.entries(files)) writeFileSync(`${folder}/${name}`, content);
  return folder;
}
