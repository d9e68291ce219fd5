import assert from "node:assert/strict";
import { test } from "node:test";

import { UsageError, parseOptions } from "../src/options.js";
import { parseCoreList, parseCpuSeconds, parseIdleSeconds } from "../src/proc.js";

test("the soak runs only when asked for", () => {
  assert.ok(!parseOptions([]).parts.has("soak"));
  assert.deepEqual([...parseOptions(["--only", "spot", "--soak"]).parts], ["spot", "soak"]);
});

test("bad options name their cause", () => {
  for (const [args, cause] of [
    [["--only", "spot,constructor"], /unknown part "constructor"; the parts are peer/],
    [["--maps", "no-such-folder"], /no den520d\.map in/],
    [["--cores", "1,1"], /two different cores/],
    [["--fast"], /--fast/],
  ]) {
    const isClear = (error) => error instanceof UsageError && cause.test(error.message);
    assert.throws(() => parseOptions(args), isClear);
  }
});

test("/proc is read by field, whatever a process is called", () => {
  assert.equal(parseCpuSeconds("7 (a) b c) S 1 7 7 0 -1 4194304 90 0 0 0 150 25 8 9 20 0"), 1.75);
  const stat = "cpu  9 9 9 999 9\ncpu1 1 2 3 400 50 6\ncpu10 1 2 3 7000 0 6\ncpu2 1 2 3 100 0 6\n";
  assert.equal(parseIdleSeconds(stat, [1, 2]), 5.5);
  assert.deepEqual(parseCoreList("0-2,8"), [0, 1, 2, 8]);
});
