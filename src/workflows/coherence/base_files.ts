// The files of a spec as they were before the change, whatever its layout.
import { join } from "node:path";
import { lastSegment, parentOf, pathInside } from "../../core/paths.ts";
import { findRepository } from "../../git/repository.ts";
import type { SpecFiles } from "../../kinds/spec/spec.ts";
import { openGitSnapshot } from "../../project/git_snapshot.ts";
import { findEntry } from "../../project/snapshot.ts";
import { realPath } from "../../store/result_folder.ts";
import { decodeLossy, normalizeNewlines, requireText } from "../../text/decode.ts";
import { readDocument } from "../../text/document.ts";

const LIMITS = { each: 8 << 20, total: 256 << 20 };

/** `files` with their change set undone. Only the changed files are read from `commit`. */
export async function filesAtBase<Files extends SpecFiles & { root: string }>(
  files: Files,
  commit: string,
): Promise<Files> {
  const changed = [...files.changes.keys()];
  const before = await readCommitted(files.root, commit, changed.filter((path) => path.endsWith(".md")));
  const unchanged = (path: string): boolean => !files.changes.has(path);
  return {
    ...files,
    changes: new Map(),
    open: openerAtBase(files, before),
    listMarkdown: (folder) =>
      [
        ...files.listMarkdown(folder).filter((name) => unchanged(`${folder}/${name}`)),
        ...[...before.keys()].filter((path) => parentOf(path) === folder).map(lastSegment),
      ].sort(),
    listAll: () => [...files.listAll().filter(unchanged), ...before.keys()].sort(),
  };
}

/** Opens a changed file as it is in `before`, and any other as it is now. */
export function openerAtBase(
  now: Pick<SpecFiles, "open" | "changes">,
  before: ReadonlyMap<string, Uint8Array>,
): SpecFiles["open"] {
  return (path) => {
    if (!now.changes.has(path)) return now.open(path);
    const bytes = before.get(path);
    return bytes && readDocument(path, bytes, requireText(bytes, path));
  };
}

export async function readCommitted(
  root: string,
  commit: string,
  paths: readonly string[],
): Promise<Map<string, Uint8Array>> {
  const repository = findRepository(root)!;
  const snapshot = await openGitSnapshot(repository, commit);
  try {
    const found = paths.flatMap((path) => {
      const entry = findEntry(snapshot, pathInside(repository, realPath(join(root, path))) ?? "");
      return entry ? [{ path, entry }] : [];
    });
    const contents = await snapshot.read(found.map(({ entry }) => entry), LIMITS);
    return new Map(
      contents.flatMap((content, at) => content.status === "read" ? [[found[at]!.path, content.bytes]] : []),
    );
  } finally {
    await snapshot.close();
  }
}

/** The text of each file of `commit` that is `wanted`, by its path from the repository's root. */
export async function readCommittedTexts(
  repository: string,
  commit: string,
  wanted: (path: string) => boolean,
): Promise<Map<string, string>> {
  const snapshot = await openGitSnapshot(repository, commit);
  try {
    const entries = snapshot.entries.filter(({ path }) => wanted(path));
    const texts = new Map<string, string>();
    for (const [at, content] of (await snapshot.read(entries, LIMITS)).entries()) {
      if (content.status === "read") {
        texts.set(entries[at]!.path, normalizeNewlines(decodeLossy(content.bytes)));
      }
    }
    return texts;
  } finally {
    await snapshot.close();
  }
}
