// Blanks out what a program only prints, searches for or says in a comment. What is left is what it can run.
import { type Command, forEachChild, type SyntaxNode, type Word } from "unbash";
import { readShell } from "../text/shell.ts";

type Span = { pos: number; end: number };

/** The ways in which a program runs text that it holds. */
const RUNS_TEXT =
  /\b(?:eval|exec(?:Sync|File\w*|a\w*|[lv]\w{0,2}|_command|_run)?|Deno\.(?:Command|run)|check_(?:output|call)|create_subprocess\w+|plumbum|paramiko|fabric(?= import)|system(?= ?\(| as )|os\.system|popen|spawn\w*(?=\()|subprocess|child_process|pexpect|getattr|__import__|xargs|iex|invoke-expression|new Function)\b|\|&? *(?:sudo |env )?(?:\/[\w/]{1,30}\/)?(?:(?:ba|z|da|k)?sh|python3?|node|perl|ruby)\b|\b(?:ba|z|da|k)?sh +(?:-\w*[cs]\b|<)|(?:\bsource|\.) +(?:<|\/dev\/)/i;
/** What can hand a shell's printed words to a command in ways that its syntax tree does not show. */
const REROUTES_OUTPUT =
  /\b(?:eval|alias|history|fc|BASH_COMMAND|export -f|declare -f)\b|\btrap .*[|>] *[^&\s/]|\bexec +\d*[>&]|\$\{?_\b/;
const NAMES_ITSELF = /\$\{?0\b|BASH_SOURCE/;
const OWN_FOLDER_OR_NAME = /\$\((?:cd "?\$\()?(?:dirname|basename) [^)]{1,40}\)/g;
const STRINGS_AND_COMMENTS = /"""[^]{0,4000}?"""|"[^"\n]{0,400}"|'[^'\n]{0,400}'|^[ \t]*(?:#|\/\/).*/gm;
const ANY_NAME = "$";
const PRINTS = ["echo", "printf"];
const SEARCHES = ["grep", "egrep", "fgrep"];
const HARMLESS = [...PRINTS, "exit", "return", "local", "date", "shift", ":"];

const HASH_COMMENTS = /\.(?:py|rb|pl|ps1|ya?ml|toml)$/i;
const SLASH_COMMENTS = /\.(?:[cm]?[jt]sx?|go|rs|java)$/i;
const READS_OWN_TEXT =
  /(?:open|read\w*)\(.{0,40}(?:__file__|__filename|import\.meta|argv\[[01]\])|__file__\)\.(?:read|open)|getsource|\.toString\(\)\s*\.(?:match|split|replace)/;
const PRINTED_STRING =
  /(?<=^[ \t]*(?:print|console\.\w{1,9}|log(?:ger|ging)\.\w{1,9}|sys\.exit|raise \w{1,40}|throw new \w{1,40})\(\s{0,40}f?|\bre\.(?:compile|search|match)\(\s{0,40}r?)(?:"[^"\n{]{1,400}"|'[^'\n{]{1,400}')(?=\s{0,40}(?:\)|, ?(?:file=sys\.stderr|re\.)))/gm;

export function runsText(code: string): boolean {
  return RUNS_TEXT.test(code);
}

/** The same for a program that is no shell script, where a word in a string or a comment does not count. */
export function programRunsText(code: string): boolean {
  return runsText(
    code.replace(STRINGS_AND_COMMENTS, (text) => /^["'](?:node:)?child_process/.test(text) ? text : ""),
  );
}

/** Lines keep their numbers. A script that cannot be parsed, or that reads its own text, comes back whole. */
export function liveShell(code: string): string {
  const script = readShell(code);
  if (!script || script.problem) return code;
  const { comments, printed } = new ShellWalk(script.root, code);
  const live = blanked(code, [...comments, ...printed]);
  if (readsItself(live)) return code;
  return REROUTES_OUTPUT.test(live) ? blanked(code, comments) : live;
}

function readsItself(script: string): boolean {
  const lines = script.replace(OWN_FOLDER_OR_NAME, "").split("\n");
  const naming = lines.filter((line) => NAMES_ITSELF.test(line));
  if (naming.some((line) => /(?<!\|)\|(?!\|)|[$<]\(|`|(?<!2)>/.test(line))) return true;
  // Its name may be kept in a variable.
  const runsFile = (line: string): boolean =>
    /\b(?:cat|sed|awk|grep|cut|head|tail)\b/.test(line) && runsText(line);
  return naming.some((line) => /=["']?\$\{?(?:0|BASH_SOURCE)/.test(line)) && lines.some(runsFile);
}

/** The same for other languages, which are read only line by line. */
export function liveProgram(path: string, code: string): string {
  const comment = HASH_COMMENTS.test(path)
    ? /^[ \t]*#[^\n]*/gm
    : SLASH_COMMENTS.test(path)
    ? /^[ \t]*\/\/[^\n]*|^[ \t]*\/\*\*\n(?:[ \t]*\*(?!\/)[^\n]*\n){1,200}/gm
    : undefined;
  if (!comment) return code;
  // A line that looks like a comment may lie in a string, and end it.
  const spans = [...code.matchAll(comment), ...code.matchAll(PRINTED_STRING)]
    .filter(([text]) => !/"""|'''|\$[({]|#\{|\*\//.test(text))
    .map(({ 0: text, index }) => ({ pos: index, end: index + text.length }));
  const live = blanked(code, spans);
  if (!programRunsText(live)) return live;
  // It may have given `print` another meaning, but only its own text holds its comments.
  const comments = spans.filter(({ pos, end }) => /^\s*(?:# |\/\/ |\/\*\*\n)/.test(code.slice(pos, end)));
  return READS_OWN_TEXT.test(code) ? code : blanked(code, comments);
}

function blanked(code: string, spans: readonly Span[]): string {
  let text = "";
  for (const { pos, end } of spans.toSorted((a, b) => a.pos - b.pos)) {
    if (pos < text.length) continue;
    text += code.slice(text.length, pos) + code.slice(pos, end).replace(/[^\n]/g, " ");
  }
  return text + code.slice(text.length);
}

class ShellWalk {
  readonly comments: Span[];
  readonly printed: Word[];
  readonly #functions = new Map<string, SyntaxNode[]>();
  readonly #tokens: Span[] = [];
  readonly #calls: Command[] = [];
  /** The nodes whose output goes to a pipe, a file or another command. */
  readonly #captured = new Set<SyntaxNode>();
  readonly #capturedNames = new Set<string>();

  constructor(root: SyntaxNode, code: string) {
    this.#collect(root);
    this.#markCaptured(root, false);
    // A set's loop also visits what is added while it runs.
    for (const name of this.#capturedNames) {
      for (const body of this.#functions.get(name) ?? []) this.#markCaptured(body, true);
      // A name that is only known at run time may be that of any function.
      if (name === ANY_NAME) { for (const known of this.#functions.keys()) this.#capturedNames.add(known); }
    }
    const own = [...this.#functions].filter(([, bodies]) => bodies.every(onlyPrints)).map(([name]) => name);
    const printers = new Set(HARMLESS.some((name) => this.#functions.has(name)) ? [] : [...PRINTS, ...own]);
    this.printed = this.#calls.flatMap((call) => this.#inertWords(call, printers));
    const between = blanked(code, this.#tokens);
    this.comments = Array.from(between.matchAll(/#[^\n]*/g), ({ 0: text, index }) => ({
      pos: index,
      end: index + text.length,
    }));
  }

  #collect(node: SyntaxNode): void {
    if (/^(?:Word|Assignment|HereDocBody|HereDocDelimiter|Arithmetic\w+)$/.test(node.type)) {
      this.#tokens.push(node);
      return;
    }
    if (node.type === "Command") this.#calls.push(node);
    if (node.type === "Function") {
      const bodies = this.#functions.get(node.name.value) ?? [];
      bodies.push(node.body);
      this.#functions.set(node.name.value, bodies);
    }
    forEachChild(node, (child) => this.#collect(child));
  }

  #markCaptured(node: SyntaxNode, isCaptured: boolean): void {
    if (this.#captured.has(node)) return;
    const captures = isCaptured || capturesOutput(node);
    if (captures) {
      this.#captured.add(node);
      if (node.type === "Command" && node.name) {
        this.#capturedNames.add(/[$`]/.test(node.name.text) ? ANY_NAME : node.name.value);
      }
    }
    forEachChild(node, (child) => this.#markCaptured(child, captures));
  }

  #inertWords(call: Command, printers: ReadonlySet<string>): Word[] {
    const name = call.name?.value ?? "";
    const words = call.args.filter((arg): arg is Word => arg.type === "Word");
    const isPlain = ({ text }: Word): boolean =>
      /^'[^']*'$/.test(text) || !/\$\(|[<>]\(|(?<!\\)`|\\\\`|\$\{(?: |\w+:?=)/.test(text);
    if (SEARCHES.includes(name) && !this.#functions.has(name)) {
      const pattern = words.find(({ text }) => !text.startsWith("-"));
      const printsMatch = words.some(({ text }) => /^-\w*o|^--only/.test(text));
      return pattern && /^["']/.test(pattern.text) && isPlain(pattern) && !printsMatch ? [pattern] : [];
    }
    const setsVariable = words[0]?.value.startsWith("-v") ?? false;
    return printers.has(name) && !this.#captured.has(call) && !setsVariable ? words.filter(isPlain) : [];
  }
}

function capturesOutput(node: SyntaxNode): boolean {
  if (node.type === "Pipeline") return node.commands.length > 1;
  if (node.type === "Command" || node.type === "Redirected") {
    return node.redirects.some((redirect) =>
      redirect.type === "Redirect" && redirect.operator !== "<" &&
      !/^(?:[12]|\/dev\/(?:null|stderr))$/.test(redirect.target?.value ?? "")
    );
  }
  return ["CommandExpansion", "ProcessSubstitution", "Coproc"].includes(node.type);
}

/** Whether a function, such as `die`, does nothing with its arguments but show them. */
function onlyPrints(node: SyntaxNode): boolean {
  if (node.type === "Function" || node.type === "Assignment") return false;
  if (node.type !== "CommandExpansion" && capturesOutput(node)) return false;
  if (
    node.type === "Command" && (!HARMLESS.includes(node.name?.value ?? "") || node.args[0]?.text === "-v")
  ) {
    return false;
  }
  let holds = true;
  forEachChild(node, (child) => holds &&= onlyPrints(child));
  return holds;
}
