import { childOf, lastSegment } from "../../../core/paths.ts";
import type { Problem } from "../../../engine/rule.ts";
import { SourceFile } from "../../../engine/source_file.ts";
import { stringField } from "../../../text/front_matter.ts";
import { quoted } from "../../../text/secrets.ts";
import { escapeRegExp } from "../../../text/strings.ts";
import { entryPage, surroundingsOf } from "../../skill/references/page.ts";
import { illustrates, isMadeOrOptional } from "../../skill/references/wording.ts";
import type { SkillRule } from "../../skill/rules/rule.ts";
import type { Skill } from "../../skill/skill.ts";
import { exampleCommand, examplePlugin } from "./example.ts";

const CALL = String.raw`(?<=(?<![\w/.:~<-])/|\bsubagent_type\W{1,5}|\bSkill\((?:skill)?\W{0,4})`;
const PART_NAME = String.raw`([a-z][\w-]{0,63}(?::[a-z][\w-]{0,63}){0,3})(?<!-)(?![\w*{<[-]|[:.][\w*{<[])`;
const FOLDERS = ["skills", "commands", "agents"];
const NOT_MEANT_TO_EXIST =
  /\b(?:old|former(?:ly)?|previously|legacy|deprecated|removed|renamed|replace[sd]|alias|future|planned|coming|no longer|instead of)\b/i;

export const partExists: SkillRule = {
  id: "part_exists",
  kind: "plugin",
  category: "plugin",
  severity: "warning",
  roles: ["skill", "command", "agent"],
  summary: "A command, skill or agent that the text calls by the plugin's own name exists",
  detail:
    "It reads `/plugin:name`, `Skill(plugin:name)` and `subagent_type`. Examples, names that the text calls old or planned, and " +
    "plugins whose parts do not lie in the usual folders under their own names are left alone.",
  examples: {
    bad: examplePlugin({}, { "commands/sow.md": exampleCommand("Then run /garden:water.") }),
    good: examplePlugin({}, {
      "commands/sow.md": exampleCommand("Then run /garden:water."),
      "commands/water.md": exampleCommand("Water the beds."),
    }),
  },
  *check(skill): Iterable<Problem> {
    const { plugin, pluginRoot, loadedBy } = skill.placement;
    if (!plugin || !loadedBy.includes("claude-code")) return;
    if (!skill.bodyText.includes(`${plugin}:`) || !namesPartsByPath(skill)) return;
    const source = new SourceFile(skill.entryName, skill.text);
    const seen = new Set<string>();
    const calls = new RegExp(`${CALL}${escapeRegExp(plugin)}:${PART_NAME}`, "g");
    for (const match of skill.bodyText.matchAll(calls)) {
      const path = match[1]!.replaceAll(":", "/");
      if (seen.has(path)) continue;
      seen.add(path);
      const files = FOLDERS.flatMap((folder) => [`${folder}/${path}`, `${folder}/${path}.md`]);
      if (files.some((file) => skill.tree(childOf(pluginRoot!, file)) !== "absent")) continue;
      const start = skill.bodyStart + match.index;
      const range = source.range(start, start + match[0].length);
      const words = surroundingsOf(entryPage(skill), range);
      const isSampleOutput = words.line.kind === "code" && /\S.*\/$/.test(words.before);
      if (words.inComment || isSampleOutput || illustrates(words) || isMadeOrOptional(words)) continue;
      if ([words.heading, words.before, words.after].some((text) => NOT_MEANT_TO_EXIST.test(text))) continue;
      yield {
        ...range,
        message: `No command, skill or agent of the plugin has a file for ${quoted(match[0])}`,
        hint: "Add it, or name one that it has. If a file has that name inside, give the file the name too",
      };
    }
  },
};

/** Only paths can be looked up, so this file must show that the plugin's names are its paths. */
function namesPartsByPath({ placement, folder, entryName, role, frontMatter, tree }: Skill): boolean {
  const root = placement.pluginRoot!;
  const fileName = role === "skill" ? lastSegment(folder) : entryName.replace(/\.md$/, "");
  return !placement.hasOwnLayout &&
    (stringField(frontMatter, "name") ?? fileName) === fileName &&
    tree(childOf(root, "workflows")) === "absent";
}
