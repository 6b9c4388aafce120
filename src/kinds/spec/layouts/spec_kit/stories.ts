// The user stories of spec-kit's spec.md, and their Given/When/Then criteria.
import type { Document } from "../../../../text/document.ts";
import type { TracedItem } from "../../folder_spec.ts";
import { notRead } from "../../near_headings.ts";
import { bareText, type Block, sectionsOf } from "../blocks.ts";
import { criteriaIn, looseCriteria } from "../criteria.ts";
import { type NumberedHeading, numberedHeadings, withBoldHeadings } from "../headings.ts";
import { repeatedNames, tracedItem, withDistinctIds } from "../layout.ts";
import { missedCriteria, missedHeadings, type ReadSection } from "../missed.ts";

const NAMES_STORY =
  /^(?:(?:user )?story(?: US)?|US|HU)$|^hist[oó]ria|^histoire|^récit|ストーリー$|故事$|스토리$|история$/i;
const PRIORITY = /(?<![A-Za-z])P\d(?!\d)/;
const STORY_RULE = 'a story is a heading such as "### User Story 2 - Title"';
const CRITERION_RULE = "a criterion is an item of the story's numbered list";

export function readStories(
  document: Document | undefined,
  all: readonly Block[],
): { stories: TracedItem[]; criteria: TracedItem[]; unread: string[] } {
  const blocks = withBoldHeadings(all, NAMES_STORY);
  const names = new Map(storyHeadings(blocks).map(({ block, number }) => [block, `US${number}`]));
  if (names.size === 0) {
    const criteria = looseCriteria(blocks).map((block, at) => tracedItem("criterion", String(at + 1), block));
    return { stories: [], criteria, unread: [] };
  }
  const sections = sectionsOf(blocks, new Set(names.keys())).map(({ heading, body }) => {
    const { criteria, others } = criteriaIn(body);
    const listed = [...criteria, ...others.flat()].sort((a, b) => a.line - b.line);
    return { heading, body, name: names.get(heading)!, listed };
  });
  const stories = withDistinctIds(
    sections.map(({ heading, name, listed }) =>
      tracedItem("story", name, heading, { citeAs: `[${name}]`, isAsked: listed.length === 0 })
    ),
  );
  const criteria = sections.flatMap(({ name, listed }, story) =>
    listed.map((item, at) =>
      tracedItem("criterion", `${name}.${at + 1}`, item, { parent: stories[story]!.id })
    )
  );
  const unread = [
    ...repeatedNames(stories),
    ...missedStories(blocks, sections).map((block) => notRead(block, STORY_RULE)),
    ...missedCriteria(document, sections).map((block) => notRead(block, CRITERION_RULE)),
  ];
  return { stories, criteria: withDistinctIds(criteria), unread };
}

/** Besides a near name, a heading of a story's rank with a priority shows that a story was meant. */
function missedStories(blocks: readonly Block[], sections: readonly ReadSection[]): Block[] {
  const read = new Set(sections.map(({ heading }) => heading));
  const near = new Set(missedHeadings(blocks, sections, ["User Story", "Story"]));
  const hasPriority = ({ level, text }: Block): boolean =>
    level === sections[0]!.heading.level && /\(Priority: P\d\)/i.test(text) &&
    !/\bN?FR\b|requirement/i.test(text);
  return blocks.filter((block) => near.has(block) || (!read.has(block) && hasPriority(block)));
}

/** Those with a known word. In another language: those of a label that comes with a priority such as P1. */
function storyHeadings(blocks: readonly Block[]): NumberedHeading[] {
  const numbered = numberedHeadings(blocks);
  const named = numbered.filter(({ label }) => NAMES_STORY.test(label));
  if (named.length > 0) return named;
  const first = numbered.find(({ block, label }) =>
    label.length > 1 && !/^(?:N?FR|RN?F)\b|\bP$/.test(label) && PRIORITY.test(bareText(block.text))
  );
  return numbered.filter(({ block, label }) => label === first?.label && block.level === first.block.level);
}
