import assert from "node:assert/strict";
import { test } from "node:test";
import { FakeRoom } from "./support/fake-room.js";
import { fakePage } from "./support/fake-server.js";
import { object, record, seeded } from "./support/fixtures.js";

const FAR = { delay: 150, jitter: 40 };
/** Tiles that the hero walks in one frame of 16 ms. */
const STRIDE = 0.08;

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const truePlace = ({ hero: { at } }) => ({ x: at.x / 4096, y: at.y / 4096 });
const near = (actual, expected, within) =>
  assert.ok(Math.abs(actual - expected) <= within, `${actual} is not ${expected} ± ${within}`);

/** Runs, and gives how far the drawn hero went in each frame. */
async function strides({ server, game }, milliseconds, eachFrame = () => {}) {
  let last = game.frame().hero;
  const found = [];
  await server.run(milliseconds, () => {
    eachFrame();
    const { hero } = game.frame();
    found.push(distance(hero, last));
    last = hero;
  });
  return found;
}

/** Turns at random about three times a second. */
function wander(game) {
  const random = seeded(3);
  return () => {
    if (random() < 0.05) game.control({ move: [random() * 3 - 1.5, random() * 3 - 1.5] });
  };
}

async function assertAgreed({ server, room, game }) {
  game.control({ move: null, use: null });
  await server.run(2000, () => game.frame());
  near(distance(game.frame().hero, truePlace(room)), 0, 1e-6);
}

test("the hero sets off, turns and stops in the next frame, wherever in a tick that is", async (t) => {
  const { server, game } = await FakeRoom.join(t, FAR);
  for (let round = 0; round < 50; round++) {
    for (const move of [
      [1, 0],
      [0, 1],
      [0, 0],
      [-1, 0],
      [0, -1],
      [0, 0],
    ]) {
      const before = game.frame().hero;
      game.control({ move });
      await server.run(16);
      const { x, y } = game.frame().hero;
      near(
        distance(
          { x: x - before.x, y: y - before.y },
          { x: move[0] * STRIDE, y: move[1] * STRIDE },
        ),
        0,
        0.004,
      );
      await server.run(round);
    }
  }
  assert.equal(game.stats.corrections, 0);
});

const GAITS = {
  free: {},
  four_way: { gait: "four_way" },
  tile: { gait: "tile", diagonals: true },
  "tile, with no diagonals": { gait: "tile", diagonals: false },
};
for (const [name, gait] of Object.entries(GAITS)) {
  test(`wandering among walls needs no correction: ${name}`, async (t) => {
    const play = await FakeRoom.join(t, { ...FAR, ...gait });
    const walked = await strides(play, 30_000, wander(play.game));
    assert.ok(walked.reduce((sum, stride) => sum + stride) > 50);
    assert.deepEqual([play.game.stats.corrections, play.room.dropped], [0, 0]);
    await assertAgreed(play);
  });
}

/** Keeps the hero running, to and fro along a row. */
function pace(game) {
  game.control({ move: [1, 0] });
  return () => {
    const { x } = game.frame().hero;
    if (x > 28 || x < 3) game.control({ move: [x < 3 ? 1 : -1, 0] });
  };
}

for (const link of [{}, FAR, { delay: 400, jitter: 40 }]) {
  test(`it runs evenly and at full speed, ${link.delay ?? 0} ms from the server`, async (t) => {
    const play = await FakeRoom.join(t, link);
    const turn = pace(play.game);
    await play.server.run(3000, turn);
    const from = play.room.applied.length;
    let last = play.game.frame().hero;
    await play.server.run(17, () => (last = play.game.frame().hero));
    await play.server.run(20_000, () => {
      const { hero } = play.game.frame();
      near(distance(hero, last), STRIDE, STRIDE * 0.05);
      last = hero;
      turn();
    });
    near(play.room.applied.length - from, 400, 8);
    near(play.game.stats.ping, 2 * (link.delay ?? 0) + 25, 45);
  });
}

