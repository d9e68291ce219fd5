import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build as esbuild } from "esbuild";
import { build as rolldown } from "rolldown";
import * as sdk from "../src/sdk/index.js";
import { FakeServer } from "./support/fake-server.js";

const folder = fileURLToPath(new URL("../src/sdk/", import.meta.url));
const sum = (numbers) => numbers.reduce((total, number) => total + number);

const entry = `${folder}index.js`;

test("the whole SDK is under 22 kB, minified and gzipped, and needs nothing else", async (t) => {
  const { output } = await rolldown({ input: entry, output: { minify: true }, write: false });
  const [{ code, moduleIds: paths, imports }] = output;
  assert.deepEqual([...imports, ...paths.filter((path) => !path.startsWith(folder))], []);

  const options = { bundle: true, minify: true, format: "esm", write: false };
  const { outputFiles } = await esbuild({ entryPoints: [entry], ...options });
  for (const [bundler, bundle] of Object.entries({
    Rolldown: code,
    esbuild: outputFiles[0].text,
  })) {
    const size = gzipSync(bundle).length;
    t.diagnostic(`${bundler}: ${bundle.length} bytes, ${size} gzipped.`);
    assert.ok(size < 22_000, `${size} bytes with ${bundler}`);
  }

  const sources = paths.map((path) => readFileSync(path));
  t.diagnostic(
    `As served: ${sources.length} files, ${sum(sources.map(({ length }) => length))} bytes, ` +
      `${sum(sources.map((source) => gzipSync(source).length))} gzipped one by one.`,
  );
});

test("it exports what is promised, and no more", async (t) => {
  const promised =
    "PincerError assetUrl createRoom describeGame describeRoom join keepGuest listGuests";
  assert.equal(Object.keys(sdk).join(" "), `${promised} listRooms projection signIn`);

  const { game } = await new FakeServer(t).join();
  const members = Object.getOwnPropertyNames(Object.getPrototypeOf(game));
  const methods = "on control frame send request askParty chat interact watch inspect asset leave";
  const properties = "welcome map room own party state error stats";
  assert.equal(
    [...Object.keys(game), ...members].join(" "),
    `constructor ${methods} ${properties}`,
  );
});

test("the package lets nothing but its root and its art be imported", async () => {
  assert.equal(await import("pincer-sdk"), sdk);
  assert.deepEqual(Object.keys(await import("pincer-sdk/art")), ["frameAt", "loadArt"]);
  await assert.rejects(import("pincer-sdk/src/sdk/internal/game.js"), {
    code: "ERR_PACKAGE_PATH_NOT_EXPORTED",
  });
});
