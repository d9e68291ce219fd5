// Compares the built-in client's picture of a map with the one that Tiled draws.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { follow } from "../../../src/game/camera.js";
import { pincer, scratch, serve } from "../harness.js";
import { write } from "./draw.js";
import { joinCounting } from "./work.js";

/** Shades of 255 by which two ways of blending may differ. */
const ROUNDING = 3;
const viewport = { width: 1152, height: 720 };

/**
 * Plays a map with a hero in its middle, and asserts that all of Tiled's picture is on the screen,
 * with 99% of the pixels alike. `twin` is the map that Tiled is given, and `margin` is how far its
 * picture starts above and to the left of the map's tiles.
 */
export async function assertLikeness(t, file, { twin = file, margin = [0, 0] } = {}) {
  const folder = scratch(t);
  const game = `view = 64\nmaps.main = { file = '${file}', objects = false }`;
  write(folder, { "game.toml": `${game}\nhero = { radius = 0.15, at = [${middleOf(file)}] }` });

  const server = await serve(t, folder);
  const tab = await joinCounting(t, server, { viewport });
  assert.ok(tab.map.art, `The map has no art: ${server.log()}`);
  const art = await (await fetch(`${server.url}assets/${tab.map.art}`)).json();
  const { zoom, corner } = follow(tab.hero, viewport, tab.welcome.view, 1, art.pixels);
  const [left, top] = [0, 1].map((it) => corner[it] + (art.bounds[it] - margin[it]) * zoom);
  const picture = rasterize(t, twin).toString("base64");

  await tab.page.waitForFunction(() => window.images.tiles > 0);
  const how = { picture, left, top, zoom, rounding: ROUNDING };
  const share = await tab.page.evaluate(shareAlike, how);
  await tab.screenshot(`likeness-${t.name.replace(/\W+/g, "-")}`);
  t.diagnostic(`${(100 * share).toFixed(2)}% of pixels match, at a zoom of ${zoom}.`);
  assert.ok(share >= 0.99);
}

/** Tiled's picture of a map, as a PNG. */
export function rasterize(t, file) {
  const picture = `${scratch(t)}/tiled.png`;
  const env = { ...process.env, QT_QPA_PLATFORM: "offscreen" };
  execFileSync("tmxrasterizer", ["--no-smoothing", file, picture], { env, stdio: "pipe" });
  return readFileSync(picture);
}

function middleOf(file) {
  const report = JSON.parse(execFileSync(pincer(), ["check", "--json", file], { stdio: "pipe" }));
  const [width, height] = report.grid ?? [report.width, report.height];
  const squeezed = report.tiling && (report.tiling.startsWith("flat") ? 0 : 1);
  return [width, height].map((side, axis) => (side / 2) * (axis === squeezed ? 0.866 : 1));
}

/** Runs in the page. What is off the screen counts as unlike. */
async function shareAlike({ picture, left, top, zoom, rounding }) {
  const bytes = Uint8Array.from(atob(picture), (letter) => letter.charCodeAt(0));
  const image = await createImageBitmap(new Blob([bytes]));
  const [width, height] = [image.width * zoom, image.height * zoom];
  const pen = new OffscreenCanvas(width, height).getContext("2d");
  const world = document.querySelector("#world").getContext("2d");
  // Tiled leaves clear what is round the map.
  pen.fillStyle = `rgb(${world.getImageData(0, 0, 1, 1).data.slice(0, 3)})`;
  pen.fillRect(0, 0, width, height);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(image, 0, 0, width, height);
  const wanted = pen.getImageData(0, 0, width, height).data;
  const found = world.getImageData(left, top, width, height).data;
  let alike = 0;
  for (let at = 0; at < wanted.length; at += 4) {
    alike += [0, 1, 2, 3].every((it) => Math.abs(wanted[at + it] - found[at + it]) <= rounding);
  }
  return alike / (width * height);
}
