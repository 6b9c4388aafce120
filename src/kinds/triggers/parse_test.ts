import assert from "node:assert/strict";
import * as fc from "fast-check";
import { encodeUtf8 } from "../../text/decode.ts";
import { hasTriggerName } from "./find.ts";
import { SkillNames, withOwners } from "./owners.ts";
import { parseTriggerFile } from "./parse.ts";

const NAMES = new SkillNames(["peas", "kale"].map((name) => ({ name, folder: `skills/${name}` })));
const parse = (path, text) =>
  parseTriggerFile(path, encodeUtf8(text), hasTriggerName(path), (name) => !!NAMES.named(name, path));
const read = (path, text) =>
  withOwners(parse(path, text), NAMES).requests.map(({ line, skill, shouldTrigger, kind, query }) =>
    `${line} ${skill.name} ${kind === "task" ? "task" : shouldTrigger} ${query}`
  );

const COMMON = '[\n{"query": "a", "should_trigger": true},\n{"query": "b", "should_trigger": false}\n]';
const FORMS = {
  "skills/peas/evals/trigger-evals.json": COMMON,
  "skills/peas/checks/requests.json": COMMON,
  "evals/peas/trigger_eval.json": COMMON,
  "triggers/peas.json": COMMON,
  "skills/peas/evals/evals.json":
    '[\n{"question": "a", "expected_skill": "peas"},\n{"question": "b", "expected_skill": null}]',
  "skills/peas/evals/more.json":
    '[\n{"question": "a", "expected_skill": "peas"},\n{"question": "b", "expected_skill": "kale"}]',
  "evals/cases/peas.json":
    '{"trigger": {\n"positive": [{"prompt": "a"}],\n"negative": [{"prompt": "b", "owner": "kale"}]}}',
  "evals/cases/other.json": '{"skill": "garden:peas",\n"positive": ["a"],\n"negative": ["b"]}',
  "evals/trigger_tests.yaml":
    "skill: peas\nshould_trigger_prompts: [prompt: a]\nshould_not_trigger_prompts: [prompt: b]\n",
  "evals/peas.prompts.csv": 'id,should_trigger,prompt\n1,true,"a"\n2,false,b\n',
  "evals/sheet/peas.prompts.csv": "ID;Should Trigger;Prompt\n1; TRUE; a\n2;FALSE;b\n;;\n",
  "evals/peas.jsonl": '\n{"query": "a", "should_trigger": true}\n{"query": "b", "should_trigger": false}\n',
  "skills/peas/evals/own.json":
    '{"queries": [\n{"q": "a", "expect": "trigger"},\n{"q": "b", "expect": "no-trigger"}]}',
  "skills/peas/test-prompts.json":
    '{"test_cases": [\n{"prompt": "a", "type": "should_trigger"},\n{"prompt": "b", "type": "should_not_trigger"}]}',
  "skills/peas/evals/named.json":
    '{"cases": [\n{"prompt": "a", "expected": "peas"},\n{"prompt": "b", "expected": "kale"}]}',
  "evals/triggers.yaml": "skills:\n- {name: peas, positive: [a],\n  negative: [b]}\n",
  "skills/peas/evals/plain.json":
    '[\n{"prompt": "a", "expect": "trigger"},\n{"prompt": "b", "expect": "no"}]',
};

