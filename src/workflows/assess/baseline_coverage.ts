// Which entries of a baseline a run can tell to be mended. Other projects of the repository may share the file.
import { join } from "node:path";
import type { Coverage } from "../../catalog/coverage.ts";
import { below, pathInside } from "../../core/paths.ts";
import { lstat } from "../../store/files.ts";
import type { AssessContext } from "./context.ts";
import { ownerOf } from "./discover.ts";
import { type KeyedVerdict, keyedVerdicts } from "./feedback/failures.ts";
import type { SkillRun } from "./report.ts";

const LOCAL_WORKFLOWS = ".github/workflows/*";

/** `folder` is the project's, from the root of its repository. */
export async function baselineCoverage(
  context: AssessContext,
  runs: readonly SkillRun[],
  folder: string,
): Promise<Coverage> {
  // The entries of a checkpoint that was not checked in full stay.
  const checked = keyedVerdicts(runs).filter(({ verdict: { status, unlisted, waiver } }) =>
    status !== "blocked" && status !== "pending" && !unlisted && !waiver
  );
  const readBy = new Map<string, Set<string>>();
  for (const one of checked) readBy.set(one.key, await filesRead(context, one));
  return {
    scopes: [folder],
    read: [],
    left: [],
    rules: checked.map(({ key }) => key),
    reaches({ rule, path }): boolean {
      // A failure that names no file is kept under the folder of its project.
      if (path === (folder || ".")) return true;
      const inProject = below(folder, path);
      return readBy.get(rule)?.has(inProject) || isDeleted(context, inProject);
    },
  };
}

async function filesRead(
  { sandbox, excludes }: AssessContext,
  { skill, checkpoint: { check } }: KeyedVerdict,
): Promise<Set<string>> {
  const files = new Set<string>();
  if (check.kind !== "search" && check.kind !== "query") return files;
  const followsUses = check.kind === "search" && check.followUses;
  for (const target of followsUses ? [check.target, LOCAL_WORKFLOWS] : [check.target]) {
    const outcome = await sandbox.run({ kind: "list", target, excludes }, ownerOf(skill));
    if ("report" in outcome) outcome.report.hits.forEach(({ path }) => files.add(path));
  }
  return files;
}

/** What a sparse checkout or a missing submodule leaves out is still there. */
function isDeleted({ project, sandbox }: AssessContext, path: string): boolean {
  const place = join(project.root, path);
  return !lstat(place) && !sandbox.options.absent.some(({ path }) => pathInside(path, place) !== undefined);
}
