// The SDK on a bare page in Chromium, 150 ± 40 ms from the server in each direction.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { Reader } from "../../src/sdk/internal/wire/bytes.js";
import { seeded } from "../support/fixtures.js";
import { browser } from "./browser.js";
import { here, openPage, scratch, serve, until } from "./harness.js";
import { Tab } from "./tab.js";
import { distant } from "./proxy.js";

const TICK_RATE = 20;
/** Of the hero, and of the hare. */
const RADIUS = 0.35;

/** Serves the track, with one line of its game file changed if that is asked for. */
async function track(t, change, flags = []) {
  const folder = scratch(t);
  cpSync(here("track"), folder, { recursive: true });
  const file = `${folder}/game.toml`;
  if (change) writeFileSync(file, readFileSync(file, "utf8").replace(...change));
  const server = await serve(t, folder, { flags });
  return { folder, server, link: await distant(t, server) };
}

async function visit(tab, { url }, query, state = /^playing$/) {
  await tab.page.goto(`${url}bare.html?${new URLSearchParams(query)}`);
  await tab.shows("#state", state);
  return tab;
}

async function enter(t, server, query, state) {
  // The SDK asks a server that has stopped whether it is back.
  const page = await openPage(t, browser, { allow: /net::ERR_.*\/api\/game/ });
  return visit(new Tab(page), server, query, state);
}

const drawn = (tab, id = tab.welcome.hero) =>
  tab.page.evaluate((wanted) => window.last.entities.get(wanted), id);
const stats = (tab) => tab.page.evaluate(() => window.game.stats);

/** Waits until the hero is drawn exactly where the server has it, and gives that place. */
function settled(tab) {
  return until("the page and the server agree", async () => {
    const was = tab.view.own.at;
    await tab.ticks(TICK_RATE / 2);
    const [{ x, y }, { at }] = [await drawn(tab), tab.view.own];
    const errors = [x * 4096 - at.x, y * 4096 - at.y, was.x - at.x, was.y - at.y];
    return errors.every((error) => Math.abs(error) < 0.01) && { x, y };
  });
}

test("the hero moves in the frame after a key press", async (t) => {
  const tab = await enter(t, (await track(t)).link, { name: "ada" });
  await tab.page.evaluate(() => {
    window.firstFrames = [];
    addEventListener("keydown", () => {
      window.onFrame = ({ hero }, last) => {
        window.firstFrames.push(Math.sign(hero.x - last.hero.x));
        window.onFrame = null;
      };
    });
  });
  const ways = Array.from({ length: 20 }, (_, press) => (press % 2 ? -1 : 1));
  for (const way of ways) {
    const key = way > 0 ? "d" : "a";
    await tab.page.keyboard.down(key);
    await tab.page.waitForFunction(() => !window.onFrame);
    await tab.page.keyboard.up(key);
    await tab.ticks(2);
    // Or the next frame would show the end of this walk as well.
    await tab.frame();
  }
  assert.deepEqual(await tab.page.evaluate(() => window.firstFrames), ways);
  assert.ok((await stats(tab)).ping > 220, "The proxy adds no delay.");
});

/** Runs with keys that change at random, and gives what the frames showed. */
async function run(tab, ticks) {
  await tab.page.evaluate((reach) => {
    window.seen = { frames: 0, atWall: 0, atSlant: 0, inMud: 0, walked: 0 };
    window.onFrame = ({ hero: { x, y } }, last) => {
      const { groundAt } = window.game.map;
      const walls = Array.from({ length: 16 }, (_, side) => (side * Math.PI) / 8).map(
        (angle) =>
          groundAt(x + reach * Math.cos(angle), y + reach * Math.sin(angle)).name === "wall",
      );
      const walked = Math.hypot(x - last.hero.x, y - last.hero.y);
      if (walked === 0) return;
      window.seen.frames++;
      window.seen.walked += walked;
      window.seen.atWall += walls.includes(true);
      window.seen.atSlant += walls.includes(true) && x > 0.5 && x < 21.5 && y > 0.5 && y < 10.5;
      window.seen.inMud += groundAt(x, y).name === "mud";
    };
  }, RADIUS + 0.1);
  const [random, end] = [seeded(2), tab.view.tick + ticks];
  for (let turn = 0; tab.view.tick < end; turn++) {
    // Diagonals in turn take it round the track, pressed against the walls.
    const keys = ["sd", "wd", "wa", "sa"][turn % 4];
    for (const key of keys) await tab.page.keyboard.down(key);
    await tab.ticks(20 + Math.floor(random() * 60));
    for (const key of keys) await tab.page.keyboard.up(key);
  }
  await settled(tab);
  return tab.page.evaluate(() => ({ ...window.seen, ...window.game.stats }));
}

