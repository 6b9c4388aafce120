import assert from "node:assert/strict";
import * as z from "zod";
import { assess, command, expectResults, installGh, writeSkill } from "./assess_harness.ts";
import { FAKE_TOKEN, skillText, test } from "./harness.ts";

test("what each type gives when its target names nothing", async (box) => {
  const table = {
    file_exists: "fail fail fail",
    file_not_exists: "pass pass pass",
    contains: "fail skip skip",
    regex: "fail fail skip",
    not_contains: "pass pass pass",
    regex_not: "pass pass pass",
    json_path: "fail fail fail",
    yaml_path: "fail fail fail",
  };
  await expectResults(
    box,
    Object.entries(table).flatMap(([type, statuses]) =>
      ["a.txt", "{a,b}.txt", "**/*.txt"].map((
        target,
        at,
      ) => [{ type, target, pattern: "." }, statuses.split(" ")[at]])
    ),
  );
});

test("targets, patterns and old spellings", async (box) => {
  box.write({
    "top.js": "one\r\n  Two = 2;\r\n",
    "src/a/b/deep.ts": "needle\nfoo foo\n",
    "src/.hidden/x.ts": "secret",
    "vendor/lib.js": "vendored",
    "Build/run.js": "built",
    "app/[id]/page.tsx": "page",
    "what?.txt": "",
    "wide.txt": new Uint8Array([0xff, 0xfe, 104, 0, 105, 0]),
    "p.json": '\uFEFF{"a": {"on": true, "off": false}, "list": [1, null]}',
    "bad.json": "{",
    "c.yaml": "base: &b { port: 80 }\nweb: { <<: *b, tag: !env X }\n",
  });
  const regex = (target: string, pattern: string, rest = {}) => ({ type: "regex", target, pattern, ...rest });
  const jq = (pattern: string, target = "p.json") => ({ type: "json_path", target, pattern });
  await expectResults(box, [
    [regex("**/*.{js,ts}", "^needle$"), /^pass: src\/a\/b\/deep.ts:1: needle/],
    [regex("**/*.{js,ts}", "^one$"), /^pass: top.js:1/],
    [regex("**/*.{js,ts}", "secret|vendored"), /^fail: 3 files read/],
    [regex("src/.hidden/*.ts", "secret"), "pass"],
    [regex("vendor/lib.js", "vendored"), "pass"],
    [regex("**/*.js", "built"), "pass"],
    [regex("app/[id]/*.tsx", "page"), "pass"],
    [regex("top.js", "^[[:space:]]+(?i)two\\h*=(?! 3)"), /^pass: top.js:2/],
    [regex("src/**/*.ts", "(\\w+) \\1"), "pass"],
    [regex("top.js", "one\\s+Two"), "fail"],
    [regex("top.js", "one\\s+Two", { multiline: true }), "pass"],
    [regex("top.js", "^$"), "fail"],
    [regex("wide.txt", "^hi$"), "pass"],
    [regex("**/*.js", "one", { match: "all" }), /^fail: Build\/run.js lacks/],
    [regex("**/*.js", "one|built", { match: "all" }), "pass"],
    [{ type: "regex_not", target: "gone", pattern: "(" }, /^blocked: the regex is invalid/],
    [{ type: "regex_not", target: "top.js", pattern: "(?R)" }, /^blocked: .*lacks/],
    [{ type: "contains", target: "top.js", pattern: "o.e" }, "fail"],
    [{ type: "contains", path: "top.js", content: 2 }, "pass"],
    [{ type: "not_contains", target: "top.js", value: "Two" }, "fail"],
    [{ type: "file_exists", target: "TOP.js" }, "fail"],
    [{ type: "file_exists", target: "src/" }, "pass"],
    [{ type: "file_exists", target: "top.js/" }, "fail"],
    [{ type: "file_exists", target: "what?.txt" }, "pass"],
    [{ type: "file_exists", target: "to?.js" }, "fail"],
    [{ type: "file_exists", target: "vendor/*.js" }, "pass"],
    [{ type: "file_exists_any", paths: ["gone", "top.js"] }, "pass"],
    [jq(".a.on"), "pass"],
    [jq(".a.off"), /^fail: p.json: .a.off gives false/],
    [jq(".list[]"), "fail"],
    [jq("empty"), "fail"],
    [jq(".", "bad.json"), "fail"],
    [jq(".["), /^blocked: the jq expression is invalid/],
    [{ type: "yaml_path", target: "c.yaml", pattern: ".web.port == 80" }, "pass"],
    [{ type: "script", command: "x=1\ntest $x = 1" }, "pass"],
    [
      { type: "command", target: "echo 7", expected: "^[89]$" },
      /^fail: exit status 0: 7; the output does not match/,
    ],
    [{ type: "conditional" }, /^blocked: the type "conditional" is unknown/],
    [{ type: "regex", target: "top.js" }, /^blocked: it has no pattern/],
  ]);
  await expectResults(box, [[regex("**/*.js", "vendored"), "pass"]], "--exclude-only", "src");
  box.env.EXCLUDE_PATHS_ADD = "a/b\nBuild";
  const { overrides } = await expectResults(box, [[regex("**/*.{js,ts}", "needle|built"), "fail"]]);
  assert.match(overrides[0], /also leave out a\/b, Build/);
});

