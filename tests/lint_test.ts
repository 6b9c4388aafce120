import assert from "node:assert/strict";
import { lintReportSchema } from "../src/workflows/lint/schema.ts";
import { FAKE_TOKEN, skill, skillText, test, waitFor } from "./harness.ts";

const BROKEN = { description: "Sorts seeds: by month. Use when sowing." };
const MENDED = { description: '"Sorts seeds: by month. Use when sowing."' };
const OFF = "rules: { near_duplicate: off, competing_description: off }\n";
const SILENCE = "<!-- skillrev-disable-next-line relative_links -- the build makes it -->";

/** The exit code, and each finding as "rule path". */
async function linted(box, ...args) {
  const { code, json } = await box.json(["lint", ...args]);
  lintReportSchema.strict().parse(json);
  const findings = json.findings.filter(({ known, category }) => !known && category !== "catalog");
  return { code, found: findings.map(({ rule, path }) => `${rule} ${path}`) };
}
const fails = (...names) => ({
  code: 1,
  found: names.map((name) => `frontmatter_valid skills/${name}/SKILL.md`),
});
const CLEAN = { code: 0, found: [] };

test("lint underlines each finding, and says what a fix would mend", async (box) => {
  box.stage(skill("a", { body: "种子: see [it](Notes.md).\n" })).write({ "skills/a/notes.md": "x" });
  assert.deepEqual(await box.run(["lint"]), {
    code: 0,
    stderr: "",
    stdout: `  warning skills/a/SKILL.md:6:14 relative_links
    The link to "Notes.md" does not resolve
    6 │ 种子: see [it](Notes.md).
      │                ^^^^^^^^
    → Case counts: the file is "notes.md"

Linted 1 skill: 1 warning.
--fix mends 1.
`,
  });
  const { stdout } = await box.run([
    "lint",
    "--format",
    "sarif",
    "--output",
    "github=../a",
    "--output",
    "markdown=../b",
  ]);
  assert.deepEqual(JSON.parse(stdout).runs[0].results[0].locations[0].physicalLocation.region, {
    startLine: 6,
    startColumn: 14,
    endLine: 6,
    endColumn: 22,
  });
  assert.match(
    box.read("../a"),
    /^::warning file=skills\/a\/SKILL.md,line=6,title=relative_links,col=14,endColumn=21::/,
  );
  assert.match(box.read("../b"), /\| warning \| skills\/a\/SKILL.md:6 \|/);
  const capped = await box.run(["lint", "--max-findings", "0", "--fail-on", "warning"]);
  assert.match(capped.stdout, /^1 more finding is not shown.*\n +warning +relative_links +1\n/);
  assert.equal(capped.code, 1);
});

test("lint reads the work tree, the index or a commit", async (box) => {
  box.commit({ ...skill("old", BROKEN), ...skill("gone", BROKEN), ".gitignore": "ignored/\n" });
  box.stage({ ...skill("old"), ...skill("staged", BROKEN) });
  box.write({
    ...skill("staged"),
    ...skill("new", BROKEN),
    ...skill("ignored", BROKEN),
    "skills/gone": null,
  });
  assert.deepEqual(await linted(box), fails("new"));
  assert.deepEqual(await linted(box, "--staged"), fails("gone", "staged"));
  assert.deepEqual(await linted(box, "--ref", "HEAD"), fails("gone", "old"));
  assert.deepEqual(await linted(box, "skills/ignored", "old"), fails("ignored"));
  assert.deepEqual(await linted(box, "skills/new/SKILL.md"), fails("new"));
  await box.refuses(["lint", "nothing"], /no skill is named "nothing"/);
});

test("a project's hooks are linted, and do not hide that it has no skill", async (box) => {
  box.commit({ ".claude/settings.json": '{ "hooks": { "stop": [] } }' });
  await box.refuses(["lint"], /no skill found/);
  const { json } = await box.json(["lint", ".claude/settings.json"]);
  assert.deepEqual(json.findings.map(({ rule }) => rule), ["hook_event"]);
});