test("a minute of running along slanted walls and through mud needs no correction", async (t) => {
  const { link } = await track(t, [/grid = """[^"]*"""/, `file = "slopes.tmj"`]);
  const seen = await run(await enter(t, link, { name: "ada" }), 60 * TICK_RATE);
  t.diagnostic(JSON.stringify(seen));
  assert.ok(seen.walked > 100 && seen.atWall > seen.frames / 4, "It hardly ran along walls.");
  assert.ok(seen.atSlant > seen.frames / 10 && seen.inMud > seen.frames / 20);
  assert.equal(seen.corrections, 0);
});

for (const [gait, tiling] of [
  ["four_way", "square"],
  ["tile", "square"],
  ["tile", "hex"],
]) {
  test(`nor does the ${gait} gait on ${tiling} tiles`, async (t) => {
    const change = [
      /\[maps.main\]([^]*)\[hero\]/,
      `[maps.main]\ntiling = "${tiling}"$1[hero]\ngait = "${gait}"`,
    ];
    const { link } = await track(t, change);
    const seen = await run(await enter(t, link, { name: "ada" }), 8 * TICK_RATE);
    assert.ok(seen.walked > 10);
    assert.equal(seen.corrections, 0);
  });
}

test("a dash ends where the server's does", async (t) => {
  const tab = await enter(t, (await track(t)).link, { name: "ada" });
  await tab.ticks(TICK_RATE);
  await tab.page.evaluate(() => {
    window.places = [];
    window.onFrame = ({ hero, tick }) => window.places.push({ x: hero.x, tick });
  });
  await tab.page.keyboard.press("f");
  await until("the dash has begun", () => tab.hero.x > 11);
  const begun = tab.view.tick;
  assert.deepEqual(await settled(tab), { x: 14, y: 5.5 });
  const { tick } = (await tab.page.evaluate(() => window.places)).find(({ x }) => x > 11);
  assert.ok(tick < begun - 1, "It was not drawn before the server told of it.");
});

/**
 * Swings each time that the hare runs past, so that the blow is drawn as it is about to get away.
 * For each such blow, gives whether it landed and by how many ticks the screen trailed the server.
 */
async function hunt(t, rewind, count) {
  const { link } = await track(t, ["rewind = 0.5", `rewind = ${rewind}`]);
  const tab = new Tab(await openPage(t, browser));
  const [seenBySeq, blows] = [new Map(), []];
  tab.page.on("websocket", (socket) => {
    socket.on("framesent", ({ payload }) => {
      const frame = new Reader(payload);
      if (frame.byte() !== 1) return;
      const fields = [];
      while (frame.remaining > 0) fields.push(frame.varint());
      seenBySeq.set(fields[0], fields.at(-1));
    });
    let lag;
    socket.on("framereceived", () => {
      if (!tab.view) return;
      const { tick, ack, events } = tab.view;
      if (tab.hero.state === "attack") lag ??= tick - seenBySeq.get(ack);
      if (!events.some(({ type }) => type === "attack")) return;
      blows.push({ lag, hasLanded: events.some(({ type }) => type === "hit") });
      lag = undefined;
    });
  });
  await visit(tab, link, { name: "ada" });
  await tab.ticks(2 * TICK_RATE);

  await tab.page.evaluate((radius) => {
    const { game } = window;
    const hare = ({ entities }) => [...entities.values()].find(({ kind }) => kind === "hare");
    window.margins = [];
    game.control({ aim: 90 });
    window.onFrame = (frame, last) => {
      const [now, was] = [frame, last].map((each) => hare(each).x - each.hero.x);
      const hasPassed = Math.abs(was) < 0.2 && Math.abs(now) >= 0.2;
      game.control({ use: hasPassed ? "swing" : null });
    };
    game.on("attack", ({ x, y }) => {
      const prey = hare(game.frame());
      const gap = Math.hypot(prey.x - x, prey.y - y) - 2 * radius;
      window.margins.push(game.own.abilities[0].range - gap);
    });
  }, RADIUS);

  const fair = [];
  for (let blow = 0; fair.length < count; blow++) {
    assert.ok(blow < 5 * count, `Too few blows were fair: ${JSON.stringify(blows)}`);
    await until("a blow has fallen", () => blows[blow]);
    const margin = await tab.page.evaluate((index) => window.margins[index], blow);
    // A machine that stalls can put a blow out of reach on the screen, or past the rewind's limit.
    if (margin > 0.2 && blows[blow].lag <= TICK_RATE / 2 + 1) fair.push(blows[blow]);
  }
  const lags = fair.map(({ lag }) => lag);
  t.diagnostic(`${fair.length} of ${blows.length} blows were fair, with lags of ${lags} ticks.`);
  return fair.map(({ hasLanded }) => hasLanded);
}

