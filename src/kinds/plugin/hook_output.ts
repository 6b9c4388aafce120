// Answers that hooks are often written to give, and that Claude Code 2.1.358 does not act on.
// A hook may be in any language, so its text is searched and not parsed.

export interface LostAnswer {
  /** What the hook does, and what comes of it. */
  fault: string;
  hint: string;
}

const keyed = (name: string): RegExp => new RegExp(String.raw`(?<![\w.])${name}\\?["']? ?: ?`);
const WRAPPER = keyed("hookSpecificOutput");
const WRAPPED_KEY = keyed("(permissionDecision|additionalContext)");
const DENIAL = /(?<![\w.])decision\\?["']? ?: ?\\?["']deny\b/;
const PRINTS = /\b(?:echo|printf|print|jq|cat <<|console\.log|stdout\.write|json\.dumps?)\b/;
const ASSIGNED = /\b(\w{1,60}) ?= ?\{[^{}]*$/;
/** To a function of the hook's own, which may wrap it. */
const HANDED_ON = /(?<!dumps?|stringify|print|log|write)\(\s{0,40}\{[^{}]*$/;
/** With status 2, or with one that is not written as a number. */
const BLOCKS = /\bexit[ (](?:2\b|"?\$|[A-Z_]{4})|\bexitCode ?= ?2\b|\breturn 2\b/;
const EXITS_WITH_ONE = /\bexit[ (]1\b/g;
const SAYS_BLOCKED = /["'][^"'\n]{0,40}\b(?:BLOCKED|DENIED|Block(?:ed|ing))\b/;
/** These read other forms, so a hook that serves them too has several. */
const OTHER_CLIENT = /\b(?:copilot|cursor(?!\(| =|\.)|gemini|codex|opencode)/i;
const LINES_BEFORE = 4;
const REACH = 600;
const MOST_EXITS = 50;

const WRAP = 'Print {"hookSpecificOutput": {"hookEventName": <the event>, …}}';

export function lostAnswer(script: string, event: string): LostAnswer | undefined {
  const text = script.replace(/^[ \t]*(?:#|\/\/|\* ).*/gm, "");
  // Status 2 blocks whatever is printed.
  if (OTHER_CLIENT.test(script) || BLOCKS.test(text)) return undefined;
  const printed = (pattern: RegExp): RegExpExecArray | undefined => {
    const match = pattern.exec(text);
    if (!match) return undefined;
    const before = linesBefore(text, match.index);
    const variable = ASSIGNED.exec(before)?.[1];
    const isPrinted = variable
      ? text.includes(`dumps(${variable})`) || text.includes(`stringify(${variable})`)
      : PRINTS.test(before);
    return isPrinted && !HANDED_ON.test(before) ? match : undefined;
  };
  if (text.includes("hookSpecificOutput")) {
    if (!WRAPPER.test(text) || text.includes("hookEventName")) return undefined;
    return { fault: "gives hookSpecificOutput without hookEventName, so Claude Code drops it", hint: WRAP };
  }
  const key = printed(WRAPPED_KEY)?.[1];
  if (key) return { fault: `gives ${key} outside hookSpecificOutput, so Claude Code ignores it`, hint: WRAP };
  if (event !== "PreToolUse") return undefined;
  const hint = "To block the call, write the reason to standard error and exit with 2";
  if (printed(DENIAL) && !/["']block\\?["']/.test(text)) {
    return { fault: 'gives the decision "deny", which blocks nothing', hint };
  }
  if (/decision/i.test(text) || !blocksWithOne(text)) return undefined;
  return { fault: "says that it blocks the call and exits with 1, which lets the call through", hint };
}

function blocksWithOne(text: string): boolean {
  const exits = [...text.matchAll(EXITS_WITH_ONE)].slice(0, MOST_EXITS);
  return exits.some(({ index }) => SAYS_BLOCKED.test(linesBefore(text, index)));
}

function linesBefore(text: string, offset: number): string {
  return text.slice(Math.max(0, offset - REACH), offset).split("\n").slice(-LINES_BEFORE - 1).join("\n");
}
