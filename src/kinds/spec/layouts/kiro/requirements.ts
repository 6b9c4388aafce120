// Kiro's requirements.md and bugfix.md: requirements and their numbered criteria.
import { sum, unique } from "../../../../core/collections.ts";
import type { Document } from "../../../../text/document.ts";
import type { TracedItem } from "../../folder_spec.ts";
import { notRead } from "../../near_headings.ts";
import { type Block, type BlockSection, blocksOf, sectionsOf } from "../blocks.ts";
import { criteriaIn, type ListedCriterion } from "../criteria.ts";
import { type NumberedHeading, numberedHeadings, withBoldHeadings } from "../headings.ts";
import { repeatedNames, tracedItem, withDistinctIds } from "../layout.ts";
import { isPromise, missedCriteria, missedHeadings } from "../missed.ts";
import { REQUIREMENT_WORD } from "./words.ts";

export interface KiroRequirements {
  requirements: TracedItem[];
  criteria: TracedItem[];
  /** What the headings call a requirement. */
  labels: string[];
  unread: string[];
}

interface Group {
  name: string;
  heading: Block;
  body: Block[];
  listed: ListedCriterion[];
  /** Further lists, whose numbers start again. */
  others: Block[][];
}

const NAMES_REQUIREMENT = new RegExp(`${REQUIREMENT_WORD}|^(?:R|N?FR|RN?F)$`, "iu");
const IS_REQUIREMENT_WORD = new RegExp(`^(?:${REQUIREMENT_WORD})(?<!s)$`, "iu");
/** The last word of a label such as "NFR" or "Requirement R", which ids repeat. */
const PREFIX = /(?:^| )([A-Z]{1,5}(?:-[A-Z]{1,8})?)$/;
const HEADING_RULE = 'a requirement is a heading such as "### Requirement 2"';
const CRITERION_RULE = "a criterion is an item of the numbered list under a numbered requirement";

export function readRequirements(document: Document | undefined): KiroRequirements {
  const blocks = withBoldHeadings(blocksOf(document), IS_REQUIREMENT_WORD);
  const headings = requirementHeadings(blocks);
  const groups = headings.length > 0 ? headedGroups(blocks, headings) : selfNumberedGroups(blocks);
  // A requirement that only holds others, as 1 holds 1.1, is no item of its own.
  const holders = new Set(groups.map(({ name }) => name.replace(/\.?[^.]*$/, "")));
  const kept = groups.filter(({ name, listed }) => listed.length > 0 || !holders.has(name));
  const requirements = withDistinctIds(
    kept.map(({ name, heading, listed }) =>
      tracedItem("requirement", name, heading, listed.length > 0 ? { isAsked: false } : cited(name))
    ),
  );
  const criteria = kept.flatMap(({ name, listed }, at) =>
    listed.map((item) => {
      const full = criterionName(name, item.number);
      return tracedItem("criterion", full, item, { ...cited(full), parent: requirements[at]!.id });
    })
  );
  const repeated = repeatedNames(requirements);
  // "Requirement 1.1" and the first criterion of requirement 1 have one name too.
  const items = [...requirements, ...criteria].sort((a, b) => a.line - b.line);
  return {
    requirements,
    criteria: withDistinctIds(criteria),
    labels: unique(headings.map(({ label }) => label)).filter(Boolean),
    unread: [
      ...repeated.length > 0 ? repeated : repeatedNames(items),
      ...kept.flatMap(({ name, others }) =>
        others.map((list) => list[0]!).map(({ path, line }) =>
          `${path}:${line}: this list was not read: requirement ${name} has other criteria with these numbers`
        )
      ),
      ...missedPromises(document, blocks, groups),
    ],
  };
}

/** If nothing was read, the gate says that instead. */
function missedPromises(
  document: Document | undefined,
  blocks: readonly Block[],
  groups: readonly Group[],
): string[] {
  if (groups.length === 0) return [];
  const sections = groups.map((group) => ({ ...group, listed: [...group.listed, ...group.others.flat()] }));
  const inGroups = new Set(
    groups.flatMap(({ body, listed }) => [...body, ...listed]).map(({ line }) => line),
  );
  const outside = blocks.filter((block) => !inGroups.has(block.line) && isLooseCriterion(block));
  return [
    ...missedHeadings(blocks, sections, ["Requirement"]).map((block) => notRead(block, HEADING_RULE)),
    ...[...missedCriteria(document, sections), ...outside].map((block) => notRead(block, CRITERION_RULE)),
  ];
}

