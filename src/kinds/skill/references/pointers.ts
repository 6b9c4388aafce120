import { isInBundleFolder } from "../discover.ts";
import { linkedFiles } from "../linked_files.ts";
import { perSkill } from "../skill.ts";
import { missingFromEntry } from "./missing.ts";
import { surroundingsOf } from "./page.ts";
import { entryReferences, type Reference } from "./reader.ts";

/** A file that the entry file sends its reader to. */
export interface Pointer {
  /** A link's path, or a mention's from the skill's folder. */
  target: string;
  line: number;
  exists: boolean;
  insideSkill: boolean;
}

/** Every link to a file; then, once each, the skill's files that are only mentioned. */
export const pointersOf = perSkill((skill): Pointer[] => {
  const references = entryReferences(skill);
  const absent = missingFromEntry(skill).filter(({ certainty }) => certainty === "sure");
  const broken = new Set(absent.flatMap(({ first, everywhere }) => first.form === "link" ? everywhere : []));
  const links = references.filter((one) =>
    one.form === "link" && one.path !== "" && (one.exists || broken.has(one))
  );
  const missing = new Set(absent.map(({ first }) => first));
  const seen = new Set(links.map(({ resolved }) => resolved));
  const mentions: Reference[] = [];
  for (const reference of references) {
    const { own, resolved, exists, page, range } = reference;
    if (own === undefined || seen.has(resolved)) continue;
    if (!isInBundleFolder(`${own}/`) && !linkedFiles(skill).has(own)) continue;
    if (exists ? surroundingsOf(page, range!).inComment : !missing.has(reference)) continue;
    seen.add(resolved);
    mentions.push(reference);
  }
  return [...links, ...mentions].map(({ form, path, own, line, exists }) => ({
    target: form === "link" ? path : own!,
    line,
    exists,
    insideSkill: own !== undefined,
  }));
});
