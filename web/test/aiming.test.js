import assert from "node:assert/strict";
import { test } from "node:test";
import { Ailments } from "../src/game/ailments.js";
import { Aiming, landing } from "../src/game/aiming.js";

const ABILITIES = [
  { name: "strike" },
  { name: "meteor", origin: "aim" },
  { name: "rain", origin: "aim", hold: true },
];

/** Gives what is asked of the hero when these slots are held, with the pointer at x. */
function player() {
  const aiming = new Aiming();
  let now = 0;
  return (slots, x, isCancelled = false) => {
    const held = { abilities: ABILITIES, slots, isCancelled };
    const { use, at } = aiming.update(held, () => ({ x, y: 0 }), (now += 250));
    return [use.map(({ name }) => name).join(), at?.x, aiming.preview?.at.x];
  };
}

test("a spell is aimed while it is held, and cast where it was when it is let go", () => {
  const hold = player();
  assert.deepEqual(hold([1, 0], 3), ["strike", undefined, 3]);
  assert.deepEqual(hold([1, 0], 4), ["strike", undefined, 4]);
  assert.deepEqual(hold([0], 9), ["meteor,strike", 4, undefined]);
  assert.deepEqual(hold([], 9), ["", 4, undefined]);
  assert.deepEqual(hold([], 9), ["", undefined, undefined]);
});

test("a spell that is called off is not cast", () => {
  const hold = player();
  hold([1], 3);
  assert.deepEqual(hold([], 3, true), ["", undefined, undefined]);
});

test("a channel that must be held is cast at the press, and follows the aim", () => {
  const hold = player();
  assert.deepEqual(
    [hold([2], 3), hold([2], 5)],
    [
      ["rain", 3, 3],
      ["rain", 5, 5],
    ],
  );
  assert.equal(hold([], 5)[0], "");
});

test("an aim is held to the range, and stops at a wall", () => {
  const [map, hero] = [
    { groundAt: (x) => ({ blocks: x < 2 ? ["shots"] : [] }) },
    { x: 4, y: 4, radius: 0.5 },
  ];
  const x = (angle, distance) => landing(map, hero, { range: 5 }, angle, distance).x;
  assert.deepEqual([x(0, 3), x(0, 30)], [7, 9.5]);
  assert.ok(Math.abs(x(Math.PI, 5) - 2) <= 0.25);
});

test("an effect's mark follows from what it does, unless its look says otherwise", () => {
  const ailments = new Ailments([
    { name: "venom", damage: 5 },
    { name: "weak", damage_dealt: 0.5 },
    { name: "ward", shield: 9, look: { figure: "sparkles", label: "Warded" } },
    { name: "secret", look: { figure: "none" } },
  ]);
  const statuses = ["venom", "weak", "ward", "secret", "unknown"].map((name) => ({ name }));
  const marks = ailments.of({ statuses, effects: ["damage", "shield", "slow", "dodge"] });
  assert.deepEqual(
    marks.map(({ figure, label }) => `${label}: ${figure}`),
    ["Venom: bubbles", "Weak: down", "Warded: sparkles", "Slowed: ice"],
  );
});
