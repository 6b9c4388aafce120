// What the last PASS approved, and how the task's files have moved from it while the work goes on.
import { UserError } from "../../../core/errors.ts";
import { describeChanges } from "../../../judgment/packet.ts";
import { hashJson, sha256 } from "../../../store/hash.ts";
import { listSome } from "../../../text/strings.ts";
import { requirementTerms } from "../task/documents.ts";
import { entriesOf, openDocument } from "../task/history.ts";
import type { Approval, Ledger } from "../task/ledger.ts";
import type { Task } from "../task/task.ts";
import { PLAN, TARGET } from "../task/work.ts";
import { BASELINE } from "./inputs.ts";

const UNDO_OR_REPLAN = "Undo that, or set the status re-planning and review it again";

/** What a PASS would approve now. */
export function presentApproval(
  { folder }: Task,
): Approval & Required<Pick<Approval, "target" | "requirements">> {
  const baseline = openDocument(folder, BASELINE);
  const terms = baseline ? requirementTerms(baseline) : [];
  return {
    plan: sha256(folder.read(PLAN)?.text ?? ""),
    target: sha256(folder.read(TARGET)?.text ?? ""),
    requirements: Object.fromEntries(terms.map(({ id, cells }) => [id, hashJson(cells).slice(0, 16)])),
    criteriaFile: entriesOf(folder, ".test", "-criteria.md").at(-1),
  };
}

/** Version 0.1 kept only the plan's digest, and only until the next verdict. */
export function lastApproval({ approved, last }: Ledger): Approval | undefined {
  return approved ?? (last?.plan === undefined ? undefined : { plan: last.plan });
}

/** For work that version 0.1 began: it kept no requirements, so those that are there now stand for them. */
export function approvalAfterUpgrade(task: Task): Approval | undefined {
  const { ledger, status, folder } = task;
  const isFromRelease = ledger.last !== undefined && ledger.summaryLines === undefined;
  if (!isFromRelease || ledger.approved || status.status !== "executing" || !folder.info(BASELINE)) {
    return undefined;
  }
  return { ...presentApproval(task), ...lastApproval(ledger) };
}

/**
 * Plans and targets gain ticks and notes during the work, so their changes are only named. A requirement
 * that is lost or changed would lower what the work is held against, so it is refused.
 */
export function sinceApproval(task: Task): { isPlanChanged: boolean; notes: string[] } {
  const approved = lastApproval(task.ledger);
  if (!approved) return { isPlanChanged: false, notes: [] };
  const present = presentApproval(task);
  const { plan, target = present.target, requirements = present.requirements } = approved;
  const kept = Object.entries(present.requirements).filter(([id]) => Object.hasOwn(requirements, id));
  const changes = describeChanges(requirements, Object.fromEntries(kept));
  if (changes.length > 0) {
    throw new UserError(
      `${BASELINE} is not the one that passed with the plan: ${listSome(changes)}`,
      UNDO_OR_REPLAN,
    );
  }
  if (approved.criteriaFile !== undefined && present.criteriaFile === undefined) {
    throw new UserError(`${approved.criteriaFile} passed with the plan, and is gone`, UNDO_OR_REPLAN);
  }
  const added = Object.keys(present.requirements).filter((id) => !Object.hasOwn(requirements, id));
  const isPlanChanged = plan !== present.plan;
  return {
    isPlanChanged,
    notes: [
      ...isPlanChanged ? [`${PLAN} has changed since it passed, so it was scanned again`] : [],
      ...target !== present.target ? [`${TARGET} has changed since the plan passed`] : [],
      ...added.length > 0 ? [`${BASELINE} has gained ${listSome(added)} since the plan passed`] : [],
    ],
  };
}

/** A stage is accepted only if it raises the convergence, so its plan is told in time when that cannot be. */
export function convergenceNotes(task: Task): string[] {
  const before = lastApproval(task.ledger)?.requirements;
  if (task.status.stage.history.at(-1)?.convergence !== 1 || !before) return [];
  const isNew = (id: string): boolean => !Object.hasOwn(before, id);
  if (Object.keys(presentApproval(task).requirements).some(isNew)) return [];
  return [`Every requirement is met already, so this stage cannot be accepted until ${BASELINE} gains one`];
}
