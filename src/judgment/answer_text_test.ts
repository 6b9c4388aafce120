import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readAnswerText } from "./answer_text.ts";

const read = (text: string) => readAnswerText(new TextEncoder().encode(text));
const object = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })).map((value) =>
  JSON.stringify(value, null, 1)
);

Deno.test("an object is read bare or fenced, whatever its strings hold", async () => {
  await fc.assert(
    fc.property(object, (json) => {
      for (const text of [json, `\uFEFF${json}\r\n`, `Sure:\n\n\`\`\`json\n${json}\n\`\`\`\nDone.`]) {
        assert.deepEqual(read(text), { value: JSON.parse(json) });
      }
    }),
    { seed: 1 },
  );
});

Deno.test("every proper prefix of an object is reported as cut off", async () => {
  await fc.assert(
    fc.property(object, fc.nat(), (json, at) => {
      assert.match(read(json.slice(0, 1 + at % (json.length - 1))).problem, /^is cut off/);
    }),
    { seed: 2, numRuns: 500 },
  );
});
