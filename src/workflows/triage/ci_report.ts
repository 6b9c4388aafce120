import { type CiReport, counts, findingsTable, markdownList, markdownSection } from "../../report/ci.ts";
import { countFindings, type Finding } from "../../engine/finding.ts";
import { describeSilenced } from "../../report/findings_text.ts";
import { markdownTable, markdownText } from "../../report/markdown.ts";
import { paragraphs } from "../../report/terminal.ts";
import { describeUngated } from "../../quality/score_gate.ts";
import { skillRulesUnder } from "../../kinds/skill/rules/described.ts";
import { asFinding } from "../../catalog/gate.ts";
import { childOf } from "../../core/paths.ts";
import { ENTRY_FILE } from "../../kinds/skill/discover.ts";
import type { SkillRecord } from "../../quality/record.ts";
import { decodeLossy } from "../../text/decode.ts";
import { describeSource, failuresMarkdown, SCOPE_NOTE } from "../../catalog/text_parts.ts";
import { groupDigits, plural } from "../../text/strings.ts";
import { describeNext, queueMarkdown } from "./queue_text.ts";
import {
  allFindings,
  describeChange,
  isComplete,
  largestDropsFirst,
  notReviewed,
  QUEUE_LENGTH,
} from "./summary.ts";
import type { Summary } from "./summary_schema.ts";
import type { TriageResult } from "./conclude.ts";

export function caveatsOf(summary: Summary): string[] {
  return [
    ...describeUngated(summary.scoreGates),
    ...notReviewed(summary).map((line) => `Not reviewed: ${line}`),
    ...summary.overrides.map((line) => `Changed by the settings: ${line}`),
    ...summary.silenced > 0 ? [describeSilenced(summary.silenced)] : [],
  ];
}

export function triageForCi({ summary, queue, policy }: TriageResult): CiReport {
  const findings = allFindings(queue, summary);
  return {
    command: "triage",
    findings,
    rules: skillRulesUnder(policy),
    caveats: caveatsOf(summary),
    complete: isComplete(summary),
  };
}

export function failedScores({ summary, records }: TriageResult): Finding[] {
  return (summary.scoreGates?.failures ?? []).map((failure) => {
    const { skillPath, files } = JSON.parse(decodeLossy(records.get(failure.skillId)!)) as SkillRecord;
    const entry = files.find(({ path }) => path.toLowerCase() === ENTRY_FILE.toLowerCase())?.path ??
      ENTRY_FILE;
    return asFinding(failure, childOf(skillPath === "." ? "" : skillPath, entry));
  });
}

export function triageMarkdown(result: TriageResult, failures: readonly string[]): string {
  const { summary, queue } = result;
  const { completed, failed, source, priorities, scoreBands, changes, baseline } = summary;
  const findings = allFindings(queue, summary);
  const scores = largestDropsFirst(changes ?? []).slice(0, 4 * QUEUE_LENGTH).map((change) =>
    [change.skillId, describeChange(change)].map(markdownText)
  );
  const unlisted = (changes?.length ?? 0) - scores.length;
  const totals = [priorities.P1, priorities.P2, priorities.P3, ...Object.values(scoreBands)].map(groupDigits);
  return paragraphs([
    [`## Triage of ${plural(completed + failed, changes ? "changed skill" : "skill")}`],
    ...failuresMarkdown(failures),
    [describeNext(summary)],
    [`From ${describeSource(source)}. ${baseline ? "New findings" : "Findings"}: ${
      countFindings(findings.filter(counts))
    }.`],
    queue.length === 0
      ? []
      : markdownTable(["P1", "P2", "P3", "Score under 50", "50 to 74", "75 and up"], [totals]),
    ...queueMarkdown(result),
    ...markdownSection("Scores before and after", [
      scores.length === 0 ? [] : markdownTable(["Skill", "Score"], scores),
      unlisted > 0 ? [`${groupDigits(unlisted)} more are not shown.`] : [],
    ]),
    ...markdownSection("Findings", findingsTable(findings)),
    markdownList(caveatsOf(summary)),
    [`_${SCOPE_NOTE}_`],
  ]);
}