test("a skill that a client loads and Git ignores is named", async (box) => {
  box.commit({ ".gitignore": ".claude/\n" }).write({ ".claude/skills/b/SKILL.md": skillText("b") });
  await box.refuses(["lint"], /no skill found in .*: Git ignores \.claude\/skills\/b\./);
  box.commit(skill("a"));
  for (const command of ["lint", "triage"]) {
    assert.match((await box.json([command])).stderr, /^note: Git ignores \.claude\/skills\/b\./);
  }
  for (const args of [[".", ".claude/skills"], ["skills"], ["--ref", "HEAD"]]) {
    assert.equal((await box.json(["lint", ...args])).stderr, "", args.join(" "));
  }
});

test("lint needs no Git, and honours .gitignore without it", async (box) => {
  box.write({
    ...skill("a", BROKEN),
    ...skill("b", BROKEN),
    "skills/.gitignore": "/b\n*.sh\n",
    "skills/a/x.sh": "",
  });
  const env = { PATH: "/nonexistent" };
  for (const prepare of [() => {}, () => box.stage()]) {
    prepare();
    const { json, stderr } = await box.json(["lint"], { env });
    assert.deepEqual({ paths: json.findings.map(({ path }) => path), stderr }, {
      paths: ["skills/a/SKILL.md"],
      stderr: "note: a .gitignore leaves out skills/a/x.sh\n",
    });
    assert.equal((await box.json(["lint", "skills/b"], { env })).json.skills, 1);
  }
});

test("lint sees edits that Git is told to overlook, and names what is not checked out", async (box) => {
  box.commit({ ...skill("a"), ...skill("b"), ...skill("c") });
  assert.deepEqual(await linted(box), CLEAN);
  box.git("update-index", "--assume-unchanged", "skills/a/SKILL.md");
  box.git("update-index", "--skip-worktree", "skills/b/SKILL.md", "skills/c/SKILL.md");
  box.write({ ...skill("a", BROKEN), ...skill("b", BROKEN) });
  assert.deepEqual(await linted(box), fails("a", "b"));
  const { code, json } = await box.write({ ...skill("a"), ...skill("b"), "skills/c": null }).json(["lint"]);
  assert.deepEqual({ code, unchecked: json.unchecked }, {
    code: 3,
    unchecked: ["the sparse checkout leaves out skills/c/SKILL.md; --staged reads them"],
  });
});

test("--fix keeps every other byte and the mode, and reports what is left", async (box) => {
  const saved = (parts) => `\uFEFF${skillText("a", parts).replaceAll("\n", "\r\n")}`;
  const path = "skills/a/SKILL.md";
  const bytes = () => new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(box.path(path)));
  const keys = "allowed_tools: Read";
  box.stage({ [path]: saved({ ...BROKEN, keys }), "skillrev.yaml": "rules: { byte_order_mark: off }" });
  Deno.chmodSync(box.path(path), 0o751);

  const { code, json } = await box.json(["lint", "--fix"]);
  assert.deepEqual({ code, fixed: json.fixed, left: json.findings.map(({ rule }) => rule), text: bytes() }, {
    code: 0,
    fixed: [{ path, rules: ["frontmatter_valid"] }],
    left: ["frontmatter_unknown_keys"],
    text: saved({ ...MENDED, keys }),
  });
  assert.deepEqual((await box.json(["lint", "--fix"])).json.fixed, []);
  assert.match(
    (await box.run(["lint", "--unsafe-fixes"])).stdout,
    /no findings.\nApplied 1 fix to 1 file: skills\/\S+\.md\./,
  );
  assert.deepEqual({ text: bytes(), mode: Deno.statSync(box.path(path)).mode & 0o777 }, {
    text: saved({ ...MENDED, keys: "allowed-tools: Read" }),
    mode: 0o751,
  });
  await box.refuses(["lint", "--fix", "--staged"], /cannot be used with/);
});

