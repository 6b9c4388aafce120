// The deliberate ways in which skillrev differs from the catalog's own reviewer.
import { join } from "node:path";
import type { SkillRecord } from "../../src/quality/record.ts";
import { lstat } from "../../src/store/files.ts";

export interface Difference {
  check: string;
  ours: string;
  theirs: string;
  record: SkillRecord;
  /** The skill's folder on disk, and its SKILL.md. */
  folder: string;
  text: string;
}

export interface DifferenceKind {
  name: string;
  /** How many skills were of this kind when it was read through. More means that a rule has changed. */
  most: number;
  covers(difference: Difference): boolean;
}

function onlyTheirs({ check, ours }: Difference, ...checks: string[]): boolean {
  return ours === "passed" && checks.includes(check);
}

function onlyOurs({ check, theirs }: Difference, ...checks: string[]): boolean {
  return theirs === "passed" && checks.includes(check);
}

export const DIFFERENCE_KINDS: readonly DifferenceKind[] = [
  {
    name: "Spaces after --- are read like a clean delimiter",
    most: 8,
    covers: ({ ours, text }) => ours === "passed" && /^--- +\n/.test(text),
  },
  {
    name: "Keys of the policy and of clients are known",
    most: 1852,
    covers: (d) => onlyTheirs(d, "frontmatter_unknown_keys"),
  },
  {
    name: "allowed-tools as a list is a warning, not an error",
    most: 21,
    covers: ({ check, ours, theirs }) =>
      check === "allowed_tools_field" && ours === "warning" && theirs === "error",
  },
  {
    name: "A link to a tracked file outside the bundle resolves",
    most: 44,
    covers: (d) =>
      onlyTheirs(d, "relative_links") &&
      [...d.text.matchAll(/\]\((?!\w+:|#)([^)#\s]+)/g)].every(([, target]) => lstat(join(d.folder, target!))),
  },
  {
    name: "A path in a URL, an example, another skill or the user's project is not the skill's own",
    most: 96,
    covers: (d) => onlyTheirs(d, "referenced_paths_exist"),
  },
  {
    name: "A page that the text says to read is missing from resources/, reference/ or the like",
    most: 135,
    covers: (d) =>
      onlyOurs(d, "referenced_paths_exist") &&
      d.record.findings.some(({ rule, message }) =>
        rule === d.check && /^"(?:resources|reference|examples)\//.test(message)
      ),
  },
  {
    name: "A page that the text says to see is missing beside SKILL.md",
    most: 1,
    covers: (d) =>
      onlyOurs(d, "referenced_paths_exist") &&
      d.record.findings.some(({ rule, message }) => rule === d.check && /^"[\w-]+\.md"/.test(message)),
  },
  {
    name: "The word todo in prose, and a marker or # in code, is no fault",
    most: 54,
    covers: (d) => onlyTheirs(d, "repo_conventions") && /todo|^# *$/im.test(d.text),
  },
  {
    name: "A heading inside a code block is no section",
    most: 18,
    covers: (d) =>
      onlyOurs(d, "limitations", "when_to_use") &&
      d.record.findings.some(({ rule, hint }) => rule === d.check && hint.includes("inside a code block")),
  },
  {
    name: `"Don't" states a limit`,
    most: 1,
    covers: (d) => onlyTheirs(d, "safety_boundary") && /\bdon't\b/i.test(d.text),
  },
  {
    name: "A final line break starts no new line",
    most: 1,
    covers: (d) => onlyTheirs(d, "skill_md_line_count") && d.text.split("\n").length === 501,
  },
];
