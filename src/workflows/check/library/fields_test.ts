import assert from "node:assert/strict";
import { withCheckedField } from "./fields.ts";

const file = (front: string) => `---\n${front}\n---\nBody\n`;
const tiered = (front: string) => withCheckedField("SKILL.md", file(front), "trust_tier", "T3");

Deno.test("a field is set in the style of its front matter", () => {
  for (
    const [before, after] of [
      ["# note\n  name: a", "# note\n  name: a\n  trust_tier: T3"],
      ["  trust_tier: T1\n  name: a", "  trust_tier: T3\n  name: a"],
      ["{ name: a }", "{ trust_tier: T3, name: a }"],
      ['{\n  "name": "a",\n  "trust_tier": "T1"\n}', '{\n  "name": "a",\n  "trust_tier": T3\n}'],
    ]
  ) assert.equal(tiered(before), file(after));
});

Deno.test("an edit that would change another field is refused", () => {
  assert.throws(() => tiered("{ metadata: { trust_tier: T1 } }"), /trust_tier cannot be set in .* SKILL.md/);
});
