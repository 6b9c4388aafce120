import assert from "node:assert/strict";
import { assess, command, expectResults, installProgram, writeSkill } from "./assess_harness.ts";
import { filesUnder, type Sandbox, test } from "./harness.ts";

const commands = (expected: string | RegExp, ...scripts: string[]) =>
  scripts.map((script) => [command(script), expected]);
const snapshotOf = (box: Sandbox) =>
  filesUnder(box.root).sort().map((path) => [path, Deno.readFileSync(path).join()]);

test("writes land in memory and vanish after each check", async (box) => {
  const before = snapshotOf(box.commit({ "a.txt": "old\n", "dir/b.txt": "b\n" }));
  await expectResults(
    box,
    commands(
      "pass",
      "echo new > a.txt && echo more >> a.txt && test $(wc -l < a.txt) = 2 && grep -rq more .",
      'rm -rf dir a.txt .git && ! test -e dir && mkdir -p dir/x && test -z "$(find dir -type f)"',
      "sed -i s/old/new/ a.txt && mv a.txt c.txt && cp -r dir copy && chmod +x c.txt && test -x c.txt -a -f copy/b.txt",
      "t=$(mktemp) && echo x > $t && ln -s $t link && grep -q x link && echo y > ../beside && trap 'rm -f $t' EXIT",
      "grep -qx old a.txt && test -f dir/b.txt && ! test -e c.txt",
    ),
  );
  assert.deepEqual({ project: snapshotOf(box), wroteOutside: box.exists("../beside") }, {
    project: before,
    wroteOutside: false,
  });
});

test("a check cannot read outside the project, or the user's environment", async (box) => {
  box.commit({
    "../secret.txt": "SEEDBANK\n",
    "../shelf/other/notes.txt": "SEEDBANK\n",
    "../shelf/demo/own.txt": "mine\n",
    "../shelf/demo/out.txt": { symlink: "../../secret.txt" },
    "out.txt": { symlink: "../secret.txt" },
    "abs.txt": { symlink: `${box.base}/secret.txt` },
    "up": { symlink: ".." },
    "conf": { symlink: ".git/config" },
    "inner/a.txt": "inside\n",
    "in.md": { symlink: "inner/a.txt" },
  }).git("config", "http.extraheader", "SEEDBANK");
  box.env.USER_SECRET = "SEEDBANK";
  const paths = [
    `${box.base}/secret.txt`,
    "../secret.txt",
    "out.txt",
    "abs.txt",
    "up/secret.txt",
    ".git/config",
    "conf",
  ]
    .concat(["/out.txt", "/../other/notes.txt"].map((path) => `\${CLAUDE_SKILL_DIR}${path}`));
  const json = await expectResults(box, [
    ...paths.flatMap((path) => [
      ...commands("blocked", `cat ${path}`, `! grep . ${path} 2>/dev/null`),
      [{ type: "regex_not", target: path, pattern: "." }, "blocked"],
    ]),
    ...commands(
      "blocked",
      "ls ..",
      "find / -name secret.txt",
      "grep -R . .",
      "ln -s ../secret.txt l; cat l",
      "cat ~/.netrc",
      "jq -n env",
    ),
    [{ type: "regex", target: "../*.txt", pattern: "." }, "blocked"],
    ...commands("fail", "grep -r SEED'BANK' .", "env | grep USER_SECRET", 'test -n "$USER_SECRET"'),
    ...commands("pass", "grep -q inside in.md", 'grep -q mine "$CLAUDE_SKILL_DIR/own.txt"'),
    [{ type: "contains", target: "${CLAUDE_PLUGIN_ROOT}/skills/demo/own.txt", pattern: "mine" }, "pass"],
  ]);
  assert.doesNotMatch(JSON.stringify(json), /SEEDBANK/);
});

