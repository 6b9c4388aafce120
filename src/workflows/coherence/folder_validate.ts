// The gate on one Kiro, spec-kit or OpenSpec spec, from its files to its part of the report.
import { unlessUserError } from "../../core/errors.ts";
import { below, childOf, isWithin, lastSegment } from "../../core/paths.ts";
import { findRepository } from "../../git/repository.ts";
import { needsBase } from "../../kinds/spec/findings.ts";
import { folderCoverage, runFolderGate, uncheckedParts } from "../../kinds/spec/folder_gate.ts";
import { WAIVER_FILE } from "../../kinds/spec/folder_spec.ts";
import { FolderTrace } from "../../kinds/spec/folder_trace.ts";
import { specFilesOf } from "../../kinds/spec/in_memory.ts";
import { isArchived, isRead, type SpecFolder } from "../../kinds/spec/layouts/find.ts";
import { type FolderSource, loadFolderSpec } from "../../kinds/spec/layouts/load.ts";
import { countsOf, type Profile } from "../../kinds/spec/spec.ts";
import { redact } from "../../text/secrets.ts";
import { openerAtBase, readCommitted } from "./base_files.ts";
import { type FolderJudgment, folderJudgmentPath, readFolderJudgment } from "./folder_judgment.ts";
import { sourceOnDisk } from "./listing.ts";
import { folderMatrix } from "./matrix.ts";
import { type FormerSpec, formerSpecOf } from "./moved_waivers.ts";
import type { SpecProject } from "./project.ts";
import type { FolderTarget } from "./targets.ts";
import { checked, exempt, type SpecHead, type Validated } from "./validated.ts";

export function readTarget(
  root: string,
  target: FolderTarget,
): { trace: FolderTrace; judgment: FolderJudgment } {
  return readFolder(sourceOnDisk(root, target.listing), target);
}

export function archived(target: FolderTarget, profile: Profile): Validated {
  return exempt(headOf(target, profile), "it is archived");
}

export async function validateFolder(
  project: SpecProject,
  target: FolderTarget,
  profile: Profile,
): Promise<Validated> {
  const source = sourceOnDisk(project.root, target.listing);
  // Outside Git there is no base on which a waiver could have been older.
  const hasNoHistory = project.noChangeSet !== undefined && findRepository(project.root) === undefined;
  const changes = hasNoHistory
    ? new Map([[childOf(target.folder, WAIVER_FILE), "added" as const]])
    : source.changes;
  const { trace, judgment } = readFolder({ ...source, changes }, target);
  let result = runFolderGate(trace);
  if (needsBase(result)) result = runFolderGate(trace, await traceAtBase(project, target));
  const unchecked = result.refusals.length > 0 ? trace.spec.unread : uncheckedParts(trace);
  const { exemption } = trace.spec;
  if (exemption && unchecked.length === 0) return exempt(headOf(target, profile), exemption);
  return {
    validation: checked(headOf(target, profile), result, judgment, {
      counts: countsOf(trace.spec),
      coverage: folderCoverage(trace, result),
      unchecked: unchecked.map(redact),
    }),
    matrix: () => folderMatrix(trace, result.gaps),
  };
}

function headOf({ layout, folder }: SpecFolder, profile: Profile): SpecHead {
  return { layout: layout.name, stem: lastSegment(folder), path: folder, profile };
}

function readFolder(
  source: FolderSource,
  found: Omit<FolderTarget, "listing">,
): { trace: FolderTrace; judgment: FolderJudgment } {
  const loaded = loadFolderSpec(source, found);
  const spec = found.siblings?.resolve(loaded) ?? loaded;
  // Archiving a change rewrites the present specs.
  const background = isArchived(`${found.folder}/`) ? undefined : found.layout.background?.(spec);
  const presentSpecs = (): string[] | undefined =>
    background?.map((path) => unlessUserError(() => source.open(path))?.text ?? "");
  const judgment = readFolderJudgment(spec, source.open(folderJudgmentPath(spec))?.text, presentSpecs);
  return { trace: new FolderTrace(spec, judgment.verdicts), judgment };
}

/** The spec with its change set undone. Undefined if there is no base, or the spec cannot be read there. */
async function traceAtBase(
  { root, baseCommit, movedWaivers }: SpecProject,
  target: FolderTarget,
): Promise<FolderTrace | undefined> {
  if (baseCommit === undefined) return undefined;
  const { layout, folder, listing: { changes } } = target;
  const former = formerSpecOf(root, movedWaivers, childOf(folder, WAIVER_FILE));
  if (former) return await traceBeforeMove(former, target);
  const changed = [...changes.keys()].filter((path) =>
    isWithin(folder, path) && isRead(layout, below(folder, path))
  );
  const before = await readCommitted(root, baseCommit, changed);
  const files = [
    ...target.files.filter((file) => !changes.has(childOf(folder, file))),
    ...[...before.keys()].map((path) => below(folder, path)),
  ];
  const open = openerAtBase(sourceOnDisk(root, target.listing), before);
  return unlessUserError(() => readFolder({ open, changes: new Map() }, { layout, folder, files }).trace);
}

async function traceBeforeMove(
  former: FormerSpec,
  { layout, folder }: SpecFolder,
): Promise<FolderTrace | undefined> {
  const texts = await former.filesUnder(folder);
  const files = Object.keys(texts).map((path) => below(folder, path));
  return unlessUserError(() => readFolder(specFilesOf(texts, []), { layout, folder, files }).trace);
}