test("statuses, preconditions, waivers and the exit code", async (box) => {
  const missing = { type: "file_exists", target: "gone" };
  const review = { id: "R-1", domain: "docs", prompt: "Is it clear?" };
  writeSkill(box, "plain", [command("true", { tags: ["x"] }), {
    ...missing,
    severity: "warning",
    fix_skill: "other",
  }], { llm_reviews: [review] });
  writeSkill(box, "unmet", [missing], { preconditions: [missing] });
  writeSkill(box, "unsure", [command("true", { severity: "info" })], { preconditions: [command("php -v")] });
  const outcome = async (...flags: string[]) => {
    const { code, json } = await assess(box, ...flags);
    return [
      code,
      json.overall_status,
      ...json.checkpoints.map(({ skill, id, status }) => `${skill}/${id} ${status}`),
    ].join(", ");
  };
  assert.equal(
    await outcome(),
    "3, INCOMPLETE, plain/C-0 pass, plain/C-1 fail, plain/R-1 pending, unsure/C-0 blocked",
  );
  assert.equal(await outcome("plain", "--mechanical-only"), "0, PASS, plain/C-0 pass, plain/C-1 fail");
  assert.match(await outcome("plain", "--fail-on", "warning"), /^1, FAIL/);
  assert.equal(await outcome("docs", "--allow-incomplete"), "0, INCOMPLETE, plain/R-1 pending");
  assert.equal(await outcome("unmet", "--force"), "1, FAIL, unmet/C-0 fail");
  const waive = (until: string) =>
    box.write({
      "skillrev.yaml": `assess:\n  waivers:\n    - { checkpoint: unmet/C-0, reason: soon, until: ${until} }`,
    });
  waive("2999-01-01");
  assert.equal(await outcome("unmet", "--force"), "0, PASS, unmet/C-0 fail");
  const { stdout } = await box.run(["assess", "--skills", "../shelf", "--force"]);
  assert.match(
    stdout,
    /^plain {2}1 pass, 1 fail, 1 pending\n {2}warning C-1[^]*waived {2}C-0[^]*waived until 2999-01-01: soon/,
  );
  waive("2020-01-01");
  assert.match(await outcome("unmet", "--force"), /^1, FAIL/);

  const { json } = await assess(box);
  z.fromJSONSchema(JSON.parse((await box.run(["schema", "assess"])).stdout)).parse(json);
  assert.deepEqual(json.summary, { total: 4, pass: 1, fail: 1, skip: 0, blocked: 1, pending: 1 });
  assert.deepEqual(json.checkpoints.slice(0, 2).map(({ tags, fix_skill }) => ({ tags, fix_skill })), [{
    tags: ["x"],
    fix_skill: "plain",
  }, { tags: undefined, fix_skill: "other" }]);
  await box.refuses(["assess", "--skills", "../shelf", "plian"], /Did you mean "plain"/);
});

