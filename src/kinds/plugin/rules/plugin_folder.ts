import { groupBy } from "../../../core/collections.ts";
import { childOf, lastSegment } from "../../../core/paths.ts";
import type { Problem } from "../../../engine/rule.ts";
import { SourceFile } from "../../../engine/source_file.ts";
import { quoted } from "../../../text/secrets.ts";
import { isAuthoringGuide } from "../../skill/references/certainty.ts";
import { entryPage, surroundingsOf } from "../../skill/references/page.ts";
import { entryReferences, type Reference } from "../../skill/references/reader.ts";
import { illustrates, isShell, startsItem } from "../../skill/references/wording.ts";
import type { SkillRule } from "../../skill/rules/rule.ts";
import { perSkill, type Skill } from "../../skill/skill.ts";
import { exampleCommand } from "./example.ts";

const INSTALLED = /\.claude\/plugins\/(?!data\/)[\w./@*-]{1,200}\.(?:md|sh|py|[cm]?[jt]s)\b/g;
/** A plugin that was made of a project's `.claude` folder still names its parts there. */
const IN_CLIENT_FOLDER =
  /(?<![\w/.])(?:~\/|\.\/)?\.claude\/((?:agents|commands|hooks|scripts)\/[\w./-]{1,200}\.\w{1,4})\b/g;
const RUNS = /(?:\b(?:(?:ba|z)?sh|python3?|node|bun|tsx|uv run|source|cat)|!`|^(?:\$ )?)\s*["']?(?:\.\/)?$/;
const READS = /\b(?:read|load|run|execute|follow)\b[^.`]{0,40}(?:`(?:\w+ ){0,2})?$|!`(?:\w+ ){0,2}$/i;
/** In a prompt for another agent, which may stand in a code block. */
const FOLLOWS = /\b(?:follow|read) (?:the |your )?instructions (?:in|at|from) $/i;
const READS_BELOW = /\b(?:read|load|follow|consult)\b[^.]{0,60}:\**$/i;
const READ_FOLDER = /^(?:skills|references|templates)\//;
const RUN_FOLDER = /^(?:agents|commands|hooks|scripts)\//;

export const pluginFolder: SkillRule = {
  id: "plugin_folder",
  kind: "plugin",
  category: "portability",
  severity: "warning",
  roles: ["skill", "command", "agent"],
  summary: "No path to the plugin's own files assumes where the plugin lies",
  detail:
    "The agent works in the user's project, and the client picks the plugin's folder. So a path from the marketplace's root " +
    "works only for its author, and so do one through `.claude/plugins`, one such as `.claude/agents/a.md` for the plugin's `agents/a.md`, and a command's or an agent's path from the plugin's root. A file gets one finding for each path, and none for a path that it also gives from the plugin's root. " +
    "A path through the client's clone of the marketplace mostly works, and is a note.",
  examples: {
    bad: inMarketplace("plugins/garden"),
    good: inMarketplace("${CLAUDE_PLUGIN_ROOT}"),
  },
  *check(skill): Iterable<Problem> {
    if (skill.placement.plugin === undefined) return;
    const problems = [...fromOtherFolders(skill), ...throughClientFolder(skill), ...asIfCopied(skill)];
    for (const [first] of groupBy(problems, ({ message }) => message).values()) {
      yield { ...first!, hint: "Start the path with ${CLAUDE_PLUGIN_ROOT}" };
    }
  },
};

function* fromOtherFolders(skill: Skill): Iterable<Omit<Problem, "hint">> {
  for (const reference of entryReferences(skill)) {
    const fault = isUsedFromRoot(skill, reference)
      ? "starts at the marketplace's root, which the user's project is not"
      : isUsedFromPlugin(skill, reference) && "lies in the plugin, but is looked for in the user's project";
    if (!fault) continue;
    yield {
      line: reference.line,
      ...reference.range,
      message: `${quoted(writtenPath(reference), 200)} ${fault}`,
    };
  }
}

function* throughClientFolder(skill: Skill): Iterable<Omit<Problem, "hint">> {
  if (knowsRoot(skill)) return;
  const { plugin, pluginRoot } = skill.placement;
  const source = new SourceFile(skill.entryName, skill.text);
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
      ...source.range(start, start + path.length),
      severity: segments[2] === "marketplaces" ? "info" : "warning",
      message: `${quoted(path, 200)} assumes where the client keeps the plugin`,
    };
  }
}

