import assert from "node:assert/strict";
import { documentWording } from "./wording.ts";

Deno.test("formatting is no part of a text's wording", () => {
  for (
    const [written, formatted] of [
      ["Keep *all* of __b__", "Keep _all_ of **b**"],
      ["**Use `a_b` *now***", "**Use `a_b` _now_**"],
      ["b * 2 and a_b", "b \\* 2 and a\\_b"],
      ["|a|b|\n|-|-|\n|[ ]|c|", "| a   | b |\n| :-- | - |\n| [x] | c |"],
      ["1. [ ] It\n   builds", "* [X] It builds"],
    ]
  ) assert.equal(documentWording(formatted), documentWording(written));
});

Deno.test("signs and code are part of a text's wording", () => {
  for (
    const [written, edited] of [
      ["2*3 calls", "23 calls"],
      ["Call `__init__`", "Call `init`"],
      ["Match `a\\.b`", "Match `a.b`"],
      ["Export _count", "Export count"],
      ["- It builds", "- ~~It builds~~"],
    ]
  ) assert.notEqual(documentWording(edited), documentWording(written));
});
