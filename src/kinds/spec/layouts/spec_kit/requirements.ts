// spec-kit's requirement ids, such as FR-001, NFR-002 and FR-004a: where spec.md defines them and tasks.md cites them.
import type { Citation, TracedItem } from "../../folder_spec.ts";
import { notRead } from "../../near_headings.ts";
import { bareText, type Block, unpadded } from "../blocks.ts";
import { linkCounter, tracedItem } from "../layout.ts";

/** RF and RNF are the Spanish and Portuguese forms. */
const SERIES = String.raw`(?:N?FR|RN?F)(?:-[A-Z][A-Z\d]{0,11}(?=-\d))?-?[A-Z]{0,3}`;
const NUMBER = String.raw`\d{1,4}(?:\.\d{1,3})*(?:-?[a-z]\d?(?![a-z])|[A-Z](?![A-Za-z]))?`;
/** Some specs put their own number into each id: FR-011-305. In any other spec, that is a range. */
const SERIES_OF_SPEC = String.raw`N?FR-\d{1,3}-(?=\d)`;
const DEFINITION = new RegExp(
  String.raw`^(?:\| ?|\[.\] ?|~~|\[)?((?:${SERIES_OF_SPEC}|${SERIES})${NUMBER})(?![\w,/–~']|-\w|\.\.)`,
);
/** What stands before an id of another spec: "spec 002's FR-031", "002-login FR-4". */
const OTHER_SPEC = /(?<![\w.-])(?:(?:spec|feature)[ -]?\d{1,3}|0\d\d)(?:-[a-z][\w-]*)?(?:'s)?[ /:(]{1,2}$/i;

/** A later line that starts with the same id, as in a table of traces, defines nothing. */
export function readRequirements(blocks: readonly Block[]): TracedItem[] {
  const found = new Map<string, { item: TracedItem; isMarked: boolean }>();
  for (const block of blocks.flatMap(withOwnLines)) {
    const name = DEFINITION.exec(bareText(block.text.slice(0, 80)))?.[1];
    if (name === undefined) continue;
    const isMarked = block.level > 0 || block.text.startsWith("**");
    const earlier = found.get(keyOf(name));
    if (earlier && (earlier.isMarked || !isMarked)) continue;
    found.set(keyOf(name), { item: tracedItem("requirement", name, block), isMarked });
  }
  return [...found.values()].map(({ item }) => item).sort((a, b) => a.line - b.line);
}

/** The items that stand in a list of requirements and say MUST, but whose id is absent, misspelt or taken. */
export function missedRequirements(blocks: readonly Block[], requirements: readonly TracedItem[]): string[] {
  const read = new Set(requirements.map(({ line }) => line));
  const lists: Block[][] = [[]];
  for (const block of blocks) {
    if (block.marker === "") lists.push([]);
    else lists.at(-1)!.push(block);
  }
  return lists.flatMap((list) => {
    const indent = list.find(({ line }) => read.has(line))?.indent;
    return list.filter((item) =>
      item.indent === indent && !read.has(item.line) && /\b(?:MUST|SHALL)\b/.test(item.text)
    );
  }).map((item) => notRead(item, 'a requirement starts with an id of its own, such as "**FR-001**:"'));
}

/** Definitions may stand on consecutive lines with no bullets. */
function withOwnLines(block: Block): Block[] {
  let { line } = block;
  return block.text.split(/\n(?=(?:\*\*)?(?:N?FR|RN?F)-\d+\w?(?:\*\*|:))/).map((text) => {
    const own = { ...block, line, text };
    line += text.split("\n").length;
    return own;
  });
}

/** An id, then perhaps the end of a range, and further numbers after slashes. */
function citationPattern(series: string): RegExp {
  const fullEnd = String.raw` ?(?:[-–—~〜]|\.{2,3}|to|through) ?\1(${NUMBER})`;
  const shortEnd = String.raw`(?:[-–~〜]|\.{2,3})(${NUMBER})`;
  const slashed = String.raw`((?:/\d{3}[a-z]?){0,30})`;
  return new RegExp(
    String.raw`(?<![A-Za-z\d])(${series})(${NUMBER})(?![\dx])(?:${fullEnd}|${shortEnd})?${slashed}`,
    "g",
  );
}

function keyOf(name: string): string {
  return unpadded(name).replace(/(?<=\d)-(?=\d)/, "/").replaceAll("-", "").toLowerCase();
}

/** Returns a reader of the ids that a text cites. An id of a series that the spec does not use is someone else's. */
export function requirementCitations(
  requirements: readonly TracedItem[],
): (text: string) => Pick<Citation, "name" | "items">[] {
  const positions = new Map(requirements.map(({ name }, at) => [keyOf(name), at]));
  const parts = Map.groupBy(requirements, ({ name }) => wholeOf(keyOf(name)));
  const series = new Set(requirements.map(({ name }) => seriesOf(name)));
  const holdsSpecNumber = [...series].some((name) => name.endsWith("/"));
  const pattern = citationPattern(holdsSpecNumber ? `${SERIES_OF_SPEC}|${SERIES}` : SERIES);
  const count = linkCounter();
  const find = (name: string): string[] => {
    const key = keyOf(name);
    const at = positions.get(key) ??
      (parts.has(key) ? undefined : positions.get(/^(.*)\.\d+$/.exec(key)?.[1] ?? ""));
    return (at === undefined ? parts.get(key) ?? [] : [requirements[at]!]).map(({ id }) => id);
  };
  const between = (first: string, last: string): string[] =>
    requirements.slice(positions.get(keyOf(first)) ?? Infinity, positions.get(keyOf(last)) ?? 0).map((
      { id },
    ) => id);
  return (text) => {
    const bare = bareText(text);
    return [...bare.matchAll(pattern)].flatMap((match) => {
      const [, prefix = "", number, fullEnd, shortEnd, slashed = ""] = match;
      const first = prefix + number;
      const isOwn = series.has(seriesOf(first)) || (prefix === "FR-" && series.size === 0);
      if (!isOwn || OTHER_SPEC.test(bare.slice(Math.max(0, match.index - 60), match.index))) return [];
      const end = fullEnd ?? shortEnd;
      const others = [...end ? [end] : [], ...slashed.split("/").slice(1)].map((other) => prefix + other);
      return [
        { name: first, items: [...find(first), ...end ? between(first, prefix + end) : []] },
        ...others.map((name) => ({ name, items: find(name) })),
      ].map(count);
    });
  };
}

function seriesOf(name: string): string {
  return /^\D*(?:\d+\/)?/.exec(keyOf(name))![0];
}

/** A task may cite FR-004 where the spec has only FR-004a and FR-004b. */
function wholeOf(key: string): string {
  return key.replace(/(?<=\d)(?:[a-z]\d?|\.\d+)$/, "");
}