const FAULTS = {
  "the client's clock runs a tenth fast": ({ room }) => (room.period = 55),
  "the room runs at a quarter of its speed": ({ room }) => (room.period = 200),
  "the room stops for 2 s": async ({ room, server }) => {
    room.period = 2000;
    await server.run(2000);
    room.period = 50;
  },
  "inputs are held up for 3 s": ({ room, server }) => (room.up.stalledUntil = server.now + 3000),
  "snapshots are held up for 3 s": ({ room, server }) =>
    (room.down.stalledUntil = server.now + 3000),
};
for (const [name, cause] of Object.entries(FAULTS)) {
  test(`no input is dropped when ${name}`, async (t) => {
    const play = await FakeRoom.join(t, FAR);
    const turn = pace(play.game);
    await play.server.run(2000, turn);
    await cause(play);
    const [applied, tick] = [play.room.applied.length, play.room.tick];
    await play.server.run(20_000, turn);
    assert.deepEqual([play.room.dropped, play.game.stats.corrections], [0, 0]);
    assert.ok(play.room.applied.length - applied > (play.room.tick - tick) * 0.75);
    await assertAgreed(play);
  });
}

test("a change of speed is one correction, which is not seen as a jump", async (t) => {
  const play = await FakeRoom.join(t, { delay: 150 });
  play.game.control({ move: [1, 0] });
  await play.server.run(1000);
  play.room.step = 512;
  const walked = await strides(play, 1500);
  assert.equal(play.game.stats.corrections, 1);
  assert.ok(Math.max(...walked) < 1.5 * STRIDE);
  near(walked.at(-1), STRIDE / 2, 0.002);
  await assertAgreed(play);
});

test("a teleport is drawn at once, for the hero and for others", async (t) => {
  const play = await FakeRoom.join(t, FAR);
  const { server, room, game } = play;
  room.monsters = [{ id: 7, x: 2, y: 2 }];
  await server.run(1000);
  const places = new Set();
  const look = () => places.add([1, 7].map((id) => game.frame().entities.get(id).x).join());
  look();
  room.hero = { at: { x: 6.5 * 4096, y: 4.5 * 4096 }, boundFor: null };
  await server.run(1000, look);
  room.monsters[0].x = 20;
  await server.run(1000, look);
  assert.deepEqual([...places], ["4.5,2", "6.5,2", "6.5,20"]);
  assert.equal(game.stats.corrections, 0);
});

test("on a steady link, dashes are predicted exactly", async (t) => {
  const play = await FakeRoom.join(t, { delay: 150 });
  await play.server.run(1000);
  play.game.control({ use: "dash" });
  await strides(play, 10_000, wander(play.game));
  play.game.control({ aim: 37 });
  await strides(play, 10_000, wander(play.game));
  assert.equal(play.room.begun.length, 10);
  assert.equal(play.game.stats.corrections, 0);
  await assertAgreed(play);
});

test("haste begins and ends with no correction, and jitter does not jolt it", async (t) => {
  for (const jitter of [0, 40]) {
    await t.test(`give or take ${jitter} ms`, async (part) => {
      const abilities = ["strike", "dash", "fan", "sprint"];
      const play = await FakeRoom.join(part, { delay: 150, jitter, abilities });
      await play.server.run(1000);
      play.game.control({ use: "sprint", move: [1, 0] });
      const walked = (await strides(play, 4000)).slice(1);
      assert.equal(play.room.begun.length, 4);
      near(Math.max(...walked), 1.5 * STRIDE, jitter ? STRIDE / 2 : 0.005);
      near(Math.min(...walked), STRIDE, jitter ? STRIDE / 2 : 0.005);
      if (!jitter) assert.equal(play.game.stats.corrections, 0);
      await assertAgreed(play);
    });
  }
});

test("a dash is drawn before the server has heard of it, and jitter does not jolt it", async (t) => {
  const play = await FakeRoom.join(t, { delay: 400, jitter: 40 });
  await play.server.run(2000);
  play.game.control({ use: "dash", aim: 0 });
  await strides(play, 350);
  assert.deepEqual(play.room.begun, []);
  assert.ok(play.game.frame().hero.x > 5.5);
  const walked = await strides(play, 10_000, wander(play.game));
  assert.ok(Math.max(...walked) < 5 * STRIDE);
  await assertAgreed(play);
});

