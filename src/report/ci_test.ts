import assert from "node:assert/strict";
import { annotations } from "./annotations.ts";
import type { CiFinding, CiReport } from "./ci.ts";
import { codeScanning, sarif } from "./sarif.ts";

function some(count: number, fields: Partial<CiFinding> = {}): CiFinding[] {
  return Array.from({ length: count }, (_, at) => ({
    rule: "links",
    category: "links",
    severity: "warning",
    path: "a/SKILL.md",
    line: at + 1,
    message: "It is broken",
    hint: "",
    ...fields,
  }));
}

const SECRET = { rule: "secret", category: "security", path: "z/SKILL.md" };

function report(findings: CiFinding[], fields: Partial<CiReport> = {}): CiReport {
  const rules = [
    { id: "links", severity: "warning", summary: "Links resolve", detail: "An agent follows them." },
    { id: "secret", severity: "error", summary: "No secret", detail: "" },
  ] as const;
  return { command: "lint", findings, rules, caveats: [], complete: true, ...fields };
}

const runOf = (text: string) => JSON.parse(text).runs[0];

Deno.test("known and waived findings are marked in SARIF, and absent for code scanning", () => {
  const mixed = report([
    ...some(1, { path: "known", known: true }),
    ...some(1, { path: "new", known: false }),
    ...some(1, { path: "waived", waiver: "later" }),
  ]);
  const marks = (text: string) =>
    runOf(text).results.map(({ locations, baselineState, suppressions }) => ({
      path: locations[0].physicalLocation.artifactLocation.uri,
      mark: baselineState ?? suppressions[0].justification,
    }));
  assert.deepEqual(marks(sarif(mixed)), [
    { path: "known", mark: "unchanged" },
    { path: "new", mark: "new" },
    { path: "waived", mark: "later" },
  ]);
  assert.deepEqual(marks(codeScanning(mixed).text), [{ path: "new", mark: "new" }]);
});

Deno.test("neither form sets the category of an upload", () => {
  for (const text of [sarif(report(some(1))), codeScanning(report(some(1))).text]) {
    const { automationDetails, properties } = runOf(text);
    assert.equal(automationDetails, undefined);
    assert.deepEqual(properties, { command: "lint", complete: true });
  }
});

Deno.test("code scanning gets the worst 5,000, and a word about the others", () => {
  const many = report([
    ...some(3, { severity: "info" }),
    ...some(5000),
    ...some(1, { ...SECRET, severity: "warning" }),
    ...some(1, { path: "z/SKILL.md", severity: "error" }),
    ...some(9, { severity: "error", known: true }),
  ]);
  const { text, leftOut } = codeScanning(many);
  const { results, invocations } = runOf(text);
  assert.equal(results.length, 5000);
  assert.deepEqual(results.slice(0, 3).map(({ level, ruleId }) => `${level} ${ruleId}`), [
    "error links",
    "warning secret/warning",
    "warning links",
  ]);
  assert.deepEqual(leftOut, [
    "Left out, past the 5,000 results that code scanning keeps: 2 warnings, 3 notes",
  ]);
  assert.deepEqual(invocations[0].toolExecutionNotifications, [{
    level: "note",
    message: { text: leftOut[0] },
  }]);
  assert.equal(runOf(sarif(many)).results.length, 5014);
  assert.deepEqual(codeScanning(report(some(5000))).leftOut, []);
});

Deno.test("a security alert has the severity of its own finding", () => {
  const findings = [
    ...some(1),
    ...some(1, { ...SECRET, severity: "error" }),
    ...some(1, { ...SECRET, severity: "info" }),
  ];
  const scores = (text: string) =>
    Object.fromEntries(runOf(text).tool.driver.rules.map(({ id, properties }) => [id, properties]));
  const high = { tags: ["security"], "security-severity": "8.0" };
  assert.deepEqual(scores(codeScanning(report(findings)).text), {
    links: { tags: ["links"] },
    secret: high,
    "secret/info": { tags: ["security"], "security-severity": "2.0" },
  });
  assert.deepEqual(scores(sarif(report(findings))), { links: { tags: ["links"] }, secret: high });
});

Deno.test("a rule's texts are never empty, and within code scanning's limits", () => {
  const rules = [{ id: "links", severity: "info", summary: "", detail: "a".repeat(2000) }] as const;
  const [long, unknown] =
    runOf(sarif(report([...some(1), ...some(1, { rule: "old" })], { rules }))).tool.driver
      .rules;
  assert.equal(long.shortDescription.text, "links");
  assert.equal(long.fullDescription.text, `${"a".repeat(1023)}…`);
  assert.equal(long.help.text, `links. ${"a".repeat(2000)}`);
  assert.deepEqual(unknown, {
    id: "old",
    shortDescription: { text: "old" },
    fullDescription: { text: "old" },
    help: { text: "old." },
    defaultConfiguration: { level: "warning" },
    properties: { tags: ["links"] },
  });
});

Deno.test("a rule's help is its page, with the examples", () => {
  const examples = { bad: { "a.md": "[a](b.md)" }, good: { "a.md": "[a](a.md)" } };
  const rules = [{ id: "links", severity: "info", summary: "Links resolve", detail: "Mend <b>.", examples }];
  const [{ help }] = runOf(sarif(report(some(1), { rules }))).tool.driver.rules;
  assert.match(
    help.markdown,
    /Links resolve\. Mend \\<b>\.\n\n### Reported[^]*\(b\.md\)[^]*### Not reported[^]*\(a\.md\)/,
  );
});

/** Follows GitHub's runner: ten annotations of each level, 4,096 characters each, and every message in the log. */
function onRunner(output: string): { kept: Record<string, string[]>; log: string } {
  const kept: Record<string, string[]> = { error: [], warning: [], notice: [] };
  const log = output.trimEnd().split("\n").map((line) => {
    const [, level, data] = /^::(\w+) .*?::(.*)$/.exec(line) ?? [];
    if (!level) return line;
    const message = data.replaceAll("%0A", "\n").replaceAll("%25", "%").slice(0, 4096);
    if (kept[level].length < 10) kept[level].push(message);
    return message;
  });
  return { kept, log: log.join("\n") };
}

Deno.test("many caveats take one annotation, and none is lost", () => {
  const caveats = Array.from({ length: 100 }, (_, at) => `::Not checked: ${"100% ".repeat(20)}${at}.`);
  const findings = [...some(12), ...some(1, { ...SECRET, message: "A token" })];
  const { kept, log } = onRunner(annotations(report(findings, { caveats, complete: false })));
  const [note, ...shown] = kept.warning;
  assert.deepEqual(shown, ["A token", ...Array(8).fill("It is broken")]);
  assert.match(note, /^Only in the log, .*: 4 findings\n[^]*\nThe log has 68 more lines of this note$/);
  assert.deepEqual(caveats.filter((caveat) => !log.includes(`\n\\${caveat}\n`)), []);
  assert.deepEqual(log.match(/^a\/SKILL\.md:\d+/gm), [9, 10, 11, 12].map((line) => `a/SKILL.md:${line}`));
});

Deno.test("there is a note only if there is something to say", () => {
  assert.equal(annotations(report([])), "");
  const ten = Array(10).fill("It is broken");
  assert.deepEqual(onRunner(annotations(report(some(10, { severity: "info" })))).kept.notice, ten);
  assert.deepEqual(onRunner(annotations(report(some(11)))).kept, {
    error: [],
    warning: ten,
    notice: ["Only in the log, past GitHub's ten annotations of a level: 1 finding"],
  });
});