/** Outside a requirement, a paragraph such as "THE site SHALL …" may only sum up the spec. */
function isLooseCriterion({ marker, indent, text }: Block): boolean {
  const isListed = marker !== "" || text.startsWith("WHEN ");
  if (!isListed || indent >= 2) return false;
  return (/\bSHALL\b/.test(text) && isPromise(text)) || /^(?:\[.\] )?\W{0,2}AC-?\d+\W{0,2}:/.test(text);
}

function cited(name: string): Partial<TracedItem> {
  return { citeAs: `_Requirements: ${name}_` };
}

/** An item may repeat its requirement's number, as `2.3` does, or give only its own. */
function criterionName(requirement: string, number: string): string {
  const repeated = `${requirement.replace(/^\D+/, "")}.`;
  return `${requirement}.${number.startsWith(repeated) ? number.slice(repeated.length) : number}`;
}

/** Those with a known word. In another language: the numbered headings of one label that have most criteria. */
function requirementHeadings(blocks: readonly Block[]): NumberedHeading[] {
  const numbered = numberedHeadings(blocks);
  const named = numbered.filter(({ label }) => NAMES_REQUIREMENT.test(label));
  if (named.length > 0) return named;
  const bodies = new Map(
    [2, 3, 4, 5].flatMap((level) =>
      sectionsOf(blocks, new Set(blocks.filter((block) => block.level === level)))
    ).map(({ heading, body }) => [heading, body]),
  );
  const countUnder = ({ block }: NumberedHeading): number =>
    criteriaIn(bodies.get(block) ?? []).criteria.length;
  const candidates = [...Map.groupBy(numbered, ({ block, label }) => `${block.level} ${label}`).values()]
    .map((headings) => ({ headings, count: sum(headings.map(countUnder)) }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
  const best = candidates[0]?.headings ?? [];
  // With no label, only its criteria tell a requirement from a chapter such as "1. Introduction".
  return best.filter((heading) => heading.label !== "" || countUnder(heading) > 0);
}

/** The first label's ids are bare numbers. A second series that starts again, such as NFR 1, keeps a prefix. */
function headedGroups(blocks: readonly Block[], headings: readonly NumberedHeading[]): Group[] {
  const mainLabel = headings[0]!.label;
  const mainNumbers = new Set(
    headings.filter(({ label }) => label === mainLabel).map(({ number }) => number),
  );
  const restarting = new Set(
    headings.filter(({ number }) => mainNumbers.has(number)).map(({ label }) => label),
  );
  const names = new Map(headings.map(({ block, label, number }) => {
    const prefix = label !== mainLabel && restarting.has(label)
      ? PREFIX.exec(label)?.[1] ?? "NFR"
      : undefined;
    return [block, prefix ? `${prefix}-${number}` : number];
  }));
  return sectionsOf(blocks, new Set(names.keys())).map(({ heading, body }: BlockSection) => {
    const { criteria, others } = criteriaIn(body);
    return { name: names.get(heading)!, heading, body, listed: criteria, others };
  });
}

/** A bugfix spec has no numbered heading. Its criteria carry their whole number, as in "2.1 WHEN …". */
function selfNumberedGroups(blocks: readonly Block[]): Group[] {
  const groups = new Map<string, Group>();
  let heading: Block | undefined;
  for (const block of blocks) {
    if (block.level > 0) heading = block;
    const [own] = block.level > 0 ? [] : criteriaIn([block]).criteria;
    const name = /^(\d+)\.\d+$/.exec(own?.number ?? "")?.[1];
    if (name === undefined) continue;
    if (!groups.has(name)) {
      groups.set(name, { name, heading: heading ?? block, body: [], listed: [], others: [] });
    }
    groups.get(name)!.listed.push(own!);
  }
  return [...groups.values()];
}
