// Finds skillrev's own reports and packets in a project. They repeat what the checkpoints search for.
import { basename, dirname, join, resolve } from "node:path";
import { unlessUserError } from "../../core/errors.ts";
import { pathInside } from "../../core/paths.ts";
import { MARKDOWN_PACKET_START } from "../../judgment/markdown.ts";
import { listFilesIfGit } from "../../git/repository.ts";
import { lstat, readNamedFile } from "../../store/files.ts";
import { realPath } from "../../store/result_folder.ts";
import { decodeLossy } from "../../text/decode.ts";

const START_BYTES = 1024;
const REPORT_NAME = /\.(?:json|sarif|md)$/i;
const STARTS = [
  /^\{\s*"schemaVersion": \d+,\s*"project": ".*",\s*"timestamp": ".*",\s*"overall_status"/,
  /^## Assessment of .*: (?:PASS|FAIL|INCOMPLETE)\n/,
  /^\{\s*"\$schema": ".*sarif.*",\s*"version": ".*",\s*"runs": [[{\s]+"tool": \{\s*"driver": \{\s*"name": "skillrev"/,
  /^\{\s*"schemaVersion": \d+,\s*"kind": "[\w-]+",\s*"subject": \{/,
  MARKDOWN_PACKET_START,
  // An answer to a packet.
  /^\{\s*(?:"judge": ?"[^"]*",\s*)?"packetHash": ?"[\da-f]{64}"/,
];

/**
 * Real paths below `root`. A project can forge the look of a report, so a tracked file needs both that look and
 * a place in `outputs`, which only the user can give it.
 */
export async function findOwnReports(root: string, outputs: readonly string[]): Promise<string[]> {
  // The last name is not resolved, since a symlink there could lead to the project's code.
  const named = outputs.map((path) => join(realPath(dirname(resolve(root, path))), basename(path)))
    .filter((path) => pathInside(root, path) && isFile(path));
  const [tracked, untracked, ignored] = await Promise.all([
    named.length > 0 ? listFilesIfGit(root, ["--cached", "--recurse-submodules"]) : [],
    listFilesIfGit(root, ["--others", "--exclude-standard"]),
    listFilesIfGit(root, ["--others", "--exclude-standard", "--ignored", "--directory"]),
  ]);
  const isTracked = (path: string): boolean => tracked.some((name) => join(root, name) === path);
  return [
    ...named.filter((path) => !isTracked(path) || looksLikeReport(path)),
    ...[...untracked, ...ignored].map((path) => join(root, path)).filter(looksLikeReport),
  ];
}

function looksLikeReport(path: string): boolean {
  if (!REPORT_NAME.test(path) || !isFile(path)) return false;
  const start = unlessUserError(() => decodeLossy(readNamedFile(path, START_BYTES))) ?? "";
  return STARTS.some((pattern) => pattern.test(start));
}

function isFile(path: string): boolean {
  return unlessUserError(() => lstat(path))?.isFile ?? false;
}
