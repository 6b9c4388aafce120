// Feeds mutated inputs to every parser, and fails on a crash or a hang.
import { Command, Option } from "@commander-js/extra-typings";
import { count } from "../../src/cli/flag_values.ts";
import { type ParserName, PARSERS } from "../lib/parsers.ts";
import { fail } from "../lib/project.ts";
import { Watchdog } from "../lib/watchdog.ts";
import { inputFor } from "./mutate.ts";
import type { Outcome, Trial } from "./worker.ts";

const DEADLINE_MS = 5000;
const NAMES = Object.keys(PARSERS) as ParserName[];

const flags = new Command("fuzz")
  .option("--seed <n>", "picks the inputs", count, 1)
  .option("--runs <n>", "how many inputs, over all targets", count, 3000)
  .addOption(new Option("--target <name>", "only this parser").choices(NAMES))
  .option("--index <n>", "only this input of each target", count)
  .option("--save <file>", "write the input that failed last")
  .parse(Deno.args, { from: "user" }).opts();

const targets = flags.target ? [flags.target] : NAMES;
const runs = flags.index === undefined ? flags.runs : targets.length;
const watchdog = new Watchdog<Trial, Outcome>(new URL("./worker.ts", import.meta.url));
const { seed } = flags;
const shown = new Set<string>();
const start = performance.now();
let failures = 0;

for (let run = 0; run < runs; run++) {
  const target = targets[run % targets.length]!;
  const index = flags.index ?? Math.floor(run / targets.length);
  const { crash } = await watchdog.ask({ target, seed, index }, DEADLINE_MS) ??
    { crash: `No result after ${DEADLINE_MS} ms` };
  if (crash === undefined) continue;
  failures++;
  if (flags.save) Deno.writeFileSync(flags.save, inputFor(target, seed, index));
  // One fault is met many times, so each place is shown once.
  const place = `${target} ${/file:\S+/.exec(crash)?.[0]}`;
  if (!shown.has(place)) {
    console.error(`FAILED --target ${target} --seed ${seed} --index ${index}\n${crash}\n`);
  }
  shown.add(place);
}
watchdog.stop();

const summary = `${runs} inputs, ${targets.length} targets, seed ${seed}, ${
  ((performance.now() - start) / 1000).toFixed(1)
} s`;
if (failures > 0) fail(`${summary}: ${failures} failed`);
console.log(`${summary}: no crash and no hang`);
