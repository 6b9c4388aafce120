// The diffs that a packet shows, and why it leaves others out.
import { dirname, join, resolve } from "node:path";
import { mapConcurrently } from "../../../core/concurrency.ts";
import { pathInside } from "../../../core/paths.ts";
import { runProgram } from "../../../core/process.ts";
import { filteredPaths } from "../../../git/commit.ts";
import { filterOverrides, gitCall, gitError, literal } from "../../../git/run.ts";
import type { PacketSources } from "../../../judgment/budget.ts";
import { type Source, sourceOf } from "../../../judgment/packet.ts";
import { HOLDS_SECRETS, usuallyHoldsSecrets } from "../../../judgment/secret_files.ts";
import { lstat, readFolder, readNamedFile } from "../../../store/files.ts";
import { realPath } from "../../../store/result_folder.ts";
import { decodeLossy, isBinary, normalizeNewlines } from "../../../text/decode.ts";
import { standInOf } from "../../../text/stand_in.ts";
import { formatBytes } from "../../../text/strings.ts";
import { type ChangedFile, PLAIN_DIFF } from "../task/diff.ts";
import { someOf } from "../task/work.ts";

export const DIFF_PREFIX = "diff/";
const SNIFFED_BYTES = 4096;
const DIFF_BYTES = 300 << 10;
const MOST_DIFFS = 200;

/** One source for each file, smallest first until the size limit is reached. */
export async function diffSources(
  root: string,
  base: string,
  files: readonly ChangedFile[],
): Promise<PacketSources> {
  const config = await filterOverrides(root);
  const filtered = new Set(await filteredPaths(root, files.map(({ path }) => path)));
  const reasons = new Map(files.map((file) => [file.path, whyNotShown(root, file, filtered)]));
  const wanted = files.filter(({ path }) => !reasons.get(path)).toSorted((a, b) => a.lines - b.lines)
    .slice(0, MOST_DIFFS);
  const diffs = await mapConcurrently(wanted, 4, async ({ path }) => {
    const args = [
      ...PLAIN_DIFF,
      "--text",
      "--unified=10",
      "--src-prefix=a/",
      "--dst-prefix=b/",
      base,
      "--",
      literal(path),
    ];
    const result = await runProgram({
      program: "git",
      ...gitCall(args, config),
      cwd: root,
      timeoutMs: 60_000,
      maxBytes: DIFF_BYTES,
    });
    if (!result.stopped && result.code !== 0) throw gitError("diff", decodeLossy(result.stderr));
    return result.stopped ? undefined : result.stdout;
  });
  const shown = new Map<string, Source>();
  let room = DIFF_BYTES;
  wanted.forEach(({ path }, at) => {
    const bytes = diffs[at];
    if (!bytes || bytes.length > room) return;
    room -= bytes.length;
    shown.set(path, sourceOf(DIFF_PREFIX + path, bytes, normalizeNewlines(decodeLossy(bytes))));
  });
  const noRoom = `past the packet's ${MOST_DIFFS} diffs or ${formatBytes(DIFF_BYTES)}`;
  return {
    sources: files.flatMap(({ path }) => shown.get(path) ?? []),
    omitted: someOf(
      files.filter(({ path }) => !shown.has(path))
        .map(({ path }) => ({ path: DIFF_PREFIX + path, reason: reasons.get(path) ?? noRoom })),
    ),
  };
}

/** Why a diff of this file would not show its content, or must not. */
function whyNotShown(
  root: string,
  { path, binary }: ChangedFile,
  filtered: ReadonlySet<string>,
): string | undefined {
  if (usuallyHoldsSecrets(path)) return `withheld as ${HOLDS_SECRETS}`;
  const place = join(root, path);
  const info = lstat(place);
  if (info?.isDirectory && isRepositoryOrEmpty(place)) {
    return "a submodule, whose own changes are not in the diff";
  }
  if (info?.isSymlink) {
    const target = realPath(resolve(dirname(place), Deno.readLinkSync(place)));
    return pathInside(root, target) === undefined ? "a symlink that leads out of the repository" : undefined;
  }
  if (filtered.has(path)) return "Git filters it, and skillrev runs no filter";
  const start = info?.isFile ? readNamedFile(place, SNIFFED_BYTES) : undefined;
  const standIn = start && standInOf(start);
  if (standIn) return `it ${standIn.problem}`;
  // An attribute can make Git call any file binary.
  return (start ? isBinary(start) : binary) ? "a changed binary file" : undefined;
}

/** A submodule that is not checked out is an empty folder. */
function isRepositoryOrEmpty(folder: string): boolean {
  return lstat(join(folder, ".git")) !== undefined || readFolder(folder).length === 0;
}
