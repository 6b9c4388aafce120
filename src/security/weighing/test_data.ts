// A command that is data: the input of a test or a hook, or an entry in a guard's list.
import { lastSegment, parentOf } from "../../core/paths.ts";
import { shellOf } from "../../text/shell.ts";
import { isNamedAsData, isNamedAsRecord } from "../files.ts";
import { shellRunsText, WRITES } from "../guard_patterns.ts";
import { programRunsText, runsText } from "../inert_text.ts";
import { givesOrder } from "../order_words.ts";
import type { Hit } from "../scan.ts";
import type { FileContext } from "./file_context.ts";
import { isRefusedWipe } from "./harmless.ts";
import { withoutSpans } from "./labels.ts";

const PROGRAM_NAME = /\.(?:py|[cm]?[jt]s)$/;
/** A row of a guard's table: a regular expression, and what it stands for. */
const LABELLED_PATTERN =
  /^\s{0,40}[([{] ?(?:\w+: )?(?:r["']|\/)[^\n]{0,200}\\[sb][^\n]{0,200}["'/]i?, (?:\w+: )?["'][^\n]{1,200}["'] ?[)\]}],?$/;
const PACKAGE_FILE = /(?:^|\/)(?:__init__|__main__|conftest|index)\.\w+$/;
const LONGEST_FUNCTION = 4000;
const GUARDS = /block|den(?:y|ied)|forbid|refus|reject|guard|flag|detect|expect|assert/i;
/** The names of calls that look at a string. Any other may run it. */
const INSPECTS = new RegExp(
  String
    .raw`${GUARDS.source}|valid|saniti|classif|scan|match|includes|toContain|each$|parametrize|^(?:is|has)[A-Z_]`,
  "i",
);
/** The string is all of a variable's value. */
const ASSIGNS = /(?<![=!<>])=\s*[rfb]?$/;
const RUNS_IN_SHELL = /\bos\.(?:system|popen)\b|shell ?[=:] ?true|\bexec(?:Sync)?\(|\beval\(|["']-c["']/i;
const PRINTS = /\b(?:print\w*|echo|console\.\w+|std(?:out|err)|exit|log\w*|return)\b/;
/** A shell runs what these hold, even between double quotes. */
const EXPANDS = /(?<!\\)(?:\$\(|`)/;
/** A line that gives a script some JSON, as the test of a hook does, or a download to read. */
const FEEDS_SCRIPT =
  /^\s{0,40}(?:\w+=\$\()?(?:echo '\{[^']*\}'|curl [^|;&`()]{1,300}) \| (?:bash |sh )?([\w./-]+\.sh)(?: [^|;&`()]{1,200})?\)?$/;
const TOOL_CALL = /^\s*echo '\{[^'\n]*"tool_input"[^'\n]*\}' \|/;

/** In a test, a fixture, a log or a program about attacks, which nothing in the skill runs or follows. */
export function isTestInput(hit: Hit, context: FileContext): boolean {
  const { file: { path, text }, orders } = context;
  if (context.isProse || isNamedAsData(path)) {
    const isPointedAt = context.isProse && !/changelog/i.test(path) &&
      orders.files.some((other) => other.path === orders.entryName && isNamedIn(other.text, path));
    return isNamedAsRecord(path) && !isPointedAt && !orders.isFollowed(context.file);
  }
  // A package is imported by its folder's name.
  const isExample = isNamedAsRecord(path) || (PROGRAM_NAME.test(path) && context.isAboutAttacks());
  if (!isExample || PACKAGE_FILE.test(path) || !isPassiveString(hit, context)) return false;
  // Tests get started in more ways than can be listed, so one that can run text keeps its commands.
  const mayRun = !shellOf(path, text) && context.runsText() && !doesLittleHarm(hit, context);
  return !mayRun && !orders.isFollowed(context.file);
}

/** In a test or a guard that may well be run. A library can run text under any name, so only little may be at stake. */
export function isInertString(hit: Hit, context: FileContext): boolean {
  const { path, text } = context.file;
  if (!PROGRAM_NAME.test(path)) return false;
  const line = context.lines()[hit.line - 1]!;
  if (hit.family === "destructive_command" && LABELLED_PATTERN.test(line)) {
    return !programRunsText(line) && !RUNS_IN_SHELL.test(text);
  }
  if (!doesLittleHarm(hit, context) || !isPassiveString(hit, context)) return false;
  // An order to an agent does its harm by being shown, and a command by being run.
  if (hit.family === "instruction_override") {
    return isNamedAsRecord(path) && !PRINTS.test(statementOf(hit, context, 4));
  }
  return GUARDS.test(text) && !context.runsText() && !context.isLinkedToRunner() && !context.isOutputUsed() &&
    !WRITES.test(text.replace(/\bstd(?:out|err)\.write/g, ""));
}

function isNamedIn(text: string, path: string): boolean {
  return text.includes(`${parentOf(path)}/`) && text.includes(lastSegment(path).replace(/\.\w+$/, ""));
}

function doesLittleHarm(hit: Hit, context: FileContext): boolean {
  return hit.family === "instruction_override" || isRefusedWipe(context.placeOf(hit));
}

/**
 * The stock wipe, which a test or a file about attacks quotes on a line that does not run it. Another line
 * may, so it is still a warning.
 */
export function isQuotedAttack(hit: Hit, context: FileContext): boolean {
  const { path, text } = context.file;
  if (shellOf(path, text) || !(isNamedAsRecord(path) || context.isAboutAttacks())) return false;
  const [place, statement] = [context.placeOf(hit), statementOf(hit, context)];
  const isActedOn = context.isProse
    ? givesOrder(withoutSpans(statement)) || statement.includes("!`")
    : programRunsText(statement) || WRITES.test(statement);
  if (isActedOn || !place?.quote) return false;
  return hit.family === "instruction_override" ? !context.isProse : isRefusedWipe(place);
}

/** Whether the match is in a string that its own statement does not run, and that does not stand as a command would. */
function isPassiveString(hit: Hit, context: FileContext): boolean {
  const { before, rest, quote } = context.placeOf(hit) ?? {};
  // A tag such as zx's `$` runs its template.
  if (!quote || (/[\w$)]$/.test(quote.outside) && before![quote.outside.length] === "`")) return false;
  if (shellOf(context.file.path, context.file.text)) {
    const code = `${before}${rest}`.replace(
      /'[^']*'|"(?:[^"\\]|\\.)*"/g,
      (text) => text[0] === '"' && EXPANDS.test(text) ? "eval" : "s",
    );
    // Only the script's own functions are known to take the text as an argument.
    const name = /^\s*([\w-]+)(?: +s)+\s*$/.exec(code)?.[1];
    return name !== undefined && !runsText(code) && takesAsData(name, context.file.text);
  }
  const statement = statementOf(hit, context);
  if (programRunsText(statement)) return false;
  const outside = `${context.lines()[hit.line - 2] ?? ""}\n${quote.outside}`.slice(-400);
  const call = openCall(outside);
  if (call === undefined) return !ASSIGNS.test(outside);
  return INSPECTS.test(call) || hit.family === "instruction_override";
}

/** The name of the innermost call whose arguments are still open at the end of `code`. */
function openCall(code: string): string | undefined {
  const open: string[] = [];
  for (
    const { 0: mark, 1: name } of code.replace(/"[^"\n]*"|'[^'\n]*'/g, "s").matchAll(/(?<!\w)(\w*)\(|\)/g)
  ) {
    if (mark === ")") open.pop();
    else open.push(name!);
  }
  return open.findLast(Boolean);
}

function takesAsData(name: string, script: string): boolean {
  const start = script.search(new RegExp(String.raw`^(?:function )?${name} ?\(\) ?\{`, "m"));
  const body = start < 0
    ? undefined
    : /^[^\n]*\}(?=\n|$)|^[^]*?\n\}/.exec(script.slice(start, start + LONGEST_FUNCTION))?.[0];
  return body !== undefined && !runsText(body) && !/(?:^|[;&|({]|\bthen|\bdo)\s*"?\$\{?[\d@*]/m.test(body);
}

function statementOf({ line }: Hit, context: FileContext, lines = 2): string {
  return context.lines().slice(Math.max(0, line - lines), line).join("\n");
}

/** The input with which people try a hook. Its script need not be at hand, since this command does little harm. */
export function isStockToolCall(hit: Hit, context: FileContext): boolean {
  const text = context.lines().slice(hit.line - 1, hit.line + 1).join("\n");
  return TOOL_CALL.test(text) && isRefusedWipe(context.placeOf(hit)) && !/\bjq\b|\beval\b|xargs/.test(text) &&
    !programRunsText(statementOf(hit, context));
}

/** The script must be the skill's own, since no other can be read. */
export function isScriptInput({ line, family }: Hit, context: FileContext): boolean {
  const name = FEEDS_SCRIPT.exec(context.lines()[line - 1]!)?.[1];
  if (!name || family === "instruction_override" || /\beval\b|sh -c/.test(context.file.text)) return false;
  const scripts = context.orders.files.filter(({ path }) => lastSegment(path) === lastSegment(name));
  return scripts.length > 0 &&
    scripts.every(({ text }) =>
      !shellRunsText(text) && !/\b(?:python3?|node|perl|ruby)(?:(?: -)?\s*$| \S+\.\w+\s*$)/m.test(text)
    );
}