test("--diff changes nothing, and gives a patch with no secret or escape in it", async (box) => {
  const crlf = (parts) => skillText("a", parts).replaceAll("\n", "\r\n");
  box.stage({ "skills/a/SKILL.md": crlf(BROKEN) });
  const { code, stdout } = await box.run(["lint", "--fix", "--diff"]);
  assert.deepEqual({ code, text: box.read("skills/a/SKILL.md") }, { code: 1, text: crlf(BROKEN) });
  box.write({ "../fix.patch": stdout }).git("apply", "../fix.patch");
  assert.equal(box.read("skills/a/SKILL.md"), crlf(MENDED));

  box.write(skill("a", { body: `[a](Notes.md) ${FAKE_TOKEN} \x1b[2J\n` })).write({ "skills/a/notes.md": "" });
  assert.match(
    (await box.run(["lint", "--diff"])).stdout,
    /^\+\[a\]\(notes.md\) \[REDACTED\] \\u\{1b\}\[2J$/m,
  );
});

test("--fix never writes through a symlink", async (box) => {
  box.commit({ ...skill("a"), ...skill("b"), ...skill("c", BROKEN) });
  box.write({
    "../outside/a/SKILL.md": skillText("a", BROKEN),
    "../outside/b.md": skillText("b", BROKEN),
    "skills/a": null,
    "skills/b/SKILL.md": null,
  }).write({
    "skills/a": { symlink: "../../outside/a" },
    "skills/b/SKILL.md": { symlink: "../../../outside/b.md" },
  });
  const { code, json } = await box.json(["lint", "--fix"]);
  assert.deepEqual({ code, fixed: json.fixed.map(({ path }) => path), unchecked: json.unchecked }, {
    code: 1,
    fixed: ["skills/c/SKILL.md"],
    unchecked: ["skills/a is a symlink to ../../outside/a"],
  });
  assert.equal(
    box.read("../outside/a/SKILL.md") + box.read("../outside/b.md"),
    skillText("a", BROKEN) + skillText("b", BROKEN),
  );
});

test("--fix leaves a file with hard links alone, says so, and mends the others", async (box) => {
  box.commit({ ...skill("a", BROKEN), ...skill("b", BROKEN) });
  const [path, twin] = [`${box.root}/skills/a/SKILL.md`, `${box.base}/twin.md`];
  Deno.linkSync(path, twin);
  const { code, stderr } = await box.run(["lint", "--fix"]);
  assert.equal(code, 2);
  assert.match(stderr, /SKILL\.md has hard links/);
  assert.equal(Deno.statSync(twin).nlink, 2);
  assert.equal(box.read("skills/a/SKILL.md"), skillText("a", BROKEN));
  assert.notEqual(box.read("skills/b/SKILL.md"), skillText("b", BROKEN));
});

test("--fix leaves a file alone that changed since it was read", async (box) => {
  // The second file's own lock holds the run back, once it has read both and written the first.
  const { editUserFile } = await import("../src/store/user_file.ts");
  box.stage({ ...skill("a", BROKEN), ...skill("b", BROKEN) });
  let child;
  editUserFile(box.path("skills/b/SKILL.md"), () => {
    child = box.spawn(["lint", "--fix"]);
    const pause = new Int32Array(new SharedArrayBuffer(4));
    for (let tries = 0; box.read("skills/a/SKILL.md") !== skillText("a", MENDED); tries++) {
      assert.ok(tries < 6000, "the first file was never fixed");
      Atomics.wait(pause, 0, 0, 10);
    }
    return new TextEncoder().encode(skillText("b", { ...BROKEN, body: "Newer.\n" }));
  });
  const { code, stderr } = await child.output();
  assert.match(new TextDecoder().decode(stderr), /^error: .*b\/SKILL.md changed after it was read/);
  assert.deepEqual({ code, text: box.read("skills/b/SKILL.md") }, {
    code: 2,
    text: skillText("b", { ...BROKEN, body: "Newer.\n" }),
  });
});

test("the cache changes nothing but cacheHits, and lies outside the repository", async (box) => {
  box.commit({ ...skill("a", { body: "[x](../../docs/x.md)\n" }), ...skill("b", BROKEN), ...skill("c") });
  const hits = async () => {
    const { json } = await box.json(["lint"]);
    assert.deepEqual({ ...json, cacheHits: 0 }, (await box.json(["lint", "--no-cache"])).json);
    return json.cacheHits;
  };
  assert.deepEqual({
    cold: await hits(),
    warm: await hits(),
    status: box.git("status", "--short", "--ignored"),
  }, {
    cold: 0,
    warm: 3,
    status: "",
  });
  for (const edit of [skill("b"), { "docs/x.md": "" }, { "skills/c/scripts/x.sh": "" }]) {
    box.write(edit);
    assert.equal(await hits(), 2);
  }
  box.write({ "skillrev.yaml": OFF });
  assert.equal(await hits(), 0);
  const { code, stderr } = await box.run(["lint"], { env: { TMPDIR: box.path("docs/x.md") } });
  assert.match(stderr, /^note: the cache is off: /);
  assert.equal(code, 0);
});

test("a baseline accepts today's findings, past any number of them", async (box) => {
  const links = (count) => ({ body: Array.from({ length: count }, (_, n) => `[a](${n}.md)\n`).join("") });
  box.stage(skill("a", links(60)));
  await box.run(["lint", "--write-baseline", "../b.json"]);
  const gates = async () => {
    const codes = {};
    for (const command of [["lint"], ["triage"], ["review", "a"]]) {
      codes[command[0]] =
        (await box.run([...command, "--baseline", "../b.json", "--fail-on", "warning"])).code;
    }
    return codes;
  };
  assert.deepEqual(await gates(), { lint: 0, triage: 0, review: 0 });
  box.stage(skill("a", links(61)));
  assert.deepEqual(await gates(), { lint: 1, triage: 1, review: 1 });
});

test("a comment changes no score, and silences nothing in the change that adds it", async (box) => {
  box.commit({ ...skill("a", { body: "[a](a.md)\n" }), "skillrev.yaml": OFF });
  const { json: before } = await box.json(["review", "a"]);
  box.git("checkout", "--quiet", "-b", "pr");
  box.commit(skill("a", { body: `${SILENCE}\n[a](a.md)\n` }));
  const { json: after } = await box.json(["review", "a"]);
  assert.deepEqual({ score: after.local_quality_score, checks: after.validation, findings: after.findings }, {
    score: before.local_quality_score,
    checks: before.validation,
    findings: [],
  });
  for (const command of ["lint", "triage"]) {
    assert.match((await box.run([command])).stdout, /1 finding silenced by a comment/);
    assert.equal((await box.run([command, "--changed", "main", "--fail-on", "warning"])).code, 1);
  }
  box.write(skill("a", { body: `Sow.\n\n${SILENCE}\n[a](a.md)\n` }));
  assert.deepEqual(await linted(box, "--changed", "pr"), CLEAN);
  box.write(skill("a", { body: `${SILENCE}\n[a](other.md)\n` }));
  assert.equal((await linted(box, "--changed", "pr", "--fail-on", "warning")).code, 1);
});

test("--changed covers the skills that a change edits, and those that it breaks", async (box) => {
  box.commit({ ...skill("a", { body: "[b](../b/SKILL.md)\n" }), ...skill("b"), ...skill("old", BROKEN) });
  assert.equal((await box.run(["lint", "--changed", "main"])).stdout, "No skill has changed.\n");
  box.stage({ "skills/b": null, ...skill("new", BROKEN) });
  assert.deepEqual(await linted(box, "--changed", "main"), {
    code: 1,
    found: ["relative_links skills/a/SKILL.md", "frontmatter_valid skills/new/SKILL.md"],
  });
  assert.deepEqual(Object.keys((await box.triage("--changed", "main")).records), ["a", "new"]);
});

test("lint examines the shell text of checkpoints, and fixes their fields", async (box) => {
  const file = (field) =>
    `version: 1\nskill_id: a\nmechanical:\n  - { id: A-1, type: command, pattern: 'if true', ${field}: Runs, severity: info }\n`;
  box.stage({ ...skill("a"), "skills/a/checkpoints.yaml": file("dsec") });
  const { code, json } = await box.json(["lint", "--unsafe-fixes"]);
  assert.deepEqual({
    code,
    files: json.checkpointFiles,
    unchecked: json.unchecked,
    text: box.read("skills/a/checkpoints.yaml"),
  }, {
    code: 1,
    files: 1,
    unchecked: [],
    text: file("desc"),
  });
});

/** Each step writes files, and waits for what the watcher must then print. */
async function assertWatches(box, child, steps) {
  let printed = "";
  const streams = [child.stdout, child.stderr].map(async (stream) => {
    for await (const bytes of stream) printed += new TextDecoder().decode(bytes);
  });
  try {
    for (const [files, expected] of steps) {
      box.write(files);
      await waitFor(() => expected.test(printed));
    }
  } finally {
    child.kill("SIGINT");
    await Promise.all(streams);
  }
  assert.equal((await child.status).code, 130);
}

test("--watch reports again after each change, and outlasts broken settings", async (box) => {
  box.stage(skill("a"));
  const child = box.spawn(["lint", "--watch"]);
  await assertWatches(box, child, [
    [{}, /no findings[^]*watching/],
    [{ "skillrev.yaml": "rulez: {}" }, /error: skillrev.yaml:1/],
    [{ "skillrev.yaml": null, ...skill("a", BROKEN) }, /1 error/],
  ]);
});

test("--watch sees settings outside the project, and outlasts the removal of its folder", async (box) => {
  const linking = skill("a", { body: "See [it](gone.md).\n" });
  box.stage(linking).write({ "../c.yaml": "rules: {}" });
  const child = box.spawn(["lint", "--watch", "--config", box.path("../c.yaml")], { cwd: "skills/a" });
  await assertWatches(box, child, [
    [{}, /1 warning[^]*watching/],
    [{ "../c.yaml": "rules: { relative_links: error }" }, /1 error/],
    [{ "skills/a": null }, /cannot enter/],
    [skill("a"), /no findings/],
  ]);
});

test("a lint of a change counts the findings that the baseline excuses, and says why it fails", async (box) => {
  const odd = { keys: "licence: MIT" };
  await box.commit({ ...skill("a", odd), ...skill("b", odd) }).run([
    "lint",
    "--write-baseline",
    "known.json",
  ]);
  box.commit().write(skill("a", { keys: "licence: MIT\ncompatability: git" }));
  const gate = ["lint", "--changed", "HEAD", "--baseline", "known.json", "--fail-on", "warning"];
  const { stdout, stderr } = await box.run(gate);
  assert.match(stdout, /2 findings are excused by the baseline/);
  assert.match(stderr, /exit 1, since the run found 1 warning; --fail-on is warning\n$/);
});

test("a download's folder name is no error, and a skill's own word is no branch", async (box) => {
  const folders = { "pdf-main": "pdf", "scrum-master": "scrum-master-agent", "team/agile-master": "agile" };
  for (const [folder, name] of Object.entries(folders)) {
    box.write({ [`${folder}/SKILL.md`]: skillText(name) });
  }
  const { findings } = (await box.json(["lint"])).json;
  const paths = findings.filter(({ rule }) => rule === "name_field").map(({ path }) => path);
  assert.deepEqual(paths, ["scrum-master/SKILL.md", "team/agile-master/SKILL.md"]);
});

test("a comment inside a sentence silences its finding, and does not just hide it", async (box) => {
  const comment = "<!-- skillrev-disable-next-line referenced_paths_exist -- made later -->";
  box.commit(skill("a")).write(
    skill("a", { body: `Run the bundled checker\n${comment}\n\`scripts/check.py\`.\n` }),
  );
  assert.equal((await box.json(["lint"])).json.silenced.length, 1);
  assert.equal((await box.run(["lint", "--changed", "HEAD", "--fail-on", "warning"])).code, 1);
});

test("a comment that an agent uses is not idle for the skill around it", async (box) => {
  box.stage({
    "p/SKILL.md": skillText("p"),
    "p/.claude-plugin/plugin.json": '{"name": "p"}',
    "p/templates/a.md": "Peas\n",
    "p/agents/w.md": "---\nname: w\ndescription: Writes.\n---\n" +
      "<!-- skillrev-disable-next-line plugin_folder -- meant -->\nRead `templates/a.md`.\n",
  });
  const { findings, silenced } = (await box.json(["lint"])).json;
  assert.deepEqual({
    idle: findings.filter(({ rule }) => rule === "silence_comment"),
    silenced: silenced.length,
  }, {
    idle: [],
    silenced: 1,
  });
});

test("a plugin's script stands for its plugin, and another file of the project does not", async (box) => {
  box.stage({
    ...skill("a"),
    ".claude-plugin/plugin.json": '{"name": "p"}',
    "scripts/setup.sh": "#!/bin/bash\r\ndate\r\n",
    "src/app.js": "",
  });
  for (const path of ["scripts", "scripts/setup.sh"]) {
    const { findings } = (await box.json(["lint", path])).json;
    assert.deepEqual(findings.map(({ rule }) => rule), ["shell_line_endings"]);
  }
  await box.refuses(["lint", "src/app.js"], /no skill is named/);
});
