// Finds the paths that a page writes down: as a link's destination, or anywhere in its prose and code.
import { type Range, rangeInLine } from "../../../engine/source_file.ts";
import { linksOf } from "../../../text/markdown_inline.ts";
import type { Page } from "./page.ts";

export interface WrittenPath {
  /** An import is `@path`, which Claude Code loads with the text. */
  form: "link" | "mention" | "import";
  /** What stands for the skill's or the plugin's folder, with its slash; or "". */
  variable: string;
  /** The rest, decoded, without query or fragment. It is "" in a link within the page. */
  path: string;
  /** What follows a link's `#`, decoded. */
  fragment?: string;
  /** Of all that is written. Undefined if a link's destination starts on the line after `line`. */
  range: Range | undefined;
  line: number;
  /** The path without the variable, as it is spelt, and where. */
  spelling: { text: string; range: Range } | undefined;
}

const LINK_CUE = /\]\((?!https?:)|\]:|<(?:[aA]|img|IMG)\s/;
/** In other pages than the entry file, only links to Markdown and to scripts are judged. */
const PAGE_LINK_CUE = /\](?:\(|: ?)(?:#|[^\n):]{1,300}?\.(?:md|MD|py|sh)\b)/;
const LINK_VARIABLE = /^(?:\$\{?CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT)\}?|\{baseDir\})\//;
const NOT_RELATIVE = /^(?:[a-z][a-z0-9+.-]*:|[/?~\\]|www\.|$)/i;

/** Every path that a rule can judge holds one of these. The rest of the path is read outwards from there.
 * Looking behind a slash is three times as fast as looking for the folders' names. */
const MENTION_CUE =
  /\.(?:\.\/|md\b|sh\b|py\b)|\/(?<=(?:scripts|references|assets|templates|resources|(?:_ROOT|_DIR|Dir)\}?"?)\/)/g;
const LONGEST_PATH = 300;
const PATH_END =
  /[^\s`'"(),;:|#?!=&\\\u2013\u2014\u2018-\u201f\u3000-\u3004\u3008-\u301f\uff01-\uff0f\uff1a-\uff1f]{0,300}/y;
/** Languages that have no spaces go on right after the extension. */
const AFTER_EXTENSION = /(\.[A-Za-z]\w{0,9})(?:[^\0-\x7f][^/]*$|[<>\]}[*].*)/;
const MENTION_VARIABLE =
  /(?:\$\{?CLAUDE_PLUGIN_ROOT\}?|\{baseDir\}|\$\{?(?:CLAUDE_|THIS_)?SKILL_(?:DIR|ROOT|PATH)\}?|[<{[]\{?(?:path[ _-]to[ _-])?(?:this[ _-])?skill(?:[ _-](?:base|dir|directory|folder|root|path)){0,2}\}?[>}\]])"?\/$/i;
const OPENS_PATH = /[\s`'"(*|=:@[>~\x80-\uffff]/;

/** A path through `skills/<folderName>/` is one to where the skill is installed, and starts at the skill. */
export function writtenPaths(page: Page, folderName: string | undefined): WrittenPath[] {
  const mentions = mentionsIn(page, `skills/${folderName}/`);
  const links = writtenLinks(page);
  if (links.length === 0) return mentions;
  const linkStarts = new Set(links.map(({ range }) => `${range?.line}:${range?.column}`));
  return [...links, ...mentions.filter(({ range }) => !linkStarts.has(`${range!.line}:${range!.column}`))];
}

export function writtenLinks(page: Page): WrittenPath[] {
  if (!(page.isEntry ? LINK_CUE : PAGE_LINK_CUE).test(page.text)) return [];
  return linksOf(page.markdown()).flatMap(({ target, written, line, index }): WrittenPath | [] => {
    const variable = LINK_VARIABLE.exec(target)?.[0] ?? "";
    const rest = target.slice(variable.length);
    if (NOT_RELATIVE.test(rest)) return [];
    const path = percentDecode(rest.replace(/[#?].*/s, ""));
    const fragment = rest.includes("#") ? percentDecode(rest.slice(rest.indexOf("#") + 1)) : undefined;
    const link = { form: "link" as const, variable, path, fragment, line };
    if (index === undefined) return { ...link, range: undefined, spelling: undefined };
    const skipped = LINK_VARIABLE.exec(written)?.[0].length ?? 0;
    const text = written.slice(skipped).replace(/[#?].*/s, "");
    const spelling = { text, range: rangeInLine(line, index + skipped, index + skipped + text.length) };
    return { ...link, range: rangeInLine(line, index, index + written.length), spelling };
  });
}

function mentionsIn({ text, firstLine }: Page, installFolder: string): WrittenPath[] {
  const mentions: WrittenPath[] = [];
  let line = firstLine;
  let lineStart = 0;
  let lineEnd = text.indexOf("\n");
  let readUpTo = 0;
  MENTION_CUE.lastIndex = 0;
  for (let cue; (cue = MENTION_CUE.exec(text));) {
    let start = MENTION_CUE.lastIndex - 1;
    while (start > readUpTo && isPathCharacter(text[start - 1]!)) start--;
    PATH_END.lastIndex = MENTION_CUE.lastIndex;
    PATH_END.test(text);
    MENTION_CUE.lastIndex = readUpTo = PATH_END.lastIndex;
    const found = readUpTo - start <= LONGEST_PATH
      ? readMention(text, start, readUpTo, installFolder)
      : undefined;
    if (!found) continue;
    for (; lineEnd >= 0 && lineEnd < cue.index; lineEnd = text.indexOf("\n", lineStart)) {
      line++;
      lineStart = lineEnd + 1;
    }
    const { form, variable, path } = found;
    const column = found.start - lineStart;
    const range = rangeInLine(line, column - variable.length, column + path.length);
    const spelling = { text: path, range: rangeInLine(line, column, column + path.length) };
    mentions.push({ form, variable, path, line, range, spelling });
  }
  return mentions;
}

/** Undefined for an address, an absolute path, a part of a link, or a path below an unknown variable. */
function readMention(
  text: string,
  start: number,
  end: number,
  installFolder: string,
): Pick<WrittenPath, "form" | "variable" | "path"> & { start: number } | undefined {
  let variable = "";
  const word = text.slice(start, end);
  if (word[0] === "/" || text[start - 1] === "$") {
    const rest = start + word.indexOf("/") + 1;
    variable = MENTION_VARIABLE.exec(text.slice(Math.max(0, rest - 40), rest))?.[0] ?? "";
    if (variable !== "") start = rest;
  }
  if (variable === "" && word.includes(installFolder) && !/^\.\.|^\/\//.test(word)) {
    variable = word.slice(0, word.indexOf(installFolder) + installFolder.length);
    start += variable.length;
  }
  if (variable === "" && word[0] === "/") return undefined;
  const opening = start - variable.length;
  if (opening > 0 && !OPENS_PATH.test(text[opening - 1]!)) return undefined;
  const path = text.slice(start, end).replace(AFTER_EXTENSION, "$1").replace(/(?<![/.])[.*\]]{1,4}$|\/$/, "");
  const isInLink = text.startsWith("](", opening - 2) ||
    /^[`*]{0,3}\]\(/.test(text.slice(start + path.length, start + path.length + 5));
  if (path === "" || isInLink) return undefined;
  const isImport = text[opening - 1] === "@" && !isPathCharacter(text[opening - 2] ?? " ");
  return { form: isImport ? "import" : "mention", variable, path, start };
}

function isPathCharacter(character: string): boolean {
  return (character >= "a" && character <= "z") || (character >= "A" && character <= "Z") ||
    (character >= "-" && character <= "9") || character === "_";
}

function percentDecode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
