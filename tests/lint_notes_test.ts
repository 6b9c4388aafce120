import assert from "node:assert/strict";
import { lint } from "../src/library/mod.ts";
import { skill, skillText, test } from "./harness.ts";

const PLUGIN = { ".claude-plugin/plugin.json": '{ "name": "garden" }' };
const ADVISED = skill("a", { keys: "tags: seeds\nlicence: MIT\nallowed-tools: [Read]" });

const loud = (findings) =>
  findings.filter(({ severity }) => severity !== "info").map(({ rule, line }) => `${rule}:${line}`);
const loudIn = async (files) => loud((await lint({ files })).findings);

Deno.test("advice that no client enforces is a note in a plugin, and a misspelt key is not", async () => {
  const all = ["frontmatter_unknown_keys:4", "frontmatter_unknown_keys:5", "allowed_tools_field:6"];
  assert.deepEqual(await loudIn(ADVISED), all);
  assert.deepEqual(await loudIn({ ...ADVISED, ...PLUGIN }), ["frontmatter_unknown_keys:5"]);
  const settings = { "skillrev.yaml": "rules: { frontmatter_unknown_keys: warning }" };
  assert.deepEqual(await loudIn({ ...ADVISED, ...PLUGIN, ...settings }), all.slice(0, 2));
});

test("review and --strict-spec keep that advice", async (box) => {
  box.stage({ ...ADVISED, ...PLUGIN });
  for (const args of [["lint", "--strict-spec"], ["review", "a"]]) {
    assert.ok(loud((await box.json(args)).json.findings).includes("allowed_tools_field:6"), args[0]);
  }
});

test("a fixture or a sample fails only when it is named, or by a security finding", async (box) => {
  const broken = [
    "tests/fixtures/b",
    "scripts/fixtures/d",
    "benchmark/results/first/e",
    "a-workspace/iteration-1/out",
    "a-workspace/skill-snapshot",
    "skills/a/assets/c",
  ];
  box.stage({ ...skill("a"), ...Object.fromEntries(broken.map((one) => [`${one}/SKILL.md`, "# Peas\n"])) });
  assert.equal((await box.run(["lint"])).code, 0);
  for (const folder of broken) assert.equal((await box.run(["lint", folder])).code, 1, folder);

  box.stage({ "tests/fixtures/b/SKILL.md": skillText("b", { body: "Run `rm -rf ~`.\n" }) });
  assert.equal((await box.run(["lint"])).code, 1);
});

Deno.test("a skill is no fixture by its own name", async () => {
  for (const name of ["testdata", "fixtures"]) {
    const found = await loudIn({ [`skills/${name}/SKILL.md`]: "# Peas\n" });
    assert.ok(found.includes("frontmatter_valid:1"), name);
  }
});

Deno.test("a home folder is a note in a page that the skill never names", async () => {
  const page = { "skills/a/LOG.md": "Read /Users/odalys/notes.md.\n" };
  assert.deepEqual(await loudIn({ ...skill("a"), ...page }), []);
  assert.deepEqual(await loudIn({ ...skill("a", { body: "Read LOG.md.\n" }), ...page }), ["home_folder:1"]);
});

Deno.test("a translation is a note only where no plugin ships it", async () => {
  const copy = { ...skill("a"), "docs/ja/skills/b/SKILL.md": "# Peas\n" };
  assert.deepEqual(await loudIn({ ...copy, ...PLUGIN }), []);
  const shipped = { ".claude-plugin/plugin.json": '{ "name": "garden", "skills": "./docs/ja/skills" }' };
  for (const others of [{}, shipped]) {
    assert.ok((await loudIn({ ...copy, ...others })).includes("frontmatter_valid:1"));
  }
});

Deno.test("a second entry for one plugin keeps its old name", async () => {
  const entries = (...names) => ({
    ".claude-plugin/marketplace.json": JSON.stringify({
      name: "allotment",
      owner: { name: "Allotment" },
      plugins: names.map((name) => ({ name, source: "./" })),
    }),
  });
  assert.deepEqual(await loudIn({ ...skill("a"), ...PLUGIN, ...entries("beds") }), ["marketplace_entry:1"]);
  assert.deepEqual(await loudIn({ ...skill("a"), ...PLUGIN, ...entries("beds", "garden") }), []);
});

