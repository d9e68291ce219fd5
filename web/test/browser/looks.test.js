// A game's own sprites, icons, sounds, style sheet and module.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { browser } from "./browser.js";
import { joinTab, openTab } from "./client.js";
import { pincer, scratch, serve, show, until } from "./harness.js";
import { write } from "./maps/draw.js";
import { imageOf, walksInFourDirections } from "./sheets.js";
import { heard, listen } from "./sounds.js";
import { Tab } from "./tab.js";

const [RED, GREEN, BLUE, PINK, CYAN] = ["#fa0000", "#00fa00", "#0000fa", "#fa00fa", "#00fafa"];

/** A row of frames, each of one colour. */
const strip = (...colors) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${16 * colors.length}" height="16">` +
  colors.map((fill, at) => `<path fill="${fill}" d="M${16 * at} 0h16v16h-16z"/>`).join("") +
  "</svg>";

/** A quarter of a second of a square wave. */
function wav() {
  const file = Buffer.alloc(2044, Buffer.from([40, 40, 40, 40, 215, 215, 215, 215]));
  file.write("RIFF\xf4\x07\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0", "latin1");
  file.write("\x01\0\x08\0data\xd0\x07\0\0", 32, "latin1");
  return file;
}

const shows = (tab, color) =>
  until(`${color} is on the screen`, async () => (await tab.pixels(color)) > 100);
const hides = (tab, color) =>
  until(`${color} has left the screen`, async () => (await tab.pixels(color)) === 0);

/** Waits until the middle of an icon has a colour. */
const iconIs = ({ page }, selector, color) =>
  page.waitForFunction(
    ([where, rgb]) =>
      document.querySelector(where)?.getContext("2d").getImageData(96, 96, 1, 1).data.join() ===
      rgb,
    [`${selector} .icon`, `${[...Buffer.from(color.slice(1), "hex")]},255`],
  );

test("the hero of a new game walks in four directions, pixel for pixel", async (t) => {
  const folder = join(scratch(t), "game");
  execFileSync(pincer(), ["new", folder]);
  const cellar = await serve(t, folder, { flags: ["--watch"] });
  const tab = await joinTab(t, cellar, { name: "ada" });
  await shows(tab, "#7e2c3a");
  await tab.screenshot("new-game");
  assert.equal(tab.welcome.warnings, undefined);

  const look = `sprite = "art/hero.png", frame = 16, columns = "down up left right", walk = "0-3"`;
  const field = `maps.main.size = [400, 400]\nhero = { at = [200, 200], look = { ${look} } }`;
  write(folder, { "game.toml": field });
  await until("the field has come", () => tab.map.width === 400 && tab.view);
  await walksInFourDirections(tab, await imageOf(cellar, tab.welcome.kinds[0]));
});

