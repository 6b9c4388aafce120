// What `review`, `triage`, `assess` and `coherence` share: the formats for CI, and baselines.
import { dirname, join } from "node:path";
import type { Coverage } from "../catalog/coverage.ts";
import type { Finding } from "../engine/finding.ts";
import type { ScoreGates } from "../quality/score_gate.ts";
import { annotations } from "../report/annotations.ts";
import type { CiReport } from "../report/ci.ts";
import { codeScanning, sarif } from "../report/sarif.ts";
import { lstat } from "../store/files.ts";
import { listSome, plural } from "../text/strings.ts";
import { printNotice } from "./console.ts";
import { EXIT, type ExitCode, gateExit, type GateFlags } from "./exit.ts";
import type { BaselineFlags } from "./options.ts";
import { type Renderers, updateReport } from "./output.ts";

/** A failed score gate is an annotation. In SARIF it is a notification, since it is no rule's result. */
export function ciRenderers(
  report: () => CiReport,
  failedScores: () => Finding[] = () => [],
): Renderers<"sarif" | "code-scanning" | "github"> {
  const forSarif = (): CiReport => {
    const whole = report();
    return { ...whole, caveats: [...failedScores().map(({ message }) => message), ...whole.caveats] };
  };
  return {
    sarif: () => sarif(forSarif()),
    "code-scanning"(): string {
      const { text, leftOut } = codeScanning(forSarif());
      for (const notice of leftOut) printNotice(notice);
      return text;
    },
    github(): string {
      const whole = report();
      return annotations({ ...whole, findings: [...failedScores(), ...whole.findings] });
    },
  };
}

export async function writeBaseline(
  path: string,
  findings: CiReport["findings"],
  coverage: Coverage,
): Promise<void> {
  const { updatedBaseline } = await import("../catalog/baseline_update.ts");
  let count = 0;
  updateReport(path, (before) => {
    const updated = updatedBaseline(path, before, findings, coverage);
    count = updated.count;
    return updated.text;
  });
  printNotice(`${path} now holds ${plural(count, "finding")}`);
  if (lstat(join(dirname(path), "SKILL.md"))) {
    printNotice(`${path} lies in a skill, which cannot excuse its own findings: move it out of that folder`);
  }
}

export interface GatedRun {
  findings: CiReport["findings"];
  /** From `gateFailures`. */
  failures: readonly string[];
  complete: boolean;
  coverage: Coverage;
  scoreGates?: ScoreGates;
}

/** Writes the baseline if the flags ask for it, and gives the exit code. */
export async function finishGate(flags: GateFlags & BaselineFlags, result: GatedRun): Promise<ExitCode> {
  const { findings, failures, complete, coverage, scoreGates } = result;
  if (flags.writeBaseline !== undefined) await writeBaseline(flags.writeBaseline, findings, coverage);
  if (failures.length > 0) return EXIT.failed;
  if (!complete && gateExit(flags, [], ["error"]) === EXIT.incomplete) {
    printNotice("exit 3, since not everything was reviewed. --allow-incomplete accepts that");
    return EXIT.incomplete;
  }
  // The score gates hold whatever `--fail-on` says.
  const unseen = scoreGates?.unchecked ?? [];
  if (unseen.length === 0 || flags.allowIncomplete) return EXIT.ok;
  printNotice(
    `exit 3, since the score gates did not see ${listSome(unseen)}. --allow-incomplete accepts that`,
  );
  return EXIT.incomplete;
}

/** After every other notice, so that a log ends on the reason. */
export function printFailures([first, ...more]: readonly string[]): void {
  if (first === undefined) return;
  printNotice(
    `exit 1, since ${first}${more.length > 0 ? ` (and ${plural(more.length, "more reason")})` : ""}`,
  );
}
