// Sorts failures into faults of the project and faults of the checkpoints: by rule where that is
// certain, and otherwise by packet.
import { stringify } from "yaml";
import { type Judgeable, judgeOne, type NoPacket, readStoredAnswer } from "../../../judgment/driver.ts";
import type { JudgmentArea } from "../../../judgment/folder.ts";
import type { Judge } from "../../../judgment/judge.ts";
import type { AnswerOutcome } from "../../../judgment/outcome.ts";
import { contentDigest } from "../../../judgment/packet.ts";
import { judgmentsIn, JudgmentStore } from "../../../judgment/store.ts";
import { openUserFolder } from "../../../store/result_folder.ts";
import type { SchemaProblem } from "../../../text/schema_problems.ts";
import { redact } from "../../../text/secrets.ts";
import { parseYaml } from "../../../text/yaml.ts";
import { assessProject } from "../assess.ts";
import { nextId } from "../authoring/add.ts";
import { entryErrors, lintCheckpoint } from "../authoring/lint.ts";
import { keyOf } from "../discover.ts";
import type { SkillRun } from "../report.ts";
import type { AssessJudgments } from "../reviews/judgments.ts";
import { calibrate, type Debt, splitKey } from "./calibrate.ts";
import { type KeyedVerdict, openFailures } from "./failures.ts";
import { readHistory } from "./history.ts";
import type { Sorted, Sorting } from "./schemas.ts";
import { type SortingAnswer, type SortingPacket, sortingPacket, sortingRules } from "./sorting_packet.ts";

const NAME = "failures";
const SELF = "skillrev";
const SORTING_AREA: JudgmentArea<SortingPacket> = {
  name: "assess-failures",
  keysOf: (packet) => [contentDigest(packet)],
};

/** A fault that explains a failure, and the change to the entry that mends it. */
const MENDS: Readonly<Record<string, (fields: Record<string, unknown>) => Record<string, unknown>>> = {
  regex_in_literal: (fields) => ({ type: fields.type === "contains" ? "regex" : "regex_not" }),
  spans_lines: () => ({ multiline: true }),
  cannot_pass: () => ({ severity: "info" }),
  invalid_grep: () => ({ severity: "info" }),
};

export async function sortFailures(
  judgments: AssessJudgments,
  runs: readonly SkillRun[],
  judge?: Judge,
): Promise<{ sorting: Sorting; outcome?: AnswerOutcome }> {
  const { sorting, packet } = await sortByRule(judgments, runs);
  if (!packet) return { sorting };
  const stored = storedAnswer(judgments, packet);
  const outcome = stored || !judge
    ? undefined
    : (await judgeOne(judge, judgeableSorting(judgments, packet))).outcome;
  const answer = stored ?? storedAnswer(judgments, packet);
  if (!answer) {
    const [markdown] = storeOf(judgments).own.keepPacket(NAME, packet);
    return { sorting: { ...sorting, packet: markdown }, outcome };
  }
  const by = answer.judge;
  for (const [key, { category, reason, suggestion }] of Object.entries(answer.failures)) {
    const { skill, checkpoint: id } = splitKey(key);
    sorting[category === "fixable" ? "fixable" : "checkpoint_issues"].push({
      skill,
      id,
      reason,
      by,
      suggestion,
    });
  }
  for (const { skill, reason, suggestion } of answer.gaps) {
    sorting.skill_gaps.push({
      skill,
      id: nextId(judgments.context.skills.find(({ id }) => id === skill)!),
      reason,
      by,
      suggestion,
    });
  }
  return { sorting: { ...sorting, unsorted: [] }, outcome };
}

/** Undefined if `hash` is that of no stored packet of this kind. */
export async function findSorting(
  judgments: AssessJudgments,
  hash: string,
): Promise<Judgeable<SortingAnswer> | NoPacket | undefined> {
  const stored = storeOf(judgments).findPacket(hash);
  if (!stored) return undefined;
  const skills = judgments.context.skills.filter(({ id }) => Object.hasOwn(stored.subject.covered, id));
  // The run that made the packet may have left out failures that its baseline holds.
  const asked = new Set(stored.questions.map(({ id }) => id));
  const runs = (await assessProject({ ...judgments.context, skills })).map((run) => ({
    ...run,
    verdicts: run.verdicts.filter(({ checkpoint }) => asked.has(keyOf(run.skill, checkpoint))),
  }));
  const { packet } = await sortByRule(judgments, runs);
  if (!packet) return { name: NAME, reason: "is stale: those failures are gone" };
  if (contentDigest(packet) === contentDigest(stored)) return judgeableSorting(judgments, stored);
  return { name: NAME, reason: "is stale: the failures or their files have changed since" };
}

