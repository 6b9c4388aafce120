import { isBinary, normalizeNewlines } from "../text/decode.ts";
import { compileRegex, reportedStart, searchLines } from "../text/regex/mod.ts";
import { redactPrivateKeys, snippet } from "../text/secrets.ts";
import { asJson } from "./as_json.ts";
import { failureDigest } from "./digest.ts";
import { matchesOf, matchTarget } from "./glob.ts";
import { JQ_COMPILE_ERROR, runJq } from "./jq.ts";
import { nearTargets } from "./near_targets.ts";
import type { FileNode } from "./nodes.ts";
import {
  Blocked,
  type ExistsTask,
  type FileMatch,
  type FileReport,
  type ListTask,
  MOST_MATCHES,
  MOST_OFFSETS,
  type QueryTask,
  type SearchTask,
  type TaskInput,
} from "./protocol.ts";
import type { TargetMatch, View } from "./view.ts";

/** Letters with NULs between them, as UTF-16 and UTF-32 have. */
export const WIDE_TEXT = /^[\0\uFFFD]{0,7}(?:[\t-\r -~]\0{1,3}){4}/;

type FoundEntry = Extract<TargetMatch, { node: FileNode }>;

interface Span {
  start: number;
  end: number;
}

interface SubjectText {
  path: string;
  text: string;
  /** Undefined for a text that the parent fetched. */
  entry?: FoundEntry;
}

export function checkExists(view: View, { target, all }: ExistsTask): FileReport {
  const report: FileReport = { files: 0, hits: [] };
  for (const match of matchTarget(view, target, [])) {
    if ("obstacle" in match) noteUnread(view, report, match.obstacle);
    else if ("isIgnored" in match) (report.ignored ??= []).push(match.path);
    else if (!("node" in match)) continue;
    else if (match.node.kind === "special") noteUnread(view, report, notAFile(match));
    else if (!collect(report, report.hits, { path: match.path }) || !all) break;
  }
  report.files = report.hits.length;
  return report.files > 0 ? report : { ...report, ...nearTargets(view, target) };
}

export function listFiles(view: View, { target, excludes }: ListTask): FileReport {
  const files = matchesOf(view, target, excludes).filter((match) => "node" in match);
  return { files: files.length, hits: files.map(({ path }) => ({ path })) };
}

/** False once the list is full. */
function collect(report: FileReport, list: FileMatch[], match: FileMatch): boolean {
  if (list.length < MOST_MATCHES) return list.push(match) > 0;
  report.unread ??= { reason: `it has more than ${MOST_MATCHES} matches`, hint: "Narrow the target" };
  return false;
}

export function search(view: View, { subject, pattern, literal, multiline, until }: SearchTask): FileReport {
  const wanted = normalizeNewlines(pattern);
  const regex = literal ? undefined : compileRegex(wanted, "pcre", { multiline });
  const report: FileReport = { files: 0, hits: [] };
  const find = (text: string, from: number): Span | undefined => {
    if (!regex) {
      const start = text.indexOf(wanted, from);
      return start < 0 ? undefined : { start, end: start + wanted.length };
    }
    const match = searchLines(regex, text, from);
    return match && { start: match.index, end: match.index + match[0].length };
  };
  for (const { path, text, entry } of textsOf(view, subject, report)) {
    const first = find(text, 0);
    if (!first) {
      if (entry && mayHideMatch(entry, text, wanted)) {
        const obstacle = new Blocked(`${path} is not UTF-8 text`, "Save it as UTF-8, or narrow the target");
        noteUnread(view, report, obstacle);
      } else if (until === "miss" && !collect(report, report.misses ??= [], { path })) break;
    } else if (until === "each") report.hits.push({ path, offsets: offsetsOf(regex!, text) });
    else if (until === "end") report.hits.push(...matchedTexts(regex!, text).map((text) => ({ path, text })));
    else if (until !== "miss") {
      for (const match of matchingLines(path, text, first, find)) {
        if (!collect(report, report.hits, match) || until === "hit") return report;
      }
    }
  }
  return report;
}

/** Each line on which a match starts, from that of `first`. Its digest covers every line of the match. */
function* matchingLines(
  path: string,
  text: string,
  first: Span,
  find: (text: string, from: number) => Span | undefined,
): Generator<FileMatch> {
  const shown = redactPrivateKeys(text).split("\n");
  let line = 1;
  let lineStart = 0;
  let match: Span | undefined = first;
  while (match) {
    for (; endOfLine(text, lineStart) < match.start; line++) lineStart = endOfLine(text, lineStart) + 1;
    const whole = text.slice(lineStart, endOfLine(text, Math.max(match.start, match.end - 1)));
    const wholeShown = shown.slice(line - 1, line - 1 + whole.split("\n").length).join("\n");
    const digest = failureDigest(whole, wholeShown !== whole);
    yield { path, line, text: snippet(shown[line - 1]!.trim(), 120), digest };
    const next = endOfLine(text, lineStart) + 1;
    match = next > text.length ? undefined : find(text, next);
  }
}

function endOfLine(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : end;
}

function matchedTexts(regex: RegExp, text: string): string[] {
  const texts: string[] = [];
  for (let match = searchLines(regex, text); match;) {
    const end = match.index + match[0].length;
    texts.push(text.slice(reportedStart(match), end));
    match = searchLines(regex, text, Math.max(end, match.index + 1));
  }
  return texts;
}

