// The examples in the manual are the first test of each rule. Those of checkpoints and specs lie beside their rules.
import assert from "node:assert/strict";
import { gateFinding } from "../src/kinds/gated_text/rules.ts";
import { RULES } from "../src/kinds/registry.ts";
import { lint } from "../src/library/mod.ts";
import { FOR_GATED_SKILLS, FOR_PLANS } from "../src/security/gates.ts";
import { scanText } from "../src/security/scan.ts";

async function rulesFound({ kind, category, examples, executable }, side) {
  const files = examples[side];
  if (kind === "gated-text") {
    return Object.entries(files).flatMap(([path, text]) =>
      [FOR_PLANS, FOR_GATED_SKILLS].flatMap((list) => scanText(path, text, list))
        .map((hit) => gateFinding(path, hit).rule)
    );
  }
  const settings = category === "policy" ? { "skillrev.yaml": "policy: aas\n" } : {};
  const { findings } = await lint({ files: { ...files, ...settings }, executable: executable?.[side] });
  return findings.map(({ rule }) => rule);
}

Deno.test("every rule has its own id, and examples unless no small project can show it", () => {
  assert.equal(new Set(RULES.map(({ id }) => id)).size, RULES.length);
  assert.deepEqual(RULES.filter(({ examples }) => !examples).map(({ id }) => id), [
    "too_many_findings",
    "library_rule",
  ]);
});

Deno.test("each rule reports its bad example, and not its good one", async () => {
  const wrong = [];
  for (const rule of RULES) {
    if (!rule.examples || !["skill", "catalog", "plugin", "triggers", "gated-text"].includes(rule.kind)) {
      continue;
    }
    // It needs a flag, so tests/clients_test.ts has it.
    if (rule.id === "flow_style") continue;
    const bad = await rulesFound(rule, "bad");
    const good = await rulesFound(rule, "good");
    // An example need not obey the other house rules, and one about a client's key or what runs on load has to use them.
    const isClean = !good.includes(rule.id) &&
      (rule.category === "policy" ||
        good.every((id) =>
          id === "client_key" || (["hooks_field", "load_refused"].includes(rule.id) && id === "runs_unasked")
        ));
    if (!bad.includes(rule.id) || !isClean) wrong.push({ rule: rule.id, bad, good });
  }
  assert.deepEqual(wrong, []);
});
