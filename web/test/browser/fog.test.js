import assert from "node:assert/strict";
import { test } from "node:test";
import { joinTab } from "./client.js";
import { here, serve, until } from "./harness.js";

/** How bright the picture is, so many tiles to the right of the hero. */
const brightness = ({ page }, tiles) =>
  page.evaluate((across) => {
    const canvas = document.querySelector("#world");
    const [x, y] = [canvas.width / 2 + across * 31, canvas.height / 2];
    const { data } = canvas.getContext("2d").getImageData(x - 10, y - 10, 20, 20);
    return data.reduce((sum, part, at) => sum + (at % 4 < 3 ? part : 0), 0) / 1200;
  }, tiles);

test("the ground behind a wall is shaded, and an enemy comes and goes with the line to it", async (t) => {
  const server = await serve(t, here("../../../examples/arena"));
  const ada = await joinTab(t, server, { name: "ada" });
  await ada.hold("KeyD", "ada is at the wall", () => ada.hero.x > 6.5);
  await until(
    "it is darker behind the wall",
    async () => (await brightness(ada, 2.6)) < 0.7 * (await brightness(ada, -1.6)),
  );

  const bob = await joinTab(t, server, { name: "bob", class: "rogue" });
  assert.equal(ada.entity(bob.welcome.hero), undefined);
  await ada.screenshot("fog");
  await ada.hold("KeyA", "ada has left the wall", () => ada.hero.x < 0.5);
  await ada.hold("KeyW", "ada is in her corner", () => ada.hero.y < 0.5);
  await ada.hold("KeyD", "ada is half way", () => ada.hero.x > 15);
  await bob.hold("KeyD", "bob is at his edge", () => bob.hero.x > 30.5);
  await bob.hold("KeyW", "bob is in his corner", () => bob.hero.y < 0.5);
  await bob.hold("KeyA", "ada is sent bob", () => ada.entity(bob.welcome.hero) && bob.hero.x < 26);
  await ada.draws("bob");
  await ada.screenshot("fog-met");

  const vanish = () => bob.page.keyboard.press("KeyQ");
  await ada.causes(vanish, "bob has vanished", () => !ada.entity(bob.welcome.hero));
  await until("bob is back", () => ada.entity(bob.welcome.hero));
  assert.deepEqual(ada.events, []);
});
