// `coherence-judgment.json` in a spec's folder: an imported answer, committed with the spec.
import rubric from "../../../rubrics/coherence-tasks.md" with { type: "text" };
import { isRecord } from "../../core/collections.ts";
import { below, childOf } from "../../core/paths.ts";
import { holdsQuote } from "../../judgment/evidence.ts";
import { describeChanges, RUBRIC_CHANGED } from "../../judgment/packet.ts";
import { type FolderSpec, itemsOf, JUDGMENT_FILE } from "../../kinds/spec/folder_spec.ts";
import type { ItemVerdict } from "../../kinds/spec/folder_trace.ts";
import { VERDICTS } from "../../kinds/spec/mapping.ts";
import { withoutProgress } from "../../kinds/spec/layouts/tasks.ts";
import { jsonDocument } from "../../report/json.ts";
import { seal, unseal } from "../../store/envelope.ts";
import { hashJson, sha256 } from "../../store/hash.ts";
import { redact } from "../../text/secrets.ts";
import { splitLines } from "../../text/strings.ts";

const FORMAT_VERSION = 1;

export interface FolderJudgment {
  state: "yes" | "no" | "stale";
  causes: string[];
  /** Empty unless the state is `yes`. */
  verdicts: Map<string, ItemVerdict>;
}

export function folderJudgmentPath({ folder }: Pick<FolderSpec, "folder">): string {
  return childOf(folder, JUDGMENT_FILE);
}

/** Names start at the spec's folder, so that the judgment holds when the folder is moved or archived. */
export function folderBasis({ folder, documents }: FolderSpec): Record<string, string> {
  return Object.fromEntries(
    documents.map(({ path, text }) => [below(folder, path), hashJson(withoutProgress(text))]),
  );
}

export function folderJudgmentText(spec: FolderSpec, answer: unknown): string {
  const { layout } = spec;
  return jsonDocument(
    seal({ schemaVersion: FORMAT_VERSION, layout, rubric: rubricDigest(), basis: folderBasis(spec), answer }),
  );
}

/** `presentSpecs` gives the texts outside the folder that a verdict may rest on, if they can be held to it. */
export function readFolderJudgment(
  spec: FolderSpec,
  text: string | undefined,
  presentSpecs: () => string[] | undefined,
): FolderJudgment {
  if (text === undefined) return { state: "no", causes: [], verdicts: new Map() };
  const body = unseal(text);
  const verdicts = verdictsIn(body?.answer);
  if (body?.schemaVersion !== FORMAT_VERSION || !isRecord(body.basis) || !verdicts) {
    const cause = `${folderJudgmentPath(spec)} was edited, damaged or written by a newer skillrev`;
    return { state: "stale", causes: [cause], verdicts: new Map() };
  }
  const causes = describeChanges(body.basis, folderBasis(spec));
  if (body.rubric !== rubricDigest()) causes.push(RUBRIC_CHANGED);

  const unanswered = itemsOf(spec).find(({ id, isAsked }) => isAsked && !verdicts.has(id));
  if (causes.length === 0 && unanswered) causes.push(`it says nothing about ${unanswered.id}`);
  const unfounded = causes.length === 0 && unfoundedVerdict(body.answer, presentSpecs);
  if (unfounded) causes.push(`the present spec no longer says what was quoted for ${unfounded}`);
  return causes.length > 0
    ? { state: "stale", causes, verdicts: new Map() }
    : { state: "yes", causes, verdicts };
}

/** Undefined unless every row is whole. The checksum is no signature, so the shape is checked too. */
function verdictsIn(answer: unknown): Map<string, ItemVerdict> | undefined {
  if (!isRecord(answer) || !isRecord(answer.rows)) return undefined;
  const verdicts = new Map<string, ItemVerdict>();
  for (const [id, row] of Object.entries(answer.rows)) {
    if (!isRecord(row) || !Array.isArray(row.tasks)) return undefined;
    const verdict = VERDICTS.find((known) => known === row.verdict);
    if (verdict === undefined) return undefined;
    verdicts.set(id, { verdict, tasks: row.tasks.map(String), reason: String(row.reason) });
  }
  return verdicts;
}

/** The id of an item that is covered by no task, and whose quotes have all left the present specs. */
function unfoundedVerdict(answer: unknown, presentSpecs: () => string[] | undefined): string | undefined {
  const { rows } = answer as {
    rows: Record<string, { verdict: string; tasks: unknown[]; evidence: unknown }>;
  };
  const taskless = Object.entries(rows).filter(([, { verdict, tasks }]) =>
    verdict === "covered" && tasks.length === 0
  );
  const present = taskless.length === 0 ? undefined : presentSpecs()?.map((text) => splitLines(redact(text)));
  if (!present) return undefined;
  const isStillSaid = (evidence: unknown): boolean =>
    isRecord(evidence) && present.some((lines) => holdsQuote(lines, String(evidence.quote)));
  return taskless.find(([, { evidence }]) => ![evidence].flat().some(isStillSaid))?.[0];
}

function rubricDigest(): string {
  return sha256(rubric).slice(0, 16);
}
