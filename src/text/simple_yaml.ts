// Most front matter is one-line values and lists of them. Reading that here is ten times faster than the
// YAML library, which gets everything else. A property test holds the two to the same results.
import type { YamlSpan } from "./yaml.ts";

const ENTRY = /^([A-Za-z][\w-]{0,99}):(?: +(.*))?$/;
const ITEM = /^( *)- +(.*)$/;
const NEEDS_LIBRARY = /[\0-\x09\x0b-\x1f\x7f-\xa0\u2028\u2029\ufeff]/;
const QUOTED = /^(?:"([^"\\]*)"|'([^']*)')$/;
const KEYWORD = /^(?:true|false|null)$/i;
/** A word, or a date or version, which YAML's core schema leaves as text. */
const PLAIN_START = /^(?:[A-Za-z\u0100-\uffff]|\d+([.-])\d+\1\d)/;

type Entries = Map<string, YamlSpan & { value: unknown }>;

/** Undefined unless every line is of the simple kind. `offset` is the number of file lines before `lines`. */
export function readSimpleYaml(lines: readonly string[], offset: number): Entries | undefined {
  const entries: Entries = new Map();
  for (let at = 0; at < lines.length; at++) {
    const line = offset + at + 1;
    const [, key, written = ""] = ENTRY.exec(lines[at]!) ?? [];
    if (key === undefined || entries.has(key) || KEYWORD.test(key)) return undefined;
    let value: unknown;
    if (written === "") {
      const items: unknown[] = [];
      const indent = ITEM.exec(lines[at + 1] ?? "")?.[1];
      for (let item; (item = ITEM.exec(lines[at + 1] ?? "")) && item[1] === indent; at++) {
        items.push(scalar(item[2]!));
      }
      value = items.length === 0 || items.includes(undefined) ? undefined : items;
    } else value = written.startsWith("[") ? flowList(written) : scalar(written);
    if (value === undefined) return undefined;
    entries.set(key, { value, line, endLine: offset + at + 1, trailingComment: undefined });
  }
  return entries.size > 0 ? entries : undefined;
}

function flowList(written: string): unknown[] | undefined {
  const inside = /^\[([^[\]{}:#]+)\]$/.exec(written)?.[1];
  const items = inside?.split(",").map((item) => scalar(item.replace(/^ +/, "")));
  return items?.includes(undefined) ? undefined : items;
}

function scalar(written: string): string | boolean | undefined {
  if (NEEDS_LIBRARY.test(written)) return undefined;
  const quoted = QUOTED.exec(written);
  if (quoted) return quoted[1] ?? quoted[2];
  if (written === "true" || written === "false") return written === "true";
  const isPlain = PLAIN_START.test(written) && !KEYWORD.test(written) && !/: | #|[: ]$/.test(written);
  return isPlain ? written : undefined;
}
