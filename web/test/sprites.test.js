import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { SAMPLE_RATE, SOUNDS, synthesise, TUNES } from "../src/game/sound/synth.js";
import { Animations, frameAt, looped } from "../src/game/sprites/animation.js";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const names = JSON.parse(read("../../server/content/src/art/names.json"));

/** For each of the degrees, the name of the animation that is picked, with a ! if it is mirrored. */
function picks(keys, degrees, faces = "right") {
  const entries = keys.map((key) => [key, [{ key, seconds: 1 }]]);
  const animations = new Animations({ animations: Object.fromEntries(entries), faces });
  const pick = (angle) => {
    const facing = (angle * Math.PI) / 180;
    const { frames, isMirrored } = animations.find(
      "walk",
      facing,
      Math.cos(facing) < -0.1 ? -1 : 1,
    );
    return frames[0].key + (isMirrored ? "!" : "");
  };
  return degrees.map(pick).join(" ");
}

test("the nearest direction is picked, and a missing side is mirrored", () => {
  const three = ["walk_down", "walk_up", "walk_right"];
  assert.equal(picks(three, [0, 90, 180, 270]), "walk_right walk_down walk_right! walk_up");
  assert.equal(picks(three, [44.9, 45.1, 135]), "walk_right walk_right walk_right!");
  assert.equal(picks([...three, "walk_up_right"], [315, 225]), "walk_up_right walk_up_right!");
  assert.equal(picks(["walk", "walk_up"], [0, 90, 180, 270]), "walk walk walk! walk_up");
  assert.equal(picks(["walk"], [0, 180], "left"), "walk! walk");
  assert.equal(picks(["walk"], [0, 180], "none"), "walk walk");
});

test("frames last as long as each says", () => {
  const animation = { frames: [{ seconds: 0.1 }, { seconds: 0.4 }], seconds: 0.5 };
  const at = (pick, times) => times.map((time) => animation.frames.indexOf(pick(animation, time)));
  assert.deepEqual(at(frameAt, [0, 0.09, 0.11, 0.55]), [0, 0, 1, 1]);
  assert.deepEqual(at(looped, [0.45, 0.55, 0.65]), [1, 0, 1]);
});

test("each of the client's sounds is audible, and none clips", () => {
  for (const name of [...SOUNDS.keys(), ...TUNES.keys()]) {
    const samples = synthesise(name);
    const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
    assert.ok(peak > 0.08 && peak <= 1, `${name} peaks at ${peak}`);
    assert.ok(samples.length < 30 * SAMPLE_RATE);
  }
});

test("the names that the server checks are those that the client has", async () => {
  globalThis.Path2D ??= class {};
  const { FIGURES } = await import("../src/game/art/figures.js");
  const { ICONS } = await import("../src/game/art/icons.js");
  const sorted = (list) => [...list].sort();
  assert.deepEqual(sorted(names.kind), sorted(Object.keys(FIGURES)));
  assert.deepEqual(sorted(names.icon), sorted(ICONS.keys()));
  assert.deepEqual([names.sound, names.music], [[...SOUNDS.keys()], [...TUNES.keys()]]);

  const sources = {
    ability: "areas attacks marks",
    effect: "marks ../ailments",
    terrain: "surfaces",
    zone: "props",
    theme: "themes",
  };
  for (const [list, files] of Object.entries(sources)) {
    const source = files
      .split(" ")
      .map((file) => read(`../src/game/art/${file}.js`))
      .join();
    // An aimed ability has no meteor with any other figure.
    for (const name of names[list].filter((it) => `${list} ${it}` !== "ability none"))
      assert.match(source, new RegExp(`"${name}"|^  ${name}:`, "m"), `${list} ${name}`);
  }
});
