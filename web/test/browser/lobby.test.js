import assert from "node:assert/strict";
import { test } from "node:test";
import { here, serve, until } from "./harness.js";
import { joinTab, openTab, press } from "./client.js";

const [YARD, STALL] = [here("yard.toml"), here("stall")];

test("the form chooses a class and a mode, and lists the room for others", async (t) => {
  const server = await serve(t, STALL);
  const ada = await openTab(t, server);
  await ada.shows("#title", "<i>Stall</i>");
  await ada.page.getByLabel("Thief").check();
  await ada.page.getByLabel("Night").check();
  await ada.page.getByLabel("Name").fill("ada");
  await ada.page.keyboard.press("Enter");
  await ada.shows("#health", "60 / 60");
  assert.equal(ada.welcome.mode, "night");

  const bo = await openTab(t, server);
  await bo.shows("#rooms li", `${ada.welcome.room}Night1 / 64`);
  assert.equal(await bo.page.getByRole("button", { name: "Watch" }).count(), 1);
  await bo.page.getByLabel("Name").fill("bo");
  await bo.screenshot("form");
  await press(bo, "Join");
  await bo.shows("#health", "150 / 150");
  assert.equal(bo.welcome.room, ada.welcome.room);

  await press(bo, "Leave");
  await bo.shows("#title");
  await until("ada sees bo go", () => !ada.entity(bo.welcome.hero));
});

test("a private room is reached by its invite link, and not by quick join", async (t) => {
  const server = await serve(t, YARD);
  const ada = await openTab(t, server);
  await ada.page.getByLabel("Name").fill("ada");
  await press(ada, "New private room");
  await ada.playing();
  const link = await ada.page.getByLabel("Invite link").inputValue();

  const bo = await joinTab(t, server, { name: "bo" });
  assert.notEqual(bo.welcome.room, ada.welcome.room);
  await bo.page.goto(link);
  await bo.page.getByLabel("Name").fill("cy");
  await press(bo, "Play");
  await ada.draws("cy");
});

test("a full room, a wrong code and a full server are explained", async (t) => {
  const server = await serve(t, YARD, { flags: ["--max-rooms", "1"] });
  const { room } = (await joinTab(t, server, { name: "ada" })).welcome;
  await joinTab(t, server, { name: "bo", room });
  const cy = await openTab(t, server, { name: "cy", room });
  await cy.shows("#problem", "That room is full");

  await cy.page.getByLabel("Room code").fill("NOSUCH");
  await press(cy, "Play");
  await cy.shows("#problem", "No room has that code");

  await cy.page.getByLabel("Room code").clear();
  await press(cy, "Play");
  await cy.shows("#problem", "The server is full");
});

test("a server that is down is explained, and so is a link that is lost", async (t) => {
  const first = await serve(t, YARD);
  const ada = await openTab(t, first);
  await ada.page.getByLabel("Name").fill("ada");
  await first.stop("SIGKILL");
  await press(ada, "Play");
  await ada.shows("#problem", "cannot be reached");

  const second = await serve(t, YARD, { listen: first.address });
  await press(ada, "Play");
  await ada.playing();
  await second.stop("SIGKILL");
  await ada.shows("#state", "Reconnecting");
  await ada.screenshot("reconnecting");
  await press(ada, "Leave");
  await ada.shows("#title");
});

test("a server of another version is explained", async (t) => {
  const ada = await openTab(t, await serve(t, YARD));
  // The handshake fails as it would between versions, and the API says why.
  await ada.page.route("**/api/game", (route) =>
    route.fulfill({ json: { protocol: "pincer.v2" } }),
  );
  await ada.page.evaluate(() => {
    window.WebSocket = class extends WebSocket {
      constructor(url) {
        super(url, "pincer.v0");
      }
    };
  });
  await ada.page.getByLabel("Name").fill("ada");
  await press(ada, "Play");
  await ada.shows("#problem", "another version");
});

test("a room that takes no spectators is listed with no Watch", async (t) => {
  const server = await serve(t, YARD);
  const ada = await joinTab(t, server, { name: "ada" });
  const bo = await openTab(t, server);
  await bo.shows("#rooms li", ada.welcome.room);
  assert.deepEqual(await bo.page.locator("#rooms li button").allTextContents(), ["Join"]);
});
