import assert from "node:assert/strict";
import * as fc from "fast-check";
import { CueFinder } from "./cue_finder.ts";

const textOf = (letters, limits) =>
  fc.array(fc.constantFrom(...letters), limits).map((chars) => chars.join(""));

Deno.test("every cue is found wherever it ends, whatever the case", async () => {
  await fc.assert(
    fc.property(
      fc.array(textOf("ab-é", { minLength: 1, maxLength: 4 }), { minLength: 1 }),
      textOf("abAB-éÉx", { maxLength: 60 }),
      (cues, text) => {
        const found = [];
        new CueFinder(cues.map((cue) => [cue])).each(
          text,
          (offset, groups) => found.push(...groups.map((group) => `${offset} ${group}`)),
        );
        const expected = [...text].flatMap((_, at) =>
          cues.flatMap((cue, group) =>
            text.slice(0, at + 1).toLowerCase().endsWith(cue) ? [`${at} ${group}`] : []
          )
        );
        assert.deepEqual(found.sort(), expected.sort());
      },
    ),
    { seed: 1 },
  );
});

Deno.test("among words, punctuation and the ends of the text are spaces", () => {
  const finder = new CueFinder([[" if "], [" dry run "], [" verif"]], { words: true });
  assert.deepEqual(["If", "specify", "a (dry -\trun)", "Verifies—if"].map((text) => finder.maskOf(text)), [
    1,
    0,
    2,
    5,
  ]);
});
