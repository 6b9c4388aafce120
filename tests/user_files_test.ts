// What the commands that edit a user's file must leave as it was.
import assert from "node:assert/strict";
import { branchWithSpec, MAPPING, STEM } from "./coherence_fixture.ts";
import { skill, test } from "./harness.ts";

const modeOf = (path: string) => Deno.statSync(path).mode! & 0o777;

test("parallel runs of checkpoints add keep every entry, each under an id of its own", async (box) => {
  const path = "skills/peas/checkpoints.yaml";
  const before = "\uFEFF# Mine\r\nversion: 1\r\nskill_id: peas\r\nmechanical:\r\n" +
    "  - { id: PE-01, type: file_exists, target: first, desc: First }\r\n";
  box.write({ ...skill("peas"), [path]: before });
  Deno.chmodSync(box.path(path), 0o664);
  const runs = await Promise.all(
    ["a", "b", "c"].map((name) =>
      box.json(["checkpoints", "add", "peas", "--type=file_exists", `--target=${name}`, `--desc=Has ${name}`])
    ),
  );
  const after = Deno.readTextFileSync(box.path(path));
  assert.deepEqual({
    reportedIds: runs.map(({ json }) => json.id).sort(),
    writtenIds: after.match(/PE-\d+/g),
    descriptions: after.match(/Has \w/g)!.sort(),
    start: after.slice(0, before.length),
    mode: modeOf(box.path(path)),
    files: [...Deno.readDirSync(box.path("skills/peas"))].map(({ name }) => name).sort(),
  }, {
    reportedIds: ["PE-02", "PE-03", "PE-04"],
    writtenIds: ["PE-01", "PE-02", "PE-03", "PE-04"],
    descriptions: ["Has a", "Has b", "Has c"],
    start: before,
    mode: 0o664,
    files: ["SKILL.md", "checkpoints.yaml"],
  });
});

test("coherence draft only appends to the mapping", async (box) => {
  const before = "\uFEFF# Mine\r\n\r\nMixed endings\nand a hard break  \r\n\r\n";
  branchWithSpec(box).write({ [MAPPING]: before });
  Deno.chmodSync(box.path(MAPPING), 0o600);
  const { code } = await box.run(["coherence", "draft", STEM]);
  const after = box.read(MAPPING);
  assert.deepEqual(
    { code, start: after.slice(0, before.length), mode: modeOf(box.path(MAPPING)) },
    { code: 0, start: before, mode: 0o600 },
  );
  assert.match(after.slice(before.length), /^(?:(?:\|.*)?\r\n)+$/);
  assert.match((await box.run(["coherence", "draft", STEM])).stdout, /has every row already/);
});

test("--output keeps a file's mode, and neither replaces nor follows a symlink", async (box) => {
  box.stage(skill("peas")).write({ "../report": "old", "../link": { symlink: "report" } });
  await box.refuses(["review", "peas", "--output", "../link"], /link is a symlink/);
  assert.deepEqual(
    { link: Deno.readLinkSync(box.path("../link")), text: box.read("../report") },
    { link: "report", text: "old" },
  );
  Deno.chmodSync(box.path("../report"), 0o640);
  await box.run(["review", "peas", "--output", "../report"]);
  assert.match(box.read("../report"), /peas/);
  assert.equal(modeOf(box.path("../report")), 0o640);
});

test("a report never takes the place of an input, but may replace an earlier report", async (box) => {
  branchWithSpec(box).write({ ".kiro/specs/login/tasks.md": "- [ ] 1. Log in\n" });
  for (const path of [MAPPING, ".kiro/specs/login/tasks.md"]) {
    await box.refuses(["coherence", "validate", STEM, "--output", path], /a file of a spec/);
  }
  for (
    const path of ["a.zip", "skills-lock.json", ".claude/settings.json", ".mcp.json", "evals/evals.json"]
  ) {
    await box.write({ [path]: "{}" }).refuses(["rules", "--output", path], /would overwrite/);
  }
  box.write({ ...skill("peas"), "skills/peas/scripts/a.sh": "date\n" });
  await box.run(["lint", "--write-baseline", "known.json"]);
  for (const path of [".git/config", "skills/peas/scripts/a.sh", "known.json"]) {
    await box.refuses(["lint", "--output", path], /would overwrite/);
  }
  box.write({ ".docs/report.md": "old" });
  await box.run(["coherence", "validate", STEM, "--output", ".docs/report.md"]);
  assert.notEqual(box.read(".docs/report.md"), "old");
});

test("a report takes the place of no task's file and of none that a flag names, and nothing is done", async (box) => {
  await box.commit({ "design.md": "A design.\n" }).run(["check", "init", "t"]);
  const commands = {
    "t/.working/.target.md": ["check", "--checkpoint", "post-plan"],
    "design.md": ["check", "--target", "design.md"],
  };
  for (const [path, args] of Object.entries(commands)) {
    const before = box.read(path);
    await box.refuses([...args, "--output", path], /would overwrite/);
    assert.equal(box.read(path), before);
  }
});

test("a report is refused a folder's name, and nothing is created", async (box) => {
  box.write({ "old/a.txt": "" });
  for (const output of ["reports/", "json=reports/", "reports/.", "old"]) {
    await box.refuses(["rules", "--output", output], /names a folder/);
  }
  assert.equal(box.exists("reports"), false);
});
