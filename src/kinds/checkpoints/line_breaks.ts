import type { SearchCheck } from "./checkpoint.ts";

/** An escaped backslash, a character class, or a group that may be absent. */
const NEEDS_NO_LINE_BREAK = /\\\\|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\((?:\\.|[^()])*\)[?*]/g;

/** Whether the pattern, read as a regex, needs a line break that a search line by line never meets. */
export function lacksMultiline({ pattern, multiline }: SearchCheck): boolean {
  return !multiline && /(?:\\n|\n)(?![?*])/.test(pattern.replace(NEEDS_NO_LINE_BREAK, ""));
}
