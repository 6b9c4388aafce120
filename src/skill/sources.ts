// A skill's text, as the sources of a packet.
import { lastSegment } from "../core/paths.ts";
import { type Omitted, type Source, sourceOf } from "../judgment/packet.ts";
import { formatBytes } from "../text/strings.ts";
import type { FrozenSkill } from "./freeze.ts";
import type { Skill } from "./skill.ts";

const MAX_TEXT_BYTES = 2 << 20;

/** Files that `SKILL.md` does not mention are the first to be left out. */
export function chooseSources(frozen: FrozenSkill, skill: Skill): { sources: Source[]; omitted: Omitted[] } {
  const rank = (path: string): number =>
    path === skill.entryName ? 0 : skill.text.includes(lastSegment(path)) ? 1 : 2;
  const sources: Source[] = [];
  const omitted: Omitted[] = [];
  let room = MAX_TEXT_BYTES;
  for (
    const { path, bytes } of frozen.files.map((file) => ({ ...file, rank: rank(file.path) })).sort((a, b) =>
      a.rank - b.rank
    )
  ) {
    const text = path === skill.entryName ? skill.text : skill.texts().get(path);
    if (text === undefined) omitted.push({ path, reason: "not UTF-8 text" });
    else if (bytes.length > room) {
      omitted.push({ path, reason: `past the packet's ${formatBytes(MAX_TEXT_BYTES)} of text` });
    } else {
      sources.push(sourceOf(path, bytes, text));
      room -= bytes.length;
    }
  }
  return {
    sources,
    omitted: [...omitted, ...frozen.unread.map(({ path }) => ({ path, reason: "outside the bundle" }))],
  };
}
