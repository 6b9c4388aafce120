// Every file of a skill that can be read as text, decoded once.
import { lastSegment, parentOf } from "../../core/paths.ts";
import { isNamedAsProse, scannableText } from "../../security/files.ts";
import { standInOf } from "../../text/stand_in.ts";
import { isInBundleFolder } from "./discover.ts";
import { perSkill, type Skill } from "./skill.ts";

export interface DecodedFile {
  /** From the skill's folder. */
  path: string;
  /** With LF line endings. */
  text: string;
  bytes: Uint8Array;
}

const BACKUP = /\.md[._-](?:bak|backup|orig|old)\b/;

export const textFiles = perSkill((skill): DecodedFile[] => {
  const files: DecodedFile[] = [];
  for (const { path, bytes } of skill.scanned) {
    if (standInOf(bytes)) continue;
    const text = path === skill.entryName ? skill.text : skill.texts().get(path) ?? scannableText(bytes);
    if (text !== undefined) files.push({ path, text, bytes });
  }
  return files;
});

/** The entry file, and the pages and scripts that it names or that lie in the bundle. */
const leadingFiles = perSkill((skill) =>
  textFiles(skill).filter(({ path }) =>
    path === skill.entryName || isInBundleFolder(path) || skill.text.includes(lastSegment(path))
  )
);

/** A page outside the bundle that nothing leads to, such as its author's notes. An agent has no cause to read it. */
export function isUnnamedPage(skill: Skill, path: string): boolean {
  if (BACKUP.test(path)) return !skill.text.includes(lastSegment(path));
  if (path === skill.entryName || isInBundleFolder(path) || !isNamedAsProse(path)) return false;
  if (path.includes("/") && skill.bodyText.includes(`${parentOf(path)}/`)) return false;
  return !leadingFiles(skill).some((file) => file.path !== path && file.text.includes(lastSegment(path)));
}
