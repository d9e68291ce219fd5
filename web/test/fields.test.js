import assert from "node:assert/strict";
import { test } from "node:test";
import { boardOf, buttonsOf, menuOf, rowsOf, textOf } from "../src/game/fields.js";

const JUNK = [undefined, null, 7, true, "text", [], {}, [null, 3, [[]], { label: {} }]];

test("a field of the wrong shape shows nothing", () => {
  for (const junk of JUNK) {
    assert.deepEqual(rowsOf(junk), []);
    assert.deepEqual(boardOf({ title: [], rows: junk }), { title: "", rows: [] });
    assert.equal(menuOf(junk), null);
    assert.equal(menuOf({ options: junk }), null);
    assert.deepEqual(menuOf({ grids: [{ items: junk }] }).grids[0].items, []);
    assert.deepEqual(buttonsOf(junk), []);
  }
});

test("a row is a bar only with two numbers that make one", () => {
  const rows = rowsOf([
    { label: "XP", value: 1, max: 4 },
    { label: "Zero", value: 0, max: 0 },
    { label: "Words", value: "many", max: 4 },
    { label: "Third", value: 1 / 3 },
  ]);
  assert.deepEqual(
    rows.map(({ value, share }) => [value, share]),
    [
      ["1 / 4", 0.25],
      ["0", null],
      ["many", null],
      ["0.33", null],
    ],
  );
});

test("long lists and texts are cut", () => {
  assert.equal(rowsOf(Array(1000).fill({ label: "a" })).length, 12);
  assert.equal(menuOf({ options: Array(1000).fill({ label: "a" }) }).options.length, 50);
  assert.equal(textOf("x".repeat(1000), 5), "xxxx…");
});

test("grids are bounded, and an item with no action is shown but not dimmed", () => {
  const items = Array(1000).fill({ label: "Ore", count: 3 });
  const { grids } = menuOf({ grids: Array(9).fill({ slots: 1e12, items }) });
  assert.deepEqual([grids.length, grids[0].slots, grids[0].items.length], [4, 100, 100]);
  const [{ count, disabled, isDim }] = grids[0].items;
  assert.deepEqual([count, disabled, isDim], ["3", true, false]);
});

test("an option that could not be sent is disabled", () => {
  const asks = [
    { message: "a" },
    { request: "b" },
    {},
    { message: 3 },
    { request: "x".repeat(65) },
  ];
  const { options } = menuOf({ options: asks.map((ask) => ({ label: "Go", ...ask })) });
  assert.deepEqual(
    options.map(({ disabled, isRequest }) =>
      disabled ? "off" : isRequest ? "request" : "message",
    ),
    ["message", "request", "off", "off", "off"],
  );
});

test("a game's buttons keep their bits past one that is malformed", () => {
  assert.deepEqual(
    buttonsOf("q=Ready, oops, 1 = Dig deep ,Space=Jump").map(({ code, label, bit }) => [
      code,
      label,
      bit,
    ]),
    [
      ["KeyQ", "Ready", 0],
      ["Digit1", "Dig deep", 2],
      ["Space", "Jump", 3],
    ],
  );
});

test("an option whose name the server would refuse cannot be chosen", () => {
  const isDisabled = (message) =>
    menuOf({ options: [{ label: "A", message }] }).options[0].disabled;
  for (const name of [" ", "a\nb", "a\u2028b", "a\u202eb", "a\u2066b", "a".repeat(65)]) {
    assert.ok(isDisabled(name), JSON.stringify(name));
  }
  assert.ok(!isDisabled("🦀".repeat(64)));
});

test("long text is cut between characters", () => {
  assert.equal(textOf("🦀🦀🦀", 4), "🦀…");
});
