// Enters findings in the ledger, where the fix protocol follows them.
import { hashJson } from "../../../store/hash.ts";
import { isUnfinished } from "../decide/fix_protocol.ts";
import type { TrackedFinding } from "../task/ledger.ts";
import type { Task } from "../task/task.ts";
import type { TaskSubject } from "./packet.ts";

type Raised = Pick<TrackedFinding, "summary" | "blocks" | "exempt">;

/** Returns the whole list, and the id of each of `raised`. One that is raised again keeps its id. */
export function trackFindings(
  task: Task,
  raised: readonly Raised[],
  withdrawn: readonly string[],
  judgedWork: TaskSubject["work"],
): { findings: TrackedFinding[]; ids: string[] } {
  const stage = task.status.stage.current;
  const findings = task.ledger.findings.map((finding): TrackedFinding =>
    withdrawn.includes(finding.id) ? { ...finding, state: "withdrawn" } : finding
  );
  const raisedOn = hashJson(judgedWork?.files ?? {});
  const ids = raised.map((finding) => {
    const known = findings.find((other) =>
      other.stage === stage && isUnfinished(other.state) && other.summary === finding.summary
    );
    if (known) return known.id;
    const id = `F${findings.length + 1}`;
    findings.push({ id, stage, ...finding, state: "open", raisedOn, steps: [] });
    return id;
  });
  return { findings, ids };
}

/**
 * A new verdict is about the work as it is now, so it ends the findings that nobody has acted on, unless
 * the work was edited without proof. A new plan or a rollback ends them all.
 */
export function supersede(findings: readonly TrackedFinding[], kept: readonly string[]): TrackedFinding[] {
  return findings.map((finding) => {
    if (kept.includes(finding.id)) return finding;
    return {
      ...finding,
      state: isUnfinished(finding.state) ? "superseded" : finding.state,
      // The judge has now seen the work, so the files of the fix need no more watching.
      red: finding.red && { ...finding.red, files: undefined },
      fixed: undefined,
    };
  });
}