test("a run that could check nothing is never a silent success", async (box) => {
  await box.refuses(["assess"], /no checkpoints were found/);
  writeSkill(box, "unmet", [command("true")], { preconditions: [command("false")] });
  const text = async () => {
    const { code, stdout } = await box.run(["assess", "--skills", "../shelf"]);
    return `${code} ${stdout}`;
  };
  assert.match(await text(), /^3 [^]*INCOMPLETE {2}No skill applied/);
  writeSkill(box, "fine", [command("true")]);
  assert.match(await text(), /^0 /);
  const broken = {
    "": /checkpoints.yaml:1[^]*holds no checkpoints/,
    "mechanical: []": /holds no checkpoints/,
    "version: 1\nmechanical:\n  - id: [": /checkpoints.yaml:\d/,
    "version: 1\nmechanicl:\n  - id: A": /checkpoints.yaml:2[^]*Did you mean "mechanical"/,
    "version: 3": /version "3" is unknown/,
    "mechanical: &a [*a]": /alias/,
  };
  for (const [yaml, message] of Object.entries(broken)) {
    box.write({ "../shelf/broken/checkpoints.yaml": yaml });
    assert.match(await text(), new RegExp(`^3 fine {2}1 pass[^]*${message.source}`));
  }
});

test("skills are discovered in the project and the home folder", async (box) => {
  const file = (id: string, script = "true") =>
    `skill_id: ${id}\nmechanical: [{ id: A, type: command, pattern: '${script}' }]`;
  box.write({
    ".claude/skills/a/checkpoints.yaml": file("first"),
    "skills/deep/b/SKILL.md": skillText("b", { keys: "checkpoints: rules/own.yaml" }),
    "skills/deep/b/rules/own.yaml": file("declared", 'test -f "$CLAUDE_PLUGIN_ROOT/skills/b/SKILL.md"'),
    "skills/deep/b/checkpoints.yaml": file("overruled"),
    "skills/escape/SKILL.md": skillText("escape", { keys: "checkpoints: ../../../outside/checkpoints.yaml" }),
    "skills/linked": { symlink: "../../outside" },
    "../outside/checkpoints.yaml": file("outside"),
    "../home/.claude/plugins/cache/p/1.9.0/checkpoints.yaml": file("plugin", "false"),
    "../home/.claude/plugins/cache/p/1.10.0/checkpoints.yaml": file("plugin"),
  });
  const { json } = await box.json(["assess"]);
  assert.deepEqual(json.checkpoints.map(({ skill, status }) => `${skill} ${status}`), [
    "declared pass",
    "first pass",
    "plugin pass",
  ]);
  assert.deepEqual(json.problems.map(({ path }) => path), ["skills/escape/SKILL.md", "skills/linked"]);
  assert.equal(
    (await box.json(["assess", "--checkpoints", "../outside/checkpoints.yaml"])).json.skills[0].id,
    "outside",
  );
});

test("evidence holds no secret and no terminal escape", async (box) => {
  box.write({ "a.txt": `key ${FAKE_TOKEN} \x1b[2J` });
  writeSkill(box, "demo", [
    { type: "regex_not", target: "a.txt", pattern: "key" },
    command("cat a.txt; false"),
  ]);
  const { stdout } = await box.run(["assess", "--skills", "../shelf"]);
  assert.equal(stdout.match(/key \[REDACTED\] \\u\{1b\}/g)?.length, 2);
});

