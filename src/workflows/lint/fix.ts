// Works out the fixed text of files, in memory. A fix may uncover another finding, so it lints until none is left.
import type { Catalog } from "../../catalog/catalog.ts";
import { groupBy } from "../../core/collections.ts";
import { UserError } from "../../core/errors.ts";
import type { Finding } from "../../engine/finding.ts";
import { applyFixes } from "../../engine/fixes.ts";
import { SourceFile } from "../../engine/source_file.ts";
import type { SkillSite } from "../../kinds/skill/discover.ts";
import { LIMITS } from "../../kinds/skill/freeze.ts";
import { memorySnapshot } from "../../project/memory_snapshot.ts";
import { findEntry, readFile } from "../../project/snapshot.ts";
import { decodeVerbatim, encodeUtf8, textOf } from "../../text/decode.ts";
import { type FindOptions, findProblems, type LintInputs } from "./findings.ts";

export interface FixedFile {
  path: string;
  before: Uint8Array;
  after: Uint8Array;
  /** The file gets the run bit. */
  executable?: boolean;
  /** The rule of each fix that was applied. */
  rules: string[];
}

/** A caller's own rule may never be satisfied, and would pile up its edits. */
const MOST_PASSES = 50;

function isFixable({ fix }: Finding, unsafe: boolean): boolean {
  return fix !== undefined && (fix.safe || unsafe);
}

/** `found` only says which files to start with. Every edit is worked out again, on the very bytes that it changes. */
export async function fixFiles(
  catalog: Catalog,
  { sites, pluginFiles }: LintInputs,
  found: readonly Finding[],
  { unsafe, ...options }: Pick<FindOptions, "concurrency" | "signal" | "rules" | "withInspector"> & {
    unsafe: boolean;
  },
): Promise<FixedFile[]> {
  const files = new Map<string, FixedFile>();
  let findings = found;
  for (let pass = 0; pass <= MOST_PASSES; pass++) {
    const touched = new Set<string>();
    const open = findings.filter((one) => isFixable(one, unsafe));
    for (const [path, fixable] of groupBy(open, ({ path, fix }) => fix!.path ?? path)) {
      const held = files.get(path);
      const file = held ?? await hold(catalog, path);
      if (!file) continue;
      files.set(path, file);
      // A file that was only just read is linted again before it is edited.
      if (!held || applyTo(file, fixable)) touched.add(path);
    }
    if (touched.size === 0) break;
    if (pass === MOST_PASSES) {
      const { rule, path } = open[0]!;
      throw new UserError(`the fix of ${rule} does not end its finding in ${path}, so nothing was fixed`);
    }
    const snapshot = memorySnapshot(
      new Map([...files].map(([path, { after }]) => [path, after])),
      { under: catalog.snapshot, isExecutable: (path) => files.get(path)!.executable ?? false },
    );
    const ownersAmong = (some: readonly SkillSite[]): SkillSite[] =>
      some.filter(({ entries }) => entries.some(({ path }) => touched.has(path)))
        .map((site) => ({ ...site, entries: site.entries.map(({ path }) => findEntry(snapshot, path)!) }));
    const owners = {
      sites: ownersAmong(sites),
      pluginFiles: { ...pluginFiles, prompts: ownersAmong(pluginFiles.prompts) },
    };
    ({ findings } = await findProblems({ ...catalog, snapshot }, owners, options));
  }
  return [...files.values()].filter(({ rules }) => rules.length > 0);
}

async function hold({ snapshot }: Catalog, path: string): Promise<FixedFile | undefined> {
  const before = await readFile(snapshot, path, LIMITS.fileBytes);
  return before && textOf(before) !== undefined ? { path, before, after: before, rules: [] } : undefined;
}

/** Returns whether the file changed. */
function applyTo(file: FixedFile, findings: readonly Finding[]): boolean {
  const text = decodeVerbatim(file.after);
  const fixes = findings.map(({ rule, fix }) => ({ rule, ...fix! }));
  const fixed = applyFixes(new SourceFile(file.path, text), fixes);
  const getsRunBit = !file.executable && fixed.applied.some((fix) => fix.file === "make-executable");
  if (fixed.text === text && !getsRunBit) return false;
  file.executable ||= getsRunBit;
  if (fixed.text !== text) file.after = encodeUtf8(fixed.text);
  file.rules = [...file.rules, ...fixed.applied.map(({ rule }) => rule)];
  return true;
}
