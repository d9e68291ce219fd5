import assert from "node:assert/strict";
import { test } from "node:test";
import { FakeRoom } from "./support/fake-room.js";
import { FakeServer } from "./support/fake-server.js";
import { object, record, snapshot, varints, welcome, whole } from "./support/fixtures.js";

/** Notes events as "type", or "type id" for an entity. */
function listen(game, ...types) {
  const log = [];
  for (const type of types) game.on(type, ({ id }) => log.push(id ? `${type} ${id}` : type));
  return log;
}

/** Puts in a monster whose x is a 32nd of the tick. */
function addWalker({ server, room }) {
  room.monsters = [{ id: 7, x: 0, y: 1 }];
  server.tasks.unshift(() => (room.monsters[0].x = (room.tick + 1) / 32));
}

test("others move evenly, and the delay follows the jitter", async (t) => {
  const play = await FakeRoom.join(t, { delay: 150 });
  const { server, room, game } = play;
  addWalker(play);
  for (const [jitter, least, most] of [
    [0, 50, 60],
    [40, 105, 140],
    [0, 50, 60],
  ]) {
    room.link.jitter = jitter;
    await server.run(4000, () => game.frame());
    assert.ok(game.stats.delay >= least && game.stats.delay <= most, `${game.stats.delay} ms`);
    let [last, uneven] = [game.frame().tick, 0];
    await server.run(9600, () => {
      const { tick, entities } = game.frame();
      assert.ok(Math.abs(entities.get(7).x - tick / 32) < 1e-9 && tick >= last);
      if (Math.abs((tick - last) / 0.32 - 1) > 0.2) uneven++;
      last = tick;
    });
    assert.ok(uneven <= 12, `${uneven} of 600 frames were uneven`);
  }
});

test("when snapshots stop, the picture waits rather than guess, and then catches up", async (t) => {
  const { server, room, game } = await FakeRoom.join(t);
  await server.run(1000, () => game.frame());
  const newest = room.tick;
  room.down.stalledUntil = server.now + 2000;
  await server.run(1900, () => assert.ok(game.frame().tick <= newest));
  await server.run(7000, () => game.frame());
  assert.ok(room.tick - game.frame().tick < 2);
});

test("a bolt flies between snapshots, and no farther than where it ends", async (t) => {
  const { server, room, game } = await FakeRoom.join(t);
  const places = [];
  room.records.push(record(4, varints(9, 1, 0, 0, 20, 8192, 8192, 8192, 0)));
  await server.run(50, () => game.frame());
  room.records.push(record(21, [48, 32, 9]));
  await server.run(300, () => places.push(...game.frame().bolts.map(({ x }) => x)));
  assert.ok(new Set(places).size >= 3 && places.every((x) => x >= 1 && x < 1.5), `${places}`);
});

test("listeners that are added after the join hear of all that came with it", async (t) => {
  const server = new FakeServer(t);
  const { joining } = await server.dial();
  await server.accept();
  server.socket.deliver(welcome());
  server.socket.deliver({ type: "message", name: "hello" });
  for (const tick of [1, 2])
    server.socket.deliver(snapshot(tick, [whole(record(1, [1, 0, 0, 0]))]));
  const game = await joining;
  const log = listen(game, "welcome", "map", "enter", "message");
  assert.equal(game.frame().hero.id, 1);
  assert.deepEqual(log, ["welcome", "map", "enter 1", "message"]);
});

test("events come in the frame that shows their tick", async (t) => {
  const { server, room, game } = await FakeRoom.join(t, { delay: 150, jitter: 40 });
  await server.run(1000, () => game.frame());
  const log = listen(game, "enter", "hit", "message", "leave");
  const tick = room.tick + 1;
  room.monsters = [{ id: 7, x: 2, y: 2 }];
  room.records.push(record(17, [64, 64, 1, 7, 5, 0]));
  room.send({ type: "message", name: "boom" });
  server.tasks.push(() => room.tick === tick + 4 && (room.monsters = []));
  await server.run(1000, () => {
    const before = log.length;
    const frame = game.frame();
    assert.equal(log.length, frame.tick < tick ? 0 : frame.tick < tick + 5 ? 3 : 4);
    assert.ok(before === log.length || frame.tick % 1 < 0.4);
  });
  assert.deepEqual(log, ["enter 7", "hit", "message", "leave 7"]);
});

test("events come with no call of frame", async (t) => {
  const { server, room, game } = await FakeRoom.join(t);
  await server.run(100);
  const log = listen(game, "enter", "chat", "notice");
  room.monsters = [{ id: 7, x: 2, y: 2 }];
  room.send({ type: "chat", from: 1, name: "ada", text: "hi", to: "room" });
  room.send({ type: "notice", code: "announcement", text: "hi" });
  await server.run(200);
  assert.deepEqual(log, ["enter 7", "chat", "notice"]);
});

