import assert from "node:assert/strict";
import { test } from "node:test";
import { buttonsOf } from "../src/game/fields.js";
import { Pad } from "../src/game/input/gamepad.js";
import { Keyboard } from "../src/game/input/keyboard.js";

const IDLE = { move: [0, 0], aim: null, slots: [], buttons: 0 };

function desk(actions = { choose: () => false }) {
  const window = Object.assign(new EventTarget(), { document: new EventTarget() });
  const canvas = Object.assign(new EventTarget(), { setPointerCapture() {} });
  const fire = (target, type, rest) => target.dispatchEvent(Object.assign(new Event(type), rest));
  return {
    controls: new Keyboard({ window, canvas, actions, signal: new AbortController().signal }),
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

test("a tap between two frames counts once", () => {
  const { controls, down, up } = desk();
  down("Space");
  up("Space");
  assert.deepEqual(controls.read().slots, [0]);
  controls.endFrame();
  assert.deepEqual(controls.read().slots, []);
});

test("a second mouse button is seen while the first is held", () => {
  const { controls, mouse } = desk();
  mouse("pointerdown", 1);
  mouse("pointermove", 3);
  assert.deepEqual(controls.read().slots, [1, 0]);
  mouse("pointerup", 0);
  controls.endFrame();
  assert.deepEqual(controls.read(), IDLE);
});

for (const leave of ["blur", "hide"]) {
  test(`no key sticks after a ${leave}`, () => {
    const user = desk();
    user.down("KeyD");
    user.mouse("pointerdown", 1);
    user[leave]();
    assert.deepEqual(user.controls.read(), { ...IDLE, isCancelled: true });
  });
}

test("the browser's shortcuts do not move the hero", () => {
  const { controls, down } = desk();
  down("KeyD", { ctrlKey: true });
  assert.deepEqual(controls.read(), IDLE);
});

test("a number chooses from a menu if there is one, and else uses an ability", () => {
  const { controls, down } = desk({ choose: (option) => option < 2 });
  down("Digit2");
  down("Digit2", { repeat: true });
  down("Digit3");
  assert.deepEqual(controls.read().slots, [2]);
});

test("a game's own key outranks the client's", () => {
  const { controls, down } = desk({ interact: () => assert.fail("E is the game's") });
  controls.scriptButtons = buttonsOf("Q=Ready, E=Dig");
  down("KeyQ");
  down("KeyE");
  assert.deepEqual(controls.read(), { ...IDLE, buttons: 3 });
});

test("a game's own key is let go at once, so that two presses in a frame are two", () => {
  const { controls, down, up } = desk();
  controls.scriptButtons = buttonsOf("Q=Ready");
  const read = [down, up, down, up].map((move) => (move("KeyQ"), controls.read()));
  assert.deepEqual(read, [{ ...IDLE, buttons: 1 }, IDLE, { ...IDLE, buttons: 1 }, IDLE]);
});

const gamepad = (axes, ...down) => ({
  axes,
  buttons: Array.from({ length: 16 }, (_, index) => ({ pressed: down.includes(index) })),
});

test("a stick that drifts does nothing, and one at its rim is full speed", () => {
  const pad = new Pad({});
  assert.equal(pad.read([null, gamepad([0.1, -0.1, 0.15, NaN])]), null);
  assert.deepEqual(pad.read([null, gamepad([0.9, 0, 0, 1])]), {
    ...IDLE,
    move: [1, 0],
    aim: 90,
    tilt: 1,
  });
});

test("a gamepad's button acts once for as long as it is held", () => {
  let uses = 0;
  const pad = new Pad({ confirm: () => false, interact: () => uses++ });
  for (const down of [[3], [3], [], [3]]) pad.read([gamepad([], ...down)]);
  assert.equal(uses, 2);
});

test("each of 32 abilities has a key, and Escape lets go of them until the next press", () => {
  const { controls, down, mouse } = desk();
  ["Digit0", "Minus", "KeyR", "BracketLeft", "KeyD"].forEach((code) => down(code));
  mouse("pointerdown", 2);
  assert.deepEqual(controls.read().slots, [1, 31, 12, 10, 9]);
  down("Escape");
  down("KeyR", { repeat: true });
  mouse("pointermove", 2);
  assert.deepEqual(controls.read(), { ...IDLE, move: [1, 0], isCancelled: true });
});

test("a gamepad reaches every ability", () => {
  const pad = new Pad({ browse: () => false });
  const [A, X, LB, LEFT, RIGHT] = [0, 2, 4, 14, 15];
  const slots = (...down) => pad.read([gamepad([], ...down)]).slots;
  pad.abilities = 5;
  assert.deepEqual([slots(A), slots(X), slots(RIGHT, LB)], [[4], [1], [3]]);
  pad.abilities = 9;
  assert.deepEqual(
    [slots(LEFT, LB), slots(RIGHT, LB), slots(LB), slots(RIGHT, LB)],
    [[8], [3], [3], [7]],
  );
  assert.deepEqual(pad.labels, ["RT", "LT", "RB", "", "A", "X", "B", "LB", ""]);
});

test("Y calls off a gamepad's aimed spell until its next press, and interacts otherwise", () => {
  let uses = 0;
  const pad = new Pad({ confirm: () => false, interact: () => uses++ });
  const [Y, LT, RT] = [3, 6, 7];
  const read = (...down) => pad.read([gamepad([], ...down)]);
  pad.castsOnRelease = [false, true];
  assert.deepEqual(read(LT, RT).slots, [1, 0]);
  assert.deepEqual(read(LT, RT, Y), { ...IDLE, slots: [0], isCancelled: true });
  assert.deepEqual([read(LT), uses], [IDLE, 0]);
  assert.deepEqual([read(LT, Y), uses], [IDLE, 1]);
  assert.deepEqual([read(), read(LT).slots], [null, [1]]);
});
