// Rules about how a plugin's skills, commands and agents point at one another and at its files.
import { childOf, lastSegment } from "../../../core/paths.ts";
import type { Problem } from "../../../engine/rule.ts";
import { SourceFile } from "../../../engine/source_file.ts";
import { stringField } from "../../../text/front_matter.ts";
import { quoted } from "../../../text/secrets.ts";
import { escapeRegExp } from "../../../text/strings.ts";
import { isAuthoringGuide } from "../../skill/references/missing.ts";
import { entryPage, surroundingsOf } from "../../skill/references/page.ts";
import { entryReferences, type Reference } from "../../skill/references/reader.ts";
import { illustrates, isMadeOrOptional, isShell } from "../../skill/references/wording.ts";
import type { SkillRule } from "../../skill/rules/rule.ts";
import type { Skill } from "../../skill/skill.ts";
import { examplePlugin } from "./example.ts";

const CALL = String.raw`(?<=(?<![\w/.:~<-])/|\bsubagent_type\W{1,5}|\bSkill\((?:skill)?\W{0,4})`;
const PART_NAME = String.raw`([a-z][\w-]{0,63}(?::[a-z][\w-]{0,63}){0,3})(?<!-)(?![\w*{<[-]|[:.][\w*{<[])`;
const NOT_MEANT_TO_EXIST =
  /\b(?:old|former(?:ly)?|previously|legacy|deprecated|removed|renamed|replace[sd]|alias|future|planned|coming|no longer|instead of)\b/i;

const command = (body: string): string => `---\ndescription: Plans the sowing.\n---\n\n${body}\n`;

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
    bad: examplePlugin({}, { "commands/sow.md": command("Then run /garden:water.") }),
    good: examplePlugin({}, {
      "commands/sow.md": command("Then run /garden:water."),
      "commands/water.md": command("Water the beds."),
    }),
  },
  *check(skill): Iterable<Problem> {
    const { plugin, pluginRoot, loadedBy } = skill.placement;
    if (!plugin || !loadedBy.includes("claude-code")) return;
    if (!skill.bodyText.includes(`${plugin}:`) || !namesPartsByPath(skill)) return;
    const source = new SourceFile(skill.entryName, skill.text);
    const seen = new Set<string>();
    for (
      const match of skill.bodyText.matchAll(new RegExp(`${CALL}${escapeRegExp(plugin)}:${PART_NAME}`, "g"))
    ) {
      const path = match[1]!.replaceAll(":", "/");
      if (seen.has(path)) continue;
      seen.add(path);
      const files = ["skills", "commands", "agents"].flatMap((
        folder,
      ) => [`${folder}/${path}`, `${folder}/${path}.md`]);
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

const INSTALLED = /\.claude\/plugins\/(?!data\/)[\w./@-]{1,200}\.(?:md|sh|py|[cm]?[jt]s)\b/g;
const RUNS = /(?:\b(?:(?:ba|z)?sh|python3?|node|bun|tsx|uv run|source|cat)|!`|^(?:\$ )?)\s*["']?(?:\.\/)?$/;

const READS = /\b(?:read|load|run|execute|follow)\b[^.`]{0,40}(?:`(?:\w+ ){0,2})?$|!`(?:\w+ ){0,2}$/i;

export const pluginFolder: SkillRule = {
  id: "plugin_folder",
  kind: "plugin",
  category: "portability",
  severity: "warning",
  roles: ["skill", "command", "agent"],
  summary: "No path to the plugin's own files assumes where the plugin lies",
  detail:
    "The agent works in the user's project, and the client picks the plugin's folder. So a path from the marketplace's root " +
    "works only for its author, and so does one through `.claude/plugins`. A file gets one finding. " +
    "A path through the client's clone of the marketplace mostly works, and is a note.",
  examples: {
    bad: inMarketplace("plugins/garden"),
    good: inMarketplace("${CLAUDE_PLUGIN_ROOT}"),
  },
  *check(skill): Iterable<Problem> {
    const { plugin, pluginRoot } = skill.placement;
    if (plugin === undefined || /PLUGIN_ROOT/.test(skill.bodyText)) return;
    const hint = "Start the path with ${CLAUDE_PLUGIN_ROOT}";
    const fromRoot = entryReferences(skill).find((reference) => isUsedFromRoot(skill, reference));
    if (fromRoot) {
      const message = `${
        quoted(fromRoot.path, 200)
      } starts at the marketplace's root, which the user's project is not`;
      yield { line: fromRoot.line, ...fromRoot.range, message, hint };
      return;
    }
    for (const { 0: path, index } of skill.bodyText.matchAll(INSTALLED)) {
      const segments = path.split("/");
      const ownAt = segments.findIndex((name, at) =>
        at > 1 && [plugin, lastSegment(pluginRoot!)].includes(name)
      );
      const ships = (from: number): boolean =>
        skill.tree(childOf(pluginRoot!, segments.slice(from).join("/"))) === "file";
      if (ownAt < 0 || !segments.some((_, at) => at > ownAt && ships(at))) continue;
      const start = skill.bodyStart + index;
      yield {
        ...new SourceFile(skill.entryName, skill.text).range(start, start + path.length),
        severity: segments[2] === "marketplaces" ? "info" : "warning",
        message: `${quoted(path, 200)} assumes where the client keeps the plugin`,
        hint,
      };
      return;
    }
  },
};

function isUsedFromRoot(skill: Skill, { form, variable, path, page, range }: Reference): boolean {
  const root = skill.placement.pluginRoot!;
  if (form === "link" || variable !== "" || !path.replace(/^\.\//, "").startsWith(`${root}/`)) return false;
  if (isAuthoringGuide(skill)) return false;
  const words = surroundingsOf(page, range!);
  if (words.inComment || illustrates(words)) return false;
  if (form === "import") return true;
  return words.line.kind === "code" ? isShell(words) && RUNS.test(words.before) : READS.test(words.before);
}

function inMarketplace(start: string): Record<string, string> {
  return {
    "plugins/garden/.claude-plugin/plugin.json": '{ "name": "garden" }\n',
    "plugins/garden/commands/sow.md": command(`Read \`${start}/crops.md\`.`),
    "plugins/garden/crops.md": "Peas: sow in March.\n",
  };
}
