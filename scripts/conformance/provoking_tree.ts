// A tree that is generated from the content checks themselves: for each, a file that its target names
// and a line drawn from its pattern. The real tools still say whether the line matches.
import * as fc from "fast-check";
import { expandBraces } from "../../src/sandbox/target.ts";
import { compileRegex } from "../../src/text/regex/mod.ts";
import type { RealCheck } from "../lib/real_tools.ts";

const LOOKAROUND = /\(\?<?[=!](?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*\)|\\[bB]/g;

/** With `nearMisses`, each line loses or changes one character, which tests the edges of its pattern. */
export async function provokingFiles(
  checks: readonly RealCheck[],
  nearMisses: boolean,
): Promise<Record<string, string>> {
  const files: Record<string, string> = {};
  for (const [seed, { check }] of checks.entries()) {
    if (check.kind !== "search") continue;
    const line = check.literal ? check.pattern : await drawLine(check.pattern, check.multiline, seed);
    if (line === undefined) continue;
    const at = seed * 7 % line.length;
    const path = expandBraces(check.target)[0]!.replaceAll("**", "deep").replaceAll("*", "Sample");
    files[path] = `${files[path] ?? ""}${
      nearMisses ? line.slice(0, at) + ["", " ", "X"][seed % 3] + line.slice(at + 1) : line
    }\n`;
  }
  return files;
}

async function drawLine(pattern: string, multiline: boolean, seed: number): Promise<string | undefined> {
  const regex = compileRegex(pattern, "pcre", { multiline });
  // The generator knows no lookaround, named group or reference; and only printable ASCII is wanted.
  const simple = regex.source.replace(LOOKAROUND, "").replace(/\?<g\d+>|\\k<g\d+>/g, "")
    .replaceAll("[^", "[^\\u{0}-\\u{1f}\\u{7f}-\\u{10ffff}");
  // An empty set, as for \n in a search by line, matches nothing.
  if (simple.includes("[]")) return undefined;
  const lines = await fc.sample(fc.stringMatching(new RegExp(`^${simple}$`, "u"), { size: "xsmall" }), {
    seed,
    numRuns: 12,
  });
  // A final CR would make a CRLF, which checkpoints read as LF and grep does not.
  return lines.find((line) => !line.includes("\r") && line.search(regex) >= 0);
}
