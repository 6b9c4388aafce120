// Everything that a run on one project needs: its settings, skills and sandbox.
import { unique } from "../core/collections.ts";
import { UserError } from "../core/errors.ts";
import { findRepository } from "../git/repository.ts";
import { parseAllowances } from "../sandbox/broker/allowance.ts";
import { GitHub } from "../sandbox/broker/github.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import { loadFolderSettings } from "../settings/load.ts";
import type { AssessSettings } from "../settings/schema.ts";
import type { Project } from "../store/result_folder.ts";
import { nearMiss } from "../text/nearest.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { type CheckedSkill, discoverCheckpoints, namesSources, type SkillSources } from "./discover.ts";
import { type ExcludeFlags, resolveExcludes } from "./excludes.ts";
import { basename } from "node:path";

export interface WorkbenchFlags extends SkillSources, ExcludeFlags {
  config?: string;
  allowRun?: readonly string[];
  allowGithub?: boolean;
  timeout: number;
  force?: boolean;
  mechanicalOnly?: boolean;
}

export interface Workbench {
  project: Project;
  flags: WorkbenchFlags;
  settings: AssessSettings;
  excludes: string[];
  overrides: string[];
  /** Each with only the checkpoints that were asked for. */
  skills: CheckedSkill[];
  sandbox: Sandbox;
}

export async function withWorkbench<T>(
  names: readonly string[],
  flags: WorkbenchFlags,
  signal: AbortSignal,
  action: (bench: Workbench) => Promise<T>,
): Promise<T> {
  const root = Deno.realPathSync(".");
  const repository = findRepository(root);
  const { timeout: timeoutSeconds, allowGithub = false } = flags;
  const github = new GitHub(root, allowGithub, timeoutSeconds, signal);
  // The worker starts up while the checkpoints are read.
  const sandbox = new Sandbox({
    project: root,
    allowances: parseAllowances(flags.allowRun ?? []),
    github,
    timeoutSeconds,
    signal,
  });
  try {
    const settings = (await loadFolderSettings([root, repository ?? root], flags.config)).settings.assess ??
      {};
    const { excludes, changes } = resolveExcludes(flags, settings);
    const skills = pickSkills(discoverCheckpoints(root, flags), names, flags);
    const overrides = [...changes, ...flags.mechanicalOnly ? ["reviews are left out"] : []];
    return await action({
      project: { root, isRepository: repository !== undefined },
      flags,
      settings,
      excludes,
      overrides,
      skills,
      sandbox,
    });
  } finally {
    sandbox.close();
  }
}

function domainOf({ check }: Checkpoint): string | undefined {
  return check.kind === "review" ? check.domain : undefined;
}

/** A name picks a whole skill, by its id or folder, or the reviews of a domain. */
function pickSkills(
  found: readonly CheckedSkill[],
  names: readonly string[],
  flags: WorkbenchFlags,
): CheckedSkill[] {
  if (found.length === 0) {
    const hint = namesSources(flags)
      ? "A skill keeps them in checkpoints.yaml"
      : "Name a folder of skills with --skills, or a file with --checkpoints";
    throw new UserError("no checkpoints were found", hint);
  }
  const namesOf = ({ id, folder }: CheckedSkill): string[] => [id, basename(folder ?? id)];
  const known = unique(
    found.flatMap((
      skill,
    ) => [...namesOf(skill), ...skill.file.checkpoints.flatMap((c) => domainOf(c) ?? [])]),
  );
  for (const name of names.filter((name) => !known.includes(name))) {
    const meant = nearMiss(name, known);
    throw new UserError(`no skill, domain or pack is named "${name}"`, meant && `Did you mean "${meant}"?`);
  }
  return found.flatMap((skill) => {
    const whole = names.length === 0 || namesOf(skill).some((name) => names.includes(name));
    const picked = skill.file.checkpoints.filter((checkpoint) =>
      whole || names.includes(domainOf(checkpoint)!)
    );
    const checkpoints = picked.filter((checkpoint) =>
      !flags.mechanicalOnly || checkpoint.type !== "llm_review"
    );
    return whole || picked.length > 0 ? [{ ...skill, file: { ...skill.file, checkpoints } }] : [];
  });
}
