// Costs, rolls, channels and effects, against what a real room made of the same inputs.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Feed } from "../src/sdk/internal/playback/feed.js";
import { Forecast } from "../src/sdk/internal/prediction/forecast.js";
import { manaAt } from "../src/sdk/internal/prediction/skills.js";
import { FakeRoom } from "./support/fake-room.js";
import { ability, record, varints } from "./support/fixtures.js";
import { prediction } from "./support/vectors.js";

/** Ticks of a round trip of 400 ms. */
const AHEAD = 8;

test("from any snapshot, the hero is foreseen as the server then has it", () => {
  const feed = new Feed();
  const { welcome } = prediction;
  feed.readMessage({ type: "welcome", ...welcome });
  const ticks = prediction.ticks.map(([x, y, use, hex]) => ({
    intent: { move: { x, y }, use: use ?? undefined },
    ...feed.readSnapshot(Buffer.from(hex, "hex")),
  }));

  const seen = new Set();
  let forecast = null;
  ticks.forEach(({ scene, snapshot, entities, intent }, from) => {
    const entity = entities.get(welcome.hero);
    entity.effects?.forEach((effect) => seen.add(effect));
    forecast = new Forecast(scene, snapshot, snapshot.own, entity, forecast, [intent]);
    const next = ticks.slice(from + 1, from + 1 + AHEAD);
    const inputs = next.map((it) => ({ beat: it.snapshot.tick, intent: it.intent }));
    next.forEach(({ snapshot: { tick, own } }, nth) => {
      const hero = forecast.heroAt(tick, 0, inputs.slice(0, nth + 1));
      const about = `tick ${tick}, from ${snapshot.tick}`;
      // One effect laid over another is rounded twice.
      const { x, y } = hero.motion.at;
      assert.ok(Math.hypot(x - own.at.x, y - own.at.y) <= 2 * AHEAD, `the place at ${about}`);
      assert.equal(hero.mana(tick), manaAt(own.mana, tick, welcome.tick_rate) / 1000, about);
      assert.deepEqual([...hero.readyAt.values()], own.readyAt.slice(0, hero.readyAt.size), about);
    });
  });
  assert.deepEqual([...seen].sort(), ["channel", "dodge", "haste", "root", "slow", "stun"]);
});

/** A room so far off that it has heard nothing while these tests look. Its hero has 10 mana. */
async function farRoom(t, ...abilities) {
  const play = await FakeRoom.join(t, { delay: 150 });
  const own = Buffer.from(JSON.stringify({ abilities }));
  play.room.privateRecords.push(
    record(6, [...varints(own.length), ...own]),
    record(7, varints(10_000, 0, 10, 0)),
  );
  await play.server.run(1000, () => play.game.frame());
  play.room.up.stalledUntil = Infinity;
  return play;
}

test("mana is spent at the press, and what it cannot pay for gives way", async (t) => {
  const dear = { ...ability("strike", "arc", 0.05), windup: 0, cost: 6 };
  const { server, game } = await farRoom(t, dear, { ...ability("fan", "arc", 9), cost: 1 });
  const blows = [];
  game.on("attack", (blow) => blows.push(blow.ability));
  assert.deepEqual([game.own.mana, game.own.max_mana], [10, 10]);
  game.control({ use: "strike" });
  await server.run(16, () => game.frame());
  assert.equal(game.own.mana, 4);
  game.control({ use: ["strike", "fan"] });
  await server.run(400, () => game.frame());
  assert.deepEqual([blows, game.own.mana], [["strike", "fan"], 3]);
});

test("the hero's beam is drawn at once, to the wall, for as long as it is held", async (t) => {
  const beam = { ...ability("strike", "line", 1), windup: 0, range: 9, width: 0.5 };
  const { server, game } = await farRoom(t, { ...beam, channel: 3, every: 0.2, hold: true });
  game.control({ use: "strike", aim: 90 });
  await server.run(120, () => game.frame());
  const { beams, areas, hero } = game.frame();
  assert.deepEqual([beams.length, areas, hero.effects], [1, [], ["channel"]]);
  assert.ok(beams[0].aim === 90 && Math.abs(beams[0].reach - 3.5) <= 0.11);
  game.control({ use: null });
  await server.run(100, () => game.frame());
  assert.deepEqual([game.frame().beams, game.frame().hero.effects], [[], undefined]);
});

test("an area ages between snapshots, and its landing is announced once", async (t) => {
  const { server, room, game } = await FakeRoom.join(t);
  await server.run(500, () => game.frame());
  const [began, ages, landings] = [room.tick + 1, [], []];
  game.on("land", ({ id, x, reach }) => landings.push([id, x, reach]));
  server.tasks.push(() => {
    const age = room.tick + 1 - began;
    const area = [9, 64, 64, ...varints(0, 0, 0, 8192, 0, 0, age, 4, 2)];
    room.records = age <= 6 ? [record(8, area)] : [];
  });
  await server.run(800, () => ages.push(...game.frame().areas.map(({ age }) => age)));
  assert.deepEqual([landings, game.frame().areas], [[[9, 2, 2]], []]);
  assert.ok(new Set(ages).size > 14 && ages.every((age, nth) => age >= (ages[nth - 1] ?? 0)));
});
