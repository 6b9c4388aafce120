// Files, headings and ids of one spec that were meant as part of it but did not count. Each could hide a gap.
import { type Document, type DocumentLine, uncommented } from "../../../text/document.ts";
import { editDistance, nearMiss } from "../../../text/nearest.ts";
import { quoted } from "../../../text/secrets.ts";
import { looksLikeHeading, nearlyNames, notRead } from "../near_headings.ts";
import type { MappedSpec, SpecFiles, SpecItem } from "../spec.ts";
import { unclosedParts } from "../unclosed.ts";
import { requirementLines } from "./sources.ts";
import { misnamedAdrs, misnamedInputs } from "./stray_files.ts";

const DEFINES_REQUIREMENT = /^(?:[-*+] |#+ )?\**(FR-\d+[a-z]?)\**[:.]/i;

export function missedParts(files: SpecFiles, spec: MappedSpec): string[] {
  const { outcomes, prd, stories, adrs, plan } = spec.documents;
  const usedPrd = spec.track === "product" ? prd : undefined;
  const decidesNothing = ({ path }: Document): boolean =>
    spec.adrs.some((adr) => adr.path === path && adr.decisions.length === 0);
  const blank = [outcomes, usedPrd, ...adrs].filter((document) => document?.text.trim() === "");
  return [
    ...outcomes ? [] : misnamedInputs(files, spec.stem, "intake"),
    ...prd || spec.track !== "product" ? [] : misnamedInputs(files, spec.stem, "specs"),
    ...misnamedAdrs(files),
    ...blank.map((document) => `${document!.path} is blank`),
    ...[usedPrd, stories, ...adrs, plan, spec.mappingDocument].flatMap((document) =>
      unclosedIn(files, document)
    ),
    ...misspeltHeadings(plan, ["Task <n>", "Coverage Check"]),
    ...misspeltHeadings(stories, ["Story <n>", "Happy Path", "Negative Path"]),
    ...unreadStories(spec),
    ...spec.requirements.length === 0 ? misspeltHeadings(usedPrd, ["Functional Requirements"]) : [],
    ...adrs.filter(decidesNothing)
      .flatMap((adr) => misspeltHeadings(adr, ["Decision"])),
    ...misspeltSourceRef(outcomes),
    ...repeatedIds(spec.stories),
    ...repeatedIds(requirementDefinitions(usedPrd)),
  ];
}

function unclosedIn(files: SpecFiles, document: Document | undefined): string[] {
  // The readers get a file with its comments blanked.
  const whole = document && files.open(document.path);
  if (!whole) return [];
  const read = uncommented(whole.lines).filter(({ text }) => text !== "").map(({ number }) => number);
  return unclosedParts(whole, new Set(read));
}

/** A story with no id, at another level or in bold. If no story was read, the gate has a gap for that. */
function unreadStories({ stories, documents }: MappedSpec): string[] {
  if (!documents.stories || stories.length === 0) return [];
  const { path, lines } = documents.stories;
  const read = new Set(stories.map(({ line }) => line));
  const ids = new Set(stories.map(({ id }) => id));
  return lines.filter((line) => {
    const { number, level, text, title } = line;
    if (read.has(number) || !(level > 1 || looksLikeHeading(text)) || isMisspelt(line, "Story <n>")) {
      return false;
    }
    const id = /story +(\d[\w.-]*\w|\d)/i.exec(text)?.[1];
    return !ids.has(`story-${id}`) && nearlyNames(title || text, ["Story", "User Story"]);
  }).map(({ number, text }) =>
    notRead({ path, line: number, text }, 'a story starts with "## Story 1: Title"')
  );
}

/** In `titles`, `<n>` stands for an id that starts with a digit. */
function misspeltHeadings(document: Document | undefined, titles: readonly string[]): string[] {
  return (document?.lines ?? []).filter(({ level }) => level > 0).flatMap((heading) => {
    const meant = titles.find((title) => isMisspelt(heading, title));
    return meant === undefined ? [] : [
      `${document!.path}:${heading.number}: the heading ${
        quoted(heading.title)
      } was not read. Did you mean "${meant}"?`,
    ];
  });
}

function isMisspelt({ title }: DocumentLine, expected: string): boolean {
  const [name = "", number] = expected.toLowerCase().split(" <");
  const words = title.toLowerCase().match(/[a-z]+|\d+/g) ?? [];
  const count = name.split(" ").length;
  const written = words.slice(0, count).join(" ");
  if ([name, `${name}s`, `un${name}`, `un${name}s`].includes(written)) return false;
  // A dropped letter leaves "Task" too short for `nearMiss`.
  if (number !== undefined) return /^\d/.test(words[count] ?? "") && editDistance(written, name) === 1;
  return nearMiss(written, [name]) !== undefined;
}

function misspeltSourceRef(outcomes: Document | undefined): string[] {
  return (outcomes?.lines ?? []).flatMap(({ number, text }) => {
    const label = /^([\w -]+):\s*\S/.exec(text)?.[1] ?? "";
    return label.toLowerCase() !== "source-ref" && nearMiss(label, ["Source-Ref"])
      ? [`${outcomes!.path}:${number}: ${quoted(label)} was not read. Did you mean "Source-Ref"?`]
      : [];
  });
}

function requirementDefinitions(prd: Document | undefined): SpecItem[] {
  return requirementLines(prd?.lines ?? []).flatMap(({ number, text }) => {
    const id = DEFINES_REQUIREMENT.exec(text)?.[1];
    return id === undefined ? [] : [{ id: id.toLowerCase(), path: prd!.path, line: number, text }];
  });
}

/** One row, task or story would cover both items. */
function repeatedIds(items: readonly SpecItem[]): string[] {
  const firstLines = new Map(items.toReversed().map(({ id, line }) => [id, line]));
  return items.filter(({ id, line }) => firstLines.get(id) !== line).map(({ id, path, line }) =>
    `${path}:${line}: ${id} is also on line ${firstLines.get(id)}, so only one of the two was checked`
  );
}