test("fields are announced when they change, and only then", async (t) => {
  const { server, room, game } = await FakeRoom.join(t);
  const changes = [];
  game.on("fields", ({ of, fields }) => changes.push([of, fields]));
  for (const gold of [5, 5, 6]) {
    room.records.push(record(5, [1, ...object({ team: "red", fields: { gold } })]));
    room.privateRecords.push(record(5, object({ fields: { wave: 1 } })));
    room.privateRecords.push(record(6, object({ fields: { gold } })));
    await server.run(50);
  }
  room.period = 10_000;
  await server.run(300);
  assert.deepEqual(changes, [
    ["entity", { gold: 5 }],
    ["room", { wave: 1 }],
    ["own", { gold: 5 }],
    ["entity", { gold: 6 }],
    ["own", { gold: 6 }],
  ]);
  assert.deepEqual(
    [game.room.fields, game.own.fields, game.frame().hero.team],
    [{ wave: 1 }, { gold: 6 }, "red"],
  );
});

test("a change of map clears the view, and a welcome starts afresh", async (t) => {
  const { server, room, game } = await FakeRoom.join(t, { delay: 150 });
  room.monsters = [{ id: 7, x: 2, y: 2 }];
  await server.run(1000);
  const log = listen(game, "enter", "leave", "map", "welcome");
  assert.ok(game.map.isWall(12.5, 3.5));

  room.monsters = [];
  room.send({ type: "map", map: { ...room.welcome.map, name: "cave", walls: [256] } });
  await server.run(500, () => assert.equal(game.frame().entities.has(7), game.map.name === "main"));
  assert.deepEqual(log.splice(0), ["leave 1", "leave 7", "map", "enter 1"]);
  assert.ok(!game.map.isWall(12, 3));

  game.control({ move: [1, 0] });
  room.tick = 0;
  room.send({ ...room.welcome, room: "OTHER1" });
  await server.run(2000, () => game.frame());
  assert.deepEqual(log, ["leave 1", "welcome", "map", "enter 1"]);
  assert.deepEqual([game.room.code, game.frame().tick < 41], ["OTHER1", true]);
  assert.ok(room.applied.every(({ seq }, index) => seq === index + 1));
  assert.ok(game.frame().hero.x > 12);
});

test("what a later server adds to a session changes nothing", async (t) => {
  const { server, room, game } = await FakeRoom.join(t, { gait: "fly", wings: 2 });
  await server.run(100);
  const log = listen(game, "weather", "reply", "state", "chat");
  room.send({ type: "weather" });
  room.send({ type: "reply", id: 99 });
  room.send({ type: "chat", text: "hi", to: "guild", mood: "glad" });
  room.records.push(record(23, [0, 0, 1]), record(5, [1, ...object({ aura: "red" })]));
  room.privateRecords.push(record(99, [1]), record(5, object({ season: "fall" })));
  game.control({ move: [1, 0] });
  await server.run(500, () => game.frame());
  assert.deepEqual([log, game.stats.corrections], [["chat"], 0]);
  assert.deepEqual(game.room, { code: "K7QF2M", fields: {}, paused: false });
});

test("an ability that the game lacks is refused by name", async (t) => {
  const { game } = await new FakeServer(t).join();
  assert.throws(() => game.control({ use: ["strike", "fly"] }), /RangeError.*no ability "fly"/);
});

test("a spectator has no hero, and sends no input", async (t) => {
  const server = new FakeServer(t);
  const { game } = await server.join({ spectate: true }, { hero: null });
  server.socket.onInput = assert.fail;
  game.control({ move: [1, 0] });
  await server.run(1000, () => assert.equal(game.frame().hero, null));
  assert.deepEqual(game.own, { fields: {}, abilities: [], cooldowns: {}, mana: 0, max_mana: 0 });
});

test("a listener may throw, draw or leave, and the others still hear", async (t) => {
  const server = new FakeServer(t);
  const { game, states } = await server.join();
  const reported = t.mock.method(globalThis, "queueMicrotask", () => {});
  game.on("chat", () => assert.fail("A fault of the game's."));
  game.on("chat", () => (game.frame(), game.leave()));
  const log = listen(game, "chat", "notice");
  game.on("chat", assert.fail)();
  server.socket.deliver({ type: "chat" });
  server.socket.deliver({ type: "notice" });
  server.socket.deliver(snapshot(2, [whole()]));
  await server.run(300);
  assert.deepEqual([log, states], [["chat", "notice"], ["closed"]]);
  assert.throws(reported.mock.calls[0].arguments[0], /A fault of the game's/);
});
