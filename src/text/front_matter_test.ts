import assert from "node:assert/strict";
import * as fc from "fast-check";
import { stringify } from "yaml";
import { readFrontMatter } from "./front_matter.ts";

const read = (yaml: string) => readFrontMatter(`---\n${yaml}\n---\nbody`.split("\n"));
const valuesOf = (yaml: string) =>
  Object.fromEntries([...read(yaml).fields].map(([key, { value }]) => [key, value]));

Deno.test("whatever the YAML library writes is read back, with each key's line", async () => {
  const value = fc.oneof(fc.string({ maxLength: 120 }), fc.integer(), fc.boolean(), fc.array(fc.string()));
  const mapping = fc.dictionary(fc.stringMatching(/^k[a-z-]{0,8}$/), value, {
    minKeys: 1,
    noNullPrototype: true,
  });
  await fc.assert(
    fc.property(mapping, (fields) => {
      const yaml = stringify(fields, { aliasDuplicateObjects: false });
      assert.equal(read(yaml).problem, undefined);
      assert.deepEqual(valuesOf(yaml), fields);
      for (const [key, { line }] of read(yaml).fields) {
        assert.ok(yaml.split("\n")[line - 2].startsWith(`${key}:`));
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("any text gives fields or a problem on one of its lines", async () => {
  const piece = fc.constantFrom(..."[]{}:,-?#&*!|>'\"\t\n%@ ", "a: ", "\n  ", "b", "\n--- ");
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 25 }), (pieces) => {
      const { fields, problem } = read(pieces.join(""));
      const lineCount = pieces.join("").split("\n").length + 3;
      for (const { line } of [...fields.values(), ...problem ? [problem] : []]) {
        assert.ok(line >= 1 && line <= lineCount);
      }
    }),
    { seed: 2, numRuns: 2000 },
  );
});

Deno.test("one broken key hides no other", () => {
  assert.deepEqual(valuesOf('a: x: y\nb: [1]\nc: "open\nd: >\n  long\n  text'), {
    a: "x: y",
    b: [1],
    c: '"open',
    d: "long text\n",
  });
});

Deno.test("twelve levels are allowed", () => {
  assert.equal(read(`a: ${"[".repeat(11)}${"]".repeat(11)}`).problem, undefined);
});
