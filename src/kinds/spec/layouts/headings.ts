// Numbered headings, such as "Requirement 2: Title", "要件2" or "US-03", in any language.
import { isBoldLine } from "../near_headings.ts";
import { bareText, type Block, unpadded } from "./blocks.ts";

export interface NumberedHeading {
  block: Block;
  /** The words before the number, without the marks around them. May be empty. */
  label: string;
  number: string;
}

const NUMBERED = /^([^\d:]{0,40}?)(\d{1,4}(?:\.\d{1,4}){0,3}(?:[a-zA-Z](?![a-zA-Z]))?)(?!\d)/u;
const CHINESE_NUMBER = /^(\p{Script=Han}{2,6}?)\s?([一二三四五六七八九十]{1,3})(?=$|[\s:(、-])/u;
const CHINESE_DIGITS = "一二三四五六七八九";
/** The number of a chapter, where the heading has one of its own too: "3.1 Requirement 1". */
const CHAPTER = /^\d+(?:\.\d+)*\.?\s+(?=[\p{L} -]{1,20}\d+\s*(?:[:—–-]|$))/u;

export function numberedHeadings(blocks: readonly Block[]): NumberedHeading[] {
  return blocks.flatMap((block) => {
    if (block.level < 2) return [];
    const title = bareText(block.text).replace(CHAPTER, "")
      .replace(CHINESE_NUMBER, (_, label: string, digits: string) => label + chineseNumber(digits));
    const [, label, number] = NUMBERED.exec(title) ?? [];
    if (label === undefined) return [];
    const words = label.match(/[\p{L}\p{M}]+(?:[ -][\p{L}\p{M}]+)*/gu)?.join(" ") ?? "";
    return [{ block, label: words.replace(/^\uFE0F ?/, ""), number: unpadded(number!).toLowerCase() }];
  });
}

/**
 * Makes a heading of each bold line such as `**Requirement 2: Title**`, whose whole label `names` accepts. If a
 * heading or an earlier line has its number, it only refers to that one.
 */
export function withBoldHeadings(blocks: readonly Block[], names: RegExp): Block[] {
  const headings = numberedHeadings(blocks).filter(({ label }) => names.test(label));
  const level = headings[0]?.block.level ?? 3;
  const taken = new Set(headings.map(({ number }) => number));
  return blocks.flatMap((block) => {
    const [title = "", ...rest] = block.text.split("\n");
    if (block.level > 0 || block.marker !== "" || block.indent > 0 || !isBoldLine(title)) return [block];
    const heading = { ...block, level, text: title };
    const [{ label = "", number = "" } = {}] = numberedHeadings([heading]);
    if (!names.test(label) || !/^\d+$/.test(number) || taken.has(number)) return [block];
    taken.add(number);
    return rest.length === 0
      ? [heading]
      : [heading, { ...block, line: block.line + 1, text: rest.join("\n") }];
  });
}

function chineseNumber(digits: string): number {
  const valueOf = (digit: string): number => digit === "" ? 0 : CHINESE_DIGITS.indexOf(digit) + 1;
  const [tens = "", ones] = digits.split("十");
  return ones === undefined ? valueOf(tens) : (valueOf(tens) || 1) * 10 + valueOf(ones);
}
