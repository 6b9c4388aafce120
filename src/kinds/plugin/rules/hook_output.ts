import type { Problem } from "../../../engine/rule.ts";
import { quoted } from "../../../text/secrets.ts";
import { isHook, type RunText, runTexts } from "../commands.ts";
import type { ConfigRule } from "../config.ts";
import { usesOfRoot } from "../file_uses.ts";
import { lostAnswer } from "../hook_output.ts";
import { HOOK_EVENTS } from "../shapes.ts";
import { exampleHook } from "./example.ts";

const guard = (status: number): string =>
  `grep -q seed-vault && echo "Blocked" >&2 && exit ${status}; exit 0`;

export const hookOutput: ConfigRule = {
  id: "hook_output",
  kind: "plugin",
  category: "plugin",
  severity: "warning",
  summary: "A hook answers in a form that Claude Code acts on",
  detail:
    "`permissionDecision` and `additionalContext` count only inside `hookSpecificOutput`, and that only with its `hookEventName`. " +
    'Before a tool call, neither status 1 nor `"decision": "deny"` blocks it. So a guard lets everything through, and context is lost. ' +
    "Only the hook's command and the scripts that it names are read. One that also exits with 2, or names another client, is left alone.",
  examples: { bad: exampleHook(guard(1), "PreToolUse"), good: exampleHook(guard(2), "PreToolUse") },
  *check(config, context): Iterable<Problem> {
    if (config.client !== "claude-code") return;
    const commands = runTexts(config).filter(({ key }) => key === "command")
      .map((run) => ({ run, name: "The hook", text: run.text }));
    // A shell operator after the script may change its status or its output.
    const scripts = [...usesOfRoot(config, context)]
      .filter(({ run, written }) => !/[|;]|&&/.test(run.text.slice(run.text.lastIndexOf(written))))
      .map(({ run, written, target = "" }) => ({
        run,
        name: quoted(written, 200),
        text: context.scripts.get(target)?.text ?? "",
      }));
    const seen = new Map<string, Set<string>>();
    for (const { run, name, text } of [...commands, ...scripts]) {
      const event = isHook(config, run) ? eventOf(run) : undefined;
      if (event === undefined || seen.get(event)?.has(text)) continue;
      seen.set(event, (seen.get(event) ?? new Set<string>()).add(text));
      const lost = lostAnswer(text, event);
      if (lost) yield { ...config.rangeOf(run.at), message: `${name} ${lost.fault}`, hint: lost.hint };
    }
  },
};

function eventOf({ at }: RunText): string | undefined {
  return HOOK_EVENTS.find((event) => at.includes(event));
}
