// Needs Kenney's Tiny Dungeon, which is not in this repository. ART names the folder that has it.

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";
import { assertLikeness } from "../browser/maps/likeness.js";

test("Tiny Dungeon is drawn as Tiled draws it", (t) => {
  assert.ok(process.env.ART, "Set ART to the folder that has tiny-dungeon.");
  return assertLikeness(t, resolve(process.env.ART, "tiny-dungeon/Tiled/sampleMap.tmx"));
});
