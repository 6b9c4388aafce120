// Finds matchers that Claude Code can never match. A matcher is never run here, since it may be built to be slow.
import { isRecord } from "../../core/collections.ts";
import type { JsonPath } from "../../text/json_edit.ts";
import { nearMiss } from "../../text/nearest.ts";
import { quoted } from "../../text/secrets.ts";
import { listSome } from "../../text/strings.ts";
import { COMMON_TOOLS, MATCHED_WORDS, TOOL_EVENTS } from "./shapes.ts";

interface Fault {
  message: string;
  hint: string;
  /** The whole matcher as it was meant, if that is certain. */
  meant?: string;
}

export interface DeadMatcher extends Fault {
  /** From the map of events. */
  at: JsonPath;
  matcher: string;
}

const LONGEST_READ = 1000;
/** The client compares these as whole names, and reads all others as regular expressions. */
const PLAIN_NAMES = /^[\w\- ,|]+$/;
const WHOLE_SERVER = /^mcp__(?:(?!__)[\w-])+$/;
/** `Task(Create|Update)` and `Bash(.*)` are regular expressions that do match. */
const PERMISSION_RULE = new RegExp(
  String.raw`^(?:${COMMON_TOOLS.join("|")})\((?![A-Z][a-z]+[A-Za-z]*[|)]|[?|)]|\.[*+]\)).*\)$`,
);
/** Before any group, a character that is needed and that no tool's name has. */
const FOREIGN_CHARACTER = /^[^([]*?(?:[ :/"'=&]|\\\.)(?![*?{])/;
const USE_IF =
  'Match the name alone, as in "Bash", and narrow each hook with its "if" field, as in "Bash(git commit *)"';

export function deadMatchers(events: Record<string, unknown>): DeadMatcher[] {
  return Object.entries(events).flatMap(([event, groups]) =>
    (Array.isArray(groups) ? groups : []).flatMap((group: unknown, index) => {
      const matcher = isRecord(group) ? group.matcher : undefined;
      if (typeof matcher !== "string" || matcher === "*" || matcher.length > LONGEST_READ) return [];
      const fault = faultOf(event, matcher);
      return fault ? { ...fault, at: [event, index, "matcher"], matcher } : [];
    })
  );
}

function faultOf(event: string, matcher: string): Fault | undefined {
  const isPlain = PLAIN_NAMES.test(matcher);
  if (TOOL_EVENTS.includes(event)) return isPlain ? unknownTool(matcher) : deadPattern(matcher);
  const words = MATCHED_WORDS.get(event);
  if (!words || !isPlain) return undefined;
  const misspelt = misspeltName(matcher, words);
  if (misspelt || namesIn(matcher).some((name) => words.includes(name))) return misspelt;
  return {
    message: `The matcher ${quoted(matcher)} is no cause of ${event}, so its hooks never run`,
    hint: `Use ${listSome(words, words.length, "or")}, or remove the matcher`,
  };
}

function namesIn(matcher: string): string[] {
  return matcher.split(/[|,]/).map((name) => name.trim());
}

function unknownTool(matcher: string): Fault | undefined {
  if (!WHOLE_SERVER.test(matcher)) return misspeltName(matcher, COMMON_TOOLS);
  const meant = `${matcher}__.*`;
  const message = `The matcher ${quoted(matcher)} names a server and no tool, so its hooks never run`;
  return { message, hint: `Write ${quoted(meant)}`, meant };
}

function misspeltName(matcher: string, known: readonly string[]): Fault | undefined {
  const names = namesIn(matcher);
  // Beside the right spelling, another one is meant for another client.
  const corrected = (name: string): string => {
    const meant = nearMiss(name, known);
    return meant === undefined || names.includes(meant) ? name : meant;
  };
  const wrong = names.find((name) => corrected(name) !== name);
  if (wrong === undefined) return undefined;
  const meant = names.map(corrected).join("|");
  return {
    message: `${quoted(wrong)} in the matcher matches nothing, since spelling and case count`,
    hint: `Did you mean ${quoted(meant)}?`,
    meant,
  };
}

function deadPattern(matcher: string): Fault | undefined {
  const branches = branchesOf(matcher);
  const dead = branches.find((branch) => PERMISSION_RULE.test(branch) || FOREIGN_CHARACTER.test(branch));
  const shown = `The matcher ${quoted(matcher)}`;
  if (!isRegExp(matcher)) {
    return { message: `${shown} is not a valid regular expression, so its hooks never run`, hint: USE_IF };
  }
  if (dead === undefined) return undefined;
  if (branches.includes("")) {
    return { message: `${shown} is read as a regular expression, and matches every tool`, hint: USE_IF };
  }
  return {
    message: `${quoted(dead)} never matches, since a matcher sees only the tool's name`,
    hint: USE_IF,
  };
}

/** The parts between the bars that lie outside all brackets. */
function branchesOf(pattern: string): string[] {
  const branches = [""];
  let depth = 0;
  for (const [token] of pattern.matchAll(/\\.|[^]/g)) {
    if (token === "(" || token === "[") depth++;
    else if (token === ")" || token === "]") depth--;
    if (token === "|" && depth === 0) branches.push("");
    else branches[branches.length - 1] += token;
  }
  return branches;
}

function isRegExp(pattern: string): boolean {
  try {
    new RegExp(pattern);
    return true;
  } catch {
    return false;
  }
}
