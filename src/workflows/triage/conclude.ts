// Turns what was found out skill by skill into the queue and the summary. One run and merged shards both end here.
import type { Coverage } from "../../catalog/coverage.ts";
import { notAmong, type PluginLint } from "../../catalog/plugin_files.ts";
import { groupBy, sum } from "../../core/collections.ts";
import { UserError } from "../../core/errors.ts";
import type { Baseline } from "../../engine/baseline.ts";
import { compareFindings, type Finding } from "../../engine/finding.ts";
import { type CatalogLint, lintCatalog } from "../../kinds/catalog/findings.ts";
import type { Traits } from "../../kinds/catalog/traits.ts";
import type { ReviewOptions } from "../../kinds/skill/options.ts";
import type { Policy } from "../../kinds/skill/policy/built_in.ts";
import { absolutePath } from "../../project/open.ts";
import { compareUrgency } from "../../quality/priority.ts";
import { applyScoreGates, type ScoreGates, type ScoreLimits } from "../../quality/score_gate.ts";
import { jsonDocument } from "../../report/json.ts";
import type { PrivateFolder } from "../../store/private_folder.ts";
import { realPath } from "../../store/result_folder.ts";
import { plural } from "../../text/strings.ts";
import { queueOf } from "./queue.ts";
import { type Digest, type RunFacts, summarize } from "./summary.ts";
import type { Summary } from "./summary_schema.ts";

const RESULTS_FILE = "scan-results.jsonl";
const UNACCEPTED_RESULTS_FILE = "scan-results.new.jsonl";
const SUMMARY_FILE = "scan-summary.json";

export type Shard = NonNullable<Summary["shard"]>;

/** Null for a skill that is new. */
export type ScoreBefore = number | null | { unreadable: string; unfetched?: true };

/** The arguments that pick a run's skills, for the command that judges them. */
export interface Asked {
  paths: readonly string[];
  flags: readonly string[];
}

export interface TriageRun {
  asked: Asked;
  facts: RunFacts;
  settings: ReviewOptions;
  /** The lines of `scan-results.jsonl`, in the order of their ids. */
  records: Map<string, Uint8Array>;
  digests: Digest[];
  /** Also of the skills that `--changed` leaves out, since a changed skill may copy one. */
  traits(): Traits[];
  others: PluginLint;
  scoresBefore: Map<string, ScoreBefore> | undefined;
  coverage: Coverage;
}

export interface TriageResult {
  asked: Asked;
  /** For `judgeCommand`. */
  judgeScope?: string[];
  summary: Summary;
  /** Every reviewed skill, most urgent first, with the catalog's findings among its own. */
  queue: Digest[];
  records: ReadonlyMap<string, Uint8Array>;
  coverage: Coverage;
  policy: Policy;
}

export function compareSkills({ traits, settings, records }: TriageRun): CatalogLint {
  return lintCatalog(traits(), settings, (id) => records.has(id));
}

export function conclude(
  run: TriageRun,
  compared: CatalogLint,
  baseline: Baseline | undefined,
  limits: ScoreLimits,
): TriageResult {
  const mark = <F extends Finding>(findings: F[]): F[] => baseline?.mark(findings) ?? findings;
  const catalogFindings = mark(compared.findings);
  const sharedBySkill = groupBy(catalogFindings, ({ skillId }) => skillId);
  const queue = run.digests.map((digest) => {
    const own = mark(digest.findings);
    const shared = sharedBySkill.get(digest.skillId);
    return { ...digest, findings: shared ? [...own, ...shared].sort(compareFindings) : own };
  }).sort(compareUrgency);
  const changes = run.scoresBefore &&
    run.digests.map(({ skillId, local_quality_score: after }) => {
      const before = run.scoresBefore!.get(skillId) ?? null;
      return before === null || typeof before === "number"
        ? { skillId, before, after }
        : { skillId, before: null, after, unreadableBefore: before.unreadable };
    });
  const pluginFindings = mark(notAmong(run.others.findings, run.digests.flatMap(({ findings }) => findings)))
    .sort(compareFindings);
  const silenced = compared.silenced.length + run.others.silenced.length +
    sum(run.digests.map(({ silenced }) => silenced?.length ?? 0));
  const summary = summarize(queue, run.facts, {
    catalogFindings,
    pluginFiles: run.others.paths.length,
    pluginFindings,
    changes,
    silenced,
    rows: queueOf(run.digests, pluginFindings),
    scoreGates: gateScores(run, changes, limits),
    hasBaseline: baseline !== undefined,
  });
  const { asked, records, coverage, settings } = run;
  return { asked, summary, queue, records, coverage, policy: settings.policy };
}

function gateScores(
  { digests, facts, scoresBefore }: TriageRun,
  changes: Summary["changes"],
  limits: ScoreLimits,
): ScoreGates | undefined {
  if (limits.maxDrop !== undefined && !scoresBefore && facts.stopState !== "interrupted") {
    throw new UserError("--max-drop has no earlier scores to compare with", "Run the shards with --changed");
  }
  const unchecked = facts.skippedPaths.map(({ path }) => path);
  if (facts.stopState !== "completed") {
    unchecked.push(plural(facts.discovered - digests.length, "more skill"));
  }
  for (const [id, before] of limits.maxDrop === undefined ? [] : scoresBefore ?? []) {
    if (typeof before === "object" && before?.unfetched) unchecked.push(`the earlier version of ${id}`);
  }
  const skills = changes ?? digests.map(({ skillId, local_quality_score: after }) => ({ skillId, after }));
  return applyScoreGates(skills, limits, unchecked);
}

/** Returns the path of the records. They do not replace a baseline that lacks some of their findings. */
export function writeResults(
  folder: PrivateFolder,
  { records, summary }: TriageResult,
  baseline: string | undefined,
): Promise<string> {
  const isBaseline = baseline !== undefined &&
    realPath(absolutePath(baseline)) === realPath(folder.pathOf(RESULTS_FILE));
  const hasNew = sum(Object.values(summary.baseline?.new ?? {})) > 0;
  const name = isBaseline && hasNew ? UNACCEPTED_RESULTS_FILE : RESULTS_FILE;
  return folder.withLock(() => {
    const path = folder.write(name, records.values());
    folder.write(SUMMARY_FILE, jsonDocument(summary));
    return path;
  });
}
