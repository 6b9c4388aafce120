// The gate on the specs of one `.docs` folder.
import { coverageOf } from "../../kinds/spec/coverage.ts";
import { readTier } from "../../kinds/spec/docs_layout/inputs.ts";
import { predatesGate, strayPlans } from "../../kinds/spec/docs_layout/stray_files.ts";
import { runGateWithBase } from "../../kinds/spec/gate.ts";
import { specFilesOf } from "../../kinds/spec/in_memory.ts";
import { countsOf, type MappedSpec, type Profile, type SpecFiles } from "../../kinds/spec/spec.ts";
import { Trace } from "../../kinds/spec/trace.ts";
import { UserError } from "../../core/errors.ts";
import { filesAtBase } from "./base_files.ts";
import { readJudged } from "./judgment_file.ts";
import { loadSpec } from "../../kinds/spec/docs_layout/load.ts";
import { missedParts } from "../../kinds/spec/docs_layout/missed.ts";
import { ADR, PLANS, STAGED_OUTCOMES } from "../../kinds/spec/docs_layout/paths.ts";
import { redact } from "../../text/secrets.ts";
import { parentOf } from "../../core/paths.ts";
import { mappingMatrix } from "./matrix.ts";
import type { FormerSpec } from "./moved_waivers.ts";
import { checked, exempt, type Validated } from "./validated.ts";
import type { Workspace } from "./workspace.ts";

/** A spec that `isNamed` is checked even if it predates the gate. */
export async function validateDocsSpec(
  workspace: Workspace,
  stem: string,
  profile: Profile,
  isNamed: boolean,
): Promise<Validated> {
  const head = { layout: "docs", stem, path: `${PLANS}/${stem}.md`, profile } as const;
  if (readTier(workspace, stem) === "S") return exempt(head, "tier S is exempt");
  if (!isNamed && profile === "legacy" && predatesGate(workspace, stem)) {
    return exempt(head, "it has no mapping, so it predates the gate");
  }
  const trace = new Trace(await loadSpec(workspace, stem));
  const result = await runGateWithBase(trace, profile, () => traceAtBase(workspace, stem));
  const validation = checked(head, result, readJudged(workspace.root, trace.spec), {
    counts: countsOf(trace.spec),
    coverage: coverageOf(trace, result, profile),
    unchecked: [...missedParts(workspace, trace.spec), ...ignoredAmong(workspace, (path) => ADR.test(path))]
      .map(redact),
  });
  const omitsAll = trace.spec.mapping?.criteria.length === 0 &&
    result.gaps.some(({ id }) => id.startsWith("criterion:omitted:"));
  return {
    validation,
    matrix: () => mappingMatrix(trace, validation),
    omittedCriteria: omitsAll ? trace.criteria.length : undefined,
  };
}

/** Undefined if there is no base, or it has no such spec that can be read. */
async function traceAtBase(workspace: Workspace, stem: string): Promise<Trace | undefined> {
  if (workspace.baseCommit === undefined) return undefined;
  const files = await filesAtBase(workspace, workspace.baseCommit);
  const former = workspace.formerSpec(stem);
  try {
    return new Trace(former ? await specBeforeMove(former, files) : await loadSpec(files, stem));
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** `base` gives what the old `.docs` folder does not hold. */
async function specBeforeMove(former: FormerSpec, base: SpecFiles): Promise<MappedSpec> {
  const texts = await former.filesUnder(".docs");
  const staged = base.open(STAGED_OUTCOMES);
  if (staged) texts[STAGED_OUTCOMES] = staged.text;
  return await loadSpec({ ...specFilesOf(texts, []), mergedWith: base.mergedWith }, former.stem);
}

/** What may be a spec of the change set, and is not among `stems`. */
export function uncheckedSpecs(workspace: Workspace, stems: readonly string[]): string[] {
  const found = stems.map((stem) => `${PLANS}/${stem}.md`);
  const isOtherPlan = (path: string): boolean =>
    parentOf(path) === PLANS && path.endsWith(".md") && !found.includes(path);
  return [...strayPlans(workspace), ...ignoredAmong(workspace, isOtherPlan)].map(redact);
}

function ignoredAmong({ ignored }: Workspace, fits: (path: string) => boolean): string[] {
  return ignored.filter(fits).map((path) =>
    `${path} was not read: Git ignores it, so it is in no change set`
  );
}
