// The files that a skill's pages ask for and that are not there, each once for a page.
import { groupBy } from "../../../core/collections.ts";
import { childOf } from "../../../core/paths.ts";
import { commentsOf } from "../comments.ts";
import { perSkill, type Skill } from "../skill.ts";
import {
  type Certainty,
  certaintyOfLink,
  certaintyOfMention,
  couldBeShipped,
  isExcused,
} from "./certainty.ts";
import { isHeldAsSaid } from "./neighbours.ts";
import { surroundingsOf } from "./page.ts";
import {
  entryReferences,
  furtherLinks,
  isInTemplate,
  isShared,
  pageReferences,
  type Reference,
} from "./reader.ts";
import { isPlaceholder } from "./wording.ts";

/** One file that one page needs and does not find. */
export interface MissingFile {
  /** Where the page first asks for it. */
  first: Reference;
  certainty: Certainty;
  /** Every place of that page that names it. */
  everywhere: Reference[];
  /** Those of them that ask for it. The others may mean a file of the user's. */
  requests(): Reference[];
}

type Request = Pick<MissingFile, "first" | "certainty">;

export const missingFromEntry = perSkill((skill) => missingAmong(skill, entryReferences(skill)));
export const missingFromPages = perSkill((skill) => missingAmong(skill, pageReferences(skill)));

export const missingFromFurtherPages = perSkill((skill) => missingAmong(skill, furtherLinks(skill)));

function missingAmong(skill: Skill, references: readonly Reference[]): MissingFile[] {
  const absent = references.filter((reference) => !reference.exists && !isPlaceholder(reference));
  if (absent.length === 0) return [];
  // A comment silences one place, so a line below one is judged apart from the others.
  const commented = new Set(commentsOf(skill).map(({ path, lastLine }) => `${path}:${lastLine}`));
  const placeOf = ({ page, line }: Reference): string =>
    commented.has(`${childOf(skill.folder, page.path)}:${line}`) ? `${page.path}:${line}` : page.path;
  const groups = groupBy(absent, (one) => `${placeOf(one)}\0${one.resolved ?? one.path}`);
  return [...groups.values()].flatMap((everywhere) => {
    const links = everywhere.filter(({ form }) => form === "link");
    const link = links.find((one) => !isInTemplate(one)) ?? links[0];
    // Within the skill, the link's finding stands for the mentions too.
    const mentions = everywhere.filter((one) =>
      one.form !== "link" && (!link || isInTemplate(link) || isShared(one))
    );
    const requests = (): Reference[] =>
      everywhere.filter((one) =>
        one.form === "link" ? !isInTemplate(one) : firstRequest(skill, [one]) !== undefined
      );
    const byLink = link && { first: link, certainty: certaintyOfLink(skill, link, everywhere) };
    return [byLink, firstRequest(skill, mentions)].flatMap((request) =>
      request ? { ...request, everywhere, requests } : []
    );
  });
}

function firstRequest(skill: Skill, mentions: readonly Reference[]): Request | undefined {
  if (!mentions.some((mention) => couldBeShipped(skill, mention))) return undefined;
  const places = mentions.map((mention) => ({
    mention,
    words: surroundingsOf(mention.page, mention.range!),
  }));
  if (places.some(({ mention, words }) => isExcused(mention, words))) return undefined;
  const certainties = places.map(({ mention, words }) => certaintyOfMention(skill, mention, words));
  const first = mentions[certainties.findIndex(Boolean)];
  if (!first || places.some(({ mention, words }) => isHeldAsSaid(skill, mention, words))) return undefined;
  return { first, certainty: certainties.includes("sure") ? "sure" : "doubtful" };
}
