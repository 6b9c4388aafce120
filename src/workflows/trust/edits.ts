// Whether a skill is still what a judge, or the user, accepted.
import { below } from "../../core/paths.ts";
import { sha256 } from "../../store/hash.ts";
import { folderOf, type Home, type HomeEntry } from "./home.ts";
import { LEDGER } from "./ledger.ts";
import { RECORD_FILES } from "./proposal.ts";

/** An event holds these. Those of version 0.1 have only the first. */
interface SkillDigests {
  sha256: string;
  files_sha256: string;
}

const LOST_DIGEST = `may have been edited since it was verified (${LEDGER} has a damaged line)`;
const MAX_BYTES = 64 << 20;
/** Python and macOS leave these behind when a skill is only run or looked at. */
const LEFTOVERS = /(?:^|\/)(?:__pycache__\/[^/]+\.pyc|\.DS_Store)$/;

export function skillDigests(home: Home, entry: HomeEntry): SkillDigests {
  return digestsOfFolder(home, folderOf(entry));
}

export function digestsOfFolder(home: Home, folder: string): SkillDigests {
  const digestOf = (path: string): string => sha256(home.folder.bytes(`${folder}/${path}`, MAX_BYTES)!);
  const paths = home.folder.walk(folder).map((path) => below(folder, path));
  const files = paths
    .filter((path) => path !== "SKILL.md" && !RECORD_FILES.includes(path) && !LEFTOVERS.test(path))
    .map((path) => [path, digestOf(path)]);
  const links = home.folder.irregular(folder).map((path) => below(folder, path));
  return {
    sha256: paths.includes("SKILL.md") ? digestOf("SKILL.md") : sha256(""),
    files_sha256: sha256(JSON.stringify([files, links])),
  };
}

/**
 * Why the skill may not be what was accepted; undefined if it is. No digest is known of a skill that another tool
 * verified, so it passes, unless a damaged line of the ledger may have held one.
 */
export function whyNotAccepted(home: Home, entry: HomeEntry): string | undefined {
  const accepted = home.eventsOf(entry.name)
    .findLast(({ event_type, detail }) => detail?.sha256 || event_type === "proposed")?.detail;
  if (!accepted?.sha256) return home.mayHaveLostEvent(entry.name) ? LOST_DIGEST : undefined;
  const now = skillDigests(home, entry);
  const isSame = accepted.sha256 === now.sha256 &&
    (accepted.files_sha256 ?? now.files_sha256) === now.files_sha256;
  return isSame ? undefined : "has been edited since it was verified";
}
