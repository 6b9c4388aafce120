// A plugin's scripts outside its skills, such as those that its hooks start.
import type { Catalog } from "../../catalog/catalog.ts";
import { startHandler } from "../../catalog/pool_worker.ts";
import { SkillFolders } from "../../catalog/skill_folders.ts";
import { below, childOf, isWithin, lastSegment } from "../../core/paths.ts";
import type { Capability } from "../../kinds/skill/capabilities/capability.ts";
import { ENTRY_FILE } from "../../kinds/skill/discover.ts";
import { freezeSkill } from "../../kinds/skill/freeze.ts";
import { UNPLACED } from "../../kinds/skill/placement.ts";
import { memorySnapshot } from "../../project/memory_snapshot.ts";
import { type Entry, isRegular, MODE } from "../../project/snapshot.ts";
import { isNamedAsRecord } from "../../security/files.ts";
import { encodeUtf8 } from "../../text/decode.ts";
import { type Examined, examineSkill } from "./handler.ts";

const SCRIPT_PATH = /\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl|php|ps1|bat|cmd)$|(?:^|\/)(?:hooks|bin)\/[^./]+$/;

export function isScript(entry: Entry): boolean {
  return isRegular(entry) && SCRIPT_PATH.test(entry.path);
}

/** The scripts outside skills that a project's settings name, or that lie with its hooks. */
export function scriptsOfSettings({ snapshot, sites }: Catalog, settings: string): Entry[] {
  const named = new Set(
    settings.match(/[\w./-]+/g)?.map((word) => word.replace(/^(?:\w*PROJECT_DIR|\.)?\//, "")),
  );
  const folders = new SkillFolders(sites);
  return snapshot.entries.filter((entry) =>
    isScript(entry) && (named.has(entry.path) || isWithin(".claude/hooks", entry.path)) &&
    !folders.isInsideSkill(entry.path)
  );
}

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
  const named = callers.flatMap(({ text }) => text.match(/[\w./-]+/g) ?? []).join(" ");
  const text = `---\nname: plugin\ndescription: A plugin\n---\n${named.slice(0, 100_000)}\n`;
  const withEntry = memorySnapshot(new Map([[entry.path, encodeUtf8(text)]]), {
    under: { ...snapshot, entries: scripts },
    isExecutable: () => false,
  });
  const frozen = await freezeSkill(withEntry, {
    id: folder,
    folder,
    entryName: ENTRY_FILE,
    entries: [entry, ...scripts],
    nested: [],
    placement: UNPLACED,
    role: "skill",
  }, false);
  const result = startHandler(examineSkill, { options, tree: { files: [], links: [] }, setup: [folder] })(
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
