import assert from "node:assert/strict";
import { test } from "node:test";
import { follow } from "../src/game/camera.js";
import { Catalog } from "../src/game/catalog.js";
import { kind, welcome } from "./support/fixtures.js";

function rolesOf(kinds, rest) {
  const all = [kind("hero", { team: "heroes" }), ...kinds];
  const catalog = new Catalog(welcome({ kinds: all, ...rest }));
  return all.map((each) => catalog.roleOf({ ...each, id: 2, kind: each.name, name: "bo" }));
}

test("ten kinds that differ in nothing but name all look different", () => {
  const roles = rolesOf(Array.from({ length: 10 }, (_, index) => kind(`wolf${index}`))).slice(1);
  assert.equal(new Set(roles.map(({ look }) => look.color)).size, 10);
});

test("a figure follows from the name, or else from what the kind does", () => {
  const roles = rolesOf([
    kind("guard_dog"),
    kind("pirate", { gait: "hop" }),
    kind("b", { radius: 1 }),
    kind("c", { abilities: ["shot"] }),
    kind("d", { abilities: [], team: "town" }),
  ]);
  const figures = roles.map(({ look }) => look.figure);
  assert.deepEqual(figures, ["knight", "wolf", "slime", "brute", "mage", "villager"]);
});

test("a game file's look outranks both, and nonsense in it is passed over", () => {
  const [, ...roles] = rolesOf([
    kind("wolf", { look: { figure: "king", color: "#123456", label: "Rex" } }),
    kind("dire_wolf", { look: { figure: "constructor", color: 7, label: {} } }),
    kind("hero", { class: "ranger" }),
    kind("item", { item: "gold_coin" }),
    kind("item", { item: "widget" }),
  ]);
  assert.deepEqual(roles[0].look, {
    figure: "king",
    color: "#123456",
    label: "Rex",
    weapon: "sword",
  });
  assert.match(roles[1].look.color, /^hsl/);
  assert.deepEqual(
    roles.slice(1).map(({ look }) => `${look.figure} ${look.label}`),
    ["wolf Dire wolf", "ranger Ranger", "coin Gold coin", "gem Widget"],
  );
});

test("sides follow the teams", () => {
  const teams = [
    { name: "heroes", hostile: ["monsters", "prey"] },
    { name: "guards", hostile: ["monsters"] },
    { name: "traps", hostile: ["heroes"] },
  ];
  const kinds = ["guards", "prey", "traps", "town"].map((team) => kind(team, { team }));
  const sides = rolesOf(kinds, { teams }).map(({ side }) => side);
  assert.deepEqual(sides, ["friend", "friend", "foe", "foe", "neutral"]);
});

test("where heroes fight heroes, the others are foes", () => {
  const catalog = new Catalog(welcome({ teams: [{ name: "heroes", hostile: ["heroes"] }] }));
  assert.deepEqual(
    [1, 2].map((id) => catalog.roleOf({ id, kind: "hero", team: "heroes" }).side),
    ["self", "foe"],
  );
});

test("the camera never shows more than the server sends", () => {
  const hero = { x: 4000.3, y: 2.7 };
  for (const view of [1, 4, 16, 256]) {
    for (const [width, height] of [
      [1280, 720],
      [390, 844],
      [5120, 1440],
      [300, 40],
    ]) {
      const { left, top, right, bottom } = follow(hero, { width, height }, view);
      const reaches = [hero.x - left, hero.y - top, right - hero.x, bottom - hero.y];
      assert.ok(
        reaches.every((reach) => reach > 0 && reach <= view),
        `${view}: ${reaches}`,
      );
    }
  }
});