test("GitHub is reached through gh, only when allowed", async (box) => {
  box.stage({
    ".github/workflows/ci.yml": "jobs:\n  a:\n    uses: acme/shared/.github/workflows/scan.yml@v1\n",
  });
  box.git("remote", "add", "origin", "git@github.com:acme/lamps.git");
  installGh(box, {
    "repos/acme/lamps": { default_branch: "trunk", topics: ["light"] },
    "repos/acme/lamps/branches/trunk/protection": { enforce_admins: { enabled: false } },
    "repos/acme/lamps/hooks": 403,
    "repos/acme/.github/contents/SECURITY.md": "Tell us.",
    "repos/acme/shared/contents/.github/workflows/scan.yml?ref=v1": "steps:\n  - uses: codeql",
  });
  const api = (path: string, rest = {}) => ({
    type: "gh_api",
    endpoint: `repos/{owner}/{repo}${path}`,
    ...rest,
  });
  const uses = (type: string, pattern: string) => ({
    type,
    target: ".github/workflows/*.yml",
    pattern,
    follow_uses: true,
  });
  const cases = [
    [api("", { expect_contains: ["light", "trunk"] }), "pass"],
    [api("", { expect_contains: ["light", "dark"] }), /^fail: .*lacks "dark"/],
    [api("/branches/{default_branch}/protection", { json_path: ".enforce_admins" }), "pass"],
    [api("/branches/{default_branch}/protection", { json_path: ".enforce_admins.enabled" }), "fail"],
    [api("/pages"), /^fail: .*404/],
    [api("/hooks"), /^blocked: .*HTTP 403/],
    [
      { type: "file_exists", target: "SECURITY.md", org_provides: "SECURITY.md" },
      /^pass: acme\/.github supplies/,
    ],
    [{ type: "file_exists", target: "X.md", org_provides: "X.md" }, "fail"],
    [uses("regex", "codeql"), /^pass: acme\/shared.*scan.yml@v1:2/],
    [uses("regex", "scorecard"), /^fail: 2 files read/],
    [uses("regex_not", "codeql"), "fail"],
    [command("gh api repos/{owner}/{repo} --jq '.topics[0]' | grep -x light || true"), /^pass: .*light/],
  ];
  const allBlocked = cases.map(([entry]) => [entry, "blocked"]);
  await expectResults(box, [...allBlocked, [uses("regex", "jobs"), "pass"]]);
  assert.equal(box.exists("../gh.log"), false);
  await expectResults(box, cases, "--allow-github");

  box.write({ "../gh.log": "" });
  const refused = [
    "auth token",
    "api -X DELETE repos/a/b",
    "api repos/a/b -f x=1",
    "api graphql",
    "api https://a.invalid/x",
    "api x --hostname a.invalid",
  ];
  await expectResults(
    box,
    refused.map((args) => [command(`! gh ${args}`), /^blocked: gh .* is not allowed/]),
    "--allow-github",
  );
  assert.equal(box.read("../gh.log"), "");
  box.env.LOGGED_OUT = "1";
  await expectResults(box, allBlocked, "--allow-github");
});

test("the line break that ends a YAML block is no part of a pattern or a path", async (box) => {
  const entries = [
    "type: not_contains\n    target: a.js\n    pattern: &todo |\n      TODO",
    "type: regex_not\n    target: a.js\n    pattern: >\n      TO.O",
    "type: regex_not\n    target: a.js\n    pattern: *todo",
    "type: file_not_exists\n    target: |+\n      a.js\n",
    "type: command\n    pattern: cat a.js\n    expected: |\n      TODO",
    'type: not_contains\n    target: a.js\n    pattern: "DO\\n"',
  ].map((fields, at) => `  - id: B-${at}\n    ${fields}\n`);
  box.write({
    "a.js": "a TODO x\n",
    "skills/own/checkpoints.yaml": `version: 1\nskill_id: own\nmechanical:\n${entries.join("")}`,
  });
  const { json } = await box.json(["assess"]);
  assert.deepEqual(json.checkpoints.map(({ status }) => status), [
    "fail",
    "fail",
    "fail",
    "fail",
    "pass",
    "pass",
  ]);
});

test("--force is suggested only if a precondition kept a skill out", async (box) => {
  const text = async () => (await box.run(["assess", "--skills", "../shelf"])).stdout;
  box.write({ "../shelf/broken/checkpoints.yaml": "{{{" });
  assert.match(await text(), /so nothing was checked\.\n$/);
  writeSkill(box, "unmet", [command("true")], { preconditions: [command("false")] });
  assert.match(await text(), /--force ignores preconditions/);
});