test("items, bolts, blasts, effects and scripted poses have sprites, and icons show", async (t) => {
  const tags = ["Idle", "Dance", "Die"].map((name, at) => ({ name, from: at, to: at }));
  const frames = tags.map((_, at) => ({ frame: { x: 16 * at, y: 0, w: 16, h: 16 } }));
  const cell = (at) => `sprite = "all.svg", frame = 16, idle = ${at}`;
  const folder = write(scratch(t), {
    "all.svg": strip(RED, GREEN, BLUE, PINK, CYAN),
    "hero.svg": strip("#a0a000", "#00a0a0", "#a000a0"),
    "hero.json": JSON.stringify({ frames, meta: { image: "hero.svg", frameTags: tags } }),
    "main.luau": `pincer.on.chat(function(it)
      if it.text == "dance" then pincer.set_field(it.hero, "animation", "dance") end
      if it.text == "glow" then pincer.add_effect(it.hero, "glow") end
      if it.text == "win" then pincer.send(it.hero, "toast", { text = "Won", icon = "cup" }) end
      if it.text == "die" then pincer.damage(it.hero, 1000) end
    end)`,
    "game.toml": `
      script = "main.luau"
      assets.cup = "all.svg#xywh=64,0,16,16"
      maps.main.size = [30, 12]
      hero = { at = [6, 6], abilities = ["orb"], respawn = false, look.sprite = "hero.json" }
      items.gem.look = { ${cell(0)} }
      spawns = [{ kind = "gem", at = [3, 3] }]
      abilities.orb = { shape = "bolt", range = 5, speed = 3, on_end = "pool", look = { ${cell(1)}, icon = "cup" } }
      abilities.pool = { shape = "circle", radius = 1, linger = 2, look = { ${cell(2)} } }
      effects.glow.seconds = 600
      effects.glow.look = { ${cell(3)}, size = 0.5, icon = "all.svg#xywh=0,0,16,16" }`,
  });
  const tab = await joinTab(t, await serve(t, folder), { name: "ada" });
  const say = async (text) => {
    await tab.page.keyboard.press("Enter");
    await tab.page.locator("#chat input").fill(text);
    await tab.page.keyboard.press("Enter");
  };
  for (const color of ["#a0a000", RED]) await shows(tab, color);
  await iconIs(tab, "#abilities", CYAN);
  assert.equal(await tab.page.locator("#mute").isVisible(), false);

  await tab.page.keyboard.down("Space");
  for (const color of [GREEN, BLUE]) await shows(tab, color);
  await tab.page.keyboard.up("Space");
  await say("dance");
  await shows(tab, "#00a0a0");
  await say("glow");
  await shows(tab, PINK);
  await iconIs(tab, "#vitals", RED);
  await say("win");
  await iconIs(tab, "#notice", CYAN);
  await tab.screenshot("sprites");
  await say("die");
  await shows(tab, "#a000a0");
});

test("art and warnings follow --watch, and a replay shows the art after it has gone", async (t) => {
  const [folder, recordings] = [scratch(t), scratch(t)];
  write(folder, {
    "hero.svg": "<b>not an image</b>",
    "map.tmx": `<map width="9" height="1" tilewidth="8" tileheight="8">
      <layer name="walls"><data encoding="csv">0,0,0,0,0,0,0,0,1</data></layer></map>`,
    "game.toml": `maps.main.file = "map.tmx"\nhero.look = { sprite = "hero.svg", figure = "slime", color = "${BLUE}" }`,
  });
  const server = await serve(t, folder, { flags: ["--watch", "--record", recordings] });
  const tab = await joinTab(t, server, { name: "ada" });
  await tab.shows("#warnings", /game.toml:2: the image `hero.svg` is not a PNG/);
  await tab.shows("#warnings", /map.tmx.*walls/);
  await shows(tab, BLUE);
  await tab.screenshot("warnings");
  const heading = await tab.page.locator("#warnings b").boundingBox();
  assert.ok(heading.width > heading.height);

  write(folder, {
    "hero.svg": strip(RED),
    "game.toml": `maps.main.size = [9, 1]\nhero.look.sprite = "hero.svg"`,
  });
  await shows(tab, RED);
  await tab.page.locator("#warnings").waitFor({ state: "hidden" });
  write(folder, { "hero.svg": strip(GREEN) });
  await shows(tab, GREEN);
  await hides(tab, RED);
  await tab.ticks(5);
  await tab.page.close();
  await server.stop("SIGTERM");

  rmSync(join(folder, "hero.svg"));
  const file = join(recordings, readdirSync(recordings)[0]);
  assert.match(execFileSync(pincer(), ["replay", file, "--verify"]).toString(), /\d+ ticks/);
  const replay = await Tab.open(t, browser, await show(t, file), {}, { home: "/replay/" });
  await replay.page.getByLabel("Position").press("End");
  await shows(replay, GREEN);
  await replay.page.close();
});

