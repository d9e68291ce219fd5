// Playing on a map that is drawn from its own images.

import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { test } from "node:test";
import { joinTab, openTab } from "./client.js";
import { scratch, serve, show, until } from "./harness.js";
import { layer, swatches, tag, tileset, tmx, write } from "./maps/draw.js";
import { countWork, field, joinCounting } from "./maps/work.js";

const [GRASS, ROOF, MASK, WAVE, FOAM] = ["#118811", "#aa5500", "#ff0000", "#0000aa", "#00aaff"];
const [TREE, DOOR, HERO, ICE] = ["#005544", "#ddcc00", "#ff00ff", "#8a2be2"];
const GRASS_IN_FOG = "#0a3b13";
const SIZE = [20, 12];
const frames = [3, 4].map((tileid) => tag("frame", { tileid, duration: 150 }));

const FILES = {
  "tiles.png": swatches([GRASS, ROOF, MASK, WAVE, FOAM, TREE, DOOR]),
  "map.tmx": tmx(
    SIZE,
    [16, 16],
    {},
    tileset(1, "tiles.png", [16, 16], {}, tag("tile", { id: 3 }, tag("animation", {}, frames))),
    layer({ name: "ground" }, SIZE, (x, y) => (y === 0 ? 4 : 1)),
    layer({ name: "collision" }, SIZE, (x, y) => y === 11 && 3),
    tag(
      "objectgroup",
      { name: "things" },
      tag("object", { gid: 6, x: 64, y: 96, width: 64, height: 64 }),
      tag("object", { gid: 7, x: 32, y: 160, width: 16, height: 16, name: "door" }),
    ),
    layer({ name: "above" }, SIZE, (x, y) => x > 13 && y > 1 && 2),
  ),
  "game.toml": `
    script = "main.luau"
    maps.main.file = "map.tmx"
    hero = { at = [6, 6.2], look.color = "${HERO}" }
    zones = [{ name = "pond", area = [9, 8, 2, 2] }]
    terrain.ice.look.color = "${ICE}"
    look.buttons = "B=Go"`,
  "main.luau": `
    local stops, next = { { 6, 4.5 }, { 2.5, 8.5 }, { 16, 6 } }, 0
    pincer.on.buttons(function(event)
      if event.pressed == 0 then return end
      next += 1
      pincer.teleport(event.hero, { at = stops[next] })
      pincer.set_ground({ zone = "pond" }, "ice")
    end)`,
};

const shows = (tab, what, color) => until(what, async () => (await tab.pixels(color)) > 20);
const lacks = (tab, what, color) => until(what, async () => (await tab.pixels(color)) === 0);

test("bodies go behind props and roofs, and doors, water and changed ground show", async (t) => {
  const ada = await joinTab(t, await serve(t, write(scratch(t), FILES)), { name: "ada" });
  await shows(ada, "the map is drawn", GRASS);
  await shows(ada, "the hero is in front of the tree", HERO);
  await shows(ada, "the door is shut", DOOR);
  for (const color of [WAVE, FOAM, WAVE]) await shows(ada, "the water moves", color);
  assert.deepEqual([await ada.pixels(MASK), await ada.pixels(ICE)], [0, 0]);
  await ada.screenshot("map-art");

  await ada.page.keyboard.press("KeyB");
  await lacks(ada, "the hero is behind the tree", HERO);
  await shows(ada, "the pond has frozen", ICE);
  await ada.page.keyboard.press("KeyB");
  await lacks(ada, "the door has opened", DOOR);
  await shows(ada, "the hero is in the open", HERO);
  await ada.page.keyboard.press("KeyB");
  await lacks(ada, "the hero is under the roof", HERO);
});

test("art follows its files under --watch, and the built-in art stands in for it", async (t) => {
  const folder = write(scratch(t), FILES);
  const ada = await joinTab(t, await serve(t, folder, { flags: ["--watch"] }), { name: "ada" });
  await shows(ada, "the map is drawn", GRASS);
  write(folder, { "tiles.png": FILES["tiles.png"].subarray(0, 60) });
  await lacks(ada, "the damaged image is dropped", GRASS);
  await until("the floor is drawn", async () => (await ada.pixels("#0b0c14")) < 300_000);
  write(folder, { "tiles.png": swatches([MASK, ROOF, MASK, WAVE, FOAM, TREE, DOOR]) });
  await shows(ada, "the new image is drawn", MASK);
});

test("fog darkens the art, and a replay shows it when its files are gone", async (t) => {
  const [folder, recordings] = [write(scratch(t), FILES), scratch(t)];
  write(folder, { "game.toml": `rooms.fog = true\n${FILES["game.toml"]}` });
  const server = await serve(t, folder, { flags: ["--record", recordings] });
  const ada = await joinTab(t, server, { name: "ada" });
  await shows(ada, "the grass in sight is lit", GRASS);
  await shows(ada, "the grass behind the door is dark", GRASS_IN_FOG);
  await ada.page.close();
  await server.stop("SIGTERM");
  rmSync(`${folder}/tiles.png`);
  const viewer = await show(t, `${recordings}/${readdirSync(recordings)[0]}`);
  const replay = await openTab(t, viewer, {}, { home: "/replay/" });
  await replay.shows("#watching", "Watching");
  await shows(replay, "the replay has the art", TREE);
});

test("a frame draws no more on a map of 512 x 512 than on a small one", async (t) => {
  const work = [];
  for (const side of [64, 512]) {
    const tab = await joinCounting(t, await serve(t, field(scratch(t), side)));
    work.push(await countWork(tab));
    await tab.page.close();
  }
  t.diagnostic(JSON.stringify(work));
  assert.ok(work[0].loading > 500 && work[0].frame > 4);
  assert.deepEqual(work[1], work[0]);
});
