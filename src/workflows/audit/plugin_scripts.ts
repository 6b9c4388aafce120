// A plugin's scripts outside its skills, such as those that its hooks start.
import type { Catalog } from "../../catalog/catalog.ts";
import { startHandler } from "../../catalog/pool_worker.ts";
import { below, childOf, lastSegment } from "../../core/paths.ts";
import { WORD } from "../../kinds/plugin/path_words.ts";
import type { Capability } from "../../kinds/skill/capabilities/capability.ts";
import { ENTRY_FILE } from "../../kinds/skill/discover.ts";
import { freezeSkill, type FrozenSkill } from "../../kinds/skill/freeze.ts";
import { UNPLACED } from "../../kinds/skill/placement.ts";
import { memorySnapshot } from "../../project/memory_snapshot.ts";
import { type Entry, MODE, type Snapshot } from "../../project/snapshot.ts";
import { isNamedAsRecord } from "../../security/files.ts";
import { encodeUtf8 } from "../../text/decode.ts";
import { type Examined, examineSkill } from "./handler.ts";

/** Each try reads the scripts again. */
const MOST_TRIES = 8;

/**
 * Reads them as the files of a made-up skill. Its entry file holds the words of `callers`,
 * so a script that a hook or a command names counts as in use.
 */
export async function examineScripts(
  { snapshot, options }: Catalog,
  folder: string,
  scripts: readonly Entry[],
  callers: readonly { text: string }[],
): Promise<Examined> {
  const entry = { path: childOf(folder, ENTRY_FILE), mode: MODE.file };
  const named = callers.flatMap(({ text }) => text.match(WORD) ?? []).join(" ");
  const text = `---\nname: plugin\ndescription: A plugin\n---\n${named.slice(0, 100_000)}\n`;
  const withEntry = memorySnapshot(new Map([[entry.path, encodeUtf8(text)]]), {
    under: { ...snapshot, entries: scripts },
    isExecutable: () => false,
  });
  const frozen = await freezeReadable(withEntry, folder, [entry, ...scripts]);
  const result = startHandler(examineSkill, {
    options,
    tree: { files: [], links: [], symlinks: new Map() },
    setup: [folder],
  })(
    frozen,
  );
  // A plugin is often a whole repository, whose own tests no client runs.
  const isUnusedTest = ({ kind, path }: Capability): boolean =>
    kind === "script" && isNamedAsRecord(below(folder, path)) && !named.includes(lastSegment(path));
  return {
    ...result,
    capabilities: result.capabilities.filter((one) => one.path !== entry.path && !isUnusedTest(one)),
    files: result.files.filter(([path]) => path !== entry.path),
    findings: result.findings.flatMap((finding) =>
      finding.path !== entry.path ? finding : finding.unchecked ? { ...finding, path: folder || "." } : []
    ),
  };
}

/** One file that cannot be read must not hide what the others hold. */
async function freezeReadable(
  snapshot: Snapshot,
  folder: string,
  entries: Entry[],
  tries = MOST_TRIES,
): Promise<FrozenSkill> {
  const site = { id: folder, folder, entryName: ENTRY_FILE, nested: [], placement: UNPLACED };
  const frozen = await freezeSkill(snapshot, { ...site, entries, role: "skill" }, false);
  const faulty = new Set(frozen.faults.map(({ path }) => path));
  if (faulty.size === 0 || faulty.has(ENTRY_FILE) || tries === 1) return frozen;
  const others = entries.filter(({ path }) => !faulty.has(below(folder, path)));
  const rest = await freezeReadable(snapshot, folder, others, tries - 1);
  const unscanned = frozen.faults.map(({ path, message }) => ({ path, reason: message }));
  return { ...rest, unscanned: [...rest.unscanned, ...unscanned] };
}