test("a blow is announced once, when it is drawn, and its cooldown starts at the press", async (t) => {
  const { server, room, game } = await FakeRoom.join(t, FAR);
  await server.run(1000, () => game.frame());
  const [pressed, blows] = [server.now, []];
  game.on("attack", ({ ability }) => blows.push([ability, server.now - pressed]));
  assert.deepEqual(game.own.cooldowns, { strike: 0, dash: 0 });
  game.control({ use: "strike" });
  game.control({ use: null });
  await server.run(16);
  assert.deepEqual([game.frame().hero.state, game.frame().hero.ability], ["attack", "strike"]);
  near(game.own.cooldowns.strike, 1.2, 0.06);

  await server.run(2000, () => game.frame());
  assert.deepEqual([blows.length, room.begun.length], [1, 1]);
  near(blows[0][1], 235, 35);
  assert.deepEqual([game.frame().hero.state, game.own.cooldowns.strike], ["idle", 0]);
});

test("the hero's bolts fly from its blow, in place of the server's, to what is on screen", async (t) => {
  const { server, room, game } = await FakeRoom.join(t, {
    ...FAR,
    abilities: ["strike", "dash", "fan"],
  });
  room.monsters = [{ id: 7, x: 9.5, y: 4.5 }];
  await server.run(1000, () => game.frame());
  const [ends, ids] = [[], new Set()];
  game.on("bolt_end", (end) => ends.push(end));
  game.control({ use: "fan", aim: 0 });
  game.control({ use: null });
  await server.run(280);
  const { bolts } = game.frame();
  assert.deepEqual(
    bolts.map(({ velocity }) => velocity.map((part) => Math.round(part) + 0)),
    [
      [0, -10],
      [10, 0],
      [0, 10],
    ],
  );
  assert.ok(bolts.every((bolt) => distance(bolt, truePlace(room)) < 1));

  await server.run(2000, () => game.frame().bolts.forEach(({ id }) => ids.add(id)));
  assert.deepEqual([[...ids], room.begun.length, ends.length], [[-1, -2, -3], 1, 3]);
  const [up, ahead, down] = ends.sort((a, b) => b.bolt - a.bolt);
  near(up.y, 0, 0.1);
  near(ahead.x, 9.5 - 0.35, 0.1);
  near(down.y, 8, 0.1);
});

test("a held ability is used as often as it can be, and does not block another", async (t) => {
  const { server, room, game } = await FakeRoom.join(t, FAR);
  await server.run(1000);
  let blows = 0;
  game.on("attack", () => blows++);
  game.control({ use: ["strike", "dash"] });
  await server.run(12_000, () => game.frame());
  game.control({ use: null });
  await server.run(2000, () => game.frame());
  const count = (wanted) => room.begun.filter(([name]) => name === wanted).length;
  assert.ok(count("strike") >= 9 && count("dash") >= 5, JSON.stringify(room.begun));
  assert.equal(blows, room.begun.length);
  assert.throws(() => game.control({ use: "fly" }), /no ability "fly"/);
});

test("a press a little early waits for its ability, and one much too early is forgotten", async (t) => {
  const { server, room, game } = await FakeRoom.join(t, FAR);
  for (const wait of [1000, 500, 550]) {
    await server.run(wait);
    game.control({ use: "strike" });
    game.control({ use: null });
  }
  await server.run(3000);
  assert.equal(room.begun.length, 2);
  near(room.begun[1][1] - room.begun[0][1], 24.5, 0.5);
});

test("a button or a step that is let go within a tick still counts", async (t) => {
  const { server, room, game } = await FakeRoom.join(t, { gait: "tile" });
  game.control({ buttons: 2 ** 31 + 1, move: [1, 0] });
  game.control({ buttons: 0, move: [0, 0] });
  await server.run(1000);
  assert.deepEqual(
    room.applied.slice(0, 2).map(({ buttons }) => buttons),
    [2 ** 31 + 1, undefined],
  );
  assert.deepEqual(truePlace(room), { x: 5.5, y: 4.5 });
});

