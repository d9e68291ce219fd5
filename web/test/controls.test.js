import assert from "node:assert/strict";
import { test } from "node:test";
import { Catalog } from "../src/game/catalog.js";
import { Controls } from "../src/game/controls.js";
import { Cooldowns } from "../src/game/cooldowns.js";
import { welcome } from "./support/fixtures.js";

const IDLE = { move: [0, 0], slots: [] };

function desk() {
  const window = Object.assign(new EventTarget(), { document: new EventTarget() });
  const canvas = Object.assign(new EventTarget(), { setPointerCapture() {} });
  const fire = (target, type, rest) => target.dispatchEvent(Object.assign(new Event(type), rest));
  return {
    controls: new Controls({ window, canvas, signal: new AbortController().signal }),
    down: (code, rest) => fire(window, "keydown", { code, ...rest }),
    up: (code) => fire(window, "keyup", { code }),
    mouse: (type, buttons) => fire(canvas, type, { buttons }),
    blur: () => fire(window, "blur"),
    hide: () => fire(window.document, "visibilitychange"),
  };
}

test("a diagonal is no faster, twin keys count once, and opposite keys cancel", () => {
  const { controls, down } = desk();
  ["KeyW", "ArrowUp", "KeyD"].forEach((code) => down(code));
  assert.deepEqual(controls.read().move, [1 / Math.SQRT2, -1 / Math.SQRT2]);
  down("KeyA");
  assert.deepEqual(controls.read().move, [0, -1]);
});

test("a tap between two ticks counts once", () => {
  const { controls, down, up } = desk();
  down("Space");
  up("Space");
  assert.deepEqual([controls.read().slots, controls.read().slots], [[0], []]);
});

test("a second mouse button is seen while the first is held", () => {
  const { controls, mouse } = desk();
  mouse("pointerdown", 1);
  mouse("pointermove", 3);
  assert.deepEqual(controls.read().slots, [1, 0]);
  mouse("pointerup", 0);
  assert.deepEqual(controls.read(), IDLE);
});

for (const leave of ["blur", "hide"]) {
  test(`no key sticks after a ${leave}`, () => {
    const user = desk();
    user.down("KeyD");
    user.mouse("pointerdown", 1);
    user[leave]();
    assert.deepEqual(user.controls.read(), IDLE);
  });
}

test("the browser's shortcuts do not move the hero", () => {
  const { controls, down } = desk();
  down("KeyD", { ctrlKey: true });
  assert.deepEqual(controls.read(), IDLE);
});

const blow = (tick, by, ability) => ({ tick, events: [{ type: "attack", by, ability }] });

test("a cooldown runs from the hero's own blow", () => {
  const cooldowns = new Cooldowns(new Catalog(welcome()));
  cooldowns.observe(blow(100, 1, "shot"));
  cooldowns.observe(blow(100, 2, "strike"));
  assert.deepEqual(cooldowns.readiness(110), [1, 0.25]);
});

test("a held ability that is cooling down does not block a ready one", () => {
  const cooldowns = new Cooldowns(new Catalog(welcome()));
  cooldowns.observe(blow(100, 1, "shot"));
  assert.equal(cooldowns.choose([1, 0], 101), "strike");
});

test("a press is repeated for a moment, or until its blow falls", () => {
  const cooldowns = new Cooldowns(new Catalog(welcome()));
  assert.equal(cooldowns.choose([7], 1), undefined);
  const asked = [cooldowns.choose([1], 10), cooldowns.choose([], 12), cooldowns.choose([], 20)];
  assert.deepEqual(asked, ["shot", "shot", undefined]);
  cooldowns.choose([0], 30);
  cooldowns.observe(blow(31, 1, "strike"));
  assert.equal(cooldowns.choose([], 32), undefined);
});