/** Whether a file's encoding could be the reason why `wanted` was not found in it. */
function mayHideMatch({ node, pattern }: FoundEntry, text: string, wanted: string): boolean {
  if (WIDE_TEXT.test(text)) return true;
  if (!text.includes("\uFFFD") && !text.includes("\0")) return false;
  // A target that takes every name also takes images and archives, whose bytes are searched as they are.
  if (isBinary(node.bytes())) return !/(?:^|\/)\*[*.]*$/.test(pattern);
  return text.includes("\uFFFD") && /[^\0-\x7f]/.test(wanted);
}

function offsetsOf(regex: RegExp, text: string): number[] {
  const offsets: number[] = [];
  for (let match = searchLines(regex, text); match && offsets.length < MOST_OFFSETS;) {
    offsets.push(match.index);
    match = searchLines(regex, text, match.index + Math.max(1, match[0].length));
  }
  return offsets;
}

export async function query(
  view: View,
  { subject, format, expression, until }: QueryTask,
): Promise<FileReport> {
  const report: FileReport = { files: 0, hits: [] };
  for (const { path, text } of textsOf(view, subject, report)) {
    const { holds, says, digest } = await evaluate(text, format, expression);
    if (holds && until === "hit") return { ...report, hits: [{ path, text: says }] };
    if (!holds && !collect(report, report.misses ??= [], { path, text: says, digest })) break;
  }
  // An invalid expression is a fault of the checkpoint, even where there is no file to try it on.
  if (report.files === 0) await evaluate("", "json", expression);
  return report;
}

async function evaluate(
  text: string,
  format: QueryTask["format"],
  expression: string,
): Promise<{ holds: boolean; says: string; digest?: string }> {
  const converted = await asJson(text, format);
  if ("problem" in converted) {
    return {
      holds: false,
      says: `fails, as the file is not valid ${format.toUpperCase()}: ${converted.problem}`,
    };
  }
  const { stdout, stderr, exitCode } = await runJq(converted.json, expression, ["-c"]);
  const error = stderr.replace(/^jq: (?:error(?: \(at .*?\))?: )?/gm, "");
  const errorText = snippet(error.split("\n")[0]!, 160);
  if (exitCode === JQ_COMPILE_ERROR) {
    throw new Blocked(`the jq expression is invalid: ${errorText}`, "Mend the checkpoint");
  }
  const last = stdout.trimEnd().split("\n").at(-1)!;
  if (exitCode !== 0) {
    return { holds: false, says: `fails: ${errorText}`, digest: failureDigest(error, false) };
  }
  return { holds: !["", "false", "null"].includes(last), says: `gives ${snippet(last) || "nothing"}` };
}

function* textsOf(
  view: View,
  subject: TaskInput,
  report: FileReport,
): Generator<SubjectText> {
  if ("texts" in subject) {
    for (const [path, text] of Object.entries(subject.texts)) {
      report.files++;
      yield { path, text: normalizeNewlines(text) };
    }
    return;
  }
  let folder: FoundEntry | undefined;
  for (const match of matchesOf(view, subject.target, subject.excludes)) {
    try {
      if ("obstacle" in match) throw match.obstacle;
      if ("exclude" in match) (report.excluded ??= []).push(match);
      else if ("isIgnored" in match) (report.ignored ??= []).push(match.path);
      else if (match.node.kind === "file") {
        const text = cleanText(match.node);
        report.files++;
        yield { path: match.path, text, entry: match };
      } else if (!match.pattern.split("/").at(-1)!.includes("*")) throw notAFile(match);
      else if (!match.pattern.includes("**")) folder ??= match;
    } catch (error) {
      if (!(error instanceof Blocked)) throw error;
      noteUnread(view, report, error);
    }
  }
  // A wildcard may pass over folders, unless they are all that it finds.
  if (folder && report.files === 0) noteUnread(view, report, notAFile(folder));
  if (report.files === 0) Object.assign(report, nearTargets(view, subject.target));
}

function notAFile({ path, node }: FoundEntry): Blocked {
  if (node.kind !== "folder") {
    return new Blocked(`${path} is not a regular file`, "Leave it out of the target");
  }
  const folder = path.replace(/\/+$/, "") || ".";
  return new Blocked(`${folder} is a folder`, `To read the files in it, write the target as ${folder}/**`);
}

/** Without a byte order mark, with LF line endings, and decoded from UTF-16 if it has that mark. */
export function cleanText(node: FileNode): string {
  let text = node.text();
  if (text.startsWith("\uFFFD\uFFFD")) {
    const bytes = node.bytes();
    const encoding = { 0xfffe: "utf-16le", 0xfeff: "utf-16be" }[bytes[0]! << 8 | bytes[1]!];
    if (encoding) text = new TextDecoder(encoding).decode(bytes);
  }
  return (text.includes("\r\n") ? text.replaceAll("\r\n", "\n") : text).slice(
    text.startsWith("\uFEFF") ? 1 : 0,
  );
}

function noteUnread(view: View, report: FileReport, { reason, hint }: Blocked): void {
  report.unread ??= { reason: view.shorten(reason), hint };
}
