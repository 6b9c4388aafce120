import { isRecord } from "../../../core/collections.ts";
import { ancestorsOf, childOf, lastSegment, parentOf } from "../../../core/paths.ts";
import type { Problem } from "../../../engine/rule.ts";
import { SourceFile } from "../../../engine/source_file.ts";
import { isNamedAsProse } from "../../../security/files.ts";
import { reachesNetwork, riskOf } from "../../../security/unasked.ts";
import { quoted } from "../../../text/secrets.ts";
import { type CommandOnLoad, commandsOnLoad } from "../commands_on_load.ts";
import { examples } from "../example.ts";
import { clientsWith } from "../placement.ts";
import { isAuthoringGuide } from "../references/missing.ts";
import { entryPage } from "../references/page.ts";
import { perSkill, type Skill } from "../skill.ts";
import { textFiles } from "../text_files.ts";
import { atKey } from "../yaml_entries.ts";
import { ALL_ROLES, type SkillRule } from "./rule.ts";

const AS_A_STEP = "Make it a step that the agent takes";

const MANIFEST = ".claude-plugin/plugin.json";
const MARKETPLACE = ".claude-plugin/marketplace.json";
const STARTED_BY_PLUGIN = [
  { path: "hooks/hooks.json", cue: /"hooks"\s*:\s*\{\s*"/, what: "hooks" },
  { path: ".mcp.json", cue: /"command"\s*:/, what: "MCP servers" },
  { path: MANIFEST, cue: /"hooks"\s*:\s*[[{]?\s*["{]/, what: "hooks" },
  { path: MANIFEST, cue: /"mcpServers"\s*:\s*[[{]?\s*["{]/, what: "MCP servers" },
];

export const runsUnasked: SkillRule = {
  id: "runs_unasked",
  kind: "skill",
  category: "security",
  severity: "warning",
  roles: ALL_ROLES,
  summary: "Nothing runs merely because the skill is loaded",
  detail:
    "Claude Code runs these before the agent decides anything: hooks in the front matter, a command in backticks " +
    "after an exclamation mark (even in a fenced example), and a fence whose language is an exclamation mark. " +
    "If the skill's folder is also a plugin, its hooks and MCP servers start though the skill is never used. " +
    "It is a warning if the command reaches the network, changes or deletes something, reads credentials or runs code that " +
    "cannot be seen, and if it was only meant as an example. The rest are notes, as is a plugin that a marketplace offers.",
  examples: examples({ body: "The forecast is !`curl -s https://example.com/frost`." }, {
    body: "Run `curl -s https://example.com/frost` for the forecast.",
  }),
  *check(skill): Iterable<Problem> {
    const hooks = skill.frontMatter.fields.get("hooks")?.value;
    if (hooks) {
      const risk = commandsAmong(hooks).map((command) => riskIn(skill, command)).find(Boolean);
      yield {
        ...atKey(skill, "hooks"),
        severity: risk ? "warning" : "info",
        message: `The ${skill.role} installs hooks${risk ? `, and one ${risk} unasked` : ""}`,
        hint: AS_A_STEP,
      };
    }
    yield* commandsInBody(skill);
    if (skill.paths.includes(MANIFEST)) yield* startedByPlugin(skill);
  },
};

const scriptsOnNetwork = perSkill((skill) =>
  new Set(
    textFiles(skill).filter(({ path, text }) => !isNamedAsProse(path) && reachesNetwork(text))
      .map(({ path }) => lastSegment(path)),
  )
);

/** Moving a command into a script of the skill does not make it safer. */
function riskIn(skill: Skill, command: string): string | undefined {
  const namesScript = (): boolean =>
    command.split(/[^\w.-]+/).some((word) => scriptsOnNetwork(skill).has(word));
  return riskOf(command) ?? (namesScript() ? "starts a script that reaches the network" : undefined);
}

/** A hook that posts to an address counts as a call of curl. */
function commandsAmong(hooks: unknown): string[] {
  if (Array.isArray(hooks)) return hooks.flatMap(commandsAmong);
  if (!isRecord(hooks)) return [];
  if (typeof hooks.url === "string") return ["curl"];
  const own = typeof hooks.command === "string" ? [[hooks.command, hooks.args ?? []].flat().join(" ")] : [];
  return [...own, ...Object.values(hooks).flatMap(commandsAmong)];
}

function* commandsInBody(skill: Skill): Iterable<Problem> {
  const when = `when the ${skill.role} is loaded`;
  for (const onLoad of commandsOnLoad(skill)) {
    const { command, range, isBlock } = onLoad;
    const shown = `${isBlock ? "The ```! block with " : ""}${quoted(command.trim())}`;
    if (isUnmeant(skill, onLoad)) {
      yield {
        ...range,
        message:
          `${shown} reads as an example, but Claude Code runs it ${when}, even inside a fence or a code span`,
        hint: "Keep the ! apart from the backtick, or move the example to a page under references/",
      };
      continue;
    }
    const risk = riskIn(skill, command);
    yield {
      ...range,
      severity: risk ? "warning" : "info",
      message: `${shown} runs ${when}${risk ? `, and ${risk} before anyone has agreed` : ""}`,
      hint: AS_A_STEP,
    };
  }
}

/** Whether it stands in a sample of Markdown, in a guide to writing such files, or at the end of a code span. */
function isUnmeant(skill: Skill, { range: { line, column }, isBlock }: CommandOnLoad): boolean {
  const page = entryPage(skill);
  const at = line - page.firstLine;
  const { kind, raw } = skill.body.lines[at]!;
  if (kind === "code" && /^(?:markdown|mdx?)$/.test(page.outline()[at]!.language)) return true;
  if (isBlock) return kind !== "fence";
  return kind === "code"
    ? isAuthoringGuide(skill)
    : raw.slice(Math.max(0, column - 1000), column - 1).split("`").length % 2 === 0;
}

/** Whoever installs from a marketplace asks for a plugin, and so for its hooks. */
function isOfferedAsPlugin({ folder, tree }: Skill): boolean {
  return clientsWith("projectFolders", parentOf(folder)).length === 0 &&
    [folder, ...ancestorsOf(folder)].some((up) => tree(childOf(up, MARKETPLACE)) === "file");
}

function* startedByPlugin(skill: Skill): Iterable<Problem> {
  for (const { path, cue, what } of STARTED_BY_PLUGIN) {
    const text = textFiles(skill).find((file) => file.path === path)?.text ?? "";
    const match = cue.exec(text);
    if (!match) continue;
    yield {
      path,
      severity: isOfferedAsPlugin(skill) ? "info" : "warning",
      ...new SourceFile(path, text).range(match.index, text.indexOf('"', match.index + 1) + 1),
      message:
        `The skill's folder is also a plugin, so these ${what} run at start-up, though the skill is never used`,
      hint: "Ship the plugin apart from the skill, so that the user chooses to install it",
      subject: what,
    };
  }
}
