import assert from "node:assert/strict";
import * as fc from "fast-check";
import { compileRegex, InvalidPattern, searchLines, UnsupportedPattern, wildcardRegex } from "./mod.ts";

const joined = (parts: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength }).map((chosen) => chosen.join(""));
const SHARED = [
  "a",
  "b",
  "A",
  " ",
  ".",
  "*",
  "^",
  "$",
  "[^a]",
  "[[:space:]]",
  "[a-b]",
  "\\s",
  "\\S",
  "\\w",
  "\\W",
  "\\b",
  "\\.",
];
const PIECES = {
  pcre: [
    ...SHARED,
    ..."()|+?",
    "(?:",
    "(?=",
    "(?!",
    "(?<!a)",
    "(?>",
    "(?i)",
    "(?i:",
    "++",
    "*?",
    "{2}",
    "\\h",
    "\\D",
    "\\K",
    "\\Q.*\\E",
    "[\\S]",
    "\\n",
  ],
  extended: [
    ...SHARED.filter((piece) => piece !== "*"),
    "a*",
    "b+",
    "(a|b)",
    "(a)\\1",
    "|",
    ".?",
    "a{2}",
    "\\<",
    "[\\]",
  ],
  basic: [...SHARED, "\\(a\\|b\\)", "a\\+", "+", "?", "|", "(", "a\\{2\\}", "{"],
};
const LINES = [
  "",
  "a",
  "b",
  "A",
  "aa",
  "ab",
  "a b",
  " ",
  "\t",
  "ba.",
  ".*",
  "a+",
  "(a|b",
  "\\",
  "é",
  "Ab A",
  "*a",
];
const hasGnuGrep = new Deno.Command("grep", { args: ["-P", "x", "/dev/null"] }).outputSync().code === 1;

function tryCompile(pattern: string, dialect, options = {}) {
  try {
    return compileRegex(pattern, dialect, options);
  } catch (error) {
    assert.ok(error instanceof InvalidPattern || error instanceof UnsupportedPattern, String(error));
    return error;
  }
}

for (const [dialect, flag] of [["pcre", "-P"], ["extended", "-E"], ["basic", "-G"]]) {
  Deno.test(
    `${dialect} patterns select the lines that GNU grep selects`,
    { ignore: !hasGnuGrep },
    async () => {
      const file = Deno.makeTempFileSync();
      // What GNU grep makes of a letter outside ASCII depends on its version and locale.
      const lines = LINES.filter((line) => line !== "é");
      Deno.writeTextFileSync(file, `${lines.join("\n")}\n`);
      await fc.assert(
        fc.property(joined(PIECES[dialect], 5), fc.boolean(), (pattern, ignoreCase) => {
          const regex = tryCompile(pattern, dialect, { ignoreCase });
          fc.pre(!(regex instanceof UnsupportedPattern) && !/(?:[\^$]|\\[bK])[*+?{]/.test(pattern));
          const args = [flag, ignoreCase ? "-ni" : "-n", "-e", pattern, file];
          const { code, stdout } = new Deno.Command("grep", { args, env: { LC_ALL: "C.UTF-8" } })
            .outputSync();
          assert.equal(regex instanceof InvalidPattern, code === 2);
          if (code === 2) return;
          const selected = lines.flatMap((line, at) =>
            searchLines(regex, `${line}\n`) ? [`${at + 1}:${line}\n`] : []
          );
          assert.equal(selected.join(""), new TextDecoder().decode(stdout));
        }),
        { seed: 1, numRuns: 300 },
      );
      Deno.removeSync(file);
    },
  );
}

Deno.test("searching a whole text finds a match exactly when one of its lines has one", async () => {
  await fc.assert(
    fc.property(joined(PIECES.pcre, 6), fc.subarray(LINES), (pattern, lines) => {
      const regex = tryCompile(pattern, "pcre");
      if (regex instanceof Error) return;
      const whole = searchLines(regex, lines.map((line) => `${line}\n`).join(""));
      assert.equal(whole !== undefined, lines.some((line) => line.search(regex) >= 0));
    }),
    { seed: 2, numRuns: 3000 },
  );
});

Deno.test("a wildcard longer than any path is refused", () => {
  assert.ok(wildcardRegex("[a".repeat(2048)).test("[a".repeat(2048)));
  assert.throws(() => wildcardRegex("[a".repeat(2049)), UnsupportedPattern);
});
