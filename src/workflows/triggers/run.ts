// `skillrev triggers`: ranks every labelled request, and adds what a judge has said of it.
import { compareText, groupBy } from "../../core/collections.ts";
import { describeOverrides, ROOT_SKILL, settingsFilter } from "../../engine/finding_settings.ts";
import type { JudgingHooks } from "../../judgment/judge.ts";
import type { AnswerOutcome } from "../../judgment/outcome.ts";
import type { Ranker } from "../../kinds/catalog/ranking/ranker.ts";
import { redact } from "../../text/secrets.ts";
import { findingOf } from "./findings.ts";
import { type AskFlags, judgeRequests, openStore, requireRequests, storedPicks } from "./judging.ts";
import { listedName, questionOf } from "./packet.ts";
import { type RankedRequest, rankSuite } from "./ranking.ts";
import type { RequestResult, TriggersReport } from "./schemas.ts";
import { confusedPairs, judgmentOf, recallAndPrecision } from "./shares.ts";
import { type OfferedSkill, type Suite, withSuite } from "./suite.ts";

export interface TriggersRun {
  report: TriggersReport;
  /** What became of each packet that went to the judge. */
  outcomes: AnswerOutcome[];
  notices: string[];
}

const LAPSED = "Earlier judgments were of another listing, and have lapsed.";

export function runTriggers(
  paths: readonly string[],
  flags: AskFlags,
  hooks: JudgingHooks,
): Promise<TriggersRun> {
  return withSuite(paths, flags, async (suite) => {
    requireRequests(suite);
    const { snapshot, options, notices, sites } = suite.catalog;
    const { ranked, standings: { ranker } } = await rankSuite(suite, flags);
    const outcomes = await judgeRequests(suite, ranked, flags, hooks);
    const { picks, hasLapsed, damage } = storedPicks(openStore(snapshot, flags), suite);
    const requests = ranked.map((request) =>
      resultOf(request, ranker, picks.size === 0 ? undefined : picks.get(questionOf(request.query)))
    );
    const filter = settingsFilter(options);
    const listed = new Set(suite.skills);
    const ids = new Map(sites.map(({ folder, id }) => [folder, id]));
    const findings = requests.flatMap((request, at) => {
      const { skill } = ranked[at]!;
      const finding = findingOf(request, listed.has(skill));
      if (!finding) return [];
      return filter(ids.get(skill.folder) ?? ROOT_SKILL, finding) ?? [];
    });
    const tested = new Set(suite.requests.map(({ skill }) => skill));
    const report: TriggersReport = {
      schemaVersion: 1,
      client: flags.client ?? null,
      changed: flags.changed,
      listed: suite.skills.length,
      files: suite.files,
      total: suite.requests.length,
      requests,
      skills: skillResults(ranked, requests, ranker, listed),
      untested: suite.skills.filter((skill) => !tested.has(skill)).map(listedName),
      pairs: rankerPairs(suite, requests),
      judgment: judgmentOf(requests),
      findings,
      notes: [...suite.notes, ...hasLapsed ? [LAPSED] : []],
      unchecked: [...suite.unchecked, ...damage].map(redact),
      overrides: describeOverrides(options),
    };
    return { report, outcomes, notices };
  });
}

function resultOf(request: RankedRequest, ranker: Ranker, pick: string | undefined): RequestResult {
  const { skill, shouldTrigger, kind, path, line, now, before } = request;
  const query = redact(request.query);
  const nameOf = (other: OfferedSkill | undefined): string | null => other ? listedName(other) : null;
  const drawing = shouldTrigger ? now.rival : skill;
  return {
    query,
    skill: listedName(skill),
    shouldTrigger,
    kind,
    path,
    line,
    rank: now.rank,
    rival: nameOf(now.rival),
    risk: now.risk,
    words: now.risk === "clear" || !drawing ? undefined : ranker.sharedWords(query, drawing),
    before: before && { rank: before.rank, rival: nameOf(before.rival) },
    judged: pick ?? null,
  };
}

function skillResults(
  ranked: readonly RankedRequest[],
  results: readonly RequestResult[],
  ranker: Ranker,
  listed: ReadonlySet<OfferedSkill>,
): TriggersReport["skills"] {
  return [...groupBy(ranked.keys(), (at) => ranked[at]!.skill)].map(([skill, places]) => {
    const own = places.map((at) => results[at]!);
    const judged = own.filter(({ judged }) => judged !== null);
    const positives = own.filter(({ shouldTrigger }) => shouldTrigger).map(({ query }) => query);
    return {
      skill: listedName(skill),
      path: skill.path,
      requests: own.length,
      atRisk: own.filter(({ risk }) => risk === "at-risk").length,
      missingWords: listed.has(skill) ? ranker.missingWords(positives, skill) : [],
      ...judged.length > 0 ? recallAndPrecision(judged) : {},
    };
  }).sort((a, b) => compareText(a.skill, b.skill));
}

/** Under `--changed` the report holds only some requests, but a pair's share is of all that the skill has. */
function rankerPairs(suite: Suite, results: readonly RequestResult[]): TriggersReport["pairs"] {
  const positives = groupBy(
    suite.requests.filter(({ shouldTrigger }) => shouldTrigger),
    ({ skill }) => listedName(skill),
  );
  return confusedPairs(
    results,
    ({ risk, rival }) => risk === "at-risk" ? rival : null,
    (skill) => positives.get(skill)!.length,
  );
}
