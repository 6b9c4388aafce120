// Links whose fragment names nothing in the page that they lead to.
import { groupBy, lazy } from "../../../core/collections.ts";
import { anchorsOf, slugOf } from "../../../text/markdown_anchors.ts";
import { innerFence } from "../../../text/markdown_fences.ts";
import type { Markdown } from "../../../text/markdown.ts";
import type { Skill } from "../skill.ts";
import { pageAt } from "./page.ts";
import { allReferences, furtherLinks, isInTemplate, type Reference } from "./reader.ts";

export interface BrokenAnchor {
  link: Reference;
  /** The one anchor that differs only in its punctuation or its numbering. */
  meant: string | undefined;
}

/** The top of a page, lines of it, a web application's route, and placeholders. */
const NAMES_NO_HEADING = /^(?:top|L\d+(?:-L?\d+)?|anchor|section|heading|link)?$|[/<>{}$*=…]|\.\.\./i;

export function brokenAnchors(skill: Skill): BrokenAnchor[] {
  const links = [...allReferences(skill), ...furtherLinks(skill)].filter(({ fragment, exists, own }) =>
    fragment !== undefined && exists && own !== undefined && !NAMES_NO_HEADING.test(fragment)
  );
  return [...groupBy(links, ({ own }) => own!)].flatMap(([path, group]) => {
    const page = pageAt(skill, path);
    if (!page) return [];
    const anchors = anchorsOf(page.markdown(), page.text);
    const swallowed = lazy(() => swallowedAnchors(page.markdown()));
    const isNamed = (name: string): boolean => anchors.has(name) || swallowed().has(name);
    const broken = group.filter((link) =>
      !isNamed(link.fragment!.toLowerCase().replace(/^user-content-/, "")) && !isInTemplate(link)
    );
    const byLetters = groupBy(broken.length > 0 ? anchors : [], lettersOf);
    return broken.map((link) => {
      const alike = byLetters.get(lettersOf(link.fragment!))?.filter((one) =>
        isNumberedAlike(one, link.fragment!)
      );
      return { link, meant: alike?.length === 1 ? alike[0] : undefined };
    });
  });
}

/** After a nested fence, headings read as code. That fence has a finding of its own. */
function swallowedAnchors({ codeBlocks }: Markdown): Set<string> {
  const broken = codeBlocks.findIndex((block) => innerFence(block) !== undefined);
  const lines = broken < 0 ? [] : codeBlocks.slice(broken + 1).flatMap(({ body }) => body);
  return new Set(lines.flatMap(({ content }) => /^#{1,6} (.{1,300})/.exec(content)?.[1] ?? []).map(slugOf));
}

/** Sections get new numbers, but 8.1 does not become 4.2.1. */
function isNumberedAlike(a: string, b: string): boolean {
  const [first, second] = [a, b].map((anchor) => /^\d*/.exec(anchor)![0].length);
  return first === 0 || second === 0 || first === second;
}

function lettersOf(anchor: string): string {
  return anchor.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "").replace(/^\d+/, "");
}
