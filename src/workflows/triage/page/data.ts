// What the page's script is given. Most text repeats, so findings and levels hold indexes into `texts`.
import { compareText, groupBy } from "../../../core/collections.ts";
import { locationOf } from "../../../engine/finding.ts";
import { describeCause } from "../../../quality/next.ts";
import type { SkillRecord } from "../../../quality/record.ts";
import { plain } from "../../../report/terminal.ts";
import { decodeLossy } from "../../../text/decode.ts";
import { squeeze } from "../../../text/strings.ts";
import type { TriageResult } from "../conclude.ts";
import { allInQueueOrder } from "../queue.ts";

export type PageFinding = [
  severity: number,
  category: number,
  rule: number,
  place: number,
  message: number,
  hint: number,
];
export type PageLevel = [name: number, level: number, confidence: number, advice: number, evidence: number[]];

export interface PageSkill {
  id: string;
  plugin?: string;
  description: string;
  next: string;
  priority: string;
  score: number | null;
  before?: number | null;
  why: string;
  /** Its place in `copies`, if it has a near copy. */
  group?: number;
  findings: PageFinding[];
  levels: PageLevel[];
}

export interface PageData {
  texts: string[];
  /** In the order of the queue. */
  skills: PageSkill[];
  /** The ids of each group of near copies. Under `--changed`, some may be missing from `skills`. */
  copies: string[][];
  /** The rows of the queue that stand for many skills. `skills` holds places in `skills`. */
  causes: { text: string; skills: number[] }[];
}

export function pageData({ queue, records, summary }: TriageResult): PageData {
  const indexes = new Map<string, number>();
  const index = (text: string): number => indexes.get(text) ?? indexes.set(text, indexes.size).size - 1;
  const comparable = summary.changes?.filter(({ unreadableBefore }) => unreadableBefore === undefined);
  const before = new Map(comparable?.map((change) => [change.skillId, change.before]));
  const copies = copyGroups(summary.catalogFindings.filter(({ rule }) => rule === "near_duplicate"));
  const groupOf = new Map(copies.flatMap((ids, group) => ids.map((id) => [id, group])));
  const skills = allInQueueOrder(queue).map(({ digest, why }): PageSkill => {
    const { skillId, plugin, description, local_quality_score: score, triage, findings, semantic } = digest;
    const { levels } = JSON.parse(decodeLossy(records.get(skillId)!)) as SkillRecord;
    return {
      id: plain(skillId),
      plugin: plugin && plain(plugin),
      description: plain(description ?? ""),
      next: triage.next,
      priority: triage.priority,
      score,
      before: before.get(skillId),
      why: plain(why) + (semantic?.status === "verified" ? ` (judged ${semantic.score})` : ""),
      group: groupOf.get(skillId),
      findings: findings.map((finding) => [
        index(finding.severity),
        index(finding.category),
        index(finding.rule),
        index(locationOf(finding)),
        index(finding.known ? `${finding.message} (in the baseline)` : finding.message),
        index(finding.hint),
      ]),
      levels: Object.entries(levels).map(([name, { level, confidence, advice, evidence }]) => [
        index(name),
        level,
        Math.round(confidence * 100),
        index(advice ?? ""),
        evidence.map(({ startLine, quote }) => index(`${startLine} │ ${squeeze(quote)}`)),
      ]),
    };
  });
  const placeOf = new Map(skills.map(({ id }, place) => [id, place]));
  const causes = summary.queue.filter(({ skillIds }) => skillIds.length > 1).map((row) => ({
    text: plain(`${row.next}: ${describeCause(row)}`),
    skills: row.skillIds.map((id) => placeOf.get(plain(id))!),
  }));
  return {
    texts: [...indexes.keys()].map(plain),
    skills,
    copies: copies.map((ids) => ids.map(plain)),
    causes,
  };
}

/** A finding names only a skill's closest copy, so pairs that share a skill are joined. Largest group first. */
function copyGroups(pairs: readonly { skillId: string; otherId: string }[]): string[][] {
  const links = pairs.flatMap(({ skillId, otherId }) => [
    { from: skillId, to: otherId },
    { from: otherId, to: skillId },
  ]);
  const linksFrom = groupBy(links, ({ from }) => from);
  const groups: string[][] = [];
  for (const start of linksFrom.keys()) {
    const group = new Set([start]);
    for (const id of group) {
      for (const { to } of linksFrom.get(id)!) group.add(to);
      linksFrom.delete(id);
    }
    groups.push([...group].sort(compareText));
  }
  return groups.sort((a, b) => b.length - a.length || compareText(a[0]!, b[0]!));
}
