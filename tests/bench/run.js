#!/usr/bin/env node
// Measures Pincer, Colyseus and bare sockets in one run. See README.md.

import { Bench } from "./src/bench.js";
import { stopAllOnExit } from "./src/child.js";
import { describeMachine, usableCores } from "./src/machine.js";
import { USAGE, UsageError, parseOptions } from "./src/options.js";
import { needsColyseus, runParts } from "./src/parts.js";
import { writeReport } from "./src/report/write.js";
import { judge } from "./src/targets.js";
import { buildBinaries, installColyseus } from "./src/tools.js";

stopAllOnExit();
try {
  process.exitCode = await main();
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exit(error instanceof UsageError ? 2 : 1);
}

async function main() {
  const options = parseOptions(process.argv.slice(2));
  if (options.help) {
    console.log(USAGE);
    return 0;
  }
  const startedAt = new Date().toISOString();
  const cores = usableCores(options.cores);
  const binaries = await buildBinaries(options.parts.has("world") && options.maps !== undefined);
  const colyseus = needsColyseus(options.parts) ? await installColyseus() : undefined;

  const bench = new Bench(options, { cores, binaries, node: colyseus?.node });
  const findings = await runParts(bench, options.parts);
  const results = {
    startedAt,
    seconds: process.uptime(),
    plan: options.plan,
    machine: describeMachine(cores),
    colyseus: colyseus?.description,
    ...findings,
    targets: judge(findings, options.plan),
  };
  console.log(writeReport(results, options.out));
  console.error(`Wrote results.md, results.json and results.svg in ${options.out}`);
  return findings.failures.length === 0 ? 0 : 1;
}
