import { BROKEN_BY } from "../../../clients/load_faults.ts";
import { lastSegment, parentOf } from "../../../core/paths.ts";
import type { Problem, RuleInfo } from "../../../engine/rule.ts";
import { plural } from "../../../text/strings.ts";
import { ENTRY_FILE, isInBundleFolder } from "../discover.ts";
import { examples, exampleSkill } from "../example.ts";
import type { SkillRule } from "./rule.ts";

export const unreadableSkill: RuleInfo = {
  id: "unreadable_skill",
  kind: "skill",
  category: "spec",
  severity: "error",
  summary: "The skill can be read safely",
  detail:
    "The skill is not reviewed if its bundle holds a symlink, gitlink or merge conflict, its front matter " +
    "a YAML alias, anchor or tag, its SKILL.md is not UTF-8, or it is past a limit. " +
    "A command, an agent or a plugin's JSON file that cannot be read gets it too. Settings cannot switch this off.",
  examples: examples({ keys: "license: &terms MIT" }, { keys: "license: MIT" }),
};

export function folderRule(folder: string): SkillRule {
  return {
    id: `${folder}_directory`,
    kind: "skill",
    category: "spec",
    severity: "warning",
    summary: `${folder}, if present, is a folder`,
    detail: "Clients expect a folder under this name.",
    examples: examples({ files: { [folder]: "Peas\n" } }, { files: { [`${folder}/README.md`]: "Peas\n" } }),
    *check({ paths }): Iterable<Problem> {
      if (!paths.includes(folder)) return;
      yield {
        path: folder,
        message: `${folder} is a file, not a folder`,
        hint: "Rename it, or move it into a folder",
      };
    },
  };
}

export const entryFileName: SkillRule = {
  id: "entry_file_name",
  kind: "skill",
  category: "portability",
  severity: "warning",
  summary: `The entry file is named exactly ${ENTRY_FILE}`,
  detail: "On a file system where case counts, clients do not find the skill under another spelling.",
  examples: { bad: { "sowing/skill.md": exampleSkill()["sowing/SKILL.md"]! }, good: exampleSkill() },
  *check({ entryName }): Iterable<Problem> {
    if (entryName === ENTRY_FILE) return;
    yield {
      message: `The entry file is named ${entryName}, so clients do not find the skill where case counts`,
      hint: `Rename ${entryName} to ${ENTRY_FILE}`,
      clients: BROKEN_BY.entryFileName,
    };
  },
};

const PEAS = {
  description: "Builds pea frames. Use when peas need support.",
  body: "Tie canes into a tent.",
};

export const nestedSkill: SkillRule = {
  id: "nested_skill",
  kind: "skill",
  category: "portability",
  severity: "warning",
  summary: `The skill holds no second ${ENTRY_FILE}`,
  detail: "Some clients load the inner one as a skill of its own, and some uploads refuse it. " +
    "skillrev reviews it as a skill too. It is a note if the outer one names it.",
  examples: {
    bad: { ...exampleSkill(), ...exampleSkill({ folder: "sowing/peas", name: "peas", ...PEAS }) },
    good: { ...exampleSkill(), ...exampleSkill({ folder: "peas", ...PEAS }) },
  },
  *check({ nested, bodyText }): Iterable<Problem> {
    if (nested.length === 0) return;
    const others = nested.length > 1 ? `, and ${plural(nested.length - 1, "other")}` : "";
    yield {
      path: nested[0],
      severity:
        nested.some((path) => !isInBundleFolder(path) && bodyText.includes(lastSegment(parentOf(path))))
          ? "info"
          : "warning",
      message: `A second ${ENTRY_FILE} lies inside the skill: ${nested[0]}${others}`,
      hint: "Move it beside this skill, or rename it if it is only a template",
    };
  },
};
