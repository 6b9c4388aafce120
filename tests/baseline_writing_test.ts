import assert from "node:assert/strict";
import * as fc from "fast-check";
import { updatedBaseline } from "../src/catalog/baseline_update.ts";
import { skill, skillText, test } from "./harness.ts";

const linking = (name, target = "gone.md") => skill(name, { body: `[a](${target})\n` });
const OFF = { "skillrev.yaml": "rules: { near_duplicate: off, competing_description: off }\n" };
const pathsIn = (box) => JSON.parse(box.read("../b.json")).findings.map(({ path }) => path);
const WRITE = ["--write-baseline", "../b.json"];

Deno.test("an update keeps the bytes of every entry that stays, and of all around the list", () => {
  const finding = (n) => ({
    rule: "r",
    category: "c",
    severity: "warning",
    path: `s${n}/SKILL.md`,
    line: 1,
    message: "m",
    hint: "",
  });
  const coverage = { scopes: [], read: ["s0", "s1", "s2", "s3"], left: [], rules: ["r"] };
  const numbers = fc.uniqueArray(fc.nat(6));
  const space = fc.constantFrom("", " ", "\n\t", "\r\n  ");
  fc.assert(
    fc.property(
      numbers,
      numbers,
      fc.string({ unit: "grapheme" }),
      space,
      fc.constantFrom("", "\uFEFF"),
      (stored, found, note, gap, mark) => {
        const entry = (n) =>
          `{ "message": "m",${gap}"path": "s${n}/SKILL.md", "rule": "r", "severity": "info", "note": ${
            JSON.stringify(note)
          }, "ticket": 1.50e30 }`;
        const head = `${mark}{"owner": 12345678901234567890,${gap}"schemaVersion": 1, "findings": [`;
        const tail = `], "why": ${JSON.stringify(note)}}${gap}`;
        const update = (text) =>
          updatedBaseline("b", new TextEncoder().encode(text), found.map(finding), coverage).text;
        const text = update(head + gap + stored.map(entry).join(`,${gap}`) + tail);

        const kept = stored.filter((n) => n > 3 || found.includes(n));
        assert.ok(
          text.startsWith(head) && text.endsWith(tail) && kept.every((n) => text.includes(entry(n))),
          text,
        );
        const paths = JSON.parse(text.slice(mark.length)).findings.map(({ path }) => path);
        assert.deepEqual(paths.sort(), [...new Set([...kept, ...found])].sort().map((n) => `s${n}/SKILL.md`));
        assert.equal(update(text), text);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});

test("a file that is no baseline of this version, or a symlink, is left as it is", async (box) => {
  box.stage(linking("a"));
  const files = [
    { content: '{"schemaVersion":2,"findings":[]}', says: /needs a newer skillrev/ },
    { content: '{"schemaVersion":1,"findings":[],}', says: /not valid JSON.*left as it is/ },
    { content: "<<<<<<< ours\n", says: /merge conflict/ },
  ];
  for (const { content, says } of files) {
    const { code, stderr } = await box.write({ "../b.json": content }).run(["lint", ...WRITE]);
    assert.match(stderr, says);
    assert.deepEqual({ code, content: box.read("../b.json") }, { code: 2, content });
  }
  box.write({ "../link.json": { symlink: "b.json" } });
  assert.match((await box.run(["lint", "--write-baseline", "../link.json"])).stderr, /is a symlink/);
});

test("a run drops an entry only where it has looked", async (box) => {
  const checkpoints =
    "version: 1\nskill_id: a\nmechanical: [{ id: A-1, type: file_exists, target: x, desc: X, odd: 1 }]\n";
  box.stage({
    ...OFF,
    ...linking("a"),
    ...linking("b"),
    ...linking("c"),
    "skills/a/inner/SKILL.md": linking("inner")["skills/inner/SKILL.md"],
    "skills/a/checkpoints.yaml": checkpoints,
  });
  await box.run(["lint", ...WRITE]);
  const all = pathsIn(box);
  assert.ok(all.includes("skills/a/checkpoints.yaml") && all.includes("skills/a/inner/SKILL.md"), all.join());

  box.stage({ "skills/b/SKILL.md": new Uint8Array([0xff]), "skills/c": null }).stage({
    "skills/c": { symlink: "/opt/c" },
  });
  await box.run(["triage", "skills/a", "--shard", "1/1", "--result-dir", "../shard"]);
  for (const command of [["review", "a"], ["triage"], ["lint"], ["triage", "merge", "../shard"]]) {
    await box.run([...command, ...WRITE]);
    assert.deepEqual(pathsIn(box), all, command.join(" "));
  }
  await box.stage({ ...skill("b"), "skills/c": null }).run(["lint", ...WRITE]);
  assert.deepEqual(pathsIn(box), all.filter((path) => path.startsWith("skills/a/")));
});

test("parallel runs lose no entry", async (box) => {
  const names = ["a", "b", "c", "d"];
  box.stage(Object.assign({}, ...names.map((name) => linking(name))));
  await Promise.all(names.map((name) => box.run(["lint", name, ...WRITE])));
  assert.deepEqual(pathsIn(box), names.map((name) => `skills/${name}/SKILL.md`));
});

test("a note outlasts a move, a misnamed skill, a rule that is off and a report", async (box) => {
  await box.stage({
    ...skill("good", { description: "Tunes a piano. Use when one is flat." }),
    ...linking("a"),
  }).run(["lint", ...WRITE]);
  const noted = box.read("../b.json").replace(
    '"rule":"relative_links"',
    '"note":"keep","rule":"relative_links"',
  );
  const text = box.read("skills/a/SKILL.md");
  const changes = [
    { files: { "skillrev.yaml": "rules: { relative_links: off }" }, expected: noted },
    {
      files: { "skillrev.yaml": null, "skills/a/SKILL.md": null, "skills/a/SKILL.md.bak": text },
      expected: noted,
    },
    {
      files: { "skills/a": null, "skills/x/a/SKILL.md": text },
      expected: noted.replaceAll("skills/a/", "skills/x/a/"),
    },
  ];
  for (const { files, expected } of changes) {
    await box.write({ ...files, "../b.json": noted }).run(["lint", ...WRITE]);
    assert.equal(box.read("../b.json"), expected);
  }
  await box.refuses(["lint", "--baseline", "../b.json", "--output", "../b.json"], /would overwrite/);
  await box.refuses(["lint", ...WRITE, "--output", "json=../b.json"], /would overwrite/);
  await box.refuses(["lint", "--output", "skillrev.yaml"], /never overwrites settings/);
});

test("a baseline may come from standard input, and a missing one says how to write it", async (box) => {
  box.stage(skill("a", { body: "See [it](gone.md).\n" }));
  await box.refuses(["lint", "--baseline", "known.json"], /no baseline known\.json.*--write-baseline/);
  await box.run(["lint", "--write-baseline", "known.json"]);
  const stdin = box.read("known.json");
  assert.equal(
    (await box.run(["lint", "--baseline", "/dev/stdin", "--fail-on", "warning"], { stdin })).code,
    0,
  );
});

test("a plugin that has the name of one of its skills has not moved there", async (box) => {
  box.stage({
    ...OFF,
    "garden/.claude-plugin/plugin.json": '{ "name": "garden" }',
    "garden/skills/garden/SKILL.md": skillText("garden"),
    "garden/skills/weed/SKILL.md": skillText("weed", { body: "[a](gone.md)\n" }),
  });
  await box.run(["lint", ...WRITE]);
  const codeWith = async (...flags) => (await box.run(["lint", "--fail-on", "warning", ...flags])).code;
  assert.deepEqual([await codeWith(), await codeWith("--baseline", "../b.json")], [1, 0]);
});

test("a known duplicate stays known when the skill that it names is deleted", async (box) => {
  const copy = (folder) => ({
    [`skills/${folder}/a/SKILL.md`]: skillText("a", { body: `Sow ${folder}.\n` }),
  });
  box.stage({ ...OFF, ...copy("x"), ...copy("y"), ...copy("z") });
  await box.run(["lint", ...WRITE]);
  box.git("rm", "-rfq", "skills/x");
  const codeWith = async (...flags) => (await box.run(["lint", "--fail-on", "warning", ...flags])).code;
  assert.deepEqual([await codeWith(), await codeWith("--baseline", "../b.json")], [1, 0]);
});

test("under --changed, a plugin's own files keep their entries when its folder is renamed", async (box) => {
  const manifest = (version) => JSON.stringify({ name: "garden", version, hooks: "./gone.json" });
  box.commit({
    "garden/.claude-plugin/plugin.json": manifest("1.0.0"),
    "garden/skills/weed/SKILL.md": skillText("weed"),
  });
  await box.run(["lint", ...WRITE]);
  box.git("mv", "garden", "yard");
  box.commit({ "yard/.claude-plugin/plugin.json": manifest("2.0.0") });
  const codeWith = async (...flags) =>
    (await box.run(["lint", "--changed", "HEAD~1", "--fail-on", "warning", ...flags])).code;
  assert.deepEqual([await codeWith(), await codeWith("--baseline", "../b.json")], [1, 0]);
});

test("writing a baseline into a skill says that it will be refused", async (box) => {
  box.stage({ "SKILL.md": skillText("a") });
  assert.match((await box.run(["lint", "--write-baseline", "b.json"])).stderr, /b\.json lies in a skill/);
});
