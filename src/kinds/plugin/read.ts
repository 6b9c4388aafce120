// Reads and parses plugins' JSON files, and what their rules ask about the project.
import ignore, { type Ignore } from "ignore";
import { CLIENTS } from "../../clients/clients.ts";
import { lazy, perObject, remembered } from "../../core/collections.ts";
import { ancestorsOf, below, childOf, lastSegment, parentOf } from "../../core/paths.ts";
import { SourceFile } from "../../engine/source_file.ts";
import { prefetched } from "../../project/prefetch.ts";
import {
  describeMode,
  type Entry,
  filesIn,
  findEntry,
  isRegular,
  readFile,
  type Snapshot,
} from "../../project/snapshot.ts";
import { realPathOf } from "../../project/symlinks.ts";
import { buildTree, treeSourceOf } from "../../project/tree.ts";
import { decodeLossy, decodeText, startsWithByteOrderMark } from "../../text/decode.ts";
import { findJsonProblem } from "../../text/json_syntax.ts";
import { parseRecord } from "../../text/json.ts";
import { standInOf } from "../../text/stand_in.ts";
import { formatBytes } from "../../text/strings.ts";
import { isEntryFileName, type SkillSite } from "../skill/discover.ts";
import type { Fault } from "../skill/freeze.ts";
import { type ConfigContext, type ConfigFile, type ConfigSite, MAX_DEPTH } from "./config.ts";
import { decodeScript } from "./decode_script.ts";
import { MAX_MANIFEST_BYTES, type Plugin, ROOT_MANIFEST } from "./discover.ts";
import { locator } from "./locator.ts";
import { parseOtherSettings } from "./other_settings.ts";

/** A symlink is read at its end, and keeps its own root, as it does for a client. */
export async function readConfig(snapshot: Snapshot, site: ConfigSite): Promise<ConfigFile | Fault> {
  const fault = (problem: string, hint: string, line?: number): Fault => ({
    path: site.path,
    line,
    message: `${lastSegment(site.path)} ${problem}`,
    hint,
  });
  const entry = findEntry(snapshot, realPathOf(snapshot, site.path)) ?? findEntry(snapshot, site.path)!;
  if (entry.conflicted) return fault("has a merge conflict", "Resolve it and stage the file");
  if (!isRegular(entry)) return fault(`is ${describeMode(entry.mode)}`, "Put the real content in its place");
  const content = (await snapshot.read([entry], { each: MAX_MANIFEST_BYTES, total: MAX_MANIFEST_BYTES }))[0]!;
  if (content.status === "unavailable") {
    return fault(`cannot be read: ${content.reason}`, "Fetch or restore the file");
  }
  if (content.status === "too-large") {
    return fault(`is past the limit of ${formatBytes(MAX_MANIFEST_BYTES)}`, "Split it");
  }
  const standIn = standInOf(content.bytes);
  if (standIn) return fault(standIn.problem, standIn.hint);
  const decoded = decodeText(content.bytes);
  if (!decoded.ok) return fault(decoded.problem, "Save it as UTF-8", decoded.line);

  const { text } = decoded;
  const file = new SourceFile(entry.path, text);
  const hasByteOrderMark = startsWithByteOrderMark(content.bytes);
  const config = { ...site, path: entry.path, text, hasByteOrderMark };
  if (site.format === "other") return { ...config, ...parseOtherSettings(file, site.syntax) };
  const problem = findJsonProblem(text, MAX_DEPTH);
  if (problem?.kind === "too_deep") return fault(problem.reason, "Flatten it", problem.line);
  if (!problem) return { ...config, value: JSON.parse(text), ...locator(file) };
  const { offset, reason } = problem;
  const before = text.slice(0, offset).trimEnd();
  const isTrailing = before.endsWith(",") && /[\]}]/.test(text[offset] ?? "");
  const comma = isTrailing ? file.range(before.length - 1, before.length) : undefined;
  const range = comma ?? file.range(offset, Math.min(offset + 1, text.trimEnd().length));
  return {
    ...config,
    value: undefined,
    syntaxProblem: { range, reason, comma },
    rangeOf: () => range,
    keyRangeOf: () => range,
  };
}

