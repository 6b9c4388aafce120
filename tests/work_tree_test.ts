// What lint makes of a checkout in an unusual state.
import assert from "node:assert/strict";
import { brief, skill, test } from "./harness.ts";
import { answerTo, importAnswer, packetOf } from "./semantic_answers.ts";

test("a linked work tree inside the project is no part of it, and another clone is not passed", async (box) => {
  box.commit(skill("a")).git("worktree", "add", "--quiet", "--detach", ".claude/worktrees/f");
  assert.equal((await box.run(["lint"])).code, 0);
  box.git("clone", "--quiet", ".", "vendor");
  assert.equal((await box.run(["lint"])).code, 3);
});

test("the hook of a linked work tree may run in a subfolder", async (box) => {
  box.commit(skill("a")).git("worktree", "add", "--quiet", "--detach", "../other");
  const env = { GIT_DIR: box.path(".git/worktrees/other") };
  const { json } = await box.json(["lint", "--staged"], { cwd: "../other/skills", env });
  assert.deepEqual(json.findings, []);
});

test("a conflict that is resolved on disk can be linted before it is staged", async (box) => {
  box.commit(skill("a")).git("switch", "--quiet", "--create", "other");
  box.commit(skill("a", { body: "Peas.\n" })).git("switch", "--quiet", "main");
  box.commit(skill("a", { body: "Kale.\n" })).tryGit("merge", "other");
  assert.deepEqual(brief((await box.json(["lint"])).json), ["error unreadable_skill"]);
  box.write(skill("a", { body: "See [peas](peas.md).\n" }));
  assert.deepEqual(brief((await box.json(["lint"])).json), ["warning relative_links:6"]);
  assert.deepEqual(brief((await box.json(["lint", "--staged"])).json), ["error unreadable_skill"]);
});

test("--fix does not claim a run bit that Git ignores", async (box) => {
  box.commit({ ...skill("a", { body: "Run `scripts/a.sh -x`.\n" }), "skills/a/scripts/a.sh": "#!/bin/sh\n" });
  box.git("config", "core.fileMode", "false");
  const { json, stderr } = await box.json(["lint", "--fix"]);
  assert.deepEqual(json.fixed, []);
  assert.match(stderr, /git update-index --chmod=\+x skills\/a\/scripts\/a\.sh/);
});

test("without Git, settings above the current folder are named as unread", async (box) => {
  box.write({ ...skill("a"), "skillrev.yaml": "rules: { relative_links: error }\n" });
  assert.match((await box.run(["lint"], { cwd: "skills/a" })).stderr, /skillrev\.yaml was not read/);
  assert.doesNotMatch((await box.run(["lint", "skills/a"])).stderr, /was not read/);
});

test("the links of a page with a Latin-1 byte are checked", async (box) => {
  const page = Uint8Array.from("caf\xe9 [a](gone.md)\n", (char) => char.charCodeAt(0));
  box.stage({ ...skill("a", { body: "Read references/a.md.\n" }), "skills/a/references/a.md": page });
  assert.deepEqual(brief((await box.json(["lint"])).json), ["info reference_links:1"]);
});

test("two reports cannot go to one file", async (box) => {
  await box.stage(skill("a")).refuses(["lint", "--output", "json=o", "--output", "sarif=./o"], /twice/);
});

test("a named file goes into the packet whatever letters its name has", async (box) => {
  const names = ["c++.md", "café.md", "my notes.md", "日本語.md"];
  const files = Object.fromEntries([...names, "étranger.md"].map((name) => [`skills/a/${name}`, "Peas.\n"]));
  box.stage({ ...skill("a", { body: `Read \`${names.join("`, `")}\`.\n` }), ...files });
  const { sources } = await packetOf(box, "a");
  assert.deepEqual(sources.map(({ path }) => path), ["SKILL.md", ...names]);
});

test("a linked work tree takes a newer review in place of the one that it has copied", async (box) => {
  box.commit(skill("a")).git("worktree", "add", "--quiet", "--detach", "../other");
  const answer = answerTo((await packetOf(box, "a")).packetHash);
  for (const judge of ["first", "second"]) {
    await importAnswer(box, "a", { ...answer, judge });
    const { json } = await box.json(["review", "a"], { cwd: "../other" });
    assert.equal(json.semantic.judge, judge);
  }
});
