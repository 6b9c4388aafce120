// Finds the scripts outside skills that a plugin, or a project's hooks, may run.
import type { Catalog } from "../../catalog/catalog.ts";
import { SkillFolders } from "../../catalog/skill_folders.ts";
import { chunks, perObject } from "../../core/collections.ts";
import {
  ancestorsOf,
  below,
  childOf,
  isWithin,
  lastSegment,
  parentOf,
  resolveFrom,
} from "../../core/paths.ts";
import { VARIABLE, WORD } from "../../kinds/plugin/path_words.ts";
import { LIMITS } from "../../kinds/skill/freeze.ts";
import { realPathOf } from "../../project/symlinks.ts";
import { type Entry, findEntry, isRegular, MODE, readFile, type Snapshot } from "../../project/snapshot.ts";
import { isNamedAsMedia, isNamedAsText } from "../../security/files.ts";
import { decodeLossy } from "../../text/decode.ts";
import { SETTINGS_FILES } from "./other_configs.ts";

export const SCRIPT_PATH =
  /\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl|php|ps1|bat|cmd)$|(?:^|\/)(?:hooks|bin)\/[^./]+$/;
const AFTER_INTERPRETER =
  /(?:\b(?:(?:ba|da|z)?sh|source|python[\d.]*|node|ruby|perl)|(?:^|[\n;&|])[ \t]*\.) +(?:-\w+ +){0,3}["']?(?:\$\([^\n]*\)|\$\{\w+\}|\$)?["']?$/;
const FILES_PER_REQUEST = 64;

export function isScript(entry: Entry): boolean {
  return isRegular(entry) && SCRIPT_PATH.test(entry.path);
}

/** Those of a plugin's files that their name or their first line shows to be scripts. */
export async function scriptsAmong(snapshot: Snapshot, files: readonly Entry[]): Promise<Entry[]> {
  const unclear = files.filter((file) =>
    isRegular(file) && !isScript(file) && !isNamedAsText(file.path) && !isNamedAsMedia(file.path)
  );
  return [...files.filter(isScript), ...await withShebang(snapshot, unclear)];
}

const skillFoldersOf = perObject((sites: Catalog["sites"]) => new SkillFolders(sites));

/** `known`, the scripts that `callers` name from `folder`, and all that these name in their turn. */
export async function withCalledScripts(
  { snapshot, sites }: Catalog,
  folder: string,
  known: readonly Entry[],
  callers: readonly { path: string; text: string }[],
): Promise<Entry[]> {
  const scripts = new Set(known);
  const addAll = (entries: readonly Entry[]): void => {
    for (const entry of entries) if (!skillFoldersOf(sites).isInsideSkill(entry.path)) scripts.add(entry);
  };
  if (callers.some(({ path }) => SETTINGS_FILES.includes(below(folder, path)))) {
    const withHooks = snapshot.entries.filter(({ path }) => isWithin(childOf(folder, ".claude/hooks"), path));
    addAll(await scriptsAmong(snapshot, withHooks));
  }
  for (const { text } of callers) addAll(await scriptsNamedIn(snapshot, text, [folder]));
  // The loop also reaches what it adds.
  for (const { path } of scripts) {
    const bytes = await readFile(snapshot, path, LIMITS.fileBytes);
    const starts = ancestorsOf(path).filter((up) => isWithin(folder, up) || !isWithin(folder, path));
    if (bytes) addAll(await scriptsNamedIn(snapshot, decodeLossy(bytes), starts));
  }
  return [...scripts];
}

/** Few words are a file's name, and to resolve each would double the time of an audit. */
const fileNamesIn = perObject((entries: readonly Entry[]) =>
  new Set(entries.map(({ path }) => lastSegment(path)))
);

/** A path may start at any of `starts`, and must not leave the last, which holds the others. */
async function scriptsNamedIn(snapshot: Snapshot, text: string, starts: readonly string[]): Promise<Entry[]> {
  const names = fileNamesIn(snapshot.entries);
  const called = new Set<Entry>();
  const named = new Set<Entry>();
  const filesOfWord = new Map<string, Entry[]>();
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (!names.has(lastSegment(word))) continue;
    if (!filesOfWord.has(word)) filesOfWord.set(word, filesAt(snapshot, word, starts));
    for (const entry of filesOfWord.get(word)!) {
      // A program needs no extension, but a bare word such as LICENSE is no call.
      const isCall = isScript(entry) || /\/[^./]+$/.test(word) ||
        AFTER_INTERPRETER.test(text.slice(Math.max(0, index - 80), index));
      (isCall ? called : named).add(entry);
    }
  }
  return [...called, ...await withShebang(snapshot, [...named])];
}

function filesAt(snapshot: Snapshot, word: string, starts: readonly string[]): Entry[] {
  const spellings = VARIABLE.test(word) ? [word, word.replace(VARIABLE, "")] : [word];
  return starts.flatMap((start) => spellings.flatMap((path) => resolveFrom(start, path) ?? []))
    .filter((path) => isWithin(starts.at(-1)!, parentOf(path)))
    .flatMap((path) => findEntry(snapshot, realPathOf(snapshot, path)) ?? [])
    .filter(isRegular);
}

/** What may be a program and cannot be read is kept, so that it is reported as unchecked. */
async function withShebang(snapshot: Snapshot, files: readonly Entry[]): Promise<Entry[]> {
  const found: Entry[] = [];
  for (const request of chunks(files, FILES_PER_REQUEST)) {
    const contents = await snapshot.read(request, { each: LIMITS.fileBytes, total: Infinity });
    found.push(...request.filter(({ path, mode }, index) => {
      const content = contents[index]!;
      if (content.status === "read") return decodeLossy(content.bytes.subarray(0, 2)) === "#!";
      return mode === MODE.executable || !lastSegment(path).includes(".");
    }));
  }
  return found;
}
