// Runs the checks that fail now on a copy of the merge base, to learn which of them failed before the change.
import { basename, join, resolve } from "node:path";
import { attempt } from "../../core/errors.ts";
import { below, isWithin, pathInside } from "../../core/paths.ts";
import { git, gitCall, type GitConfig } from "../../git/run.ts";
import type { Snapshot } from "../../project/snapshot.ts";
import { viewPath } from "../../sandbox/broker/allowance.ts";
import { GitHub } from "../../sandbox/broker/github.ts";
import { runInstalled } from "../../sandbox/broker/program.ts";
import { Sandbox, type SandboxOptions } from "../../sandbox/sandbox.ts";
import { createFolder, withTemporaryFolder, writeNewFile } from "../../store/files.ts";
import { runSkills } from "./assess.ts";
import type { AssessedChange } from "./change.ts";
import { copyFiles } from "./commit_copy.ts";
import type { AssessContext } from "./context.ts";
import type { CheckedSkill } from "./discover.ts";
import { mapVerdicts, skillsWith } from "./feedback/failures.ts";
import { pathReplacer } from "./output_paths.ts";
import type { SkillRun } from "./report.ts";
import { confirmedBy, doubtfulSkills, untrackedStandIns } from "./untracked_files.ts";
import { blocked, isOpenFailure, type WholeViolation } from "./verdict.ts";

/** Git keeps no times, so those in a copy only tell the order of copying. */
const READS_FILE_TIMES =
  /\s-(?:nt|ot|newer\w*|mtime|mmin)\s|\bstat\s[^|;\n]*%[Yym]|\bdate\s[^|;\n]*-r\b|\bls\s+-\w*t/;
const NO_FILE_TIMES = { reason: "the times of the files are not the real ones", hint: "Use a baseline" };

export async function runOnMergeBase(
  context: AssessContext,
  change: AssessedChange,
  runs: readonly SkillRun[],
): Promise<SkillRun[]> {
  // A pack's own code may read the real project, so its result would not be the base's.
  const skills = skillsWith(
    runs,
    ({ checkpoint, verdict }) =>
      isOpenFailure(verdict) && !["review", "native"].includes(checkpoint.check.kind),
  );
  if (skills.length === 0) return [];
  return await withTemporaryFolder(async (temporary) => {
    // A check may look at the name of its folder.
    const root = join(temporary, basename(change.base.root));
    const copy = join(root, change.folder);
    createFolder(copy);
    const { timeoutSeconds, signal, masked = [], ignored = [] } = context.sandbox.options;
    const inCopy = (path: string): string => join(copy, pathInside(change.project, path)!);
    const options: SandboxOptions = {
      project: copy,
      absent: await copyFiles(change.mergeBase, change.folder, copy),
      masked: masked.map(inCopy),
      gitEnv: await linkRepository(change.mergeBase, root, signal),
      allowances: [],
      github: new GitHub(copy, false, timeoutSeconds, signal),
      timeoutSeconds,
      signal,
    };
    let earlier = withoutTimedChecks(await runIn(options, context, skills));
    const doubtful = doubtfulSkills(earlier, runs);
    const untracked = doubtful.length > 0 ? await untrackedStandIns(change, copy) : [];
    if (untracked.length > 0) {
      const withStandIns = {
        ...options,
        absent: [...options.absent, ...untracked],
        ignored: ignored.map(inCopy),
      };
      earlier = confirmedBy(await runIn(withStandIns, context, doubtful), earlier, copy);
    }
    return await withTodaysPaths(earlier, change, root);
  });
}

function withoutTimedChecks(runs: readonly SkillRun[]): SkillRun[] {
  return mapVerdicts(runs, ({ checkpoint: { check }, verdict }) => {
    const isTimed = check.kind === "command" && READS_FILE_TIMES.test(check.script);
    return isTimed ? blocked(NO_FILE_TIMES) : verdict;
  });
}

async function runIn(
  options: SandboxOptions,
  context: AssessContext,
  skills: CheckedSkill[],
): Promise<SkillRun[]> {
  const sandbox = new Sandbox(options);
  try {
    return await runSkills({ ...context, skills, sandbox, searchSandbox: undefined }, {});
  } finally {
    sandbox.close();
  }
}

/** Makes what commands printed in the copy at `root` name the real project, and each file by its new name. */
async function withTodaysPaths(
  runs: readonly SkillRun[],
  change: AssessedChange,
  root: string,
): Promise<SkillRun[]> {
  const realRoot = viewPath(change.base.root);
  const replacements = new Map([[viewPath(root), realRoot]]);
  for (const [from, to] of await change.moves()) {
    replacements.set(`${viewPath(root)}/${from}`, `${realRoot}/${to}`);
    if (isWithin(change.folder, from) && isWithin(change.folder, to)) {
      replacements.set(below(change.folder, from), below(change.folder, to));
    }
  }
  const replacePaths = pathReplacer(replacements);
  const rewritten = ({ output, ...match }: WholeViolation): WholeViolation => ({
    ...match,
    output: output && { ...output, line: replacePaths(output.line) },
  });
  return mapVerdicts(runs, ({ verdict }) => ({ ...verdict, matches: verdict.matches?.map(rewritten) }));
}

/**
 * Makes `root` a work tree of the commit's repository, as `git worktree` does, but writes nothing into that
 * repository. Returns the variables that point Git there, since a hook that runs us points them at the real index.
 */
async function linkRepository(
  { root: repository, commit }: Snapshot,
  root: string,
  signal: AbortSignal,
): Promise<Record<string, string> | null> {
  const shared = resolve(repository, (await git(repository, ["rev-parse", "--git-common-dir"])).trimEnd());
  const own = join(root, ".git");
  attempt("copy the base", () => {
    Deno.mkdirSync(own);
    writeNewFile(join(own, "HEAD"), `${commit}\n`, {});
    writeNewFile(join(own, "commondir"), `${shared}\n`, {});
  });
  const gitEnv = { GIT_DIR: own, GIT_INDEX_FILE: join(own, "index"), GIT_WORK_TREE: root };
  const config: GitConfig = [["core.hooksPath", "/dev/null"], ["core.splitIndex", "false"]];
  const { args, env } = gitCall(["read-tree", "HEAD"], config);
  const { code } = await runInstalled({
    program: "git",
    args,
    cwd: root,
    env: { ...env, ...gitEnv },
    signal,
  });
  return code === 0 ? gitEnv : null;
}
