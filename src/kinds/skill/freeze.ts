import { chunks } from "../../core/collections.ts";
import { below, isWithin, lastSegment } from "../../core/paths.ts";
import type { SilenceComment } from "../../engine/comments.ts";
import {
  type Content,
  describeMode,
  type Entry,
  isRegular,
  MODE,
  type Snapshot,
} from "../../project/snapshot.ts";
import { standInOf } from "../../text/stand_in.ts";
import { formatBytes, groupDigits } from "../../text/strings.ts";
import type { PartNames } from "../plugin/part_calls.ts";
import { BUNDLE_FOLDERS, isInBundleFolder, type SkillSite } from "./discover.ts";

export const LIMITS = {
  entryBytes: 1 << 20,
  fileBytes: 8 << 20,
  bundleBytes: 32 << 20,
  bundleFiles: 2000,
} as const;

export interface FrozenFile {
  /** From the skill's folder. */
  path: string;
  mode: string;
  oid: string;
  bytes: Uint8Array;
}

export interface UnreadFile {
  path: string;
  mode: string;
  oid: string | null;
}

export interface UnscannedFile {
  path: string;
  reason: string;
  /** It is a symlink to something else of the skill, which is read under its own name. */
  isAlias?: boolean;
}

/** Why a skill cannot be reviewed. */
export interface Fault {
  path: string;
  line?: number;
  message: string;
  hint: string;
}

/** Everything about a skill that a review may depend on. It can be sent to a worker. */
export interface FrozenSkill extends Omit<SkillSite, "entries"> {
  files: FrozenFile[];
  unread: UnreadFile[];
  /** The unread files, for the security scan alone; and those that even it cannot have. */
  outside: FrozenFile[];
  unscanned: UnscannedFile[];
  faults: Fault[];
  /** A file could not be fetched, so the same object ids may give another result later. */
  transient: boolean;
  /** Under `--changed`: the comments that its files had before the change. */
  baseComments?: SilenceComment[];
  /** Those of its plugin and of the others that it calls, if a rule needs them. */
  partNames?: PartNames[];
}

/** Small enough that little is read past the bundle limit. */
const FILES_PER_REQUEST = 64;

export async function freezeSkill(
  snapshot: Snapshot,
  site: SkillSite,
  allFiles: boolean,
): Promise<FrozenSkill> {
  const { entries, ...place } = site;
  const pathOf = (entry: Entry): string => below(site.folder, entry.path);
  const bundle = entries.filter((entry) => isInBundle(site, pathOf(entry), entry, allFiles));
  const skill: FrozenSkill = {
    ...place,
    files: [],
    unread: [],
    outside: [],
    unscanned: [],
    faults: [],
    transient: false,
  };
  skill.faults = bundle.flatMap((entry) => entryFault(pathOf(entry), entry) ?? []);
  if (bundle.length > LIMITS.bundleFiles) {
    const [count, limit] = [groupDigits(bundle.length), groupDigits(LIMITS.bundleFiles)];
    const message = `The bundle has ${count} files, past the limit of ${limit}`;
    skill.faults.push({ path: site.entryName, message, hint: SHRINK });
  }

  let remaining = LIMITS.bundleBytes;
  for (const request of chunks(bundle, FILES_PER_REQUEST)) {
    if (skill.faults.length > 0) break;
    const contents = await snapshot.read(request, { each: LIMITS.fileBytes, total: remaining });
    request.forEach((entry, index) => {
      const content = contents[index]!;
      const path = pathOf(entry);
      const fault = contentFault(site, path, content);
      if (fault && !skill.faults.some(({ message }) => message === fault.message)) skill.faults.push(fault);
      if (content.status === "unavailable") skill.transient = true;
      if (content.status !== "read" || fault) return;
      remaining -= content.bytes.length;
      skill.files.push({ path, mode: entry.mode, oid: content.oid, bytes: content.bytes });
    });
  }

  const read = new Set(skill.files.map((file) => file.path));
  const unread = entries.filter((entry) => !read.has(pathOf(entry)));
  if (skill.faults.length === 0) await readOutside(snapshot, site, skill, unread);
  const known = new Map(skill.outside.map(({ path, oid }) => [path, oid]));
  for (const entry of unread) {
    const path = pathOf(entry);
    const oid = entry.oid ?? known.get(path) ?? await objectId(snapshot, entry);
    skill.unread.push({ path, mode: entry.mode, oid });
  }
  return skill;
}