test("sounds and music play, until the player mutes them for good", async (t) => {
  const folder = write(scratch(t), {
    "beep.wav": wav(),
    "game.toml": `
      maps.main = { size = [9, 9], look.music = "battle" }
      abilities.strike.look.sound = "beep.wav"`,
  });
  const tab = await joinTab(t, await serve(t, folder), { name: "ada" });
  await listen(tab);
  const hears = async (...sounds) => {
    const all = await heard(tab);
    return sounds.every((sound) => all.includes(sound));
  };
  await tab.hold("Space", "the blow is heard", () => hears("0.25"));
  // Finding an element counts as a gesture, so the music may have begun before the test listened.
  await tab.page.locator("#mute").click();
  await tab.page.waitForFunction(() => window.audio.state === "suspended");

  await tab.page.reload();
  await tab.playing();
  await listen(tab);
  const blows = () => tab.events.filter(({ type }) => type === "attack").length;
  const before = blows();
  await tab.hold("Space", "two more blows have fallen", () => blows() > before + 1);
  assert.deepEqual(await heard(tab), []);
  await tab.page.locator("#mute[aria-pressed=true]").click();
  await until("the music plays", () => hears("loop 12.80"));
});

test("a game's style sheet and module join the client, and follow --watch", async (t) => {
  const module = (text) => `export default ({ panel, draw, game }) => {
    panel().textContent = "${text} " + game.map.name;
    draw((ctx, { hero }) => ((ctx.fillStyle = "${PINK}"), ctx.fillRect(hero.x + 1, hero.y, 1, 1)));
  };`;
  const folder = write(scratch(t), {
    "wall.svg": strip(RED),
    "own.css": `#lobby { background: url("wall.svg") } .panel { color: rgb(1 2 3) }`,
    "own.js": module("First"),
    "game.toml": `
      look = { style = "own.css", module = "own.js" }
      maps.main.size = [9, 9]
      classes.red.look.sprite = "wall.svg"`,
  });
  const tab = await openTab(t, await serve(t, folder, { flags: ["--watch"] }));
  const { page } = tab;
  await iconIs(tab, "#class-choice label:has([value=red])", RED);
  await page.waitForFunction(() =>
    /assets\/\w{32}\.svg/.test(getComputedStyle(document.querySelector("#lobby")).backgroundImage),
  );
  await page.locator("#name").fill("ada");
  await page.locator("#enter").click();
  await tab.shows(".own", "First main");
  await shows(tab, PINK);

  write(folder, { "own.js": module("Second"), "own.css": ".panel.own { color: rgb(4 5 6) }" });
  await tab.shows(".own", "Second main");
  assert.equal(await page.locator(".own").count(), 1);
  await page.waitForFunction(
    () => getComputedStyle(document.querySelector(".own")).color === "rgb(4, 5, 6)",
  );

  write(folder, { "own.js": `export default ({ draw }) => draw(() => lamp.light());` });
  await tab.shows("#warnings", /module has stopped.*lamp/);
  await hides(tab, PINK);
  const { x } = tab.hero;
  await tab.hold("KeyA", "the game still plays", () => tab.hero.x !== x);
});

test("art comes from the node that has the room, though that is another origin", async (t) => {
  const game = (color) =>
    write(scratch(t), {
      "hero.svg": strip(color),
      "game.toml": `maps.main.size = [9, 9]\nhero.look.sprite = "hero.svg"`,
    });
  const [first, second] = [await serve(t, game(RED)), await serve(t, game(GREEN))];
  const tab = await openTab(t, first);
  await tab.page.evaluate((url) => {
    const redirect = new TextEncoder().encode(JSON.stringify({ type: "redirect", url })).buffer;
    // The first node's answer to a join is swapped for the one that a cluster would give.
    window.WebSocket = class extends WebSocket {
      set onmessage(hear) {
        super.onmessage = (event) => hear(this.url === url ? event : { data: redirect });
      }
    };
  }, `ws://${second.address}/ws`);
  await tab.page.locator("#name").fill("ada");
  await tab.page.locator("#enter").click();
  await tab.shows("#health");
  await shows(tab, GREEN);
});
