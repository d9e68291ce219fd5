// A room in virtual time, behind a link with delay and jitter. It keeps the rules that
// docs/protocol.md gives for inputs, the bank, cooldowns, dashes and haste.

import { Reader, zigzag } from "../../src/sdk/internal/wire/bytes.js";
import { gaitOf } from "../../src/sdk/internal/prediction/forecast.js";
import { carry, walk } from "../../src/sdk/internal/prediction/movement.js";
import { fromDegrees, withLength } from "../../src/sdk/internal/prediction/vector.js";
import { Ground } from "../../src/sdk/internal/ground/ground.js";
import { Plane } from "../../src/sdk/internal/ground/plane.js";
import { FakeServer } from "./fake-server.js";
import { ability, kind, record, seeded, snapshot, varints, welcome, whole } from "./fixtures.js";

const BANK = 10;
/** 32 by 8 tiles, with a pillar at (12, 3). */
const MAP = { name: "main", width: 32, height: 8, walls: [108, 1, 147], doors: [], labels: [] };
const ABILITIES = [
  ability("strike", "arc", 1),
  { ...ability("dash", "dash", 2), range: 3, speed: 15 },
  { ...ability("fan", "bolt", 1), range: 12, speed: 10, count: 3, spread: 180 },
  { ...ability("sprint", "circle", 1), affects: "self", effects: ["swift"] },
];
const EFFECTS = [{ name: "swift", seconds: 0.5, speed: 1.5, stacking: "refresh", max_stacks: 1 }];

/** One direction of an ordered link. */
class Lane {
  stalledUntil = 0;
  #queue = [];

  constructor(server, lag) {
    this.post = (deliver) => this.#queue.push({ due: server.now + lag(), deliver });
    server.tasks.push(() => {
      while (server.now >= this.stalledUntil && this.#queue[0]?.due <= server.now) {
        this.#queue.shift().deliver();
      }
    });
  }
}

export class FakeRoom {
  tick = 100;
  /** Milliseconds of the client's clock to one tick. */
  period = 50;
  hero = { at: { x: 4.5 * 4096, y: 4.5 * 4096 }, boundFor: null };
  step = 1024;
  paused = false;
  /** Monsters, as `{id, x, y}` in tiles. */
  monsters = [];
  /** Every input that was applied, and how many were dropped. */
  applied = [];
  dropped = 0;
  /** The abilities that were begun, as `[name, tick]`. */
  begun = [];
  /** Cell records and private records for the next snapshot. */
  records = [];
  privateRecords = [];
  #queue = [];
  #credit = BANK;
  #ack = 0;
  #facing = { x: 4096, y: 0 };
  #cast = null;
  #rush = null;
  #readyAt = [0, 0, 0, 0];
  /** The last tick of its haste. */
  #swiftUntil = 0;
  #body = { walls: new Plane(new Ground(MAP), 1434), radius: 1434 };
  #gait;

  /** Each frame takes `delay` milliseconds each way, give or take `jitter`. */
  static async join(t, { delay = 0, jitter = 0, ...hero } = {}) {
    const server = new FakeServer(t);
    const { joining } = await server.dial();
    await server.accept();
    const room = new FakeRoom(server, { delay, jitter }, hero);
    await server.run(delay + jitter + 60);
    return { server, room, game: await joining };
  }