const gitignorePaths = perObject((entries: readonly Entry[]) =>
  entries.map(({ path }) => path).filter((path) => lastSegment(path) === ".gitignore")
);

/** `snapshot` in the result has the files of `sites` at hand. */
export async function openContext(
  project: { snapshot: Snapshot; plugins: readonly Plugin[]; sites: readonly SkillSite[] },
  sites: readonly ConfigSite[],
): Promise<{ snapshot: Snapshot; context: ConfigContext }> {
  const { plugins, sites: skills } = project;
  const { entries } = project.snapshot;
  const manifestPaths = sites.filter(({ format }) => format === "marketplace").flatMap(({ client }) =>
    plugins.flatMap(({ root }) =>
      [CLIENTS[client].manifests[0]!, ROOT_MANIFEST].map((name) => childOf(root, name))
    )
  );
  for (const { root, client, inPlugin } of sites) {
    if (inPlugin && client === "claude-code") {
      manifestPaths.push(childOf(root, CLIENTS[client].manifests[0]!));
    }
  }
  const ignorePaths = gitignorePaths(entries);
  const wanted = new Set([...sites.map(({ path }) => path), ...manifestPaths, ...ignorePaths]);
  const snapshot = await prefetched(
    project.snapshot,
    [...wanted].flatMap((path) => findEntry(project.snapshot, path) ?? []),
  );
  const texts = new Map<string, string>();
  for (const path of new Set([...manifestPaths, ...ignorePaths])) {
    const bytes = await readFile(snapshot, path, MAX_MANIFEST_BYTES);
    if (bytes) texts.set(path, decodeLossy(bytes));
  }

  const byLowerCase = lazy(() =>
    new Map(entries.flatMap(({ path }) => [path, parentOf(path)]).map((path) => [path.toLowerCase(), path]))
  );
  const mayHoldSkill = lazy(() => {
    const folders = new Map<string, boolean>();
    for (const entry of entries) {
      const may = isEntryFileName(entry.path) || !isRegular(entry);
      for (const folder of ancestorsOf(entry.path)) {
        if (folders.get(folder) === true || folders.get(folder) === may) break;
        folders.set(folder, may);
      }
    }
    return folders;
  });
  const rulesIn = remembered((folder: string): Ignore =>
    ignore({ ignorecase: false, allowRelativePaths: true }).add(
      texts.get(childOf(folder, ".gitignore")) ?? "",
    )
  );
  const manifestAt = remembered((path: string) => parseRecord(texts.get(path)!));
  const context: ConfigContext = {
    tree: buildTree(treeSourceOf(project.snapshot)),
    skills,
    plugins,
    manifestIn(root, { client }): ReturnType<ConfigContext["manifestIn"]> {
      const path = childOf(root, CLIENTS[client].manifests[0]!);
      return texts.has(path) ? { path, value: manifestAt(path) } : undefined;
    },
    strayManifestIn: (root) => texts.get(childOf(root, ROOT_MANIFEST)),
    otherCase: (path) => byLowerCase().get(path.toLowerCase()),
    filesIn: (folder) => filesIn(project.snapshot, folder),
    isIgnoredByGit(path): boolean {
      // The nearest file that mentions the path decides. What is absent may be a file or a folder.
      for (const folder of ancestorsOf(path)) {
        const results = ["", "/"].map((ending) => rulesIn(folder).test(below(folder, path) + ending));
        if (results.some(({ ignored, unignored }) => ignored || unignored)) {
          return results.some(({ ignored }) => ignored);
        }
      }
      return false;
    },
    scripts: new Map(),
    holdsNoSkill: (folder) => !snapshot.notCheckedOut?.length && mayHoldSkill().get(folder) === false,
  };
  return { snapshot, context };
}

export async function readScripts(
  snapshot: Snapshot,
  { scripts }: ConfigContext,
  paths: Iterable<string>,
): Promise<void> {
  for (const path of paths) {
    const entry = findEntry(snapshot, path);
    if (!entry || !isRegular(entry) || scripts.has(path)) continue;
    // A compiled program needs its run bit too, though it has no text.
    const bytes = await readFile(snapshot, path, MAX_MANIFEST_BYTES);
    const text = bytes && decodeScript(bytes);
    scripts.set(path, { mode: entry.mode, text: text ?? "", isUnread: text === undefined });
  }
}
