import type { Problem } from "../../../engine/rule.ts";
import { isHook, runTexts } from "../commands.ts";
import type { ConfigRule } from "../config.ts";
import { syntaxFault } from "../shell_command.ts";
import { exampleHook } from "./example.ts";

export const hookSyntax: ConfigRule = {
  id: "hook_syntax",
  kind: "plugin",
  category: "plugin",
  severity: "warning",
  summary: "The command of a hook for Claude Code parses as Bash",
  detail:
    "After a syntax error the shell exits with 2, which for a hook means to block what the agent was doing. " +
    "A hook for PowerShell, and one that has `args` and so no shell, are not parsed.",
  examples: {
    bad: exampleHook("if test -f frost; then date"),
    good: exampleHook("if test -f frost; then date; fi"),
  },
  *check(config): Iterable<Problem> {
    if (config.client !== "claude-code" || !(config.inPlugin || config.format === "settings")) return;
    for (const run of runTexts(config)) {
      const fault = isHook(config, run) ? syntaxFault(run) : undefined;
      if (fault) yield { ...config.rangeOf(run.at), ...fault };
    }
  },
};