async function readOutside(
  snapshot: Snapshot,
  site: SkillSite,
  skill: FrozenSkill,
  entries: readonly Entry[],
): Promise<void> {
  const skip = (entry: Entry, reason: string): void =>
    void skill.unscanned.push({ path: below(skill.folder, entry.path), reason });
  const readable: Entry[] = [];
  for (const entry of entries) {
    const reason = entryFault("it", entry)?.message;
    if (reason === undefined) {
      readable.push(entry);
      continue;
    }
    const path = below(skill.folder, entry.path);
    skill.unscanned.push({ path, reason, isAlias: isAlias(snapshot, site, entry) });
  }

  let remaining = LIMITS.bundleBytes;
  for (const request of chunks(readable, FILES_PER_REQUEST)) {
    const contents = await snapshot.read(request, { each: LIMITS.fileBytes, total: remaining });
    request.forEach((entry, index) => {
      const content = contents[index]!;
      if (content.status === "unavailable") skill.transient = true;
      if (content.status !== "read") {
        return skip(entry, content.status === "unavailable" ? content.reason : PAST_LIMITS);
      }
      const { oid, bytes } = content;
      remaining -= bytes.length;
      skill.outside.push({ path: below(skill.folder, entry.path), mode: entry.mode, oid, bytes });
    });
  }
}

function isAlias(snapshot: Snapshot, { folder, entries }: SkillSite, entry: Entry): boolean {
  // No walk enters installed packages, and they are no part of what is shipped.
  if (entry.mode === MODE.folder) return lastSegment(entry.path) === "node_modules";
  const target = snapshot.symlinks.get(entry.path);
  return target !== undefined && isWithin(folder, target) &&
    entries.some(({ path }) => isWithin(target, path));
}

const PAST_LIMITS = "it is past the size limits, alone or together with the skill's other files";
const SHRINK = "Remove what the skill does not need, or split the skill";

function isInBundle(site: SkillSite, path: string, entry: Entry, allFiles: boolean): boolean {
  if (path === site.entryName) return true;
  if (entry.mode === MODE.folder && path.endsWith("node_modules")) return false;
  const replacesFolder = !isRegular(entry) && BUNDLE_FOLDERS.some((folder) => folder === path);
  return allFiles || replacesFolder || isInBundleFolder(path);
}

function entryFault(path: string, entry: Entry): Fault | undefined {
  if (entry.conflicted) {
    return { path, message: `${path} has a merge conflict`, hint: "Resolve it and stage the file" };
  }
  if (isRegular(entry)) return undefined;
  return {
    path,
    message: `${path} is ${describeMode(entry.mode)}`,
    hint: "Put the real content in its place",
  };
}

function contentFault(site: SkillSite, path: string, content: Content): Fault | undefined {
  if (content.status === "unavailable") {
    return { path, message: `${path} cannot be read: ${content.reason}`, hint: "Fetch or restore the file" };
  }
  const size = content.status === "read" ? content.bytes.length : content.size;
  const limit = path === site.entryName ? LIMITS.entryBytes : LIMITS.fileBytes;
  if (size > limit) {
    const message = `${path} has ${groupDigits(size)} bytes, past the limit of ${formatBytes(limit)}`;
    return { path, message, hint: "Split the file, or keep it outside the skill" };
  }
  if (content.status === "read") {
    const standIn = path === site.entryName ? standInOf(content.bytes) : undefined;
    return standIn && { path, message: `${path} ${standIn.problem}`, hint: standIn.hint };
  }
  return {
    path,
    message: `The bundle is past the limit of ${formatBytes(LIMITS.bundleBytes)}`,
    hint: SHRINK,
  };
}

export async function objectId(snapshot: Snapshot, entry: Entry): Promise<string | null> {
  if (!isRegular(entry) && entry.mode !== MODE.symlink) return null;
  const [content] = await snapshot.read([entry], { each: LIMITS.bundleBytes, total: Infinity });
  return content?.status === "read" ? content.oid : null;
}