test("a blow at a moving monster that is in reach on the screen lands", async (t) => {
  assert.deepEqual(await hunt(t, 0.5, 10), Array(10).fill(true));
});

test("with no rewind, the same blow misses", async (t) => {
  assert.deepEqual(await hunt(t, 0, 3), Array(3).fill(false));
});

test("two tabs see each other, and a link that is cut for 5 s returns the same hero", async (t) => {
  const { server, link } = await track(t);
  const ada = await enter(t, link, { name: "ada" });
  const bob = await enter(t, await distant(t, server), { name: "bob", room: ada.welcome.room });
  const { hero } = ada.welcome;
  const sees = (tab, id, name, place) =>
    until(`${name} is seen`, async () => {
      const other = await drawn(tab, id);
      return other?.name === name && Math.hypot(other.x - place.x, other.y - place.y) < 0.05;
    });
  await ada.hold("a", "ada has walked", () => ada.hero.x < 10);
  const place = await settled(ada);
  await sees(bob, hero, "ada", place);
  await sees(ada, bob.welcome.hero, "bob", await settled(bob));

  await bob.page.evaluate(() => window.game.on("leave", ({ name }) => (window.left = name)));
  link.cut();
  await Promise.all([bob.ticks(5 * TICK_RATE), ada.shows("#state", /^reconnecting: .* was lost/)]);
  link.mend();
  await ada.shows("#state", /^playing$/);
  assert.deepEqual([ada.welcome.hero, await settled(ada)], [hero, place]);
  assert.equal(await bob.page.evaluate(() => window.left), undefined);

  await ada.hold("d", "ada has walked back", () => ada.hero.x > 11);
  await sees(bob, hero, "ada", await settled(ada));
});

test("a reload returns the same hero, and a second tab takes it for good", async (t) => {
  const { server } = await track(t);
  const first = await enter(t, server, { name: "ada" });
  const { hero, player } = first.welcome;
  await visit(first, server, { name: "ada" });
  assert.equal(first.welcome.hero, hero);

  const tab = async (name) =>
    visit(new Tab(await first.page.context().newPage()), server, { name });
  assert.notEqual((await tab("bob")).welcome.player, player);
  const second = await tab("ada");
  assert.equal(second.welcome.player, player);
  await first.shows("#state", /^closed: /);
  await second.ticks(TICK_RATE);
  assert.equal(await first.page.evaluate(() => window.game.error.code), "replaced");
  await second.shows("#state", /^playing$/);
});

for (const signal of ["SIGTERM", "SIGKILL"]) {
  test(`the same player comes back to a server that restarts after ${signal}`, async (t) => {
    const { folder, server } = await track(t);
    const tab = await enter(t, server, { name: "ada" });
    const { player } = tab.welcome;
    await server.stop(signal);
    await tab.shows("#state", /^reconnecting: /);
    const again = await serve(t, folder, { listen: server.address, data: server.data });
    await tab.shows("#state", /^playing$/);
    assert.equal(tab.welcome.player, player);
    await again.stop("SIGKILL");
  });
}

const LIMITS = {
  "--max-rooms": /^failed: the server is full/,
  "--max-connections": /^failed: .*(full|takes no connection)/,
};
for (const [flag, message] of Object.entries(LIMITS)) {
  test(`a server at its ${flag} gives a plain message`, async (t) => {
    const { server } = await track(t, ["max_heroes = 2", "max_heroes = 1"], [flag, "1"]);
    await enter(t, server, { name: "ada" });
    await enter(t, server, { name: "bob" }, message);
  });
}