Deno.test("every form gives the same requests and lines, also with a byte order mark and CRLF", () => {
  for (const [path, text] of Object.entries(FORMS)) {
    for (const saved of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`]) {
      assert.deepEqual(read(path, saved), ["2 peas true a", "3 peas false b"], path);
    }
  }
});

Deno.test("a prompt without a label is a task, of the skill that its entry or its file names", () => {
  const text = '{"skill_name": "peas", "evals": [\n{"prompt": "a"},\n{"prompt": "b", "skill": "kale"}]}';
  assert.deepEqual(read("evals/evals.json", text), ["2 peas task a", "3 kale task b"]);
});

Deno.test("other files with such keys are no trigger files", () => {
  const others = {
    "evals/report.json": '[{"query": "a", "should_trigger": true, "trigger_rate": 1}]',
    "evals/sums.json": '[{"prompt": "1 + 1", "expected": "2"}]',
    "evals/words.json": '{"positive": ["good"], "negative": ["bad"]}',
    "evals/config.json": '{"expect": 1, // a comment\n}',
    "triggers/nightly.yaml": "cron: 0 0 * * *\n",
  };
  for (const [path, text] of Object.entries(others)) assert.equal(parse(path, text), undefined, path);
});

Deno.test("a bad entry is named with its line, and the others are still read", () => {
  const entries = [
    '{"query": "a", "should_trigger": true}',
    '{"query": "b"}',
    '{"query": "c", "should_trigger": "maybe"}',
    '{"query": "d", "should_triger": true}',
    '{"should_trigger": true}',
    "7",
  ];
  const file = parse("evals/trigger-evals.json", `[${entries.join(",\n")}]`);
  assert.deepEqual(file.entries.map(({ query }) => query), ["a"]);
  assert.deepEqual(file.shapeProblems.map(({ line, message }) => `${line} ${message}`), [
    "2 The request has no label",
    '3 "should_trigger" is neither true nor false',
    '4 "should_triger" is no label',
    "5 The entry has no request",
    "6 The entry is a number, not a request with a label",
  ]);
});

Deno.test("broken CSV and YAML are reported on their line", () => {
  const lineOf = (path, text) => parse(path, text).syntaxProblem.line;
  assert.equal(lineOf("a.prompts.csv", 'id,should_trigger,prompt\n1,true,"a\nb"\n2,true,"cut\noff'), 4);
  assert.equal(lineOf("a.prompts.csv", "id,should_trigger,prompt\n1,true,a\n2,true,b, and c\n"), 3);
  assert.equal(lineOf("trigger_tests.yaml", 'skill: a\nshould_trigger_prompts:\n  - prompt: "cut'), 3);
});

Deno.test("any requests survive JSON and CSV, and JSON that is cut off anywhere is reported on its last line", () => {
  const entry = fc.record({
    query: fc.stringMatching(/^[a-z][a-z ",;\n]{0,20}[a-z]$/),
    should_trigger: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(entry, { minLength: 1 }), fc.nat(), (entries, cut) => {
      const json = JSON.stringify(entries, null, 1);
      const rows = entries.map(({ query, should_trigger }) =>
        `${should_trigger},"${query.replaceAll('"', '""')}"\n`
      );
      for (
        const file of [
          parse("evals.json", json),
          parse("a.prompts.csv", `should_trigger,prompt\n${rows.join("")}`),
        ]
      ) {
        assert.deepEqual(
          file.entries.map(({ query, shouldTrigger }) => ({ query, should_trigger: shouldTrigger })),
          entries.map((one) => ({ ...one })),
        );
      }
      const start = json.slice(0, 1 + cut % (json.length - 1));
      assert.equal(parse("evals.json", start).syntaxProblem.line, start.trimEnd().split("\n").length);
    }),
    { seed: 1, numRuns: 60 },
  );
});

Deno.test("a list or a label that is not read is named", () => {
  const problems = (path, text) =>
    parse(path, text).shapeProblems.map(({ line, message }) => `${line} ${message}`);
  const withList = (rest) => problems("trigger_tests.yaml", `should_trigger_prompts: [a]\n${rest}\n`);
  assert.deepEqual(withList("should_not_trigger_prompts: {prompt: b}"), [
    '2 "should_not_trigger_prompts" is a mapping, not a list of requests',
  ]);
  assert.deepEqual(withList("should_not_trigger_prompt: [b]"), [
    '2 "should_not_trigger_prompt" is no known list of requests',
  ]);
  assert.deepEqual(withList("should_not_trigger_prompts:\nnegatives: 0\ntags: [b]"), []);

  const withKey = (part) => problems("evals.json", `{"evals": [{"prompt": "a", ${part}}]}`);
  assert.deepEqual(withKey('"should_not_trigger": true'), ['1 "should_not_trigger" is no label']);
  assert.deepEqual(withKey('"trigger": false'), ['1 "trigger" is no label']);
  assert.deepEqual(withKey('"expected": "no_trigger"'), ['1 "expected" is no label']);
  assert.deepEqual(withKey('"trigger": "on a frost", "slow": false'), []);
});

Deno.test("an expected skill that the project lacks is the file's own only if something shows that", () => {
  const expecting = (...names) => {
    const entries = names.map((name) => JSON.stringify({ question: name, expected_skill: name }));
    return read("skills/peas/evals/evals.json", `[${entries.join(",\n")}]`);
  };
  assert.deepEqual(expecting("garden-peas"), ["1 peas true garden-peas"]);
  assert.deepEqual(expecting("harvest", "peas"), ["1 peas false harvest", "2 peas true peas"]);
  assert.deepEqual(expecting("harvest"), []);
});
