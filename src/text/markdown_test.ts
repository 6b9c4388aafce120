import assert from "node:assert/strict";
import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import { readMarkdown } from "./markdown.ts";
import { linksOf, maskCodeSpans } from "./markdown_inline.ts";

const oracle = new MarkdownIt("commonmark", { html: false });
const read = (text: string) => readMarkdown(text.split("\n"));
const joined = (parts: string[], maxLength: number, separator = "") =>
  fc.array(fc.constantFrom(...parts), { maxLength }).map((chosen) => chosen.join(separator));

Deno.test("code and headings are where markdown-it finds them", async () => {
  const prefix = joined(["", " ", "  ", "- ", "1. ", "2) ", "> "], 2);
  const content = fc.constantFrom(
    "",
    "text",
    "```",
    "````js",
    "~~~",
    "# a",
    "## b ##",
    "#c",
    "---",
    "===",
    "* * *",
    "\tx",
  );
  const document = fc.array(fc.tuple(prefix, content).map((parts) => parts.join("")), { maxLength: 10 });
  await fc.assert(
    fc.property(document, (lines) => {
      const tokens = oracle.parse(`${lines.join("\n")}\n`, {});
      const { codeBlocks, headings } = readMarkdown(lines);
      assert.deepEqual(
        codeBlocks.map((b) => b.line),
        tokens.filter((t) => t.type === "fence").map((t) => t.map[0] + 1),
      );
      assert.deepEqual(
        headings.map((heading) => [heading.line, `h${heading.level}`]),
        tokens.filter((t) => t.type === "heading_open").map((t) => [t.map[0] + 1, t.tag]),
      );
    }),
    { seed: 1, numRuns: 3000 },
  );
});

Deno.test("links are those that markdown-it finds", async () => {
  const text = joined([
    "[a](b.md)",
    '![i](c(1).png "t")',
    "[x](<y.md>)",
    "`",
    "``",
    " ",
    "w",
    "\\",
    "\nw",
    "(",
    ")",
  ], 8);
  await fc.assert(
    fc.property(text, (inline) => {
      const tokens = oracle.parseInline(`w ${inline}`, {})[0].children;
      const expected = tokens.flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? []);
      assert.deepEqual(linksOf(read(`w ${inline}`)).map((link) => link.target), expected);
    }),
    { seed: 2, numRuns: 3000 },
  );
});

Deno.test("any text gives one line for each line, and masking keeps offsets", async () => {
  await fc.assert(
    fc.property(joined([..."`[]()<>!-#*|\\ \t\n1.", "<!--", "-->", "```", "é"], 60), (text) => {
      assert.deepEqual(read(text).lines.map((line) => line.raw), text.split("\n"));
      assert.equal(maskCodeSpans(text).length, text.length);
      for (const link of linksOf(read(text))) {
        assert.ok(link.line >= 1 && link.line <= text.split("\n").length);
      }
    }),
    { seed: 3, numRuns: 2000 },
  );
});

Deno.test("a link has the line of its target", () => {
  assert.deepEqual(linksOf(read("# T\n\nsee [the\nguide](a.md) and\n[b](b.md)")).map((link) => link.line), [
    4,
    5,
  ]);
});
