// A skill's text, as the sources of a packet.
import { lastSegment } from "../core/paths.ts";
import { type PacketSources, withinRoom } from "../judgment/budget.ts";
import { sourceOf } from "../judgment/packet.ts";
import { HOLDS_SECRETS, usuallyHoldsSecrets } from "../judgment/secret_files.ts";
import { formatBytes } from "../text/strings.ts";
import type { FrozenSkill } from "../kinds/skill/freeze.ts";
import { linkedFiles } from "../kinds/skill/linked_files.ts";
import type { Skill } from "../kinds/skill/skill.ts";

export const OUTSIDE_BUNDLE = "outside the bundle";
const MAX_TEXT_BYTES = 2 << 20;

/** Files that `SKILL.md` does not mention are the first to be left out. */
export function chooseSources(frozen: FrozenSkill, skill: Skill): PacketSources {
  const rank = (path: string): number =>
    path === skill.entryName ? 0 : skill.text.includes(lastSegment(path)) ? 1 : 2;
  const linked = linkedFiles(skill);
  const files = [...frozen.files, ...frozen.outside.filter(({ path }) => linked.has(path))];
  const ranked = files.map((file) => ({ ...file, rank: rank(file.path) })).sort((a, b) => a.rank - b.rank);
  const { sources, omitted } = withinRoom(
    MAX_TEXT_BYTES,
    ranked.map(({ path, bytes }) => {
      if (usuallyHoldsSecrets(path)) return { path, reason: `withheld as ${HOLDS_SECRETS}` };
      const text = path === skill.entryName ? skill.text : skill.texts().get(path) ?? linked.get(path);
      return text === undefined ? { path, reason: "not UTF-8 text" } : {
        path,
        size: bytes.length,
        source: () => sourceOf(path, bytes, text),
        reason: `past the packet's ${formatBytes(MAX_TEXT_BYTES)} of text`,
      };
    }),
  );
  const unread = frozen.unread.filter(({ path }) => !linked.has(path));
  return {
    sources,
    omitted: [...omitted, ...unread.map(({ path }) => ({ path, reason: OUTSIDE_BUNDLE }))],
  };
}