/** The buttons of each input that changed them. */
const changesOf = ({ applied }) =>
  applied.map(({ buttons = 0 }) => buttons).filter((it, at, all) => it !== (all[at - 1] ?? 0));

test("presses in one tick, or in ticks that follow each other, stay apart", async (t) => {
  const { server, room, game } = await FakeRoom.join(t, FAR);
  for (const gap of [0, 10, 25, 50, 75]) {
    room.applied = [];
    for (let press = 0; press < 3; press++) {
      for (const buttons of [1, 1, null]) game.control({ buttons });
      await server.run(gap);
    }
    await server.run(1000);
    assert.deepEqual(changesOf(room), [1, 0, 1, 0, 1, 0], `${gap} ms apart`);
  }
});

test("buttons that change together share an input, and a held one can be pressed anew", async (t) => {
  const { server, room, game } = await FakeRoom.join(t);
  for (const buttons of [1, 3, 7]) game.control({ buttons });
  await server.run(200);
  for (const buttons of [6, 7]) game.control({ buttons });
  await server.run(200);
  assert.deepEqual(changesOf(room), [7, 6, 7]);
});

test("a flood of presses is cut short, and ends with what is held", async (t) => {
  const { server, room, game } = await FakeRoom.join(t);
  for (let change = 1; change <= 1001; change++) game.control({ buttons: change % 2 });
  await server.run(2000);
  assert.deepEqual([changesOf(room).length, room.applied.at(-1).buttons], [31, 1]);
});

test("wild numbers move nothing that they should not", async (t) => {
  const play = await FakeRoom.join(t);
  play.game.control({ move: [NaN, 1e39], aim: Infinity, at: [-1e39, NaN], target: -1 });
  const walked = await strides(play, 300);
  assert.ok(walked.every((stride) => stride < STRIDE * 1.01) && play.game.frame().hero.y > 5.5);
  await assertAgreed(play);
});

test("each input says which tick was on the screen", async (t) => {
  const { server, room, game } = await FakeRoom.join(t);
  const [shown, { onInput }] = [[], server.socket];
  let { tick } = game.frame();
  server.socket.onInput = (frame) => (shown.push(Math.floor(tick)), onInput(frame));
  game.control({ move: [1, 0] });
  await server.run(2000, () => ({ tick } = game.frame()));
  assert.ok(room.applied.length > 35);
  assert.deepEqual(
    room.applied.map(({ seen }) => seen),
    shown.slice(0, room.applied.length),
  );
});

test("in a paused room the hero stands", async (t) => {
  const play = await FakeRoom.join(t, FAR);
  play.room.paused = true;
  play.room.privateRecords.push(record(5, object({ paused: true })));
  await play.server.run(500);
  play.game.control({ move: [1, 0] });
  assert.equal(Math.max(...(await strides(play, 1000))), 0);
  assert.ok(play.game.room.paused);
});

test("an idle hero sends little, and a hidden one lets go and sends nothing", async (t) => {
  const page = fakePage(t);
  const { server, room, game } = await FakeRoom.join(t);
  await server.run(5000);
  near(room.applied.length, 20, 1);

  game.control({ move: [1, 0], buttons: 1 });
  await server.run(200);
  page.hide(true);
  await server.run(200);
  const [count, place] = [room.applied.length, truePlace(room)];
  assert.equal(room.applied.at(-1).buttons, undefined);
  game.control({ move: [1, 0] });
  await server.run(180_000);
  assert.deepEqual([room.applied.length, game.state], [count, "playing"]);
  page.hide(false);
  await server.run(1000, () => game.frame());
  assert.deepEqual(truePlace(room), place);
});

test("after a sleep, the missed inputs are not made up", async (t) => {
  const { server, room, game } = await FakeRoom.join(t);
  game.control({ move: [1, 0] });
  await server.run(500);
  const count = room.applied.length;
  server.now += 60_000;
  await server.run(200);
  near(room.applied.length - count, 4, 2);
});
