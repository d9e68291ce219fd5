import assert from "node:assert/strict";
import { test } from "node:test";
import { here, serve, until } from "./harness.js";
import { joinTab, setGamepad } from "./client.js";

const RANGE = here("spells.toml");
const BEAM_CORE = "#ffffff";
const POOL = "#7ddc4f";

test("each kind of spell is cast, and shown", async (t) => {
  const viewport = { width: 1100, height: 680 };
  const ada = await joinTab(t, await serve(t, RANGE), { name: "ada" }, { viewport });
  const { mouse, keyboard } = ada.page;
  await ada.shows("#mana", "100 / 100");
  // The post is four tiles to the right, and a tile is 38 pixels.
  await mouse.move(550 + 4 * 38, 340);

  await keyboard.down("Digit5");
  await until("the pool's preview is drawn", async () => (await ada.pixels(POOL)) > 200);
  await ada.screenshot("spell-preview");
  await keyboard.press("Escape");
  await keyboard.up("Digit5");
  await ada.ticks(10);
  assert.equal(ada.areas.get("poison_pool"), undefined);

  for (const [key, damage] of [
    ["Digit2", 12],
    ["Digit4", 13],
    ["Digit5", 14],
    ["Digit6", 15],
    ["Digit9", 18],
    ["Minus", 19],
  ]) {
    await keyboard.press(key);
    await ada.draws(String(damage));
  }
  const pool = ada.areas.get("poison_pool");
  assert.ok(Math.hypot(pool.x - 13.5, pool.y - 7.5) < 0.1, "the pool is where it was aimed");
  await ada.shows("#mana", /^7\d \/ 100/);
  await ada.shows("#abilities .unaffordable", "Doom");

  await keyboard.press("Digit0");
  await ada.shows("#effects", /Warded \d+s/);
  await keyboard.down("Digit7");
  await ada.draws("16");
  await until("the beam is drawn", async () => (await ada.pixels(BEAM_CORE)) > 500);
  await ada.shows("#abilities .channelled", "Beam");
  await ada.screenshot("spells");
  await keyboard.up("Digit7");
  await until("the beam ends", () => ada.view.areas.every((it) => it.ability !== "beam"));

  const spiral = () => keyboard.press("Digit8");
  await ada.causes(spiral, "the spiral unwinds", () => ada.view.bolts.length > 12);
  await ada.screenshot("spell-spiral");
  await keyboard.down("KeyW");
  const roll = () => keyboard.down("ShiftLeft");
  await ada.causes(roll, "the hero rolls", () => ada.hero.effects?.includes("dodge"));
  await until("it has gone the way that it walks", () => ada.hero.y < 5);
  assert.equal(ada.hero.x, 9.5);
});

test("a thumb and a stick aim at the ground", async (t) => {
  const phone = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };
  const ada = await joinTab(t, await serve(t, RANGE), { name: "ada" }, phone);
  const screen = await ada.page.context().newCDPSession(ada.page);
  const touch = (type, ...touchPoints) =>
    screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  const { x, y } = await ada.page.locator('#abilities li[title="Poison pool"]').boundingBox();
  await touch("touchStart", { x: x + 24, y: y + 24 });
  await touch("touchMove", { x: x + 24, y: y - 40 });
  await until("the preview is drawn", async () => (await ada.pixels(POOL)) > 200);
  await ada.screenshot("spell-phone");
  await touch("touchEnd");
  const pool = await until("the pool is laid", () => ada.areas.get("poison_pool"));
  assert.ok(Math.abs(pool.x - 9.5) < 0.1 && Math.abs(pool.y - 1.15) < 0.1, "at full range, above");
  const bar = await ada.page.locator("#abilities").boundingBox();
  assert.ok(bar.x >= 150 && bar.x + bar.width <= 390 && bar.y > 500, "the bar is in its corner");

  // LB, with the right stick half way to the left.
  const axes = [0, 0, -0.525, 0];
  await setGamepad(ada, { axes, buttons: [4] });
  await setGamepad(ada, { axes });
  const meteor = await until("the meteor is called", () => ada.areas.get("meteor"));
  assert.ok(Math.abs(meteor.x - (9.5 - 6.35 / 2)) < 0.1, `${meteor.x} is at half range`);
});
