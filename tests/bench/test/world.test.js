import assert from "node:assert/strict";
import { test } from "node:test";

import { REACH, SIGHT, STEPS_PER_TILE, VIEW, WANDER } from "../colyseus/rules.js";
import { World } from "../colyseus/world.js";

function seeded(state) {
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

/** Refuses a change that changes nothing, which would be wasted work for the peer. */
class StrictView {
  entities = new Set();

  add(entity) {
    assert.ok(!this.entities.has(entity));
    this.entities.add(entity);
  }

  remove(entity) {
    assert.ok(this.entities.delete(entity));
  }
}

function populate(heroes, monsters) {
  const world = new World(256, seeded(12345));
  for (let count = 0; count < heroes; count++) world.addHero({}, new StrictView());
  for (let count = 0; count < monsters; count++) world.addMonster({});
  return world;
}

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

test("views follow movement exactly, and reach as far as Pincer's", () => {
  const world = populate(40, 400);
  const random = seeded(7);
  for (let second = 0; second < 20; second++) {
    for (const hero of world.heroes) hero.heading = { x: random() * 2 - 1, y: random() * 2 - 1 };
    for (let tick = 0; tick < 20; tick++) world.step();
    for (const hero of world.heroes) {
      const [seen, expected] = [hero.view.entities, world.visibleTo(hero)];
      assert.ok(seen.size === expected.length && expected.every((entity) => seen.has(entity)));
      const near = world.monsters.filter((monster) => distance(monster, hero) <= VIEW);
      assert.ok(near.every(({ entity }) => seen.has(entity)));
      assert.equal(hero.entity.x, Math.round(hero.x * STEPS_PER_TILE));
    }
  }
});

test("monsters in sight close in, and far ones stroll near home", () => {
  const world = populate(1, 2000);
  const [hero] = world.heroes;
  const near = world.monsters.filter((monster) => distance(monster, hero) < SIGHT - 1);
  const far = world.monsters.filter((monster) => distance(monster, hero) > SIGHT + WANDER);
  for (let tick = 0; tick < 200; tick++) world.step();
  assert.ok(near.length > 0 && near.every((monster) => distance(monster, hero) <= REACH));
  const strayed = far.map((monster) => distance(monster, monster.home));
  assert.ok(strayed.every((tiles) => tiles > 0 && tiles <= WANDER));
});
