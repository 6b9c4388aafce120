import { lastSegment } from "../../../core/paths.ts";
import type { Problem } from "../../../engine/rule.ts";
import { quoted } from "../../../text/secrets.ts";
import { allowedTools } from "../allowed_tools.ts";
import { commandsOnLoad } from "../commands_on_load.ts";
import { examples } from "../example.ts";
import type { SkillRule } from "./rule.ts";

const LONGEST_COMMAND = 2000;
const MOST_GRANTS = 200;
const WHOLE_SHELL = /^Bash(?:\(:?\*?\))?$/;
const QUOTED = /"[^"]*"|'[^']*'/g;
const SEPARATOR = /\|\|?|&&|[;\n]/;
/** The client lets many commands that only read pass, so these are some that it surely does not. */
const NEEDS_GRANT = [
  /^(?:(?:ba|z)?sh|python3?|node|bun|ruby|npx|uvx|curl) (?!-[vV]\b|--version\b|--help\b)/,
  /^(?:(?:npm|pnpm|uv) (?:run|test)|gh (?:pr|issue|api))\b/,
  /^"?\$\{CLAUDE_(?:PLUGIN_ROOT|SKILL_DIR)\}"?\//,
];

const CALL = "The last frost is on !`python3 -m frost`.";

export const loadRefused: SkillRule = {
  id: "load_refused",
  kind: "skill",
  category: "portability",
  severity: "warning",
  roles: ["skill", "command"],
  summary: "A command that runs on load is one that `allowed-tools` lets through",
  detail:
    "Claude Code cannot ask for permission there. It stops with `Shell command permission check failed`, and the model never sees the text. " +
    "An interpreter, a script, `npx`, `curl` or `gh` needs a grant, and no grant but that of the whole shell covers a `$(…)` outside quotes. " +
    "A user's own settings may allow the command, so in a project's `.claude` folder it is a note.",
  examples: examples({ body: CALL }, { body: CALL, keys: "allowed-tools: Bash(python3 -m frost)" }),
  *check(skill): Iterable<Problem> {
    const commands = [...commandsOnLoad(skill)];
    if (commands.length === 0) return;
    const grants = allowedTools(skill.frontMatter).filter((grant) => grant.startsWith("Bash"));
    if (grants.length > MOST_GRANTS || grants.some((grant) => WHOLE_SHELL.test(grant))) return;
    const isProjects = skill.placement.plugin === undefined && `/${skill.folder}/`.includes("/.claude/");
    for (const { command, range } of commands) {
      const refusal = refusalOf(command.slice(0, LONGEST_COMMAND), grants);
      if (!refusal) continue;
      yield {
        ...range,
        severity: isProjects ? "info" : "warning",
        message: `${refusal.cause}, so Claude Code refuses to load the ${skill.role}`,
        hint: refusal.hint,
      };
      // The load ends at the first.
      return;
    }
  },
};

function refusalOf(command: string, grants: readonly string[]): { cause: string; hint: string } | undefined {
  const code = command.replace(/^[ \t]*#.*/gm, "");
  // Quotes inside a quoted $(…) are beyond this reading.
  const isReadable = !/"[^"]*\$\([^")]*"/.test(code);
  if (isReadable && /\$\((?!\()/.test(code.replace(QUOTED, ""))) {
    return {
      cause: `${quoted(command.trim())} has a $(…), which cannot be checked before it runs`,
      hint: "Move it to a script and grant that, or make it a step that the agent takes",
    };
  }
  const steps = code.replace(QUOTED, (text) => SEPARATOR.test(text) ? '"…"' : text).split(SEPARATOR);
  const refused = steps.map((step) => step.trim()).find((step) =>
    NEEDS_GRANT.some((pattern) => pattern.test(step)) && !grants.some((grant) => mayCover(grant, step))
  );
  if (refused === undefined) return undefined;
  return {
    cause: `allowed-tools does not grant ${quoted(refused)}`,
    hint: "Grant it as Bash(…), or make it a step that the agent takes. In an example, take the ! away",
  };
}

/** Only the program is compared, so that a doubt counts for the grant. */
function mayCover(grant: string, step: string): boolean {
  const programOf = (text: string): string => lastSegment(text.split(/[\s:)]/, 1)[0]!.replace(/["']/g, ""));
  const granted = programOf(grant.slice("Bash(".length).trim());
  return programOf(step).startsWith(granted.replace(/\*.*/, ""));
}
