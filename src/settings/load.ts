import { dirname, join } from "node:path";
import { UserError } from "../core/errors.ts";
import { isWithin, parentOf } from "../core/paths.ts";
import { openFolderSnapshot } from "../project/folder_snapshot.ts";
import { describeMode, findEntry, isRegular, readRequired, type Snapshot } from "../project/snapshot.ts";
import { lstat, readNamedFile } from "../store/files.ts";
import { requireText } from "../text/decode.ts";
import { FENCED, openingFence, UNFENCE } from "../text/fence.ts";
import { editDistance } from "../text/nearest.ts";
import { checkSchema, formatPath } from "../text/schema_problems.ts";
import { formatBytes, listSome } from "../text/strings.ts";
import { parseYaml, type YamlPath } from "../text/yaml.ts";
import type { Settings } from "./schema.ts";

export const SETTINGS_FILE = "skillrev.yaml";
export const MAX_SETTINGS_BYTES = 256 * 1024;

export interface LoadedSettings {
  settings: Settings;
  /** The file's name, if there is one. */
  source?: string;
  /** Whether the file came with the files under review, and so is as untrusted as they are. */
  fromSnapshot: boolean;
  /** An error that names the file, the line and the key at `path`. */
  mistakeAt(path: YamlPath, problem: string): UserError;
}

export const NO_SETTINGS: LoadedSettings = {
  settings: {},
  fromSnapshot: false,
  mistakeAt: (path, problem) => new UserError(`${formatPath(path)} ${problem}`),
};

/** Reads `configFile`, or else the settings file at the root of the snapshot. */
export async function loadSettings(
  snapshot: Snapshot,
  configFile: string | undefined,
): Promise<LoadedSettings> {
  if (configFile !== undefined) {
    return await parseSettings(readNamedFile(configFile, MAX_SETTINGS_BYTES), configFile, false);
  }
  if (snapshot.isArchive) return NO_SETTINGS;
  const entry = snapshot.entries.find(({ path }) => path === SETTINGS_FILE);
  if (!entry) {
    const misnamed = snapshot.entries.find(({ path }) => isNearSettingsFile(path));
    if (!misnamed) return NO_SETTINGS;
    // Settings can make a gate stricter, so a run without them could pass what they would fail.
    throw new UserError(
      `${misnamed.path} was not read: the settings file is ${SETTINGS_FILE}`,
      "Rename it, or name it with --config",
    );
  }
  if (entry.conflicted) {
    throw new UserError(`${SETTINGS_FILE} has a merge conflict`, "Resolve it and stage the file");
  }
  if (!isRegular(entry)) {
    throw new UserError(
      `${SETTINGS_FILE} is ${describeMode(entry.mode)}`,
      "Name the real file with --config",
    );
  }
  const content = await readRequired(snapshot, entry, MAX_SETTINGS_BYTES);
  if (content.status === "too-large") throw tooLarge(SETTINGS_FILE);
  return await parseSettings(content.bytes, SETTINGS_FILE, true);
}

/** A notice for each settings file in or above `scopes` that has no effect. */
export function unreadSettings(
  snapshot: Snapshot,
  configFile: string | undefined,
  scopes: readonly string[],
): string[] {
  if (configFile !== undefined) return [];
  const nested = snapshot.entries.map(({ path }) => path).filter((path) =>
    path.endsWith(`/${SETTINGS_FILE}`) &&
    scopes.some((scope) => isWithin(scope, path) || isWithin(parentOf(path), scope))
  );
  const isIgnored = snapshot.origin === "worktree" && !findEntry(snapshot, SETTINGS_FILE) &&
    lstat(join(snapshot.root, SETTINGS_FILE));
  const looksAbove = snapshot.isPartial && !snapshot.isRepository && !findEntry(snapshot, SETTINGS_FILE);
  const above = looksAbove ? settingsAbove(snapshot.root) : undefined;
  return [
    ...nested.length > 0
      ? [`${listSome(nested)} was not read: settings lie at the root, or are named with --config`]
      : [],
    ...above
      ? [`${above} was not read: without Git, settings lie in the current folder, or are named with --config`]
      : [],
    ...isIgnored ? [`${SETTINGS_FILE} was not read, since Git ignores it. Name it with --config`] : [],
  ];
}

function settingsAbove(folder: string): string | undefined {
  const parent = dirname(folder);
  if (parent === folder) return undefined;
  return lstat(join(parent, SETTINGS_FILE)) ? join(parent, SETTINGS_FILE) : settingsAbove(parent);
}

function isNearSettingsFile(path: string): boolean {
  const stem = /^\.?([^/]{7,9}?)(?:\.(?:ya?ml|yam|ymal)){1,2}(?:\.txt)?$/i.exec(path)?.[1];
  return stem !== undefined && editDistance(stem.toLowerCase(), "skillrev") <= 1;
}

/** For commands that read the work tree: the settings of the first of `folders` that has some. */
export function loadFolderSettings(
  folders: readonly string[],
  configFile: string | undefined,
): Promise<LoadedSettings> {
  const root = folders.find((folder) => lstat(join(folder, SETTINGS_FILE))) ?? folders[0]!;
  return loadSettings(openFolderSnapshot({ root, isRepository: false }, []), configFile);
}

export async function parseSettings(
  bytes: Uint8Array,
  source: string,
  fromSnapshot: boolean,
): Promise<LoadedSettings> {
  if (bytes.length > MAX_SETTINGS_BYTES) throw tooLarge(source);
  const text = requireText(bytes, source);
  const fence = openingFence(text);
  if (fence) throw new UserError(`${source}:${fence}: the file ${FENCED}`, UNFENCE);
  const parsed = parseYaml(text);
  if (!parsed.ok) {
    throw new UserError(`${source}:${parsed.problem.line}: ${parsed.problem.message}`, parsed.problem.hint);
  }
  const { value, spanOf } = parsed.document;
  const mistakeAt = (path: YamlPath, problem: string): UserError =>
    new UserError(`${source}:${spanOf(path).line}: ${formatPath(path) || "the file"} ${problem}`);
  const { settingsSchema } = await import("./schema.ts");
  const checked = checkSchema(settingsSchema, value ?? {});
  if ("data" in checked) return { settings: checked.data, source, fromSnapshot, mistakeAt };
  // A misspelt key also shows as a missing one, and the misspelling is the cause.
  const first = checked.problems.find(({ message }) => message.startsWith("is not a known key")) ??
    checked.problems[0]!;
  throw mistakeAt(first.path, first.message);
}

function tooLarge(source: string): UserError {
  return new UserError(`${source} is larger than ${formatBytes(MAX_SETTINGS_BYTES)}`);
}