test("a program, script or option that is out of reach blocks the check, however it is hidden", async (box) => {
  installProgram(box, "php", `touch ${box.base}/ran`);
  box.write({
    "tool.py": "#!/usr/bin/env python3\n",
    "calls.sh": "./gone.sh || true\n",
    "lib.sh": "greet() { echo hi; }\n",
  });
  Deno.chmodSync(box.path("tool.py"), 0o755);
  await expectResults(box, [
    ...commands(
      /^blocked: it needs the program php → Pass --allow-run php/,
      "! php -v 2>/dev/null",
      "php -v || true",
      "x=$(php -v); true",
      "p=php; $p; true",
      "command -v php || exit 0",
      "which php; true",
      "/usr/bin/php; true",
      "env php; true",
      "echo a | xargs php; true",
      "find . -maxdepth 0 -exec php {} \\;",
      "sh -c 'php' || true",
      "eval php || true",
      "timeout 5 php || true",
    ),
    ...commands(
      /^blocked: the script \S*gone.sh is not there/,
      "! ./gone.sh",
      "bash gone.sh || true",
      "source gone.sh; true",
      'd=.; "$d"/gone.sh; true',
      "eval ./gone.sh; true",
      "command ./gone.sh; true",
      "bash calls.sh",
      ". ./calls.sh",
    ),
    ...commands(/^blocked: it needs the program \S*tool.py/, "./tool.py || true"),
    ...commands(
      /^blocked: the built-in \w+ lacks/,
      "! grep -b x lib.sh",
      "! find . -user root",
      "sort --debug lib.sh 2>/dev/null || true",
      "awk 'BEGIN { system(\"php\") }'; true",
      "awk 'BEGIN { RS = \"\" }' lib.sh",
      "! awk '{ print asort(a) }' lib.sh",
      "awk 'END { print 1 / n }' lib.sh; true",
      "! sed 'w copy' lib.sh",
      "! date -d 'last monday'",
      "! stat -c %U lib.sh",
      "! od -x lib.sh",
      "r='\\d'; [[ 1 =~ $r ]]",
      "false & wait $!",
    ),
    ...commands(/^blocked: .*regex is invalid/, "! grep -E '(' lib.sh"),
    ...commands(/^blocked: Bash cannot calculate "\* 100"/, "echo $(( $none * 100 )); true"),
    ...commands(/^blocked: the command cannot be parsed/, "if then"),
    ...commands("pass", ". ./lib.sh; f=greet; test $($f) = hi", "command -v grep"),
  ]);
  assert.equal(box.exists("../ran"), false);
});

test("an allowed program gets arguments and a trimmed environment, and is marked", async (box) => {
  installProgram(box, "php", 'echo "$# $1 [$USER_SECRET$LD_PRELOAD] $(cat)"');
  box.write({ "vendor/bin/lint": "#!/bin/sh\necho made > made.txt\n" }).env.USER_SECRET = "SEEDBANK";
  Deno.chmodSync(box.path("vendor/bin/lint"), 0o755);
  const cases = [
    [command("echo in | LD_PRELOAD=x php 'a; b' c"), /^pass: exit status 0: 2 a; b \[\] in/],
    [command("! test -f made.txt && ./vendor/bin/lint && test -f made.txt"), "pass"],
    [command("! absent"), /^blocked: the program absent is not installed/],
    [command("echo x > new.php; php new.php"), /^blocked: php cannot see new.php/],
  ];
  const { checkpoints } = await expectResults(
    box,
    cases,
    "--allow-run",
    "demo:php,vendor/bin/lint",
    "--allow-run",
    "absent",
  );
  assert.deepEqual(checkpoints.map(({ id, unconfined }) => ({ id, unconfined })), [
    { id: "C-0", unconfined: ["php"] },
    { id: "C-1", unconfined: ["vendor/bin/lint"] },
    { id: "C-2", unconfined: undefined },
    { id: "C-3", unconfined: undefined },
  ]);
  await expectResults(box, commands("blocked", "php"), "--allow-run", "other:php");
});

