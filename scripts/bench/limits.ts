// Times hostile input at each limit and at a quarter of it, so a linear reader has a ratio of 4.
// Arguments keep only the cases whose names hold one of them.
import { formatBytes } from "../../src/text/strings.ts";
import { fail } from "../lib/project.ts";
import { Watchdog } from "../lib/watchdog.ts";
import { BUNDLES, PAST_LIMITS, REVIEW, runOn } from "./limits/commands.ts";
import { LOADS } from "./limits/shapes.ts";
import type { Load, Timing } from "./limits/worker.ts";

const WORST_RATIO = 8;
/** Below this, a ratio measures noise. */
const TRIVIAL_MS = 500;
const QUARTER_DEADLINE_MS = 6000;
const REFUSAL_MS = 3000;

const watchdog = new Watchdog<Load, Timing>(new URL("./limits/worker.ts", import.meta.url));
const faults: string[] = [];
let cases = 0;

function isWanted(name: string): boolean {
  return Deno.args.length === 0 || Deno.args.some((word) => name.includes(word));
}

function report(name: string, figures: string, fault: string | undefined): void {
  cases++;
  console.log(`${name.padEnd(50)}${figures}${fault ? `  FAILED: ${fault}` : ""}`);
  if (fault) faults.push(name);
}

/** `time` gives undefined past its deadline. A slow pair is tried once more, since a busy machine can cause one. */
async function compareSizes(
  name: string,
  time: (share: number, deadlineMs: number) => Promise<Timing | undefined>,
): Promise<void> {
  for (const isLastTry of [false, true]) {
    const quarter = await time(1 / 4, QUARTER_DEADLINE_MS);
    if (!quarter) return report(name, "", `a quarter takes over ${QUARTER_DEADLINE_MS} ms`);
    const deadline = Math.round(quarter.ms * 2 * WORST_RATIO + 2000);
    const full = await time(1, deadline);
    const first = `${quarter.ms.toFixed(0).padStart(6)} ms`;
    if (!full) return report(name, first, `the whole takes over ${deadline} ms`);
    const ratio = full.ms / quarter.ms;
    const isSlow = ratio > WORST_RATIO && full.ms > TRIVIAL_MS;
    if (isSlow && !isLastTry) continue;
    const figures = `${first}${full.ms.toFixed(0).padStart(7)} ms${ratio.toFixed(1).padStart(6)}x`;
    return report(name, figures, quarter.crash ?? full.crash ?? (isSlow ? "far from linear" : undefined));
  }
}

for (const [group, [parser, limit, shapes]] of LOADS.entries()) {
  for (const shape of Object.keys(shapes)) {
    const name = `${parser}, ${formatBytes(limit)}, ${shape}`;
    if (!isWanted(name)) continue;
    // Compiling would count against the quarter, and so flatter the ratio.
    await watchdog.ask({ group, shape, size: 2000 }, QUARTER_DEADLINE_MS);
    await compareSizes(
      name,
      (share, deadline) => watchdog.ask({ group, shape, size: limit * share }, deadline),
    );
  }
}
watchdog.stop();

for (const [name, files] of Object.entries(BUNDLES).filter(([name]) => isWanted(name))) {
  await compareSizes(name, async (share) => {
    const { ms, code, stdout, stderr } = await runOn(files(share), REVIEW);
    return {
      ms,
      crash: code > 1 || stdout.includes("unreadable") ? `not reviewed: ${stderr}${stdout}` : undefined,
    };
  });
}

for (const [what, command, files, message] of PAST_LIMITS) {
  const name = `past the limit, ${what}`;
  if (!isWanted(name)) continue;
  const { ms, code, stdout, stderr } = await runOn(files(), command);
  const said = `${stderr}${stdout}`.replace(/\s+/g, " ");
  const isRefused = code !== 0 && message.test(said) && !said.includes("This is a bug");
  const slow = ms > REFUSAL_MS ? "refused slowly" : undefined;
  report(name, `${ms.toFixed(0).padStart(6)} ms`, isRefused ? slow : `exit ${code}: ${said.slice(0, 200)}`);
}

if (cases === 0) fail("No case has such a name");
if (faults.length > 0) fail(`${faults.length} of ${cases} cases failed:\n${faults.join("\n")}`);
console.log(`All ${cases} cases passed`);