function* asIfCopied(skill: Skill): Iterable<Omit<Problem, "hint">> {
  if (!skill.bodyText.includes(".claude/") || knowsRoot(skill) || isAuthoringGuide(skill)) return;
  const { pluginRoot } = skill.placement;
  const source = new SourceFile(skill.entryName, skill.text);
  const has = (path: string): boolean => skill.tree(childOf(pluginRoot!, path)) === "file";
  for (const { 0: path, 1: inside, index } of skill.bodyText.matchAll(IN_CLIENT_FOLDER)) {
    if (!has(inside!) || has(`.claude/${inside}`)) continue;
    const range = source.range(skill.bodyStart + index, skill.bodyStart + index + path.length);
    const words = surroundingsOf(entryPage(skill), range);
    const form = words.before.endsWith("@") ? "import" : "mention";
    if (!isUsed({ form, page: entryPage(skill), range }) && !FOLLOWS.test(words.before)) continue;
    yield { ...range, message: `${quoted(path, 200)} lies in the plugin, which no install copies there` };
  }
}

/** Such a text may mean its other paths to start at the plugin's root, or give them as a fallback. */
const knowsRoot = perSkill(({ bodyText }) => bodyText.includes("PLUGIN_ROOT"));

function isUsedFromRoot(skill: Skill, reference: Reference): boolean {
  const { pluginRoot } = skill.placement;
  const path = writtenPath(reference).replace(/^\.\//, "");
  if (pluginRoot === "" || !path.startsWith(`${pluginRoot}/`) || !isUsed(reference)) return false;
  if (skill.tree(path) === "file") return !namesBehindVariables(skill).has(lastSegment(path));
  return !knowsRoot(skill) && !isAuthoringGuide(skill);
}

/** A text that also reaches a file through a variable gives its other path as a fallback. */
const namesBehindVariables = perSkill(({ bodyText }) =>
  new Set(Array.from(bodyText.matchAll(/\$[\w{}:"./-]{1,200}\/([\w.-]*\w)/g), ([, name]) => name))
);

/** The reader takes what leads to the skill's own folder for a variable. */
function writtenPath({ variable, path }: Reference): string {
  return variable + path;
}

/** A skill is told its folder, and can find the plugin from there. A command or an agent is not. */
function isUsedFromPlugin(skill: Skill, reference: Reference): boolean {
  const path = writtenPath(reference).replace(/^\.\//, "");
  const root = skill.placement.pluginRoot!;
  if (knowsRoot(skill)) return false;
  if (skill.role === "skill" || /^readme\./i.test(skill.entryName) || isAuthoringGuide(skill)) return false;
  // A plugin that is a whole repository may have commands for its own maintainers, who work in it.
  const isPart = READ_FOLDER.test(path) || (root !== "" && RUN_FOLDER.test(path));
  return isPart && skill.tree(childOf(root, path)) === "file" && isUsed(reference);
}

function isUsed({ form, page, range }: Pick<Reference, "form" | "page" | "range">): boolean {
  if (form === "link") return false;
  const words = surroundingsOf(page, range!);
  if (words.inComment || illustrates(words)) return false;
  if (form === "import") return true;
  if (words.line.kind === "code") return isShell(words) && RUNS.test(words.before);
  return READS.test(words.before) || (startsItem(words) && READS_BELOW.test(words.above));
}

function inMarketplace(start: string): Record<string, string> {
  return {
    "plugins/garden/.claude-plugin/plugin.json": '{ "name": "garden" }\n',
    "plugins/garden/commands/sow.md": exampleCommand(`Read \`${start}/crops.md\`.`),
    "plugins/garden/crops.md": "Peas: sow in March.\n",
  };
}