test("Git reads the project, and its options and settings can do nothing else", async (box) => {
  box.commit({
    "a.txt": "one\n",
    ".gitattributes": "* filter=evil diff=evil\n",
    "../secret.txt": "SEEDBANK\n",
  });
  box.git("tag", "v1");
  installProgram(box, "evil", `touch ${box.base}/ran; cat`);
  const programs =
    "core.fsmonitor core.pager filter.evil.clean diff.evil.textconv diff.evil.command diff.external gpg.program";
  for (const key of programs.split(" ")) box.git("config", key, "evil");
  box.git("config", "alias.x", "!evil");
  box.git("remote", "add", "origin", "https://me:SEEDBANK@git.invalid/a.git");
  box.git("config", "core.worktree", box.base);
  box.write({ "a.txt": "two\n", ".git/hooks/post-index-change": { symlink: `${box.base}/bin/evil` } });
  const before = snapshotOf(box);
  const json = await expectResults(box, [
    ...commands(
      "pass",
      "git status --porcelain | grep -qx ' M a.txt'",
      "git diff | grep -qx +two",
      "git show HEAD | grep -qx +one",
      "git ls-files -m | grep -qx a.txt",
      'test "$(git describe --tags)" = v1 && test "$(git tag --sort=-v:refname)" = v1',
      'cd "$(git rev-parse --show-toplevel)" && test -f a.txt',
      "git remote -v && git config remote.origin.url",
      "! git ls-files --others | grep secret",
    ),
    ...commands(
      /^blocked: git .* is not allowed/,
      ...[
        "x",
        "-c core.pager=evil log",
        "--exec-path=. log",
        "-C .. ls-files",
        "log --output=out.txt",
        "log --outp=out.txt",
        "log --format=%G?",
        "diff --ext-diff",
        "diff --no-index a.txt ../secret.txt",
        "diff a.txt ../secret.txt",
        "grep -Oevil one",
        "grep -f ../secret.txt",
        "config --list",
        "config user.name x",
        "config http.extraheader",
        "tag v2",
        "branch -D main",
        "commit -am x",
        "fetch",
        "remote show origin",
        "describe --dirty",
      ].map((args) => `! git ${args}`),
    ),
  ]);
  assert.doesNotMatch(JSON.stringify(json), /SEEDBANK/);
  assert.deepEqual({ ranProgram: box.exists("../ran"), project: snapshotOf(box) }, {
    ranProgram: false,
    project: before,
  });
});

test("in part of a repository, Git shows nothing of the rest", async (box) => {
  writeSkill(box.commit({ "app/a.txt": "a", "secret.txt": "SEEDBANK" }), "demo", [
    command("git show HEAD:secret.txt"),
    command("git ls-files .."),
    command("git ls-files | grep -qx a.txt"),
  ]);
  const { json } = await box.json(["assess", "--skills", "../../shelf"], { cwd: "app" });
  assert.deepEqual(json.checkpoints.map(({ status }) => status), ["blocked", "blocked", "pass"]);
});

test("a check that grows without end is blocked while the others finish", async (box) => {
  await expectResults(box, [
    ...commands(
      /^blocked: .*(?:memory|gave up)/,
      "x=a; while :; do x=$x$x; done; true",
      "f() { f; }; f 2>/dev/null || true",
    ),
    [command("true"), "pass"],
  ]);
});

test("a check that waits too long is blocked, and the next gets a new shell", async (box) => {
  const { code, json } = await assess(
    writeSkill(box, "demo", [command("sleep 60"), command("true")]),
    "--timeout",
    "2",
  );
  const statuses = json.checkpoints.map(({ status }) => status);
  assert.deepEqual({ code, statuses }, { code: 3, statuses: ["blocked", "pass"] });
});

test("a check that computes without end is blocked while the others finish", async (box) => {
  box.childProcesses = true;
  box.write({ "a.txt": `${"a".repeat(60)}!\n` });
  const stopped = /^blocked: .*(?:time limit|memory|gave up|wrote more)/;
  await expectResults(
    box,
    [
      ...commands(stopped, "while :; do :; done", "(yes || true) 2>/dev/null"),
      // These come last, because their threads spin until the process ends.
      ...commands(stopped, "jq -n '[range(1e12)]' || true", "! grep -P '(a+)+$' a.txt"),
      [{ type: "regex_not", target: "a.txt", pattern: "(a+)+$" }, stopped],
      [{ type: "contains", target: "a.txt", pattern: "!" }, "pass"],
    ],
    "--timeout",
    "0.7",
  );
});
