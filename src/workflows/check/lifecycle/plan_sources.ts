// The project's files that a plan names, so that its judge can tell whether the plan fits them.
import { join } from "node:path";
import { filteredPaths } from "../../../git/commit.ts";
import { type PacketSources, type SourceCandidate, withinRoom } from "../../../judgment/budget.ts";
import { type Omitted, sourceOf } from "../../../judgment/packet.ts";
import { HOLDS_SECRETS, usuallyHoldsSecrets } from "../../../judgment/secret_files.ts";
import { lstat, readNamedFile } from "../../../store/files.ts";
import { realPath } from "../../../store/result_folder.ts";
import { decodeLossy, isBinary, normalizeNewlines } from "../../../text/decode.ts";
import { snippet } from "../../../text/secrets.ts";
import { standInOf } from "../../../text/stand_in.ts";
import { formatBytes, listSome } from "../../../text/strings.ts";
import { namedFiles } from "../task/named_files.ts";
import { someOf, type Work } from "../task/work.ts";

const PROJECT_PREFIX = "project/";
const ROOM_BYTES = 200 << 10;
const MOST_FILES = 50;
const NO_ROOM = `past the packet's ${MOST_FILES} named files or ${formatBytes(ROOM_BYTES)}`;

export interface PlanSources extends PacketSources {
  /** Of each file that is shown, by its path in the project. */
  digests: Record<string, string>;
  notes: string[];
}

/** Only tracked files are read, so a plan cannot bring an ignored file, or one outside the project, to the judge. */
export async function planSources(work: Work, plan: string): Promise<PlanSources> {
  const { paths, unresolved } = namedFiles(plan, await work.tracked());
  const filtered = new Set(await filteredPaths(work.root, paths.slice(0, MOST_FILES)));
  const { sources, omitted } = withinRoom(
    ROOM_BYTES,
    paths.map((path, at): SourceCandidate | Omitted => {
      if (at >= MOST_FILES) return { path, reason: NO_ROOM };
      if (usuallyHoldsSecrets(path)) return { path, reason: `withheld as ${HOLDS_SECRETS}` };
      if (filtered.has(path)) return { path, reason: "Git filters it, so it may be secret" };
      return candidate(work.root, path);
    }),
  );
  const unknown = unresolved.map(({ name, fits }) => ({
    path: snippet(name, 200),
    reason: `the plan names it, and ${
      fits === 0 ? "Git tracks no such file" : `${fits} files fit that name`
    }`,
  }));
  const left = omitted.map(({ path }) => path);
  return {
    sources,
    omitted: someOf([...omitted, ...unknown]),
    digests: work.digests(sources.map(({ path }) => path.slice(PROJECT_PREFIX.length))),
    notes: left.length > 0 ? [`The plan names ${listSome(left)}, which the packet cannot show`] : [],
  };
}

function candidate(root: string, path: string): SourceCandidate | Omitted {
  const place = join(root, path);
  const info = lstat(place);
  if (!info?.isFile || realPath(place) !== join(realPath(root), path)) {
    return { path, reason: "it is no regular file on the disk" };
  }
  if (info.size > ROOM_BYTES) return { path, reason: NO_ROOM };
  const bytes = readNamedFile(place, ROOM_BYTES);
  const standIn = standInOf(bytes);
  if (standIn) return { path, reason: `it ${standIn.problem}` };
  if (isBinary(bytes)) return { path, reason: "a binary file" };
  return {
    path,
    reason: NO_ROOM,
    size: bytes.length,
    source: () => sourceOf(PROJECT_PREFIX + path, bytes, normalizeNewlines(decodeLossy(bytes))),
  };
}
