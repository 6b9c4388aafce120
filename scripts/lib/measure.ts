import { join } from "node:path";
import { scratchFolder } from "./data.ts";
import { capture, fail } from "./project.ts";

export interface Measurement {
  seconds: number;
  megabytes: number;
}

const report = join(scratchFolder(), "time");

/** Wall time and peak resident memory, through GNU time. Exit codes above `worstCode` end the script. */
export async function measure(
  command: readonly string[],
  options: Deno.CommandOptions,
  worstCode = 0,
): Promise<Measurement> {
  const start = performance.now();
  const outcome = await capture(
    ["/usr/bin/time", "--quiet", "--format=%M", `--output=${report}`, ...command],
    options,
  );
  const seconds = (performance.now() - start) / 1000;
  if (outcome.code > worstCode) fail(`${command.join(" ")} exited ${outcome.code}:\n${outcome.stderr}`);
  return { seconds, megabytes: Number(Deno.readTextFileSync(report)) * 1024 / 1e6 };
}

/** Takes turns among the cases, so that a busy machine slows all alike. Gives median time and peak memory. */
export async function compare<Name extends string>(
  rounds: number,
  cases: Record<Name, () => Promise<Measurement>>,
): Promise<Record<Name, Measurement>> {
  const names = Object.keys(cases) as Name[];
  const samples = new Map(names.map((name) => [name, [] as Measurement[]]));
  for (let round = 0; round < rounds; round++) {
    for (const name of names) samples.get(name)!.push(await cases[name]());
  }
  return Object.fromEntries([...samples].map(([name, runs]) => [name, {
    seconds: runs.map((run) => run.seconds).sort((a, b) => a - b)[Math.floor(rounds / 2)]!,
    megabytes: Math.max(...runs.map((run) => run.megabytes)),
  }])) as Record<Name, Measurement>;
}

export function printRatios(results: Record<string, Measurement>, base: Measurement): void {
  for (const [name, { seconds, megabytes }] of Object.entries(results)) {
    const ratio = `${(seconds / base.seconds).toFixed(2)}x`;
    console.log(
      `${name.padEnd(30)}${seconds.toFixed(2).padStart(7)} s${ratio.padStart(9)}${
        megabytes.toFixed(0).padStart(7)
      } MB`,
    );
  }
}
