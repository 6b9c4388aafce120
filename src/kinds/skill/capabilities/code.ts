// Hands a script, or the code in a page, to the reader of its language.
import { SourceFile } from "../../../engine/source_file.ts";
import { type CodeBlock, isProse, type Line, type Markdown } from "../../../text/markdown.ts";
import { maskCodeSpans } from "../../../text/markdown_inline.ts";
import { shellOf } from "../../../text/shell.ts";
import type { CodeContext, NestedReader, Sighting } from "./capability.ts";
import type { ProgramLanguage } from "./literals.ts";
import { readProgram } from "./program.ts";
import { ShellReader } from "./shell.ts";
import { hostMeantBy } from "./values.ts";

export type Language = ProgramLanguage | "shell" | "powershell";

/** By a file's extension, a fence's language or an interpreter's name. */
const LANGUAGES: readonly [Language, RegExp][] = [
  ["shell", /^(?:(?:ba|z|da|k|fi)?sh|shell(?:script)?|eval|command|!)$/],
  ["python", /^(?:pyw?|python[\d.]*|uv)$/],
  ["javascript", /^(?:[cm]?[jt]sx?|javascript|typescript|node|bun|deno|ts-node)$/],
  ["powershell", /^(?:psm?1|powershell|pwsh|bat|cmd)$/],
  ["ruby", /^(?:rb|ruby)$/],
];
const MAX_NESTING = 2;
/** A fenced program with none of these has no capability, and is not read. */
const PROGRAM_CUE =
  /:\/\/|env|home|["'`](?:~|\/[a-z]+\/)|host|server|connect|smtp|imap|ftp|cred|secret|token|auth|cookie|\.(?:pem|p12|\w*rc|ssh|kube|docker|pgpass)\b|install|["'`](?:-m|pip|np[mx]|uv|git|curl|wget)|subprocess|exec|spawn|system|popen|\brun|# \/\/\/|(?:npm|jsr):/i;
/** The same for commands. A path or an address may also come from a variable that another block has set. */
const COMMAND_CUE =
  /:\/\/|[~@]|[A-Z]:[\\/]|\/(?:etc|usr|opt|var|root|home|srv|s?bin|lib|boot|dev\/(?:tcp|udp)|Users|Library|Applications|System|Volumes)|\.(?:env|pem|p12|\w*rc|ssh|kube|docker|pgpass)\b|key|token|secret|pass|cred|auth|cookie|install|\b(?:add|i|ci|get|pull|require|create|exec|dlx|npx|bunx|uvx?|pipx|pacman|op|curl|wget|https?|xh|irm|iwr|ssh|scp|sftp|rsync|nc|ncat|telnet|ping|dig|nslookup|clone|crontab|config|chmod|tar|unzip) |\b(?:Invoke|Export)-|-(?:Content|Item|File)\b|\$\{?\w/i;
/** Most lines of PowerShell use a variable, so only these are worth a parse. */
const POWERSHELL_CUE =
  /:\/\/|~|[A-Z]:\/|\$\{|\$HOME|^\w+=|\.env|install|\b(?:Invoke|Export)-|-(?:Content|Item|File)\b|\b(?:irm|iwr|curl|wget|git|ssh|scp|np[mx]|pnpm|yarn|uvx?|dotnet|python|copy|mkdir|rm|cp|mv|cat)\b|>/i;
/** In prose, and in a block that names no language, only these start a command. */
const KNOWN_COMMAND =
  /^\s*(?:[$>] |(?:sudo|export|curl|wget|git|ssh|scp|rsync|nc|crontab|pip[\dx]?|uvx?|python3?|node|npm|npx|pnpm|yarn|bunx?|deno|brew|apt(?:-get)?|dnf|yum|conda|gem|cargo|go|dotnet|docker|winget|choco|claude|gh|(?:ba|z)?sh|source|cat|echo|printf|tee|cp|mv|ln|rm|mkdir|touch|sed|irm|iwr|(?:Invoke|Install)-\w+) |[A-Z_]+=\S+ \w|[\w./-]+ .*\$\{?[A-Z])/;
const FORBIDS = /\b(?:never|don't|do not|avoid|instead of|rather than)(?: (?:run|use|call|ever))?:?[ *]*$/i;

function languageNamed(name: string): Language | undefined {
  return LANGUAGES.find(([, names]) => names.test(name))?.[0];
}

/** Undefined for a file that is no script, or one in another language. */
export function languageOf(path: string, text: string): Language | undefined {
  if (shellOf(path, text)) return "shell";
  const interpreter = /^#!.{0,80}?\b(python[\d.]*|uv|node|bun|deno|tsx|ruby|pwsh)\b/.exec(text)?.[1];
  return languageNamed(interpreter ?? /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "");
}

/** A host of `UNKNOWN` alone marks a request whose address the code does not show. */
export function readCode(code: string, language: Language, given: Partial<CodeContext> = {}): Sighting[] {
  const context = { readNested: nestedAt(0), ...given };
  if (isProgram(language)) return readProgram(code, language, context);
  const shell = new ShellReader(context);
  if (language === "shell") shell.read(code);
  else shell.readLines(linesLike(POWERSHELL_CUE, powerShellAsShell(code)));
  return shell.found;
}

function isProgram(language: Language | undefined): language is ProgramLanguage {
  return language !== undefined && language !== "shell" && language !== "powershell";
}

function nestedAt(depth: number): NestedReader {
  return (interpreter, code) =>
    depth < MAX_NESTING
      ? readCode(code, languageNamed(interpreter)!, { readNested: nestedAt(depth + 1) })
      : [];
}

/** A line of PowerShell is near enough to one of Bash that the same reader finds its commands. */
function powerShellAsShell(code: string): string {
  return code
    .replace(/<#[^]*?(?:#>|$)|@"\n[^]*?(?:\n"@|$)|@'\n[^]*?(?:\n'@|$)/g, (text) => text.replace(/.+/g, ""))
    .replaceAll("\\", "/").replaceAll("`\n", "\\\n").replace(/`./g, "")
    .replace(/^[ \t]*\$env:(\w+) *= */gim, "export $1=")
    .replace(
      /\$\{?env:(\w+)\}?|%([A-Z_]+)%|GetEnvironmentVariable\(["'](\w+)["']/gi,
      (_, a, b, c) => `\${${a ?? b ?? c}}`,
    )
    .replace(/\(?Join-Path "?([^\s"]+)"? ["']?([^\s"')]+)["']?\)?/g, '"$1/$2"')
    .replace(/^[ \t]*(?:\[\w+\] ?)?\$?(?:script:)?(\w+) *= *(?=["'$])/gm, "$1=")
    .replace(/^[ \t]*\$\w+ *= */gm, "")
    .replace(/\(New-Object [\w.]*WebClient\)\.Download\w+/gi, "curl ")
    .replace(/\$\([^()\n]{0,80}\)/g, "*")
    .replace(/\$\{\w+\}|[(){}]/g, (mark) => mark.length > 1 ? mark : " ");
}

/** The fenced blocks and the code spans of a page. Its prose and its links are no commands. */
export function readPage({ lines, codeBlocks }: Markdown): Sighting[] {
  const shell = new ShellReader({ readNested: nestedAt(0) }, true);
  const found: Sighting[] = [];
  for (const block of codeBlocks) {
    const language = languageNamed(block.language);
    const isPlain = /^(?:|text|txt|plaintext|console|terminal|shell-session)$/.test(block.language);
    if (!language && !isPlain) continue;
    const code = textOf(block);
    if (!(isProgram(language) ? PROGRAM_CUE : COMMAND_CUE).test(code)) continue;
    if (language === "shell") shell.read(withoutPlaceholders(code), block.line + 1);
    else if (!language) shell.readLines(withoutPlaceholders(linesLike(KNOWN_COMMAND, code)), block.line + 1);
    else for (const one of readCode(code, language)) found.push({ ...one, line: block.line + one.line });
  }
  const fenced = new Set(codeBlocks.flatMap(({ body }) => body));
  const indented = lines.filter((line) => line.kind === "code" && !fenced.has(line));
  for (const { content, number } of [...indented, ...codeSpans(lines)]) {
    if (KNOWN_COMMAND.test(content) && COMMAND_CUE.test(content)) {
      shell.read(withoutPlaceholders(content), number);
    }
  }
  return withoutReserved([...found, ...shell.found]).sort((a, b) => a.line - b.line);
}

/** For a page or a template, whose reader puts in a host of their own. */
export function withoutReserved(found: readonly Sighting[]): Sighting[] {
  return found.flatMap((one) => {
    const [start = "", ...rest] = one.value.split("/");
    const isAddress = one.kind === "host" || (one.kind === "installs" && rest.length > 0);
    if (!isAddress) return [one];
    const host = hostMeantBy(start);
    return host === undefined ? [] : [{ ...one, value: [host, ...rest].join("/") }];
  });
}

function textOf({ body }: CodeBlock): string {
  return body.map(({ content }) => content).join("\n");
}

/** The other lines are left empty. */
function linesLike(pattern: RegExp, code: string): string {
  return code.split(/(?<!\\)\n/).map((text) => pattern.test(text) ? text : text.replace(/.+/g, ""))
    .join("\n");
}

/** A shell would take `<name>` for two redirections. */
function withoutPlaceholders(code: string): string {
  return code.replace(/(?<!<)<[A-Za-z][\w |./:@-]{0,60}(?<! )>/g, "*");
}

function* codeSpans(lines: readonly Line[]): Iterable<Pick<Line, "content" | "number">> {
  const paragraphs: Line[][] = [];
  for (const line of lines.filter((line) => isProse(line) || line.kind === "comment")) {
    if (line.continues && paragraphs.length > 0) paragraphs.at(-1)!.push(line);
    else paragraphs.push([line]);
  }
  for (const paragraph of paragraphs) {
    if (!paragraph.some(({ content }) => content.includes("`"))) continue;
    const text = paragraph.map(({ content }) => content).join("\n");
    const file = new SourceFile("", text);
    // With the lines joined by spaces, a span that wraps is masked as one piece.
    const joined = text.replaceAll("\n", " ");
    for (const { 0: span, index } of maskCodeSpans(joined, "\0").matchAll(/\0+/g)) {
      if (FORBIDS.test(joined.slice(Math.max(0, index - 30), index))) continue;
      const content = joined.slice(index, index + span.length).replace(/^`+|(?<!`)`+$/g, "");
      yield { content, number: paragraph[0]!.number + file.position(index).line - 1 };
    }
  }
}
