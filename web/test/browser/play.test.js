import assert from "node:assert/strict";
import { test } from "node:test";
import { FROST } from "../../src/game/art/palette.js";
import { here, serve, until } from "./harness.js";
import { joinTab, setGamepad } from "./client.js";

const YARD = here("yard.toml");

test("the mouse aims, and each key uses its ability", async (t) => {
  const ada = await joinTab(t, await serve(t, YARD), { name: "ada" });
  const { mouse, keyboard } = ada.page;
  assert.equal(await ada.pixels(FROST), 0);
  await mouse.move(400, 100);
  await until("the hero faces up", () => ada.hero.facing === 270);

  // Each ability's damage is its own, so the number on the screen says which one landed.
  for (const [damage, use] of [
    [11, () => mouse.click(400, 100)],
    [12, () => mouse.click(400, 100, { button: "right" })],
    [14, () => keyboard.press("Digit4")],
    [15, () => keyboard.press("Digit5")],
    [13, () => keyboard.press("ShiftLeft")],
  ]) {
    await use();
    await ada.draws(String(damage));
  }
  await ada.shows("#abilities .cooling", "Nova");
  await until("the post is iced", async () => (await ada.pixels(FROST)) > 10);
  await ada.screenshot("abilities");
});

test("a door opens, and a hero falls and comes back", async (t) => {
  const ada = await joinTab(t, await serve(t, YARD), { name: "ada" });
  const planks = () => ada.pixels("#a66d38");
  await until("the door is drawn shut", async () => (await planks()) > 100);
  const shut = await planks();
  await ada.hold("KeyD", "the door is drawn open", async () => (await planks()) < shut / 4);

  await ada.page.keyboard.down("KeyD");
  await ada.shows("#fallen");
  await ada.page.keyboard.up("KeyD");
  await ada.screenshot("fallen");
  await ada.page.locator("#fallen").waitFor({ state: "hidden" });
  await ada.shows("#health", "100 / 100");
});

test("the overlay shows what monsters have in mind", async (t) => {
  const server = await serve(t, YARD, { flags: ["--allow-inspect"] });
  const ada = await joinTab(t, server, { name: "ada" });
  await ada.shows("#help", "I monsters' minds");
  await ada.page.keyboard.press("KeyI");
  await ada.shows("#legend", "ring place");
  await ada.draws("chase");

  await ada.page.keyboard.press("KeyI");
  await ada.page.locator("#legend").waitFor({ state: "hidden" });
  await until("inspections stop", () => ada.view.tick > ada.inspection.tick + 20);
});

test("the overlay draws a cone, and tells a patrol and a waiter", async (t) => {
  const server = await serve(t, here("overlay.toml"), { flags: ["--allow-inspect"] });
  const ada = await joinTab(t, server, { name: "ada" });
  await ada.page.keyboard.press("KeyI");
  await ada.shows("#legend", "field of view");
  await ada.draws("patrol");
  await ada.draws("wait");
  const cones = ada.inspection.monsters.flatMap(({ cone }) => cone ?? []);
  assert.deepEqual(
    cones.map(({ angle, sight, hearing }) => [angle, sight, hearing]),
    [[70, 6, 1.5]],
  );
  await ada.screenshot("overlay");
});

test("a gamepad attacks, aims and walks", async (t) => {
  const ada = await joinTab(t, await serve(t, YARD), { name: "ada" });
  await setGamepad(ada, { buttons: [7] });
  await ada.draws("11");
  await ada.shows("#abilities", "RT");
  await setGamepad(ada, { axes: [0, 1, -1, 0] });
  await until("the hero walks down, facing left", () => ada.hero.y > 7 && ada.hero.facing === 180);
});

test("the overlay's key says how to allow it", async (t) => {
  const ada = await joinTab(t, await serve(t, YARD), { name: "ada" });
  await ada.page.keyboard.press("KeyI");
  await ada.shows("#notice", "--allow-inspect");
  assert.ok(await ada.page.isHidden("#legend"));
  assert.doesNotMatch(await ada.page.textContent("#help"), /minds/);
});
