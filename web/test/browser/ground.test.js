// The built-in client on each kind of ground.

import assert from "node:assert/strict";
import { copyFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { joinTab } from "./client.js";
import { here, scratch, serve, until } from "./harness.js";

const [WATER, PLANKS] = ["#2f6590", "#8a2be2"];

const GRID = `
legend = { "~" = "water", "m" = "mud", "^" = "lava", "o" = "pit", "g" = "tall_grass", "i" = "ice" }
grid = """
######################
#......~~~....ggg....#
#.mmm..~~~...gggg.##.#
#.mmmm.~~~....gg..#..#
#..mm...~~...........#
#.......~~...........#
#..##...~~~....oo....#
#..#.....~~...ooo.ii.#
#.^^^....~~~...o..ii.#
#.^^.....~~~.........#
######################
"""`;

const gameOn = (map) => `
script = "main.luau"
look.buttons = "B=Build"
hero.at = [6, 4.6]
zones = [{ name = "bridge", area = [7, 4, 4, 2] }]
doors = [{ area = [12, 9, 1, 1] }]
[terrain]
water.blocks = ["walk"]
mud.speed = 0.5
lava = {}
pit.blocks = ["walk"]
tall_grass.blocks = ["sight"]
ice = {}
bridge.look.color = "${PLANKS}"
[maps.main]
${map}
`;
const SCRIPT = `pincer.on.buttons(function() pincer.set_ground({ zone = "bridge" }, "bridge") end)`;

for (const [name, map] of Object.entries({
  squares: GRID,
  slopes: `file = "slopes.tmj"`,
  hexagons: `tiling = "hex"${GRID}`,
  triangles: `tiling = "triangle"\nlook.theme = "sand"${GRID}`,
})) {
  test(`terrain is drawn on ${name}, and so is a change to it`, async (t) => {
    const folder = scratch(t);
    writeFileSync(`${folder}/game.toml`, gameOn(map));
    writeFileSync(`${folder}/main.luau`, SCRIPT);
    copyFileSync(here("track/slopes.tmj"), `${folder}/slopes.tmj`);
    const viewport = { width: 1100, height: 680 };
    const ada = await joinTab(t, await serve(t, folder), { name: "ada" }, { viewport });
    await until("water is drawn", async () => (await ada.pixels(WATER)) > 500);
    assert.equal(await ada.pixels(PLANKS), 0);
    await ada.page.keyboard.press("KeyB");
    await until("the bridge is drawn", async () => (await ada.pixels(PLANKS)) > 500);
    await ada.screenshot(`ground-${name}`);
  });
}
