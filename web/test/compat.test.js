// The SDK can follow the session that each release has captured from its server.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { Replica } from "../src/sdk/internal/wire/replica.js";
import { FakeServer } from "./support/fake-server.js";

const RELEASES = new URL("../../tests/compat/releases/", import.meta.url);
const CHECKSUM_RECORD = 0x0402;

/** What the server sent to the player: each JSON message parsed, and each snapshot as bytes. */
function captured(release) {
  const text = readFileSync(new URL(`${release}/pincer.v1.jsonl`, RELEASES), "utf8");
  const lines = text.trim().split("\n").map(JSON.parse);
  const spectator = lines.findLastIndex((line) => line.open);
  return lines
    .slice(0, spectator)
    .flatMap((line) => line.server ?? [])
    .map((frame) => (frame.startsWith("{") ? JSON.parse(frame) : Buffer.from(frame, "base64")));
}

for (const release of readdirSync(RELEASES).filter((name) => /^\d/.test(name))) {
  test(`the snapshots of ${release} decode, with their checksums`, () => {
    const [welcome, ...frames] = captured(release);
    let [replica, checksums] = [new Replica(welcome), 0];
    const events = new Set();
    for (const frame of frames) {
      if (frame.type === "map") replica = new Replica(welcome, frame.map);
      if (frame.type) continue;
      for (const event of replica.apply(frame).events) events.add(event.type);
      if (frame.length > 6 && frame.readUInt16LE(frame.length - 6) === CHECKSUM_RECORD) {
        assert.equal(replica.checksum(), frame.readUInt32LE(frame.length - 4));
        checksums++;
      }
    }
    assert.ok(checksums > 1);
    for (const type of ["attack", "hit", "hurt", "heal", "death", "bolt_end", "pickup"]) {
      assert.ok(events.has(type), type);
    }
  });

  test(`a game hears the whole session of ${release}`, async (t) => {
    const server = new FakeServer(t);
    const { joining } = await server.dial();
    await server.accept();
    const frames = captured(release);
    const opening = frames.splice(0, frames.findIndex(Buffer.isBuffer) + 1);
    for (const frame of opening) server.socket.deliver(frame);

    const [game, heard] = [await joining, {}];
    for (const type of ["message", "chat", "notice", "hit", "map"]) {
      game.on(type, (event) => (heard[type] = event));
    }
    const ending = frames.pop();
    for (const frame of frames) {
      server.socket.deliver(frame);
      if (!frame.type) await server.run(50, () => game.frame());
    }
    await server.run(500, () => game.frame());
    assert.equal(game.state, "playing");
    assert.deepEqual(
      [heard.message.name, heard.chat.text, heard.notice.code, heard.hit.ability, heard.map.name],
      ["buttons", "<b>☃</b>", "move_failed", "hex", "cellar"],
    );
    assert.deepEqual([game.room.fields, game.own.fields], [{ wave: 2 }, { gold: 7 }]);
    assert.equal(game.frame().hero.name, "Zoë");

    server.socket.deliver(ending);
    assert.equal(game.error.code, "kicked");
  });
}
