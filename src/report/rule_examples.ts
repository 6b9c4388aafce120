// A rule's examples as a reader needs them: only the files that differ, and of a long one only where it does.
import type { ExampleFiles, RuleInfo } from "../engine/rule.ts";
import { redact } from "../text/secrets.ts";
import { clip, splitLines } from "../text/strings.ts";
import { plain } from "./terminal.ts";

export interface ShownExample {
  title: string;
  files: { path: string; lines: string[] }[];
}

const MOST_LINES = 24;
const LINES_BEFORE = 8;
const LONGEST_LINE = 200;

export function shownExamples({ examples }: Pick<RuleInfo, "examples">): ShownExample[] {
  if (!examples) return [];
  const { bad, good } = examples;
  return [{ title: "Reported", files: excerpts(bad, good) }, {
    title: "Not reported",
    files: excerpts(good, bad),
  }];
}

/** As blocks of Markdown. `heading` is the mark before each title, such as "##". */
export function exampleBlocks(rule: Pick<RuleInfo, "examples">, heading: string): string[] {
  return shownExamples(rule).flatMap(({ title, files }) => [
    `${heading} ${title}`,
    ...files.flatMap(({ path, lines }) => {
      const fence = lines.some((line) => line.includes("```")) ? "`````" : "```";
      return [`\`${path}\``, [`${fence}text`, ...lines, fence].join("\n")];
    }),
  ]);
}

function excerpts(files: ExampleFiles, others: ExampleFiles): ShownExample["files"] {
  const differing = Object.keys(files).filter((path) => files[path] !== others[path]);
  // If the examples differ by a file that this one lacks, all of it is the point.
  return (differing.length > 0 ? differing : Object.keys(files)).map((path) => {
    const lines = splitLines(redact(files[path]!));
    const otherLines = splitLines(redact(others[path] ?? ""));
    const firstDifference = lines.findIndex((line, at) => line !== otherLines[at]);
    const start = lines.length <= MOST_LINES ? 0 : Math.max(0, firstDifference - LINES_BEFORE);
    const shown = lines.slice(start, start + MOST_LINES).map((line) => plain(clip(line, LONGEST_LINE)));
    return {
      path,
      lines: [...start > 0 ? ["…"] : [], ...shown, ...start + MOST_LINES < lines.length ? ["…"] : []],
    };
  });
}