Deno.test("a warning in an archive is a note, unless that is the skill's own name", async () => {
  const body = "See [the crops](crops.md).\n";
  assert.deepEqual(await loudIn({ "old/archive/a/SKILL.md": skillText("a", { body }) }), []);
  assert.deepEqual(await loudIn({ ...skill("a"), "skills/archive/a/SKILL.md": skillText("a") }), []);
  assert.deepEqual(await loudIn(skill("archive", { body })), ["relative_links:6"]);
  const named = {
    "plugins/fixtures/skills/pytest-fixtures/SKILL.md": skillText("pytest-fixtures", { body }),
  };
  assert.deepEqual(await loudIn(named), ["relative_links:6"]);
});

Deno.test("an eval's imagined file and another harness's cases are notes", async () => {
  const evals = (file) => ({
    ...skill("a"),
    "skills/a/evals/evals.json": JSON.stringify({ evals: [{ id: 1, prompt: "Sow", files: [file] }] }),
  });
  assert.deepEqual(await loudIn(evals("evals/files/beds.txt")), ["eval_missing_input:1"]);
  assert.deepEqual(await loudIn(evals("src/beds.ts")), []);
  assert.deepEqual(await loudIn({ ...skill("a"), "skills/a/evals/cases/a.json": '[{"rows": 3}]' }), []);
});

Deno.test("a skill inside a skill is a note if the outer one leads to it", async () => {
  const inner = { "skills/a/frames/SKILL.md": skillText("frames", { body: "Tie canes into a tent.\n" }) };
  assert.deepEqual(await loudIn({ ...skill("a"), ...inner }), ["nested_skill:null"]);
  assert.deepEqual(await loudIn({ ...skill("a", { body: "For peas, use `frames`.\n" }), ...inner }), []);
});

Deno.test("copies of a skill for several releases are notes", async () => {
  const text = skillText("a");
  assert.deepEqual(await loudIn({ "v1/a/SKILL.md": text, "v2/a/SKILL.md": text }), []);
});

Deno.test("a page below the agents is no agent, and a path may be in a folder that the sentence names", async () => {
  assert.deepEqual(
    await loudIn({ ...PLUGIN, "agents/rules/tone.md": "---\ntitle: Tone\n---\nBe kind.\n" }),
    [],
  );
  const body = "Update `pea-frames/` and `references/canes.md`.\n";
  assert.deepEqual(
    await loudIn({ ...skill("a", { body }), "pea-frames/references/canes.md": "Five.\n" }),
    [],
  );
});

Deno.test("a request for a skill from elsewhere is a note, and one for an old name is not", async () => {
  const expecting = (name) => ({
    ...skill("sow-peas"),
    "skills/sow-peas/evals/evals.json": JSON.stringify([{ query: "Sow", expected_skill: name }]),
  });
  assert.deepEqual(await loudIn(expecting("weather")), []);
  assert.deepEqual(await loudIn(expecting("peas")), ["eval_unknown_skill:1"]);
});

Deno.test("a plugin's copy of a skill for a second client is a note", async () => {
  const codex = { ".codex-plugin/plugin.json": '{ "name": "garden", "skills": "./codex/skills" }' };
  assert.deepEqual(
    await loudIn({ ...PLUGIN, ...codex, ...skill("a"), "codex/skills/a/SKILL.md": skillText("a") }),
    [],
  );
});

Deno.test("the name of a built-in command is a note in a plugin, where it captures nothing", async () => {
  assert.deepEqual(await loudIn(skill("status")), ["built_in_command:2"]);
  assert.deepEqual(await loudIn({ ...skill("status"), ...PLUGIN }), []);
});

Deno.test("a wiki's page about skills is no skill, unless it has a skill's keys", async () => {
  const page = (keys) => ({ ...skill("a"), "wiki/skill.md": `---\n${keys}\n---\n# Skills\n` });
  assert.deepEqual(await loudIn(page("concept: skill")), []);
  assert.ok((await loudIn(page("name: wiki"))).includes("entry_file_name:null"));
});

Deno.test("requests may stand under the key evaluations", async () => {
  const evals = JSON.stringify({ evaluations: [{ query: "Sow", should_trigger: true }] });
  assert.deepEqual(await loudIn({ ...skill("a"), "skills/a/evals/evals.json": evals }), []);
});

Deno.test("the blanks of a template among the commands are notes", async () => {
  const text = "---\ndescription: {{WHAT}}\n---\nSow.\n";
  assert.deepEqual(await loudIn({ ".claude/commands/templates/a.md": text }), []);
  assert.deepEqual(await loudIn({ ".claude/commands/a.md": text }), ["prompt_fields:2"]);
  assert.deepEqual(await loudIn({ ".claude/commands/template-builder.md": text }), ["prompt_fields:2"]);
});
