// Real sprite sheets and a real sound, from the folder that ART names.

import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { joinTab } from "../browser/client.js";
import { scratch, serve, until } from "../browser/harness.js";
import { framesSeen, imageOf, walksInFourDirections, watchSheet } from "../browser/sheets.js";
import { heard, listen } from "../browser/sounds.js";

const GAME = `
  maps.main.size = [400, 400]
  spawns = [{ kind = "cyclops", at = [202, 198] }]
  abilities.strike.look.sound = "sound.ogg"

  [hero]
  at = [200, 200]
  look = { sprite = "hero.png", frame = 16, columns = "down up left right", walk = "0-3", attack = 4 }

  [monsters.cyclops]
  sight = 0
  hearing = 0
  abilities = []
  patrol = [[202, 198], [205, 198], [205, 201], [202, 201]]
  look = { sprite = "monster.png", frame = 16, columns = "down up left right" }
`;

test("the ninja sheets walk in four directions", async (t) => {
  assert.ok(process.env.ART, "Set ART to the folder that holds ninja-adventure.");
  const folder = scratch(t);
  cpSync(join(process.env.ART, "ninja-adventure"), folder, { recursive: true });
  writeFileSync(join(folder, "game.toml"), GAME);
  const server = await serve(t, folder);
  const tab = await joinTab(t, server, { name: "ada" });
  const [hero, monster] = await Promise.all(tab.welcome.kinds.map((it) => imageOf(server, it)));

  await watchSheet(tab, monster);
  await until("the monster has shown all its frames", async () => {
    return (await framesSeen(tab, monster)).length === 16;
  });
  await tab.screenshot("ninja");
  await walksInFourDirections(tab, hero);

  await listen(tab);
  await tab.hold("Space", "the blow is seen and heard", async () => {
    return (await framesSeen(tab, hero)).includes("3,4") && (await heard(tab)).length > 0;
  });
  assert.doesNotMatch(server.log(), /WARN/);
});
