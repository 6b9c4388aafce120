// The places where a skill's files name one of them.
import { ancestorsOf, lastSegment } from "../core/paths.ts";
import { escapeRegExp } from "../text/strings.ts";

export interface ScannedText {
  /** From the skill's folder. */
  path: string;
  text: string;
}

export interface FileMention {
  from: ScannedText;
  line: number;
  before: string;
  after: string;
  /** It names a folder that holds the file. */
  isFolder: boolean;
}

const r = String.raw;

/** Past this many, a file is taken to be in use. */
export const MOST_MENTIONS = 100;
export const REACH = 300;
const MOST_FOLDERS = 8;

/** Where a name without its extension still means the file: in an import, at the end of a path, or before "page". */
const WITHOUT_EXTENSION = [
  r`(?<=(?:\b(?:import|require)\b|\bfrom(?= \S+ import)| -m )[^\n]{1,80})`,
  r`(?<=README)`,
  r`(?<=/[\w-]+)(?=\.(?:\s|$)|["'])`,
  r`(?= (?:page|file|guide|reference|doc))`,
].join("|");
/** A folder counts where it stands alone or before a pattern, and not on the way to another file. */
const WHOLE_FOLDER = [
  r`/(?![\w-]+(?![\w*?[-]))`,
  r`(?=["'] *[/,)]|\x60)`,
  r`(?<=/[\w-]+)(?![\w/-])`,
  r`(?<=(?:\bcd |\bfind |=)[\w/]{1,80})`,
  r`(?= (?:folder|directory))`,
].join("|");

/** By its whole name. Undefined if there are too many places. */
export function mentionsOf(files: readonly ScannedText[], { path }: ScannedText): FileMention[] | undefined {
  return matchesOf(files, [r`(?<file>${spelt(lastSegment(path))}(?![\w-]))`]);
}

/** Also without its extension, and by a folder that holds it. */
export function looseMentionsOf(
  files: readonly ScannedText[],
  { path }: ScannedText,
): FileMention[] | undefined {
  const stem = stemOf(path);
  const extension = spelt(lastSegment(path).slice(stem.length));
  const folders = ancestorsOf(path).filter(Boolean).slice(-MOST_FOLDERS).map(lastSegment);
  return matchesOf(files, [
    r`(?<file>${spelt(stem)}(?:${extension}|${WITHOUT_EXTENSION})(?![\w-]))`,
    ...folders.map((folder) => `${spelt(folder)}(?:${WHOLE_FOLDER})`),
  ]);
}

export function stemOf(path: string): string {
  return lastSegment(path).replace(/(?<=.)\.\w+$/, "");
}

function spelt(name: string): string {
  return escapeRegExp(name).replaceAll(" ", "(?: |%20)");
}

function matchesOf(files: readonly ScannedText[], forms: readonly string[]): FileMention[] | undefined {
  const pattern = new RegExp(r`(?<![\w-])(?:${forms.join("|")})`, "gi");
  const mentions: FileMention[] = [];
  for (const from of files) {
    let [line, counted] = [1, 0];
    for (const { 0: found, index, groups } of from.text.matchAll(pattern)) {
      for (; counted < index; counted++) if (from.text[counted] === "\n") line++;
      const end = index + found.length;
      const before = from.text.slice(Math.max(0, index - REACH), index).split("\n").at(-1)!;
      const after = from.text.slice(end, end + REACH).replaceAll("\\\n", " ").split("\n")[0]!;
      mentions.push({ from, line, before, after, isFolder: groups!.file === undefined });
      if (mentions.length > MOST_MENTIONS) return undefined;
    }
  }
  return mentions;
}
