// A plugin's scripts outside its skills, such as those that its hooks start.
import type { Catalog } from "../../catalog/catalog.ts";
import { startHandler } from "../../catalog/pool_worker.ts";
import { SkillFolders } from "../../catalog/skill_folders.ts";
import { perObject } from "../../core/collections.ts";
import { below, childOf, isWithin, lastSegment } from "../../core/paths.ts";
import { PROJECT_SETTINGS } from "../../kinds/plugin/configs.ts";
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
const WORD = /[\w./-]+/g;
const ROOT_PREFIX = /^(?:\w*(?:PROJECT_DIR|PLUGIN_ROOT)|\.)?\//;

export function isScript(entry: Entry): boolean {
  return isRegular(entry) && SCRIPT_PATH.test(entry.path);
}

const entriesByPath = perObject((entries: readonly Entry[]) =>
  new Map(entries.map((entry) => [entry.path, entry]))
);
const skillFoldersOf = perObject((sites: Catalog["sites"]) => new SkillFolders(sites));

/** The scripts outside skills that `callers` name from `folder`, or that lie with a project's hooks. */
export function scriptsNamedIn(
  { snapshot, sites }: Catalog,
  folder: string,
  callers: readonly { path: string; text: string }[],
): Entry[] {
  const named = callers.flatMap(({ text }) => text.match(WORD) ?? []).flatMap((word) => {
    const entry = entriesByPath(snapshot.entries).get(childOf(folder, word.replace(ROOT_PREFIX, "")));
    // A program needs no extension, but a bare word such as LICENSE is no call.
    const isBareProgram = /\/[^./]+$/.test(word);
    return entry && (isScript(entry) || (isBareProgram && isRegular(entry))) ? entry : [];
  });
  const withHooks = callers.some(({ path }) => path === PROJECT_SETTINGS)
    ? snapshot.entries.filter((entry) => isWithin(".claude/hooks", entry.path) && isScript(entry))
    : [];
  return [...named, ...withHooks].filter(({ path }) => !skillFoldersOf(sites).isInsideSkill(path));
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
  const named = callers.flatMap(({ text }) => text.match(WORD) ?? []).join(" ");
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
