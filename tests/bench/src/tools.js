// Builds and installs what a run needs.

import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

import { Child } from "./child.js";
import { UsageError } from "./options.js";

const HERE = fileURLToPath(new URL("..", import.meta.url));
const OWN_NODE = join(HERE, ".node");
const LEAST_NODE = 22;

/** @typedef {Awaited<ReturnType<typeof buildBinaries>>} Binaries */

/** @param {boolean} needsWorld */
export async function buildBinaries(needsWorld) {
  const packages = ["pincer-server", "pincer-bot", "pincer-floor"].flatMap((name) => ["-p", name]);
  const find = await build(packages);
  // Apart, or the example's dependencies would change the features that the server is built with.
  const example = needsWorld && (await build(["-p", "pincer-sim", "--example", "load"]));
  const world = example ? example("load") : undefined;
  return { server: find("pincer"), bot: find("pincer-bot"), floor: find("pincer-floor"), world };
}

/**
 * Returns a function that finds each program by its name.
 * @param {string[]} targets
 */
async function build(targets) {
  const format = "--message-format=json-render-diagnostics";
  const messages = await run(["cargo", "build", "--release", format, ...targets]);
  /** @type {string[]} */
  const paths = messages.flatMap((line) => JSON.parse(line).executable ?? []);
  return (/** @type {string} */ name) => {
    const path = paths.find((each) => basename(each) === name);
    if (!path) throw new Error(`cargo built no ${name}`);
    return path;
  };
}

export async function installColyseus() {
  const node = await findNode();
  const installed = statSync(join(HERE, "node_modules/.package-lock.json"), {
    throwIfNoEntry: false,
  });
  if (!installed || installed.mtimeMs < statSync(join(HERE, "package-lock.json")).mtimeMs) {
    await run([
      "npm",
      "ci",
      "--include=dev",
      "--legacy-peer-deps",
      "--no-audit",
      "--loglevel=error",
    ]);
  }
  const manifest = readFileSync(join(HERE, "node_modules/@colyseus/core/package.json"), "utf8");
  const description = `Colyseus ${JSON.parse(manifest).version} on Node ${await versionOf(node)}`;
  return { node, description };
}

async function findNode() {
  const needed = `Colyseus needs Node ${LEAST_NODE} or later`;
  const chosen = process.env.NODE;
  const own = join(OWN_NODE, "bin/node");
  // npm sets NODE to whatever runs it, so an old one there is no mistake.
  for (const node of [chosen, process.execPath, "node", own]) {
    if (node && parseInt((await versionOf(node)) ?? "") >= LEAST_NODE) return node;
  }
  console.error(`${needed}; getting it from conda-forge`);
  const create = ["create", "--yes", "--prefix", OWN_NODE, "--override-channels"];
  await run(["micromamba", ...create, "--channel", "conda-forge", "nodejs=24"]).catch(() => {});
  if (existsSync(own)) return own;
  throw new UsageError(`${needed}: put one on PATH or in $NODE, or install micromamba`);
}

/** @param {string} node */
async function versionOf(node) {
  const [version] = await new Child([node, "--version"]).output().catch(() => []);
  return version?.slice(1);
}

/** @param {string[]} command */
function run(command) {
  return new Child(command, { cwd: HERE, showStderr: true }).output();
}
