// Everything that a run on one project needs: its settings, skills and sandbox.
import { UserError } from "../../core/errors.ts";
import { pathInside } from "../../core/paths.ts";
import { findAbsent } from "../../git/absent.ts";
import { ignoredFolders } from "../../git/ignored.ts";
import { findRepository } from "../../git/repository.ts";
import { parseAllowances } from "../../sandbox/broker/allowance.ts";
import { GitHub } from "../../sandbox/broker/github.ts";
import { Sandbox } from "../../sandbox/sandbox.ts";
import type { AssessSettings, Waiver } from "../../settings/schema.ts";
import { lstat } from "../../store/files.ts";
import { type Project, realPath } from "../../store/result_folder.ts";
import type { AssessedChange } from "./change.ts";
import type { CheckedSkill } from "./discover.ts";
import { type ExcludeFlags, resolveExcludes } from "./excludes.ts";
import { findOwnReports } from "./own_reports.ts";
import { PACKS } from "./packs/mod.ts";
import { PRE_PUSH_PROGRAMS } from "./packs/pre_push.ts";
import { loadSkills, type SelectionFlags } from "./selection.ts";
import { resolveWaivers } from "./waivers.ts";

export interface AssessFlags extends SelectionFlags, ExcludeFlags {
  allowRun?: readonly string[];
  allowGithub?: boolean;
  timeout: number;
  force?: boolean;
  prePush?: boolean;
  resultDir?: string;
  /** For a packet's sources, in KiB. */
  budget?: number;
  baseline?: string;
  writeBaseline?: string;
  /** The base of a change. */
  changed?: string;
  output?: readonly { path: string }[];
}

export interface AssessContext {
  project: Project;
  flags: AssessFlags;
  settings: AssessSettings;
  excludes: string[];
  /** Those of `excludes` that a flag or a setting names. */
  chosenExcludes: string[];
  /** The real paths of skillrev's own reports and packets, which are no part of the project. */
  reports: string[];
  overrides: string[];
  /** The waivers that have not expired. */
  waivers: Waiver[];
  /** The skills, each with only the checkpoints that were asked for. */
  skills: CheckedSkill[];
  change?: AssessedChange;
  sandbox: Sandbox;
  /**
   * A second sandbox, which runs file searches in parallel. There is none if a check may run a program,
   * because that program could change the files during a search.
   */
  searchSandbox?: Sandbox;
}

/** `root` is the real path of the project. */
export async function withAssessContext<T>(
  root: string,
  names: readonly string[],
  flags: AssessFlags,
  signal: AbortSignal,
  action: (context: AssessContext) => Promise<T>,
): Promise<T> {
  const { timeout: timeoutSeconds, allowGithub = false } = flags;
  const github = new GitHub(root, allowGithub, timeoutSeconds, signal);
  const allowances = parseAllowances([...flags.allowRun ?? [], ...flags.prePush ? PRE_PUSH_PROGRAMS : []]);
  const [absent, ignored, reports] = await Promise.all([
    findAbsent(root),
    ignoredFolders(root),
    findOwnReports(root, (flags.output ?? []).map(({ path }) => path)),
  ]);
  const baselines = [flags.baseline, flags.writeBaseline].flatMap((name) => name ? realPath(name) : [])
    .filter((path) => pathInside(root, path) && lstat(path)?.isFile);
  // The worker starts up while the checkpoints are read.
  const sandbox = new Sandbox({
    project: root,
    absent,
    ignored,
    masked: [...baselines, ...reports],
    allowances,
    github,
    timeoutSeconds,
    signal,
  });
  sandbox.warmUp();
  let searchSandbox: Sandbox | undefined;
  let change: AssessedChange | undefined;
  try {
    if (flags.changed !== undefined) {
      change = await (await import("./change.ts")).AssessedChange.open(root, flags.changed);
    }
    const { skills, settings, overrides: unchosen } = await loadSkills(
      root,
      [...names, ...flags.prePush ? ["pre-push"] : []],
      flags,
      absent,
      change,
    );
    if (change) {
      const { withBrokenEntries } = await import("./broken_entries.ts");
      for (const [at, skill] of skills.entries()) skills[at] = await withBrokenEntries(sandbox, skill);
    }
    // A skill chooses its own id, so one could copy another's to get the programs that were allowed to it.
    const claimed = allowances.find(({ skill }) =>
      !Object.hasOwn(PACKS, skill ?? "") && skills.filter(({ id }) => id.split("~")[0] === skill).length > 1
    );
    if (claimed) {
      throw new UserError(
        `several skills have the id ${claimed.skill}, which --allow-run names`,
        "Pick one with --skills",
      );
    }
    if (allowances.length === 0) searchSandbox = new Sandbox(sandbox.options);
    const { excludes, chosenExcludes, changes } = resolveExcludes(flags, settings);
    const { waivers, descriptions: waived } = resolveWaivers(settings, skills);
    const overrides = [
      ...unchosen,
      ...changes,
      ...flags.mechanicalOnly ? ["reviews are left out"] : [],
      ...waived,
    ];
    const project = { root, isRepository: findRepository(root) !== undefined };
    return await action({
      project,
      flags,
      settings,
      excludes,
      chosenExcludes,
      reports,
      overrides,
      waivers,
      skills,
      change,
      sandbox,
      searchSandbox,
    });
  } finally {
    sandbox.close();
    searchSandbox?.close();
    await change?.close();
  }
}
