// Files as other programs save them, and values that no author means: read rightly, or refused by name.
import assert from "node:assert/strict";
import { parseCheckpoints } from "../src/kinds/checkpoints/parse.ts";
import { readRule, rulesIn } from "../src/workflows/check/library/rules.ts";
import { readResults, unshownCriteria } from "../src/workflows/check/task/results.ts";
import { readPlan } from "../src/kinds/spec/docs_layout/plan.ts";
import { parseBaseline } from "../src/catalog/baseline_file.ts";
import { OpenFolder } from "../src/store/open_folder.ts";
import { encodeUtf8 } from "../src/text/decode.ts";
import { readDocument } from "../src/text/document.ts";
import { trustRules } from "../src/workflows/trust/answer.ts";
import { readSkillText } from "../src/workflows/trust/header.ts";
import { Home } from "../src/workflows/trust/home.ts";
import { parseLedger } from "../src/workflows/trust/ledger.ts";
import { parseTranscript } from "../src/workflows/trust/transcript.ts";
import { skillText, test } from "./harness.ts";

const doc = (text: string) => readDocument("f.md", new Uint8Array(), text);
const fenced = (text: string) => `\`\`\`yaml\n${text}\n\`\`\`\n`;
const brokenBy = (text: string) => parseCheckpoints(encodeUtf8(text)).broken?.message ?? "";

Deno.test("a mapping with a key toString stands where text should", () => {
  const odd = '{"toString": 1}';
  assert.match(brokenBy(`version: ${odd}`), /version .* is unknown/);
  assert.match(brokenBy(`mechanical: ${odd}`), /not a list/);
  assert.equal(readSkillText(encodeUtf8(skillText("a", { keys: `kind: ${odd}` })), "a").fault?.field, "kind");
  assert.deepEqual(parseLedger(`{"schemaVersion": ${odd}}`).events, []);
  const answer = { verdict: "PASS", reason_code: "ok", evidence: [{ path: JSON.parse(odd) }] };
  assert.deepEqual(trustRules("procedure").crossCheck(answer).map(({ path }) => path), [["evidence"]]);
});

Deno.test("a Markdown fence around a data file is named, or passed over", () => {
  assert.match(brokenBy(fenced("version: 1")), /Markdown code fence/);
  assert.throws(() => parseBaseline("b.json", fenced("{}")), /b.json:1 is wrapped in a Markdown code fence/);
  assert.equal(readRule("r.yaml", fenced("pattern: a\nenabled: false")).enabled, false);
});

Deno.test("only a number can be a newer format's version", () => {
  assert.throws(() => parseBaseline("b", '{"schemaVersion": 2}'), /newer skillrev/);
  assert.throws(() => parseBaseline("b", '{"schemaVersion": "1"}'), /schemaVersion must be 1/);
  const padded = { schemaVersion: 1, findings: [{ path: "a", rule: "b", severity: " info", message: "c" }] };
  assert.throws(() => parseBaseline("b", JSON.stringify(padded)), /is "info" with white space around it/);
});

Deno.test("a failure that keeps a terminal's colours is a failure", () => {
  assert.equal(readResults(doc("Result: PASS\n- Logs it: \x1b[1;31mFAIL\x1b[0m")).failedLine, 2);
});

Deno.test("a transcript may end its lines with CR, or be one list", () => {
  const records = ["One", "Two"].map((content) => ({ role: "user", content }));
  for (
    const text of [
      records.map((record) => JSON.stringify(record)).join("\r"),
      JSON.stringify(records, null, 2),
    ]
  ) {
    assert.deepEqual(parseTranscript(text, true).tasks[0].userMessages, ["One", "Two"]);
  }
  assert.deepEqual(parseTranscript("[urgent] Sow", true).tasks[0].userMessages, ["[urgent] Sow"]);
});

test("no pin, trust setting or library rule is lost without a word", (box) => {
  const folder = new OpenFolder(box.root);
  const home = new Home(folder);
  box.write({
    "skills/.pinned": "a\rb\r",
    "config.json": '{"skills": {"proposal_ttl_days": "90"}, "memory": {"user_char_limit": "n/a"}}',
  });
  assert.deepEqual(home.pins(), ["a", "b"]);
  assert.deepEqual(home.config(), {
    proposalDays: 90,
    userCharLimit: 1500,
    notes: ["memory.user_char_limit in config.json is not a positive number, so 1500 applies"],
  });
  box.write({
    "skills/.pinned": new Uint8Array([0xff, 0xfe, 97, 0]),
    "rules/a.yaml": new Uint8Array([...encodeUtf8("pattern: caf"), 0xe9]),
  });
  assert.throws(() => home.pins(), /not UTF-8: save it as UTF-8/);
  assert.throws(() => rulesIn(folder, "rules"), /a.yaml:1: the file is not UTF-8/);
});

Deno.test("what would multiply the work without end is bounded", () => {
  assert.throws(() => readPlan(doc("### Task 1-199\n".repeat(600))), /f.md:503: there are too many tasks/);
  assert.throws(() => readPlan(doc("### Task 1-199, 200-300")), /f.md:1: there are too many tasks/);
  const { tasks } = readPlan(doc(`### Task 1\n**Story:** 1${", 1".repeat(2_700_000)}`));
  assert.deepEqual(tasks[0].stories, ["story-1"]);
  const lines = Array.from({ length: 1001 }, (_, at) => `- ${at}: PASS`);
  assert.deepEqual(
    unshownCriteria(lines.map((line) => line.replace(/: PASS$/, "")), readResults(doc(lines.join("\n")))),
    [],
  );
});
