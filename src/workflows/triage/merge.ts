import { baselineOfBase, readBaseline } from "../../catalog/baseline_file.ts";
import { NO_UNREAD_EDITS } from "../../catalog/work_tree.ts";
import { UserError } from "../../core/errors.ts";
import { pathInside } from "../../core/paths.ts";
import type { Baseline } from "../../engine/baseline.ts";
import { listFilesIfGit, projectAround } from "../../git/repository.ts";
import { literal } from "../../git/run.ts";
import { openGitSnapshot } from "../../project/git_snapshot.ts";
import { absolutePath } from "../../project/open.ts";
import type { ScoreLimits } from "../../quality/score_gate.ts";
import { openResultFolder, type Project } from "../../store/result_folder.ts";
import { compareSkills, conclude, writeResults } from "./conclude.ts";
import { mergeShards } from "./shards.ts";
import type { TriageOutcome } from "./triage.ts";

/** Puts the shards of one run together, and adds the catalog findings. */
export async function merge(
  paths: readonly string[],
  request: ScoreLimits & { cwd: string; baseline?: string; resultDir?: string },
): Promise<TriageOutcome> {
  const shards = mergeShards(paths);
  const project = projectAround(request.cwd);
  const notices: string[] = [];
  const baseline = request.baseline === undefined
    ? shards.baseline
    : await namedBaseline(project, request.baseline, shards, notices);
  const result = conclude(shards.run, compareSkills(shards.run), baseline, request);
  const folder = openResultFolder(project, request.resultDir);
  const recordsPath = await writeResults(folder, result, request.baseline);
  return { ...result, recordsPath, edits: NO_UNREAD_EDITS, notices };
}

/** As in one run, a change cannot excuse itself: a baseline that Git tracks is the base's. */
async function namedBaseline(
  { root, isRepository }: Project,
  name: string,
  { base, baseline }: ReturnType<typeof mergeShards>,
  notices: string[],
): Promise<Baseline> {
  const path = pathInside(root, absolutePath(name));
  if (base === undefined || path === undefined) return readBaseline(name);
  const isUntracked = isRepository && (await listFilesIfGit(root, ["--", literal(path)])).length === 0;
  if (isUntracked) return readBaseline(name);
  // The shards took theirs from the base, which this checkout may lack.
  if (baseline) return baseline;
  if (!isRepository) {
    throw new UserError(
      `${name} may be the change's own baseline, and outside Git the base's cannot be read`,
      "Give --baseline to the shards, merge in a Git checkout, or keep the baseline outside this folder",
    );
  }
  const [change, before] = [await openGitSnapshot(root), await openGitSnapshot(root, base)];
  try {
    return (await baselineOfBase(change, before, name, notices))!;
  } finally {
    await Promise.all([change.close(), before.close()]);
  }
}
