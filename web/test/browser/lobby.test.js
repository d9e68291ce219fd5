import assert from "node:assert/strict";
import { after, test } from "node:test";
import { here, launchBrowser, serve, Tab } from "./harness.js";

const YARD = here("yard.toml");
const browser = await launchBrowser();
after(() => browser.close());

test("the form joins, and a name with markup stays text", async (t) => {
  const server = await serve(t, YARD);
  const name = "<img src=x onerror=alert(1)>";
  const eve = await Tab.open(t, browser, server);
  await eve.page.getByLabel("Name").pressSequentially(name);
  await eve.screenshot("form");
  await eve.page.keyboard.press("Enter");
  await eve.playing();
  assert.equal(await eve.page.textContent("#hero-name"), name);

  const ada = await Tab.join(t, browser, server, { name: "ada" });
  await ada.draws(name);
  await ada.draws("<i>The yard</i>");
  for (const { page } of [eve, ada]) assert.equal(await page.locator("img[src=x], i").count(), 0);
});

test("a full room and a wrong code are explained, and the player can go elsewhere", async (t) => {
  const server = await serve(t, YARD);
  const { room } = (await Tab.join(t, browser, server, { name: "ada" })).welcome;
  await Tab.join(t, browser, server, { name: "bo", room });
  const cy = await Tab.open(t, browser, server, { name: "cy", room });
  await cy.shows("#problem", "That room is full");

  await cy.page.getByLabel("Room code").fill("NOSUCH");
  await cy.page.getByRole("button").click();
  await cy.shows("#problem", "No room has that code");

  await cy.page.getByLabel("Room code").clear();
  await cy.page.getByRole("button").click();
  await cy.playing();
  assert.notEqual(cy.welcome.room, room);
});

test("a server that stops, is down or dies is explained, and can be joined again", async (t) => {
  const server = await serve(t, YARD);
  const ada = await Tab.join(t, browser, server, { name: "ada" });
  const joinAgain = () => ada.page.getByRole("button", { name: "Join again" }).click();
  await server.stop("SIGTERM");
  await ada.shows("#problem", "The server has stopped");
  await ada.screenshot("stopped");

  await joinAgain();
  await ada.shows("#problem", "cannot be reached");

  const second = await serve(t, YARD, { listen: server.address });
  await joinAgain();
  await ada.playing();
  await ada.hold("KeyD", "the hero walks", () => ada.hero.x > 7);

  await second.stop("SIGKILL");
  await ada.shows("#problem", "connection to the server was lost");
});

test("a desync is explained, and the player is offered the same room", async (t) => {
  const ada = await Tab.open(t, browser, await serve(t, YARD));
  // The page misses the snapshots that come while a key is down.
  await ada.page.evaluate(() => {
    window.WebSocket = class extends WebSocket {
      set onmessage(listener) {
        let lose = false;
        window.addEventListener("keydown", () => (lose = true));
        window.addEventListener("keyup", () => (lose = false));
        super.onmessage = (event) => lose || listener(event);
      }
    };
  });
  await ada.page.getByLabel("Name").fill("ada");
  await ada.page.getByRole("button").click();
  await ada.playing();
  await ada.hold("KeyD", "the hero walks", () => ada.hero.x > 6);
  await ada.shows("#problem", "lost step");
  assert.equal(await ada.page.getByLabel("Room code").inputValue(), ada.welcome.room);
});
