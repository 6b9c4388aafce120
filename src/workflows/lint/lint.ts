// `skillrev lint`: opens the project, finds its problems, and writes fixes if it is asked to.
import { ResultCache } from "../../catalog/cache.ts";
import { type Catalog, type CatalogRequest, withCatalog } from "../../catalog/catalog.ts";
import { withAffectedSkills } from "../../catalog/changes.ts";
import { type Coverage, coverageOf } from "../../catalog/coverage.ts";
import type { PoolLimits } from "../../catalog/pool.ts";
import type { Progress } from "../../catalog/scan.ts";
import { type Selection, selectSkills } from "../../catalog/select.ts";
import { editNotices, unreadEditsDuring } from "../../catalog/work_tree.ts";
import { unique } from "../../core/collections.ts";
import { UserError } from "../../core/errors.ts";
import type { Finding } from "../../engine/finding.ts";
import type { Inspector } from "../../kinds/checkpoints/lint.ts";
import type { Policy } from "../../kinds/skill/policy/built_in.ts";
import { openResultFolder } from "../../store/result_folder.ts";
import { findProblems, type Found } from "./findings.ts";
import type { FixedFile } from "./fix.ts";
import { ignoredInSkills, reportOf, type ShownFindings, worstWithSources } from "./report.ts";
import type { LintReport } from "./schema.ts";

export interface LintRequest extends Omit<CatalogRequest, "worktree" | "unstaged">, PoolLimits {
  staged?: boolean;
  resultDir?: string;
  cache: boolean;
  baseline?: string;
  writeBaseline?: string;
  /** Works out the fixes, and with `write` saves them. */
  fixes?: { unsafe: boolean; write: boolean };
  /** For how many findings the source is wanted. */
  shown: number;
  progress: Progress;
}

export interface LintOutcome {
  report: LintReport;
  policy: Policy;
  shown: ShownFindings;
  fixes: FixedFile[];
  /** Why some fixes could not be saved. */
  refusals: string[];
  notices: string[];
  root: string;
  coverage: Coverage;
}

export async function lint(paths: readonly string[], request: LintRequest): Promise<LintOutcome> {
  const outcome = await lintOnce(paths, request);
  if (!request.fixes?.write) return outcome;
  const { saved, refusals } = (await import("./save.ts")).saveFixes(outcome.root, outcome.fixes);
  // What is reported, and gated, is what lies on the disk afterwards.
  const after = outcome.fixes.length === 0
    ? outcome
    : await lintOnce(paths, { ...request, fixes: undefined });
  const unmended = saved.filter((file) => stillLacksRunBit(file, after.report.findings));
  for (const { path } of unmended) {
    refusals.push(`Git ignores run bits here (core.fileMode), so run git update-index --chmod=+x ${path}`);
  }
  const mended = saved.filter((file) => !unmended.includes(file) || file.after !== file.before);
  const fixed = mended.map(({ path, rules }) => ({ path, rules }));
  return { ...after, report: { ...after.report, fixed }, fixes: mended, refusals };
}

function stillLacksRunBit({ path, executable }: FixedFile, findings: readonly Finding[]): boolean {
  return Boolean(executable) &&
    findings.some(({ fix }) => fix?.file === "make-executable" && fix.path === path);
}

function lintOnce(paths: readonly string[], request: LintRequest): Promise<LintOutcome> {
  const unstaged = !request.staged && request.ref === undefined;
  return withCatalog({ ...request, unstaged }, paths, async (catalog) => {
    const { snapshot, options } = catalog;
    const { concurrency, signal } = request;
    if (snapshot.isArchive && request.fixes?.write) {
      throw new UserError("an archive cannot be fixed", "Unpack it first, or pass --diff");
    }
    const named = await selectSkills(catalog, paths, { withPluginFiles: true });
    const baseline = request.baseline === undefined
      ? undefined
      : await (await import("../../catalog/baseline_file.ts")).loadBaseline(catalog, request.baseline);
    const { selection, otherTraits } = await withAffectedSkills(catalog, named, {
      concurrency,
      signal,
      cache: catalog.mergeBase && openCache({ ...catalog, mergeBase: undefined }, request),
    });
    const { sites, scopes } = selection;
    const withInspector = async <T>(action: (inspector: Inspector) => Promise<T>): Promise<T> =>
      await (await import("../../kinds/checkpoints/inspector.ts")).withInspector(snapshot.root, action);
    const run = { concurrency, signal, withInspector };
    const find = (): Promise<Found> =>
      request.progress(
        sites.length,
        (onProgress) =>
          findProblems(catalog, selection, {
            ...run,
            otherTraits,
            onProgress,
            cache: openCache(catalog, request),
          }),
      );
    const read = { scopes, scripts: selection.pluginFiles.scripts };
    const remedy = "Stage with git add, or leave out --staged";
    const [edits, found] = await unreadEditsDuring(find, snapshot, catalog.sites, read, remedy);
    const fixes = request.fixes
      ? await (await import("./fix.ts")).fixFiles(catalog, selection, found.findings, {
        ...run,
        ...request.fixes,
      })
      : [];

    const report = reportOf(catalog, selection, found, { baseline, changed: request.changed });
    return {
      report,
      policy: options.policy,
      shown: await worstWithSources(catalog, report, request.shown),
      fixes,
      refusals: [],
      notices: unique([...catalog.notices, ...editNotices(edits), ...ignoredInSkills(catalog, selection)]),
      root: snapshot.root,
      coverage: await coverageWithCheckpoints(catalog, selection, found, request),
    };
  });
}

/** A lint needs no folder of its own, so it goes on without one unless the user has named it. */
function openCache(catalog: Catalog, { cache, resultDir }: LintRequest): ResultCache | undefined {
  if (!cache) return undefined;
  if (resultDir !== undefined) {
    return new ResultCache(catalog, openResultFolder(catalog.snapshot, resultDir), "lint");
  }
  const switchOff = ({ message }: UserError): void =>
    void catalog.notices.push(`the cache is off: ${message}`);
  try {
    return new ResultCache(catalog, openResultFolder(catalog.snapshot, undefined), "lint", switchOff);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    switchOff(error);
    return undefined;
  }
}

async function coverageWithCheckpoints(
  catalog: Catalog,
  selection: Selection,
  { examined, others }: Found,
  { writeBaseline }: LintRequest,
): Promise<Coverage> {
  const coverage = coverageOf(catalog, selection, examined, others);
  if (writeBaseline === undefined) return coverage;
  const { CHECKPOINT_FILE_RULES } = await import("../../kinds/checkpoints/rules.ts");
  const { TRIGGER_FILE_RULES } = await import("../../kinds/triggers/rules.ts");
  const ids = [...CHECKPOINT_FILE_RULES, ...TRIGGER_FILE_RULES].map(({ id }) => id);
  return { ...coverage, rules: [...coverage.rules, ...ids] };
}