  constructor(server, link, hero) {
    const random = seeded(7);
    const lag = () => link.delay + (random() * 2 - 1) * link.jitter;
    Object.assign(this, { link, up: new Lane(server, lag), down: new Lane(server, lag) });
    this.send = (frame) => this.down.post(() => server.socket.deliver(frame));
    server.socket.onInput = (frame) => this.up.post(() => this.#queue.push(readInput(frame)));

    const heroKind = kind("hero", {
      team: "heroes",
      speed: 5,
      abilities: ["strike", "dash"],
      ...hero,
    });
    this.#gait = gaitOf(heroKind);
    this.welcome = welcome({
      map: MAP,
      kinds: [heroKind, kind("grunt")],
      abilities: ABILITIES,
      effects: EFFECTS,
    });
    this.send(this.welcome);
    let last = server.now - 23;
    server.tasks.push(() => {
      if (server.now - last < this.period) return;
      last = Math.max(last + this.period, server.now - 1);
      this.#run();
      this.send(this.#snapshot());
    });
  }

  #run() {
    this.tick++;
    if (this.#rush?.ticks === 0) this.#rush = null;
    if (this.#rush) {
      const { at, rush } = carry(this.#body, this.hero.at, this.#rush);
      [this.hero, this.#rush] = [{ at, boundFor: null }, rush];
    }
    this.#credit = Math.min(this.#credit + 1, BANK);
    for (const input of this.#queue.splice(0)) {
      this.#ack = input.seq;
      if (this.#credit === 0) this.dropped++;
      else this.#obey(input);
    }
    if (this.#cast?.falls !== this.tick) return;
    this.records.push(record(16, [0, 0, ...varints(1, this.#cast.use, 0)]));
    if (this.#cast.use === 1) this.#rush = { left: withLength(this.#facing, 3 * 4096), ticks: 4 };
    if (this.#cast.use === 2)
      this.records.push(record(4, varints(9, 1, 2, 0, 9, 8192, 8192, 2, 0)));
    if (this.#cast.use === 3) this.#swiftUntil = this.tick + 10;
    this.#cast = null;
  }

  #stepIn(tick) {
    return tick <= this.#swiftUntil ? this.step * 1.5 : this.step;
  }

  #obey(input) {
    const { move, aim, use } = input;
    this.#credit--;
    this.applied.push({ ...input, tick: this.tick });
    if (this.#rush || this.paused) return;
    this.hero = walk(this.#body, this.hero, this.#gait, this.#stepIn(this.tick), move);
    if (aim !== undefined) this.#facing = fromDegrees((aim * 360) / 65536);
    else if (move.x || move.y) this.#facing = move;
    if (use === undefined || this.#cast || this.#readyAt[use] > this.tick) return;
    this.#cast = { use, falls: this.tick + 4 };
    this.#readyAt[use] = this.#cast.falls + ABILITIES[use].cooldown * 20;
    this.begun.push([ABILITIES[use].name, this.tick]);
  }

  #snapshot() {
    const { at, boundFor } = this.hero;
    const facing = Math.round((Math.atan2(this.#facing.y, this.#facing.x) * 32) / Math.PI) & 63;
    const cast = this.#cast ? [3, 30, 0, this.#cast.use + 1] : [0, 30, 0, 0];
    const entities = [
      { id: 1, x: at.x / 4096, y: at.y / 4096, fields: [facing, ...cast] },
      ...this.monsters.map((monster) => ({ ...monster, fields: [0, 0, 30, 1, 0] })),
    ];
    const cells = [0, 1, 2, 3].map((cell) =>
      entities
        .filter(({ x }) => Math.floor(x / 8) === cell)
        .map(({ id, x, y, fields }) =>
          record(1, [id, (x * 32) & 255, (y * 32) & 255, ...varints(0b1101_1100, ...fields)]),
        ),
    );
    const left = this.#swiftUntil - this.tick;
    if (left > 0) cells[at.x >> 15].push(record(10, varints(1, 1, 0, 1, left + 1)));
    const paces = left > 0 ? [1, this.#swiftUntil + 1, this.step] : [0];
    cells[0].push(...this.records.splice(0));
    const [rush, goal] = [this.#rush, boundFor ? [1, boundFor.x, boundFor.y] : [0]];
    const tail = [
      ...record(
        1,
        varints(at.x, at.y, rush?.ticks ? 0 : this.#stepIn(this.tick + 1), ...goal, 0, 0),
      ),
      ...(rush ? record(3, varints(zigzag(rush.left.x), zigzag(rush.left.y), rush.ticks)) : []),
      ...record(4, varints(15, ...this.#readyAt)),
      ...record(8, varints(0, 0, ...paces)),
      ...this.privateRecords.splice(0).flat(),
    ];
    const blocks = cells.map((records) => whole(...records));
    return snapshot(this.tick, blocks, { ack: this.#ack, tail });
  }
}

function readInput(frame) {
  const reader = new Reader(frame.subarray(1));
  const input = { seq: reader.varint(), move: { x: reader.signed(), y: reader.signed() } };
  const mask = reader.remaining ? reader.varint() : 0;
  ["aim", "use", "at", "target", "buttons", "seen"].forEach((field, bit) => {
    if (!((mask >> bit) & 1)) return;
    input[field] = field === "at" ? [reader.signed(), reader.signed()] : reader.varint();
  });
  return input;
}