async function sortByRule(
  judgments: AssessJudgments,
  runs: readonly SkillRun[],
): Promise<{ sorting: Sorting; packet?: SortingPacket }> {
  const { skills, flags, project } = judgments.context;
  const { debt } = calibrate(
    readHistory(openUserFolder(project, flags.resultDir), { withRuns: false }).events,
    Infinity,
  );
  const sorting: Sorting = { fixable: [], skill_gaps: [], checkpoint_issues: [], unsorted: [] };
  const unsure: KeyedVerdict[] = [];
  for (const failure of openFailures(runs)) {
    const { skill, checkpoint } = failure;
    const named = { skill: skill.id, id: checkpoint.id };
    const issue = await certainIssue(judgments, failure, debt);
    const certainlyFixable = checkpoint.fixSkill !== undefined || checkpoint.check.kind === "exists" ||
      checkpoint.check.kind === "native";
    if (issue) sorting.checkpoint_issues.push({ ...named, ...issue, by: SELF });
    else if (certainlyFixable) {
      sorting.fixable.push({ ...named, reason: redact(failure.verdict.evidence), by: SELF });
    } else {
      unsure.push(failure);
      sorting.unsorted.push(named);
    }
  }
  for (const { skill: skillId, detail } of debt.filter(({ advice }) => advice === "add")) {
    const skill = skills.find(({ id }) => id === skillId);
    if (!skill) continue;
    const id = nextId(skill);
    const prompt = `Fail if the project has this defect, and quote the place: ${detail}`;
    sorting.skill_gaps.push({
      skill: skillId,
      id,
      reason: detail,
      by: SELF,
      suggestion: asEntry({ id, domain: "general", prompt, severity: "warning", desc: detail }),
    });
  }
  return {
    sorting,
    packet: unsure.length === 0
      ? undefined
      : sortingPacket((await judgments.files()).asReleased(), unsure, judgments.budget),
  };
}

async function certainIssue(
  judgments: AssessJudgments,
  { skill, checkpoint }: KeyedVerdict,
  debt: readonly Debt[],
): Promise<Pick<Sorted, "reason" | "suggestion"> | undefined> {
  const { fields = {}, check } = checkpoint;
  // A check that forbids a text and found it is right, however odd its pattern.
  const remarks = check.kind === "search" && check.negated
    ? []
    : await lintCheckpoint(judgments.context.sandbox, skill, checkpoint);
  const fault = remarks.find(({ rule }) => rule in MENDS);
  if (fault) {
    return {
      reason: redact(`${fault.message}. ${fault.hint}`),
      suggestion: asEntry({ ...fields, ...MENDS[fault.rule]!(fields) }),
    };
  }
  const noise = debt.find((entry) =>
    entry.kind === "mostly_dismissed" && entry.skill === skill.id && entry.checkpoint === checkpoint.id
  );
  return noise && { reason: `It was ${noise.detail}`, suggestion: asEntry({ ...fields, severity: "info" }) };
}

export function asEntry(fields: Record<string, unknown>): string {
  return redact(stringify([fields], { lineWidth: 0 }));
}

/** The first error in a suggested entry, written with or without its dash. */
export async function suggestionProblem(
  judgments: AssessJudgments,
  skillId: string,
  suggestion: string,
): Promise<string | undefined> {
  const parsed = parseYaml(suggestion, { textOnly: true });
  if (!parsed.ok) return parsed.problem.message;
  const entries = [parsed.document.value].flat();
  if (entries.length !== 1) return "it must be one entry";
  return (await entryErrors(
    judgments.context.sandbox,
    judgments.context.skills.find(({ id }) => id === skillId)!,
    entries[0],
  ))[0]?.message;
}

function judgeableSorting(judgments: AssessJudgments, packet: SortingPacket): Judgeable<SortingAnswer> {
  return {
    name: NAME,
    packet,
    answerRules: { ...sortingRules(packet), inspect: (answer) => invalidSuggestions(judgments, answer) },
    store: storeOf(judgments),
    summary: () => `${packet.questions.length} sorted`,
  };
}

async function invalidSuggestions(
  judgments: AssessJudgments,
  answer: SortingAnswer,
): Promise<SchemaProblem[]> {
  const suggestions = [
    ...Object.entries(answer.failures).map(([key, { suggestion }]) => ({
      path: ["failures", key],
      skill: splitKey(key).skill,
      suggestion,
    })),
    ...answer.gaps.map(({ skill, suggestion }, at) => ({ path: ["gaps", at], skill, suggestion })),
  ];
  const problems: SchemaProblem[] = [];
  for (const { path, skill, suggestion } of suggestions) {
    const problem = suggestion && await suggestionProblem(judgments, skill, suggestion);
    if (problem) {
      problems.push({ path: [...path, "suggestion"], message: `is not a valid checkpoint: ${problem}` });
    }
  }
  return problems;
}

function storedAnswer(judgments: AssessJudgments, packet: SortingPacket): SortingAnswer | undefined {
  const key = contentDigest(packet);
  for (const judgment of judgmentsIn(storeOf(judgments).find(NAME, [key]))) {
    if ("damage" in judgment || contentDigest(judgment.packet) !== key) continue;
    const stored = readStoredAnswer(judgment, sortingRules(packet));
    if ("answer" in stored) return stored.answer;
  }
  return undefined;
}

function storeOf({ context }: AssessJudgments): JudgmentStore<SortingPacket> {
  return JudgmentStore.open(SORTING_AREA, context.project, context.flags.resultDir);
}
