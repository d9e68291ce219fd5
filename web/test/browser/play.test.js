import assert from "node:assert/strict";
import { after, test } from "node:test";
import { FROST, STATE_COLORS } from "../../src/game/art/palette.js";
import { here, launchBrowser, serve, Tab, until } from "./harness.js";

const YARD = here("yard.toml");
const browser = await launchBrowser();
after(() => browser.close());

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

test("a hero joins the built-in game, walks, and is struck by a monster that comes", async (t) => {
  const ada = await Tab.join(t, browser, await serve(t, "dungeon"), { name: "ada" });
  const from = ada.hero;
  await ada.hold("KeyD", "the hero has walked right", () => ada.hero.x > from.x + 1);

  const hit = await until("a monster strikes", () =>
    ada.events.find(({ type, target }) => type === "hit" && target === from.id),
  );
  const attacker = ada.firstView.entities.find(({ id }) => id === hit.by);
  assert.ok(!attacker || distance(attacker, hit) > 2, "the monster came from afar");
  await ada.draws(String(hit.damage));
  await until("the page shows lost health", async () => {
    const [health, full] = (await ada.page.textContent("#health")).split("/").map(Number);
    return health < full;
  });
  await ada.screenshot("struck");
});

test("two tabs see each other", async (t) => {
  const server = await serve(t, YARD);
  const ada = await Tab.join(t, browser, server, { name: "ada" });
  const room = await ada.page.textContent("#room-code");
  const bo = await Tab.join(t, browser, server, { name: "bo", room }, { deviceScaleFactor: 2 });
  await Promise.all([ada.draws("bo"), bo.draws("ada"), ada.shows("#company", "1 other hero")]);
  assert.equal(await bo.page.getAttribute("#world", "width"), "2200");

  await bo.hold("ArrowLeft", "ada sees bo walk", () => ada.entity(bo.hero.id).x < 4);
  await bo.screenshot("two-heroes");
  await bo.page.close();
  await ada.shows("#company", "No other heroes");
});

test("the mouse aims, and each key uses its ability", async (t) => {
  const ada = await Tab.join(t, browser, await serve(t, YARD), { name: "ada" });
  const { mouse, keyboard } = ada.page;
  assert.equal(await ada.pixels(FROST), 0);
  await mouse.move(550, 100);
  await until("the hero faces up", () => ada.hero.facing === 270);

  // Each ability's damage is its own, so the number on the screen says which one landed.
  for (const [damage, use] of [
    [11, () => mouse.click(550, 100)],
    [12, () => mouse.click(550, 100, { button: "right" })],
    [14, () => keyboard.press("KeyE")],
    [15, () => keyboard.press("Digit5")],
    [13, () => keyboard.press("ShiftLeft")],
  ]) {
    await use();
    await ada.draws(String(damage));
  }
  await ada.shows("#abilities li:has(.cooling)", "nova");
  await until("the post is iced", async () => (await ada.pixels(FROST)) > 10);
  await ada.screenshot("abilities");
});

test("a door opens, and a hero falls and comes back", async (t) => {
  const ada = await Tab.join(t, browser, await serve(t, YARD), { name: "ada" });
  const planks = () => ada.pixels("#a66d38");
  const shut = await planks();
  assert.ok(shut > 100, "the door is drawn shut");
  await ada.hold("KeyD", "the door is drawn open", async () => (await planks()) < shut / 4);

  await ada.page.keyboard.down("KeyD");
  await ada.shows("#fallen");
  await ada.page.keyboard.up("KeyD");
  await ada.screenshot("fallen");
  await ada.page.locator("#fallen").waitFor({ state: "hidden" });
  await ada.shows("#health", "100 / 100");
});

test("input is one a tick, and stops when the tab loses focus or is hidden", async (t) => {
  const ada = await Tab.join(t, browser, await serve(t, YARD), { name: "ada" });
  const first = { tick: ada.view.tick, inputs: ada.inputs.length };
  await ada.page.keyboard.down("KeyS");
  await until("the hero walks", () => ada.hero.y > 6);
  await ada.page.evaluate(() => window.dispatchEvent(new Event("blur")));
  await until("the held key is dropped", () => ada.inputs.at(-1).every((part) => part === 0));

  // Headless Chromium never hides a tab.
  await ada.page.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
  });
  await until("no more is sent", async () => {
    const sent = ada.inputs.length;
    await ada.ticks(20);
    return ada.inputs.length === sent;
  });
  assert.ok(ada.inputs.length - first.inputs <= ada.view.tick - first.tick);
});

test("the overlay shows what monsters have in mind", async (t) => {
  const server = await serve(t, "dungeon", { flags: ["--allow-inspect"] });
  const ada = await Tab.join(t, browser, server, { name: "ada" });
  const hunting = () => ada.pixels(STATE_COLORS.get("chase"));
  await ada.page.keyboard.press("KeyI");
  await ada.shows("#legend", "ring place");
  await until("a monster has a route to its place", () =>
    ada.inspection?.monsters.some(({ route, place }) => route.length > 0 && place),
  );
  await ada.draws("chase");
  await until("the overlay is drawn", async () => (await hunting()) > 30);
  await ada.screenshot("overlay");

  await ada.page.keyboard.press("KeyI");
  await ada.page.locator("#legend").waitFor({ state: "hidden" });
  await until("inspections stop", () => ada.view.tick > ada.inspection.tick + 20);
});

test("the overlay's key says how to allow it", async (t) => {
  const ada = await Tab.join(t, browser, await serve(t, YARD), { name: "ada" });
  await ada.page.keyboard.press("KeyI");
  await ada.shows("#notice", "--allow-inspect");
  assert.ok(await ada.page.isHidden("#legend"));
});
