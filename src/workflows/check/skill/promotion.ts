// The library's three folders of skills. Promotion copies exactly the bytes that were reviewed.
import { dirname, join } from "node:path";
import { lstat } from "../../../store/files.ts";
import { sha256 } from "../../../store/hash.ts";
import type { OpenFolder } from "../../../store/open_folder.ts";
import { decodeVerbatim } from "../../../text/decode.ts";
import { listSome } from "../../../text/strings.ts";
import type { Tier } from "../decide/skill_tier.ts";
import { withCheckedField } from "../library/fields.ts";
import { withLock } from "../task/lock.ts";
import type { ExaminedSkill } from "./examine.ts";

const SKILLS = ".skills";
const STEPS = { T3: [".candidates", ".drafts"], T4: [".drafts", ".active"] } as const;

interface Copy {
  path: string;
  content: string | Uint8Array;
  mode: number;
}

export function draftOf(library: OpenFolder, { slug }: ExaminedSkill): string {
  return library.pathOf(`${SKILLS}/.drafts/${slug}`);
}

export function isInLibrary(library: OpenFolder, { folder, frozen }: ExaminedSkill, stage: string): boolean {
  return frozen.folder !== "" && dirname(folder) === library.pathOf(`${SKILLS}/${stage}`);
}

/** Copies a skill to the folder for `tier`, if it is now in the folder for the tier below. */
export async function advance(
  library: OpenFolder,
  examined: ExaminedSkill,
  tier: keyof typeof STEPS & Tier,
): Promise<{ copiedTo?: string; notes: string[]; next?: string }> {
  const [from, to] = STEPS[tier];
  if (!isInLibrary(library, examined, from)) {
    return {
      notes: tier === "T4"
        ? [`It is not in the library's ${SKILLS}/${from}, and only a draft becomes active`]
        : [],
    };
  }
  const destination = `${SKILLS}/${to}/${examined.slug}`;
  const copies = copiesOf(examined, tier);
  return await withLock(library, SKILLS, () => {
    if (library.info(destination)) {
      const notes = [
        `${destination} exists already, and was left as it is. To replace it, remove it and run this again`,
      ];
      if (holds(library, destination, copies)) return { notes };
      return {
        notes,
        next: `Remove ${library.pathOf(destination)}, which is another version, and run this again`,
      };
    }
    library.create(destination, copies);
    const lacking = examined.frozen.unread.map(({ path }) => path);
    return {
      copiedTo: destination,
      notes: lacking.length > 0 ? [`The copy lacks what was not read: ${listSome(lacking)}`] : [],
    };
  });
}

function copiesOf({ folder, frozen: { files, entryName } }: ExaminedSkill, tier: Tier): Copy[] {
  return files.map(({ path, bytes }) => ({
    path,
    content: path === entryName
      ? withCheckedField(join(folder, path), decodeVerbatim(bytes), "trust_tier", tier)
      : bytes,
    mode: (lstat(join(folder, path))?.mode ?? 0o666) & 0o777,
  }));
}

function holds(library: OpenFolder, destination: string, copies: readonly Copy[]): boolean {
  if (!library.info(destination)?.isDirectory) return false;
  const present = new Set(library.walk(destination));
  return present.size === copies.length && copies.every(({ path, content }) => {
    const place = `${destination}/${path}`;
    return present.has(place) && sha256(library.bytes(place)!) === sha256(content);
  });
}
