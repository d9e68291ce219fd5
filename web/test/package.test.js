import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "rolldown";
import * as sdk from "../src/sdk/index.js";

const folder = fileURLToPath(new URL("../src/sdk/", import.meta.url));
const sum = (numbers) => numbers.reduce((total, number) => total + number);

test("the whole SDK is under 15 kB, minified and gzipped, and needs nothing else", async (t) => {
  const { output } = await build({
    input: `${folder}index.js`,
    output: { minify: true },
    write: false,
  });
  const [{ code, moduleIds: paths, imports }] = output;
  assert.deepEqual([...imports, ...paths.filter((path) => !path.startsWith(folder))], []);

  const size = gzipSync(code).length;
  const sources = paths.map((path) => readFileSync(path));
  t.diagnostic(`Bundled: ${code.length} bytes, ${size} gzipped.`);
  t.diagnostic(
    `As served: ${sources.length} files, ${sum(sources.map(({ length }) => length))} bytes, ` +
      `${sum(sources.map((source) => gzipSync(source).length))} gzipped one by one.`,
  );
  assert.ok(size < 15_000, `${size} bytes`);
});

test("it exports what is promised, and no more", () => {
  const promised = ["PincerError", "createRoom", "describeGame", "join", "listRooms", "projection"];
  assert.deepEqual(Object.keys(sdk), promised);
});
