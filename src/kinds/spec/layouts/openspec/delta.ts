// One delta spec of an OpenSpec change: the requirements that it adds, modifies or removes, and their scenarios.
import type { Document } from "../../../../text/document.ts";
import { nearMiss } from "../../../../text/nearest.ts";
import { looksLikeHeading, nearlyNames, notRead } from "../../near_headings.ts";
import { bareText, type Block, type BlockSection, blocksOf, sectionsOf } from "../blocks.ts";

export type Operation = "added" | "modified" | "removed";

export interface NamedBlock extends Block {
  name: string;
}

export interface DeltaRequirement extends NamedBlock {
  operation: Operation;
  scenarios: NamedBlock[];
}

const OPERATIONS: readonly [Operation | "renamed", RegExp][] = [
  ["removed", /^removed\b|^(?:已?[移删刪]除|削除|제거|삭제)|\b(?:eliminad|removid)[oa]s\b/i],
  ["renamed", /^renamed\b|^(?:重新?命名|名[称前]変更|이름 변경)|\brenom[be]r?ad[oa]s\b/i],
  ["modified", /^(?:modified|changed|updated)\b|^(?:修改|[变變変]更|修正|수정|변경)|\bmodificad[oa]s\b/i],
  ["added", /^(?:added|new)\b|^(?:新增|添加|追加|추가)|\b(?:añadid|agregad|adicionad)[oa]s\b/i],
];
const NAMES_REQUIREMENT = /^(?:requirement|requisito|需求|要件|要求|요구\s?사항)(?:\s?[\w.-]{1,12})?\s?:/i;
/** "Requirement: " or "Scenario: ", in any language. */
const LABEL = /^[^:：]{1,24}[:：]\s*(?=\S)/;

export function readDelta(document: Document): { requirements: DeltaRequirement[]; unread: string[] } {
  const blocks = blocksOf(document);
  const operations = operationsOf(blocks);
  const isDelta = blocks.some((block) => block.level === 2 && operations.get(block) !== undefined);
  const sections = sectionsOf(blocks, new Set(blocks.filter((block) => block.level === 3 || isNamed(block))));
  const requirements: DeltaRequirement[] = [];
  const unread: string[] = [];
  const labels = new Set(sections.filter(isShaped).map(({ heading }) => labelOf(heading)));
  for (const { heading, body } of sections) {
    // OpenSpec's own validator counts every heading of this rank as a scenario, whatever it is called.
    const scenarios = sectionsOf(body, new Set(body.filter(({ level }) => level === heading.level + 1))).map(
      named,
    );
    // A file with no delta heading describes a whole new capability.
    const operation = isDelta ? operations.get(heading) : "added";
    if (operation === "renamed" || !(isNamed(heading) || (operation && labels.has(labelOf(heading))))) {
      continue;
    }
    if (operation === undefined) {
      unread.push(notRead(heading, "it is under no ADDED or MODIFIED heading"));
      continue;
    }
    requirements.push({ ...named({ heading, body }), operation, scenarios });
  }
  if (
    sections.length > 0 && requirements.length + unread.length === 0 && !/^## RENAMED/im.test(document.text)
  ) {
    unread.push(`${document.path} yields no requirement: none is a heading such as "### Requirement: Name"`);
  }
  const needsScenario = (block: Block): boolean =>
    !["removed", "renamed"].includes(operations.get(block) ?? "");
  if (requirements.length > 0) unread.push(...missedHeadings(blocks.filter(needsScenario), requirements));
  return { requirements, unread };
}

/** In another language, a requirement is a labelled heading over labelled headings. So is any other with its label. */
function isShaped({ heading, body }: BlockSection): boolean {
  return LABEL.test(heading.text) && body.some(({ level, text }) => level === 4 && LABEL.test(text));
}

function labelOf({ text }: Block): string | undefined {
  return LABEL.exec(text)?.[0].replace(/[\d.\s]/g, "");
}

/** What was probably meant as the heading of a requirement or a scenario, and is neither. */
function missedHeadings(blocks: readonly Block[], requirements: readonly DeltaRequirement[]): string[] {
  const read = new Set(requirements.flatMap((found) => [found, ...found.scenarios]).map(({ line }) => line));
  const missed: string[] = [];
  // Scenarios under a heading that was not read need no notice of their own.
  let isInMissed = false;
  for (const [at, block] of blocks.entries()) {
    const title = block.text.split("\n")[0]!;
    const isHeading = block.level > 1 || (block.marker === "" && looksLikeHeading(title));
    if (block.level > 0 && block.level <= 3) isInMissed = isNamed(block) && !read.has(block.line);
    if (!isHeading || read.has(block.line) || isNamed(block)) continue;
    if (
      nearlyNames(title, ["Requirement"]) || (block.level === 3 && isLikeRequirement(block, blocks[at + 1]))
    ) {
      missed.push(notRead(block, 'a requirement is a heading such as "### Requirement: Name"'));
      isInMissed = true;
    } else if (!isInMissed && nearlyNames(title, ["Scenario"])) {
      missed.push(
        notRead(block, 'a scenario is a heading such as "#### Scenario: Name", under a requirement'),
      );
    }
  }
  return missed;
}

/** A heading that lacks the colon or the whole label. */
function isLikeRequirement({ text }: Block, next: Block | undefined): boolean {
  const [word = ""] = bareText(text).split(" ");
  const isLabel = !word.endsWith("s") && nearMiss(word, ["Requirement"]) !== undefined;
  return isLabel || (next?.level === 0 && /\b(?:SHALL|MUST)\b/.test(next.text));
}

function isNamed({ level, text }: Block): boolean {
  return level >= 2 && NAMES_REQUIREMENT.test(bareText(text));
}

/** The text is the name, and what stands under it before the next heading. */
function named({ heading, body }: BlockSection): NamedBlock {
  const name = heading.text.replace(LABEL, "");
  const end = body.findIndex(({ level }) => level > 0);
  const statement = body.slice(0, end < 0 ? undefined : end).map(({ text }) => text).join(" ");
  return { ...heading, name, text: statement === "" ? name : `${name}: ${statement}` };
}

/** The operation of the second-level heading that each block stands under. */
function operationsOf(blocks: readonly Block[]): Map<Block, Operation | "renamed" | undefined> {
  let current: Operation | "renamed" | undefined;
  return new Map(blocks.map((block) => {
    if (block.level === 2 && !isNamed(block)) {
      const title = bareText(block.text).replace(/^\P{L}+/u, "");
      current = OPERATIONS.find(([, words]) => words.test(title))?.[0];
    }
    return [block, current];
  }));
}
