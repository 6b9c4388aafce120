// Reads a project's trigger files, and what a client lists of its skills.
import { chunks } from "../../core/collections.ts";
import { below, childOf, lastSegment } from "../../core/paths.ts";
import {
  type Content,
  describeMode,
  type Entry,
  findEntry,
  isRegular,
  type Snapshot,
} from "../../project/snapshot.ts";
import { decodeText } from "../../text/decode.ts";
import { MAX_FRONT_MATTER_BYTES, readFrontMatter, stringField } from "../../text/front_matter.ts";
import { formatBytes, head } from "../../text/strings.ts";
import { isShadowed } from "../plugin/shadowing.ts";
import type { SkillSite } from "../skill/discover.ts";
import { LIMITS } from "../skill/freeze.ts";
import { hasTriggerName, isTestMaterial } from "./find.ts";
import { type NamedSkill, type OwnedFile, type SkillNames, withOwners } from "./owners.ts";
import { parseTriggerFile } from "./parse.ts";

export interface DescribedSkill extends NamedSkill {
  /** Of its entry file. */
  path: string;
  description: string;
  whenToUse: string;
  isUserOnly: boolean;
  /** A command of its plugin has its name. */
  isShadowed: boolean;
  /** Equal for byte-identical entry files. */
  contentId: string;
  /** Why the entry file could not be read. */
  problem?: string;
  site: SkillSite;
  /** Its entry file, if that is at hand. */
  bytes?: Uint8Array;
}

export interface TriggerFiles<S extends NamedSkill> {
  files: OwnedFile<S>[];
  /** The trigger files whose content is not at hand. */
  unread: { path: string; reason: string }[];
}

export const MAX_TRIGGER_FILE_BYTES = 8 << 20;
const FILES_AT_ONCE = 200;

/** The content of each entry in turn, or why there is none. */
async function* contentsOf(
  snapshot: Snapshot,
  entries: readonly Entry[],
  limit: number,
): AsyncGenerator<[Entry, Extract<Content, { status: "read" }> | string]> {
  for (const some of chunks(entries, FILES_AT_ONCE)) {
    const readable = some.filter((entry) => isRegular(entry) && !entry.conflicted);
    const contents = await snapshot.read(readable, { each: limit, total: limit * FILES_AT_ONCE });
    for (const entry of some) {
      const content = contents[readable.indexOf(entry)];
      if (!content) {
        yield [entry, entry.conflicted ? "it has a merge conflict" : `it is ${describeMode(entry.mode)}`];
      } else if (content.status === "too-large") yield [entry, `it is larger than ${formatBytes(limit)}`];
      else yield [entry, content.status === "read" ? content : content.reason];
    }
  }
}

export async function describeSkills(
  snapshot: Snapshot,
  sites: readonly SkillSite[],
): Promise<DescribedSkill[]> {
  const entries = sites.map(({ folder, entryName }) => findEntry(snapshot, childOf(folder, entryName))!);
  const skills: DescribedSkill[] = [];
  for await (const [{ path }, content] of contentsOf(snapshot, entries, LIMITS.entryBytes)) {
    const site = sites[skills.length]!;
    const { folder } = site;
    const decoded = typeof content === "string" ? undefined : decodeText(content.bytes);
    const frontMatter = readFrontMatter(decoded?.ok ? openingLines(decoded.text) : []);
    const when = frontMatter.fields.get("when_to_use")?.value;
    skills.push({
      name: stringField(frontMatter, "name")?.trim() || lastSegment(folder || snapshot.root),
      folder,
      path,
      description: stringField(frontMatter, "description")?.trim() ?? "",
      whenToUse: [when].flat().filter((part) => typeof part === "string").join(" ").trim(),
      isUserOnly: frontMatter.fields.get("disable-model-invocation")?.value === true,
      isShadowed: await isShadowed(snapshot, site),
      contentId: typeof content === "string" ? path : content.oid,
      problem: typeof content === "string" ? content : decoded?.ok ? undefined : `it ${decoded?.problem}`,
      site,
      bytes: typeof content === "string" ? undefined : content.bytes,
    });
  }
  return skills;
}

/** The lines up to the end of the front matter. Splitting whole bodies would take most of a run. */
function openingLines(text: string): string[] {
  const close = text.startsWith("---") ? text.indexOf("\n---\n") : -1;
  return head(text, close < 0 ? 2 * MAX_FRONT_MATTER_BYTES : close + "\n---".length).split("\n");
}

export async function readTriggerFiles<S extends NamedSkill>(
  snapshot: Snapshot,
  candidates: readonly Entry[],
  names: SkillNames<S>,
): Promise<TriggerFiles<S>> {
  const wanted = candidates.filter(({ path }) =>
    !isTestMaterial(below(names.holderOf(path)?.folder ?? "", path))
  );
  const found: TriggerFiles<S> = { files: [], unread: [] };
  for await (const [{ path }, content] of contentsOf(snapshot, wanted, MAX_TRIGGER_FILE_BYTES)) {
    const isNamedSo = hasTriggerName(path) || (/^triggers\/[^/]+$/.test(path) && !!names.namedByPath(path));
    if (typeof content === "string") {
      if (isNamedSo) found.unread.push({ path, reason: content });
      continue;
    }
    const file = parseTriggerFile(path, content.bytes, isNamedSo, (name) => !!names.named(name, path));
    if (file) found.files.push(withOwners(file, names));
  }
  return found;
}
