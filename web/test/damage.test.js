// Whatever a server sends, the SDK plays on or reconnects with a typed error.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PincerError } from "../src/sdk/index.js";
import { MAX_LETTERS } from "../src/sdk/internal/limits.js";
import { Replica } from "../src/sdk/internal/wire/replica.js";
import { FakeServer } from "./support/fake-server.js";
import {
  ability,
  kind,
  record,
  seeded,
  snapshot,
  varints,
  welcome,
  whole,
} from "./support/fixtures.js";
import { snapshots } from "./support/vectors.js";

/** Set it higher for a longer hunt. */
const ROUNDS = Number(process.env.PINCER_TEST_ROUNDS ?? 400);
const EDGES = [[0], [0x7f], [0x80], [0xff], varints(2 ** 24), varints(2 ** 32 - 1)];
const JUNK = [undefined, null, -1e9, 0, 1e9, "x", [], {}];

const SESSIONS = snapshots.sessions.map(({ name, width, height, frames }) => ({
  name,
  frames: frames.map(({ hex }) => [...Buffer.from(hex, "hex")]),
  rules: welcome({
    map: { name: "main", width, height, walls: [width * height] },
    kinds: snapshots.kinds.map((each) => kind(each.name, each)),
  }),
}));

/** A session up to just past one frame, which is changed in up to three places after its type. */
function damaged(frames, random) {
  const below = (most) => Math.floor(random() * most);
  const index = below(frames.length);
  const bytes = [...frames[index]];
  const changes = [
    (at) => (bytes[at] ^= 1 << below(8)),
    (at) => (bytes[at] = below(256)),
    (at) => bytes.splice(at, below(3), ...EDGES[below(EDGES.length)]),
    (at) => bytes.splice(at, 0, ...bytes.slice(at, at + below(16))),
    (at) => bytes.splice(at, 1 + below(4)),
    (at) => bytes.splice(at),
  ];
  for (let left = below(3); left >= 0; left--) {
    changes[below(changes.length)](1 + below(bytes.length - 1));
  }
  return frames
    .slice(0, index + 3)
    .with(index, bytes)
    .map((frame) => Uint8Array.from(frame));
}

for (const { name, frames, rules } of SESSIONS) {
  test(`damage to ${name} decodes to no more than was sent, or is refused`, () => {
    const random = seeded(1);
    let refused = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const replica = new Replica(rules);
      let sent = 0;
      try {
        for (const frame of damaged(frames, random)) {
          const { entities, events, bolts, doors } = replica.apply(frame);
          sent += frame.length;
          assert.ok([entities, events, bolts, doors].flat().length < sent);
        }
      } catch (error) {
        assert.ok(error instanceof PincerError, `Round ${round}: ${error.stack}`);
        refused++;
      }
    }
    assert.ok(refused > ROUNDS / 2 && refused < ROUNDS, `${refused} were refused`);
  });
}

/** Walks, attacks and draws while a game is sent these, and says how that ends. */
async function play(server, messages) {
  const { game } = await server.join();
  const { socket } = server;
  game.control({ move: [1, 1], use: ["shot", "strike"] });
  for (const message of messages) socket.deliver(message);
  for (let frame = 0; frame < 6; frame++) {
    server.now += 50;
    await server.run(1);
    assert.ok(game.frame() && game.own && game.room);
  }
  const outcome = game.error?.code ?? game.state;
  game.leave();
  return outcome;
}

test("a game outlasts damaged snapshots", async (t) => {
  const [server, random, outcomes] = [new FakeServer(t), seeded(2), new Set()];
  for (let round = 0; round < ROUNDS; round++) {
    const { rules, frames } = SESSIONS[round % SESSIONS.length];
    outcomes.add(await play(server, [rules, ...damaged(frames, random)]));
  }
  assert.deepEqual([...outcomes].sort(), ["bad_frame", "desync", "playing"]);
});

/** Copies of a value, in each of which one part is junk. */
function* spoiled(value) {
  if (typeof value !== "object") return;
  for (const [key, part] of Object.entries(value)) {
    for (const other of [...JUNK, ...spoiled(part)]) {
      yield Object.assign(structuredClone(value), { [key]: other });
    }
  }
}

test("a game outlasts junk in any part of a welcome", async (t) => {
  const [server, outcomes] = [new FakeServer(t), new Set()];
  const shot = { ...ability("shot", "bolt", 1), windup: 0, speed: 9, count: 3, spread: 30 };
  const { type, ...rules } = welcome({
    map: { name: "main", width: 8, height: 8, walls: [2, 1, 61] },
    kinds: [kind("hero", { abilities: ["shot"] })],
    abilities: [shot],
    teams: [{ name: "monsters", hostile: ["monsters"] }],
  });
  const bodies = [1, 2].map((id) => record(1, [id, 32 * id, 64, ...varints(1 << 4, 30)]));
  const view = snapshot(2, [whole(...bodies)], {
    tail: record(1, varints(4096, 8192, 1024, 0, 0, 0)),
  });
  for (const junk of spoiled(rules)) outcomes.add(await play(server, [{ type, ...junk }, view]));
  assert.deepEqual([...outcomes].sort(), ["bad_frame", "playing"]);
});

test("a message that is cut short anywhere is refused", async (t) => {
  const server = new FakeServer(t);
  const chat = Buffer.from(JSON.stringify({ type: "chat", text: "é" }));
  for (let length = 1; length < chat.length; length++) {
    assert.equal(await play(server, [chat.subarray(0, length)]), "bad_frame");
  }
});

test("messages with no snapshot between them do not pile up for ever", async (t) => {
  const server = new FakeServer(t);
  const { game } = await server.join();
  const data = Uint8Array.from(Buffer.from('{"type":"notice"}')).buffer;
  for (let count = 0; count < MAX_LETTERS; count++) server.socket.onmessage({ data });
  assert.equal(game.state, "playing");
  server.socket.onmessage({ data });
  assert.equal(game.error.code, "bad_frame");
});

test("a cell with 100,000 records is read", () => {
  const adding = (id) => record(1, [...varints(id), 0, 0, 0]);
  const naming = (id) => record(2, [...varints(id), 1, 0x61]);
  const records = Array.from({ length: 50_000 }, (_, id) => [...adding(id), ...naming(id)]);
  const { entities } = new Replica(welcome()).apply(snapshot(1, [whole(records.flat())]));
  assert.deepEqual([entities.length, entities.at(-1).name], [50_000, "a"]);
});
