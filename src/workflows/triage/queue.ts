// What a maintainer has to fix or read, as rows. A cause that many skills or files share is one row.
import { compareText, groupBy, unique } from "../../core/collections.ts";
import { ancestorsOf } from "../../core/paths.ts";
import type { Finding } from "../../engine/finding.ts";
import { FIXTURES, RETIRED, TRANSLATION } from "../../kinds/skill/unshipped.ts";
import { type Cause, causeFrom, causesOf, describeCause, UNSURE_TEXT } from "../../quality/next.ts";
import type { Digest } from "./summary.ts";
import type { Summary } from "./summary_schema.ts";

export type QueueRow = Summary["queue"][number];

const FEWEST_SHARING = 4;
/** After every kind of cause. */
const UNSHIPPED_RANK = 100;

/** A skill, or a file of a plugin. */
interface Item {
  id: string;
  isSkill: boolean;
  plugin: string | undefined;
  score: number | null;
  causes: Cause[];
}

interface Entry {
  item: Item;
  cause: Cause;
}

interface Draft {
  first: Entry;
  items: Item[];
  step: Cause["step"];
  /** How many further causes it stands for. */
  more: number;
}

/** Worst first. */
export function queueOf(digests: readonly Digest[], pluginFindings: readonly Finding[]): QueueRow[] {
  const items = [...skillItems(digests), ...fileItems(pluginFindings, pluginFinder(digests))];
  const entries = items.sort(compareItems).flatMap((item) => item.causes.map((cause) => ({ item, cause })));
  const shared = [...groupBy(entries, ({ item, cause }) => `${item.isSkill} ${cause.key}`).values()]
    .filter((group) => group.length >= FEWEST_SHARING);
  const inShared = new Set(shared.flat());
  const own = groupBy(entries.filter((entry) => !inShared.has(entry)), ({ item }) => item);
  const drafts: Draft[] = [
    ...sharedRows(shared),
    ...[...own].map(([item, all]) => ({
      first: all[0]!,
      items: [item],
      step: all.some(({ cause }) => cause.step === "fix") ? "fix" as const : "read" as const,
      more: all.length - 1,
    })),
  ];
  drafts.sort((a, b) =>
    a.first.cause.rank - b.first.cause.rank || b.items.length - a.items.length || b.more - a.more ||
    compareItems(a.first.item, b.first.item)
  );
  return drafts.map(rowOf);
}

function rowOf({ first: { item, cause }, items, step, more }: Draft): QueueRow {
  const plugins = unique(items.map(({ plugin }) => plugin ?? null));
  const ids = items.map(({ id }) => id);
  return {
    next: step,
    plugin: plugins.length === 1 ? plugins[0]! : null,
    shipped: cause.rank < UNSHIPPED_RANK,
    skillIds: item.isSkill ? ids : [],
    files: item.isSkill ? [] : ids,
    rule: cause.finding?.rule ?? null,
    path: cause.finding?.path ?? null,
    line: cause.finding?.line ?? null,
    cause: cause.message,
    moreCauses: more,
  };
}

function skillItems(digests: readonly Digest[]): Item[] {
  const areUnshipped = digests.map(({ skillPath, plugin }) => isUnshipped(skillPath, "SKILL.md", plugin));
  // Whoever triages nothing else means to look at them.
  const hasShipped = areUnshipped.includes(false);
  return digests.map((digest, at) => {
    const { skillId: id, plugin, local_quality_score: score } = digest;
    const causes = inQueueOrder(causesOf(digest), hasShipped && areUnshipped[at]!);
    return { id, isSkill: true, plugin, score, causes };
  });
}

function fileItems(findings: readonly Finding[], pluginOf: (path: string) => string | undefined): Item[] {
  return [...groupBy(findings, ({ path }) => path)].map(([path, found]) => {
    const all = found.flatMap((finding) => causeFrom(finding) ?? []);
    const causes = inQueueOrder(all, isUnshipped(path, ""));
    return { id: path, isSkill: false, plugin: pluginOf(path), score: null, causes };
  });
}

/** A skill may be named `archive` itself, so only the folders above `path` can retire it. */
function isUnshipped(path: string, entryName: string, plugin?: string): boolean {
  return FIXTURES.test(`${path}/${entryName}`) || RETIRED.test(path) ||
    (plugin === undefined && TRANSLATION.test(path));
}

/** The faults of what nobody installs come last. A security finding keeps its place. */
function inQueueOrder(causes: readonly Cause[], comesLast: boolean): Cause[] {
  const placed = causes.map((cause): Cause =>
    comesLast && cause.finding?.category !== "security"
      ? { ...cause, rank: UNSHIPPED_RANK + cause.rank, key: `unshipped ${cause.key}` }
      : cause
  );
  const byKey = groupBy(placed.sort((a, b) => a.rank - b.rank), ({ key }) => key);
  return [...byKey.values()].map((same) => same[0]!);
}

/** Gives the plugin whose skills lie nearest to a file. */
export function pluginFinder(digests: readonly Digest[]): (path: string) => string | undefined {
  const pluginAt = new Map(
    digests.flatMap(({ skillPath, plugin }) =>
      plugin ? [[skillPath.split(/(?:^|\/)skills\//)[0]!, plugin]] : []
    ),
  );
  return (path) => ancestorsOf(path).map((folder) => pluginAt.get(folder)).find(Boolean);
}

/** A cause joins a row of its rule that lists all its skills already, as when they lack several files of one folder. */
function sharedRows(groups: readonly Entry[][]): Draft[] {
  const rows: (Draft & { members: Set<Item> })[] = [];
  for (const group of groups.toSorted((a, b) => b.length - a.length)) {
    const { item, cause } = group[0]!;
    const differ = group.some((entry) => entry.cause.message !== cause.message);
    const first = { item, cause: differ ? { ...cause, message: `For example: ${cause.message}` } : cause };
    const items = group.map(({ item }) => item);
    const wider = rows.find(({ first, members }) =>
      first.cause.rank === cause.rank && first.cause.finding?.rule === cause.finding?.rule &&
      items.every((one) => members.has(one))
    );
    if (wider) wider.more++;
    else rows.push({ first, items, step: cause.step, more: 0, members: new Set(items) });
  }
  return rows;
}

/** Skills come before files, and the lowest score first. */
function compareItems(a: Item, b: Item): number {
  return Number(b.isSkill) - Number(a.isSkill) || (a.score ?? -1) - (b.score ?? -1) ||
    compareText(a.id, b.id);
}

/** For a list of all skills: the queue's, worst first, then those to judge, then the rest. Each has its first cause. */
export function allInQueueOrder(digests: readonly Digest[]): { digest: Digest; why: string }[] {
  const skills = skillItems(digests).map((item, at) => {
    const digest = digests[at]!;
    const [first, ...rest] = item.causes;
    if (first) {
      const why = describeCause({ cause: first.message, moreCauses: rest.length });
      return { digest, item, rank: first.rank, why };
    }
    const isUnsure = digest.triage.next === "judge";
    return { digest, item, rank: UNSHIPPED_RANK * (isUnsure ? 2 : 3), why: isUnsure ? UNSURE_TEXT : "" };
  });
  return skills.sort((a, b) => a.rank - b.rank || compareItems(a.item, b.item));
}
