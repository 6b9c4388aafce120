// Links whose fragment names nothing in the page that they lead to.
import { groupBy } from "../../../core/collections.ts";
import { anchorsOf } from "../../../text/markdown_anchors.ts";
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
    const broken = group.filter((link) =>
      !anchors.has(link.fragment!.toLowerCase().replace(/^user-content-/, "")) && !isInTemplate(link)
    );
    const byLetters = groupBy(broken.length > 0 ? anchors : [], lettersOf);
    return broken.map((link) => {
      const alike = byLetters.get(lettersOf(link.fragment!));
      return { link, meant: alike?.length === 1 ? alike[0] : undefined };
    });
  });
}

function lettersOf(anchor: string): string {
  return anchor.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "").replace(/^\d+/, "");
}
