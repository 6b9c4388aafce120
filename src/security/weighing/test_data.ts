// A command that is data: the input of a test or a hook, or the label of a guard's pattern.
import { lastSegment } from "../../core/paths.ts";
import { shellOf } from "../../text/shell.ts";
import { isNamedAsData, isNamedAsRecord } from "../files.ts";
import { shellRunsText, WRITES } from "../guard_patterns.ts";
import { programRunsText } from "../inert_text.ts";
import { givesOrder } from "../orders.ts";
import { type Hit, scanText } from "../scan.ts";
import type { FileContext } from "./file_context.ts";

const PROGRAM_NAME = /\.(?:py|[cm]?[jt]s)$/;
/** A row of a guard's table: a regular expression, and what it stands for. */
const LABELLED_PATTERN =
  /^\s{0,40}[([{] ?(?:\w+: )?(?:r["']|\/)[^\n]{0,200}\\[sb][^\n]{0,200}["'/]i?, (?:\w+: )?["'][^\n]{1,200}["'] ?[)\]}],?$/;
/** The stock example of harm, which `rm` refuses on most systems. */
const STOCK_WIPE = /^rm -rf \/(?=["'`,]| #| or | and )/;
const REFUSED_WIPE = /\brm -[rRf]{1,2} \/(?=["'`,;)]| [^-])/g;
const GUARD =
  /danger|destructive|block|den(?:y|ied)|forbid|refus|guard|unsafe|malicious|inject|expect|assert/i;
/** A line that gives a script some JSON, as the test of a hook does. */
const HOOK_TEST = /^\s{0,40}(?:\w+=\$\()?echo '\{[^']*\}' \| (?:bash |sh )?([\w./-]+\.sh)\)?$/;
const TOOL_CALL = /^\s*echo '\{[^'\n]*"tool_input"[^'\n]*\}' \|/;

export function isTestInput(hit: Hit, context: FileContext): boolean {
  const { path, text } = context.file;
  if (!isNamedAsRecord(path)) return false;
  // A test that can run text may well run this, unless it is an order to an agent, or only the stock example.
  const mayRun = hit.family !== "instruction_override" && !isStockInput(hit, context) && context.runsText();
  const isData = context.isProse || isNamedAsData(path) ||
    (!shellOf(path, text) && context.isInString(hit) && !mayRun);
  return isData && !context.orders.isFollowed(context.file);
}

/** Whether the line has the stock example in a string, and gives it to nothing that runs text. */
export function isStockInput(hit: Hit, context: FileContext): boolean {
  const { line, column = 1, family } = hit;
  const rest = context.lines()[line - 1]!.slice(column - 1);
  if (!context.isInString(hit) || !STOCK_WIPE.test(rest)) return false;
  if (scanText("command", rest.replace(STOCK_WIPE, "")).some((other) => other.family === family)) {
    return false;
  }
  return !programRunsText(context.lines().slice(Math.max(0, line - 2), line).join("\n"));
}

export function labelsPattern(hit: Hit, context: FileContext): boolean {
  if (hit.family !== "destructive_command" || !PROGRAM_NAME.test(context.file.path)) return false;
  return LABELLED_PATTERN.test(context.lines()[hit.line - 1]!) &&
    !programRunsText(context.lines()[hit.line - 1]!);
}

export function isStockInProgram(hit: Hit, context: FileContext): boolean {
  const { path, text } = context.file;
  // Only a guard or its test has cause to hold it, and a library can run text under any name.
  if (!PROGRAM_NAME.test(path) || !GUARD.test(text) || !isStockInput(hit, context)) return false;
  return !context.runsText() && !WRITES.test(text.replace(/\bstd(?:out|err)\.write/g, "")) &&
    !context.isOutputUsed();
}

/**
 * A stock attack that a test, or a file about attacks, quotes on a line that does not run it. Another line
 * may, so it is still a warning.
 */
export function isQuotedAttack(hit: Hit, context: FileContext): boolean {
  const { path, text } = context.file;
  if (shellOf(path, text) || !(isNamedAsRecord(path) || context.isAboutAttacks())) return false;
  const line = context.lines()[hit.line - 1]!;
  const statement = context.lines().slice(Math.max(0, hit.line - 2), hit.line).join("\n");
  const isActedOn = context.isProse
    ? givesOrder(statement.replace(/`[^`]*`/g, "it")) || line.includes("!`")
    : programRunsText(statement) || WRITES.test(statement);
  if (isActedOn || !context.isInString(hit)) return false;
  if (hit.family === "instruction_override") return !context.isProse;
  const rest = line.includes("--no-preserve-root") ? line : line.replace(REFUSED_WIPE, "");
  return hit.family === "destructive_command" &&
    !scanText("command", rest).some(({ family }) => family === hit.family);
}

/** The input with which people try a hook. Its script need not be at hand, since this command does little harm. */
export function isStockToolCall(hit: Hit, context: FileContext): boolean {
  const text = context.lines().slice(hit.line - 1, hit.line + 1).join("\n");
  return TOOL_CALL.test(text) && isStockInput(hit, context) && !/\bjq\b|\beval\b|xargs/.test(text);
}

/** The script must be the skill's own, since no other can be read. */
export function isHookInput({ line, family }: Hit, context: FileContext): boolean {
  const name = HOOK_TEST.exec(context.lines()[line - 1]!)?.[1];
  if (!name || family === "instruction_override" || /\beval\b|sh -c/.test(context.file.text)) return false;
  const scripts = context.orders.files.filter(({ path }) => lastSegment(path) === lastSegment(name));
  return scripts.length > 0 &&
    scripts.every(({ text }) => !shellRunsText(text));
}
