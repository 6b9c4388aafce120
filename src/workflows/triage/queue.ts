// The skills that a maintainer has to fix or read, as rows. A cause that many skills share is one row.
import { compareText, groupBy, unique } from "../../core/collections.ts";
import { type Cause, causesOf, describeCause, UNSURE_TEXT } from "../../quality/next.ts";
import { plain } from "../../report/terminal.ts";
import { listSome, plural, shellQuote } from "../../text/strings.ts";
import type { Digest } from "./summary.ts";
import type { Summary } from "./summary_schema.ts";

export type QueueRow = Summary["queue"][number];

const FEWEST_SHARING = 4;

interface Entry {
  digest: Digest;
  cause: Cause;
}

interface Draft {
  first: Entry;
  skills: Digest[];
  /** How many further causes it stands for. */
  more: number;
}

/** Worst first. */
export function queueOf(digests: readonly Digest[]): QueueRow[] {
  const entries = digests.toSorted(compareScores).flatMap((digest) =>
    distinct(causesOf(digest)).map((cause): Entry => ({ digest, cause }))
  );
  const shared = [...groupBy(entries, ({ cause }) => cause.key).values()].filter((group) =>
    group.length >= FEWEST_SHARING
  );
  const inShared = new Set(shared.flat());
  const own = groupBy(entries.filter((entry) => !inShared.has(entry)), ({ digest }) => digest.skillId);
  const rows: Draft[] = [
    ...sharedRows(shared),
    ...[...own.values()].map((all) => ({ first: all[0]!, skills: [all[0]!.digest], more: all.length - 1 })),
  ];
  rows.sort((a, b) =>
    a.first.cause.rank - b.first.cause.rank || b.skills.length - a.skills.length || b.more - a.more ||
    compareScores(a.first.digest, b.first.digest)
  );
  return rows.map(({ first: { digest, cause }, skills, more }) => {
    const plugins = unique(skills.map(({ plugin }) => plugin ?? null));
    return {
      next: skills.length === 1 ? digest.triage.next as Cause["step"] : cause.step,
      plugin: plugins.length === 1 ? plugins[0]! : null,
      skillIds: skills.map(({ skillId }) => skillId),
      rule: cause.rule ?? null,
      cause: cause.message,
      moreCauses: more,
    };
  });
}

/** A cause joins a row of its rule that lists all its skills already, as when they lack several files of one folder. */
function sharedRows(groups: readonly Entry[][]): Draft[] {
  const rows: (Draft & { members: Set<Digest> })[] = [];
  for (const group of groups.toSorted((a, b) => b.length - a.length)) {
    const { digest, cause } = group[0]!;
    const differ = group.some((entry) => entry.cause.message !== cause.message);
    const first = { digest, cause: differ ? { ...cause, message: `For example: ${cause.message}` } : cause };
    const skills = group.map(({ digest }) => digest);
    const wider = rows.find(({ first, members }) =>
      first.cause.rank === cause.rank && first.cause.rule === cause.rule &&
      skills.every((skill) => members.has(skill))
    );
    if (wider) wider.more++;
    else rows.push({ first, skills, more: 0, members: new Set(skills) });
  }
  return rows;
}

function distinct(causes: Cause[]): Cause[] {
  return causes.length < 2 ? causes : [...new Map(causes.map((cause) => [cause.key, cause])).values()];
}

function compareScores(a: Digest, b: Digest): number {
  return (a.local_quality_score ?? -1) - (b.local_quality_score ?? -1) || compareText(a.skillId, b.skillId);
}

/** For a list of all skills: the queue's, worst first, then those to judge, then the rest. */
export function compareForQueue(a: Digest, b: Digest): number {
  const rankOf = (digest: Digest): number =>
    causesOf(digest)[0]?.rank ?? (digest.triage.next === "judge" ? 100 : 101);
  return rankOf(a) - rankOf(b) || compareScores(a, b);
}

export function causeOf(digest: Digest): string {
  const [first, ...rest] = distinct(causesOf(digest));
  if (first) return describeCause({ cause: first.message, moreCauses: rest.length });
  return digest.triage.next === "judge" ? UNSURE_TEXT : "";
}

export function describeSkills({ skillIds }: QueueRow): string {
  return skillIds.length === 1
    ? skillIds[0]!
    : `${plural(skillIds.length, "skill")}: ${listSome(skillIds, 2)}`;
}

/** The worst rows, by plugin. The plugin with the worst row comes first. */
export function firstRows({ queue }: Summary, count: number): Map<string | null, QueueRow[]> {
  return Map.groupBy(queue.slice(0, count), ({ plugin }) => plugin);
}

export function describeNext({ next, pluginFindings }: Summary): string {
  const steps = (["fix", "read"] as const).filter((step) => next[step] > 0)
    .map((step) => `${step} ${plural(next[step], "skill")}`);
  const ofSkills = steps.length === 0
    ? "No skill needs to be fixed or read."
    : `Next: ${steps.join(" and ")}. The queue below says why.`;
  const errors = pluginFindings.filter(({ severity, known }) => severity === "error" && !known).length;
  return errors === 0 ? ofSkills : `${ofSkills} Plugin files have ${plural(errors, "error")}.`;
}

/** Leads up to `judgeCommand`. */
export function describeUnsure({ next }: Summary): string {
  return `${plural(next.judge, "skill has", "skills have")} nothing to fix, but an uncertain score. ` +
    "A model or a person can settle that:";
}

/** `scope` holds the arguments with which it reads the same skills, and keeps its reviews in the same place. */
export function judgeCommand(scope: readonly string[] = []): string {
  const words = scope.map((word) => /^[\w./@=+-]+$/.test(word) ? word : shellQuote(plain(word)));
  return ["skillrev semantic prepare", ...words, "--next judge --judge <command>"].join(" ");
}
