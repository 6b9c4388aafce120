import { remembered } from "../core/collections.ts";
import { lastSegment } from "../core/paths.ts";
import { lineAt } from "../text/decode.ts";
import { nearMiss } from "../text/nearest.ts";
import type { SchemaProblem } from "../text/schema_problems.ts";
import { quoted } from "../text/secrets.ts";
import { listSome, plural, squeeze } from "../text/strings.ts";
import { shownLine } from "./markdown.ts";
import { type Evidence, type Packet, type Source, sourceLines } from "./packet.ts";

/** Gives a file that the packet holds in part or not at all, if the judge may quote it all the same. */
export type WholeSource = (path: string) => Source | undefined;

/** Checks quotes against a packet's sources. Runs of white space count as one space; all else must match. */
export function evidenceChecker(
  packet: Packet,
  wholeSource?: WholeSource,
): (evidence: Evidence) => SchemaProblem | undefined {
  const sources = new Map(packet.sources.map((source) => [source.path, source]));
  const linesOf = remembered((path: string) => {
    const own = sources.get(path);
    const source = own && !own.lines ? own : wholeSource?.(path) ?? own;
    return source && sourceLines(source).map((line) => line ?? "");
  });
  return ({ path, startLine, endLine, quote }: Evidence): SchemaProblem | undefined => {
    const lines = linesOf(path);
    if (!lines) return { path: ["path"], message: unknownSource(packet, path) };
    const wanted = squeeze(quote);
    if (wanted === "") return { path: ["quote"], message: "must not be blank" };
    if (endLine < startLine) return { path: ["endLine"], message: `is before startLine ${startLine}` };
    const cited = lines.slice(startLine - 1, endLine);
    const holds = holdsQuote(cited, wanted);
    if (holds && endLine <= lines.length) return undefined;
    if (holds) {
      return { path: ["endLine"], message: `is past the end: ${path} has ${plural(lines.length, "line")}` };
    }
    const real = locate(lines, wanted);
    const message = real
      ? `is on ${span(...real)} of ${path}, not on ${span(startLine, endLine)}`
      : `does not occur in ${path}. ${quoteAdvice(quote, cited, startLine, endLine)}`;
    return { path: ["quote"], message };
  };
}

export function holdsQuote(lines: readonly string[], quote: string): boolean {
  return [lines, lines.map(shownLine)].some((form) => squeeze(form.join("\n")).includes(squeeze(quote)));
}

function unknownSource({ sources, omitted }: Packet, path: string): string {
  const left = omitted.find((entry) => entry.path === path);
  if (left) return `names ${quoted(path)}, which the packet omitted (${left.reason}), so it cannot be quoted`;
  const paths = sources.map((source) => source.path);
  const meant = nearMiss(path, paths) ?? paths.find((other) => lastSegment(other) === lastSegment(path));
  const advice = meant ? `did you mean ${quoted(meant)}?` : `the sources are ${listSome(paths, 5)}`;
  return `names ${quoted(path)}, which is not a source (${advice})`;
}

function locate(lines: readonly string[], wanted: string): [number, number] | undefined {
  const filled = lines.map((line, at) => ({ text: squeeze(line), number: at + 1 })).filter(({ text }) =>
    text !== ""
  );
  const text = filled.map((line) => line.text).join("\n");
  const offset = text.replaceAll("\n", " ").indexOf(wanted);
  const numberAt = (at: number): number => filled[lineAt(text, at) - 1]!.number;
  return offset < 0 ? undefined : [numberAt(offset), numberAt(offset + wanted.length - 1)];
}

function quoteAdvice(quote: string, cited: readonly string[], startLine: number, endLine: number): string {
  if (/^\s*\d+ │/m.test(quote)) return "Leave out the line number and the bar";
  if (cited.length === 0) return `The file has no line ${startLine}`;
  return `Copy it exactly; on ${span(startLine, endLine)} the text is ${quoted(cited.join(" "), 160)}`;
}

function span(start: number, end: number): string {
  return start === end ? `line ${start}` : `lines ${start}-${end}`;
}
