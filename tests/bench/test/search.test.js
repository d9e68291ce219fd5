import assert from "node:assert/strict";
import { test } from "node:test";

import { FULL } from "../src/plan.js";
import { bracket, nextSize } from "../src/search.js";
import { trial } from "./support.js";

function search(capacity, first) {
  const trials = [];
  for (let size = first; size && trials.length <= FULL.search.trials;) {
    trials.push(trial("Pincer", size, { faults: size > capacity ? ["slow"] : [] }));
    size = nextSize(trials, FULL.search);
  }
  return trials;
}

test("the search ends within a tenth of the limit, and tries no size twice", () => {
  for (let capacity = 250; capacity < 8000; capacity += 37) {
    const trials = search(capacity, 1000);
    const { held, failed } = bracket(trials);
    assert.ok(held.size <= capacity && capacity < failed.size);
    assert.ok(failed.size <= held.size * 1.1, `${held.size} to ${failed.size}`);
    assert.equal(new Set(trials.map(({ size }) => size)).size, trials.length);
  }
});

test("the search stays in bounds when everything or nothing holds", () => {
  assert.equal(search(Infinity, 1000).at(-1).size, FULL.search.most);
  assert.equal(search(0, 40).at(-1).size, FULL.search.step);
});

test("a size that held above a failure does not count", () => {
  const trials = [trial("Pincer", 900), trial("Pincer", 500, { faults: ["slow"] })];
  assert.equal(bracket(trials).held, undefined);
  assert.equal(bracket([...trials, trial("Pincer", 250)]).held.size, 250);
});
