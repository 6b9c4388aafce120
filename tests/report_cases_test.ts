// Each row is a small repository in the shape of a public bug report.
import assert from "node:assert/strict";
import { join } from "node:path";
import { readJsonLines } from "../scripts/lib/data.ts";
import { lint } from "../src/library/mod.ts";
import { ROOT, test } from "./harness.ts";

/** What the finding's message must say. */
const SAYS = {
  "bang-in-fenced-example": /ls tickets\/open.*runs when/,
  "bang-fence": /runs when/,
  "dollar-digit-in-awk": /\$[12]/,
  "reserved-word-in-name": /reserved word "claude"/,
  "home-path-in-command": /home folder/,
  "install-folder-in-command": /\.claude\/skills/,
  "script-without-run-bit": /scripts\/scale\.py/,
  "manifest-names-missing-skill": /knot-guide/,
  "code-span-leaves-skill": /swarm-signs\.md/,
  "comment-above-front-matter": /^A comment .* above the front matter/,
  "flat-file-among-skills": /SKILL\.md/,
  "conflict-markers-committed": /conflict/,
  "manifest-omits-skill": /plugin|marketplace/,
  "fence-closed-by-inner-block": /fence/,
  "name-of-built-in-command": /built-in command \/context/,
  "listing-over-budget": /listing budget/,
};

const CASES = readJsonLines(join(ROOT, "testdata/report-cases.jsonl"));

for (
  const { case: name, expect, file, line, atMost, files, executable } of CASES.filter(({ area }) =>
    area === "review"
  )
) {
  Deno.test(`report case: ${name}`, async () => {
    const { findings } = await lint({ files, executable });
    if (expect === "finding") {
      const there = findings.filter((one) =>
        (file === null || one.path === file) && (line === null || one.line === line)
      );
      assert.ok(there.some(({ message }) => SAYS[name].test(message)), JSON.stringify(findings, null, 2));
    } else {
      const allowed = { warning: ["warning", "info"], info: ["info"] }[atMost] ?? [];
      assert.deepEqual(findings.filter(({ severity }) => !allowed.includes(severity)), []);
    }
  });
}

const filesOf = (name) => CASES.find((row) => row.case === name).files;

test("report case: file-in-other-case", async (box) => {
  const { json } = await box.commit(filesOf("file-in-other-case")).json(["assess", "--no-history"]);
  assert.deepEqual(json.checkpoints.map(({ status, evidence }) => ({ status, evidence })), [
    { status: "fail", evidence: "there is no HOUSE_RULES.md; House_Rules.md differs in case" },
    { status: "pass", evidence: "House_Rules.md exists" },
  ]);
});

test("report case: negated-grep-one-folder-missing", async (box) => {
  const { json } = await box.commit(filesOf("negated-grep-one-folder-missing")).json(["lint"]);
  assert.deepEqual(json.findings.map(({ rule, severity, message }) => ({ rule, severity, message })), [
    {
      rule: "error_passes",
      severity: "warning",
      message: "SH-01: The command passes when grep cannot open lib/",
    },
    {
      rule: "error_passes",
      severity: "warning",
      message: "SH-02: The command passes when grep cannot open lib/",
    },
  ]);
});
