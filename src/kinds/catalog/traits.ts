// The little that is needed of a skill to compare it with all the others.
import { groupBy } from "../../core/collections.ts";
import { childOf } from "../../core/paths.ts";
import type { SilenceComment } from "../../engine/comments.ts";
import { profileDescription } from "../skill/description_profile.ts";
import { LONGEST_LISTING } from "../../clients/load_faults.ts";
import type { Placement } from "../skill/placement.ts";
import { listedText } from "../skill/rules/loading.ts";
import type { Skill } from "../skill/skill.ts";
import { stringField } from "../../text/front_matter.ts";
import { redact, shortDigest, snippet } from "../../text/secrets.ts";
import { claimOf, distinctTerms, normalized, termsOfText } from "./ranking/words.ts";
import { encodeSketch, sketchOf } from "./sketch.ts";

export interface Traits {
  id: string;
  /** Of `SKILL.md`. */
  path: string;
  name: string;
  lines: { name: number | null; description: number; body: number };
  sketch: string;
  /** The ranker's stems of the description, how often each occurs, and the word that it comes from. */
  terms: string[];
  counts: number[];
  words: string;
  /** The description's stems that are proper names or in the skill's name. */
  names: string[];
  /** The plugin or skills folder that it is installed with. Skills of different ones do not meet. */
  namespace?: string;
  placement?: Placement;
  /** How many characters it adds to a client's list of skills. */
  listed?: number;
  /** Its comments that silence a rule of the catalog. */
  comments?: SilenceComment[];
}

export function traitsOf(id: string, skill: Skill, comments: SilenceComment[] = []): Traits {
  const { frontMatter, text, bodyStart } = skill;
  const { names, line, placeholder } = profileDescription(skill);
  const listed = listedText(skill);
  // Words are stored and shown, so a description with a secret in it gives only digests.
  const stored = redact(listed) === listed ? (word: string): string => word : shortDigest;
  const name = snippet(stringField(frontMatter, "name") ?? "", 100).normalize("NFKC").toLowerCase();
  const { plugin, pluginRoot, skillsFolder } = skill.placement;
  const isHidden = frontMatter.fields.get("disable-model-invocation")?.value === true;
  const claimed = placeholder ? [] : termsOfText(normalized(claimOf({ name: "", text: listed })));
  const terms = [...groupBy(claimed.filter(({ isFiller }) => !isFiller), ({ stem }) => stem).values()]
    .slice(0, 100);
  const proper = new Set(
    distinctTerms([name, ...names].join(" ")).filter(({ isFiller }) => !isFiller).map(({ stem }) => stem),
  );
  return {
    id,
    path: childOf(skill.folder, skill.entryName),
    name,
    lines: {
      name: frontMatter.fields.get("name")?.line ?? null,
      description: line,
      body: Math.min(skill.lines.length, frontMatter.lineCount + 1),
    },
    sketch: encodeSketch(sketchOf(text, bodyStart)),
    terms: terms.map(([first]) => stored(first!.stem)),
    counts: terms.map(({ length }) => length),
    words: terms.map(([first]) => stored(first!.word)).join(" "),
    names: terms.map(([first]) => first!.stem).filter((stem) => proper.has(stem)).map(stored),
    namespace: plugin === undefined ? skillsFolder ?? "" : `${pluginRoot}:${plugin}`,
    placement: skill.placement,
    listed: isHidden ? 0 : name.length + Math.min(listed.length, LONGEST_LISTING),
    comments: comments.length > 0 ? comments : undefined,
  };
}
