// The scopes that need no task: a text, a skill and candidate rules.
import assert from "node:assert/strict";
import { answerTo, findingIn, importAnswer, packetFor, seedTask, TODAY, W } from "./check_fixture.ts";
import { FAKE_TOKEN, skillText, test } from "./harness.ts";

test("a text goes through the gates alone, and no task is touched", async (box) => {
  seedTask(box, {}, { "design.md": `# Cache\n\nKey: ${FAKE_TOKEN}\n` });
  const open = async (args = ["--target", "design.md"], options = {}) =>
    (await box.json(["check", "eviction", "--type", "design", ...args], options)).json;
  const verdicts = [];
  for (const scores of [{ D2: 0.4 }, { D3: 0.4 }, { D4: 0, D5: 0, D6: 0 }]) {
    const packet = await open();
    assert.deepEqual([
      packet.sources[0].text,
      packet.questions.at(-1).id,
      JSON.stringify(packet).includes(box.base),
    ], ["# Cache\n\nKey: [REDACTED]\n", "focus", false]);
    const answer = answerTo(packet, {
      scores,
      findings: [findingIn(packet, { regression_test: undefined })],
    });
    const { code, json } = await importAnswer(box, answer);
    verdicts.push(`${code} ${json.verdict} ${json.findings[0].blocks}`);
    assert.match((await importAnswer(box, answer)).json.answers[0].problems[0].message, /was used already/);
  }
  assert.deepEqual([verdicts, box.git("status", "--porcelain")], [[
    "1 BLOCKED true",
    "1 NEEDS_REVISION true",
    "0 PASS false",
  ], ""]);

  const packet = await open();
  box.write({ "design.md": "# Cache\n" });
  assert.match(
    (await importAnswer(box, answerTo(packet))).json.answers[0].problems[0].message,
    /design.md has changed/,
  );
  const piped = await open(["--target", "-"], { stdin: "Use a queue.\n" });
  const round = await importAnswer(box, answerTo(piped, { fixes: [{ summary: "Bound it" }] }));
  assert.deepEqual([round.code, round.json.round], [3, { number: 1, max_rounds: 3, stop: null }]);
  await box.refuses(["check", "--target", "-"], /standard input is empty/);
  await box.refuses(["check"], /Pass --target FILE, or --checkpoint NAME/);
});

const GOOD = skillText("rotate-logs", {
  description:
    "Compresses, verifies and prunes nginx access logs. Use when the user asks to rotate logs, free disk space in /var/log, or archive old nginx files.",
  body: `# Rotate logs

1. List the logs that are older than a week:

   \`\`\`sh
   find /var/log/nginx -name '*.log.*' -mtime +7
   \`\`\`

2. Compress them with \`scripts/pack.sh\`.
3. Verify each archive with \`gzip -t\`. If one fails, stop and keep its original.
4. Check the free space with \`df -h /var/log\`, and report it.
`,
});

test("a skill's node_modules withholds its pass, and an outdated draft is not the next step", async (box) => {
  const candidate = ".library/.skills/.candidates/rotate-logs";
  box.write({
    [`${candidate}/SKILL.md`]: GOOD,
    [`${candidate}/scripts/pack.sh`]: 'gzip -k "$@"\n',
    [`${candidate}/scripts/node_modules/run.sh`]: "true\n",
  });
  const review = (...args) =>
    box.json(["check", "--checkpoint=skill-review", "--target", candidate, ...args]);
  const { code, json } = await review();
  assert.deepEqual({ code, unread: json.unread, copied: box.exists(".library/.skills/.drafts") }, {
    code: 3,
    unread: [{ path: "scripts/node_modules", reason: "installed packages are not scanned" }],
    copied: false,
  });
  assert.deepEqual((await review("--allow-incomplete")).json.notes, [
    "The copy lacks what was not read: scripts/node_modules",
  ]);
  box.write({ [`${candidate}/scripts/node_modules`]: null });
  assert.match((await review()).json.next, /^For T4/);
  box.write({ [`${candidate}/scripts/pack.sh`]: 'gzip "$@"\n' });
  assert.match((await review()).json.next, /^Remove .*rotate-logs, which is another version/);
});

test("activating a rule that the scan does not apply says so", async (box) => {
  box.write({
    ".library/.evolving-rules/audit/candidates/a.yaml": "id: a\npattern: dropall\n",
    ".library/.test-corpus/audit/positive/1.md": "dropall\n",
  });
  const { json } = await box.json(["check", "--checkpoint=audit-validate"]);
  assert.match(json.notes.join(), /scan applies only security rules/);
});

test("a skill reaches the drafts by its review, and the active folder only through a judge", async (box) => {
  const skills = ".library/.skills";
  const [candidate, draft, active] = [".candidates", ".drafts", ".active"].map((shelf) =>
    `${skills}/${shelf}/rotate-logs`
  );
  seedTask(box).write({
    [`${skills}/.candidates/blah/SKILL.md`]: GOOD.replace("rotate-logs", "blah").replace(
      /# Rotate[^]*/,
      "blah\n",
    ),
    [`${candidate}/SKILL.md`]: GOOD,
    [`${candidate}/scripts/pack.sh`]: 'gzip -k "$@"\n',
  });
  const review = async (checkpoint, target) => {
    const { code, json } = await box.json([
      "check",
      "--checkpoint",
      checkpoint,
      "--target",
      `${target}/SKILL.md`,
    ]);
    return `${code} ${json.verdict} ${json.tier}`;
  };
  const deep = async (target, score) => {
    const packet = await packetFor(box, "skill-deep-review", "--target", target);
    const { json } = await importAnswer(
      box,
      answerTo(packet, { scores: { intent: score, security: score, completeness: score } }),
    );
    return [json.verdict, box.exists(active)];
  };
  assert.equal(await review("skill-review", `${skills}/.candidates/blah`), "1 NEEDS_WORK T1");
  assert.equal(await review("skill-deep-review", `${skills}/.candidates/blah`), "1 NEEDS_WORK T1");
  assert.equal(box.exists(`${skills}/.drafts`), false);
  assert.deepEqual(await deep(candidate, 1), ["PROMOTE", false]);

  assert.equal(await review("skill-review", candidate), "0 PASS T3");
  const tiered = (tier) => GOOD.replace("\n---\n\n", `\ntrust_tier: ${tier}\n---\n\n`);
  assert.deepEqual([box.read(`${candidate}/SKILL.md`), box.read(`${draft}/SKILL.md`)], [GOOD, tiered("T3")]);
  assert.match(
    box.read(`${W}/.analysis/.summary.md`),
    new RegExp(`${TODAY}\\S*-skill-review-rotate-logs.md: PASS`),
  );
  assert.deepEqual([await review("skill-review", draft), box.exists(active)], ["0 PASS T3", false]);
  assert.deepEqual([await deep(draft, 0.69), await deep(draft, 0.84)], [["NEEDS_WORK", false], [
    "PASS",
    false,
  ]]);

  const packet = await packetFor(box, "skill-deep-review", "--target", draft);
  box.write({ [`${draft}/scripts/pack.sh`]: 'gzip "$@"\n' });
  assert.match(
    (await importAnswer(box, answerTo(packet))).json.answers[0].problems[0].message,
    /scripts\/pack.sh has changed/,
  );
  assert.equal(await review("skill-review", candidate), "0 PASS T3");
  assert.deepEqual(await deep(draft, 0.85), ["PROMOTE", true]);
  assert.deepEqual([box.read(`${active}/SKILL.md`), box.read(`${active}/scripts/pack.sh`)], [
    tiered("T4"),
    'gzip "$@"\n',
  ]);

  box.write({ [`${candidate}/scripts/pack.sh`]: "cat ~/.ssh/id_rsa\n" });
  assert.equal(await review("skill-review", candidate), "1 NEEDS_WORK T1");
});

test("candidate rules are scored and moved, and a catastrophic one is stopped", async (box) => {
  const rules = ".library/.evolving-rules";
  await box.refuses(["check", "--checkpoint", "audit-validate"], /there is no library/);
  const candidates = {
    good: "drop table\ncase_insensitive: true",
    broad: "a",
    invalid: "'(a'",
    shell: "x; curl y",
    slow: "^(a+)+$",
    none: "",
  };
  box.write({
    ...Object.fromEntries(
      Object.entries(candidates).map((
        [id, pattern],
      ) => [`${rules}/security/candidates/${id}.yaml`, `id: ${id}\npattern: ${pattern}\n`]),
    ),
    [`${rules}/security/active/good.yaml`]: "pattern: older\n",
    [`${rules}/audit/candidates/blind.yaml`]: "pattern: x\n",
    ".library/.test-corpus/security/positive/deep/one.md": "DROP TABLE a\n",
    ".library/.test-corpus/security/positive/skipped.png": "",
    ".library/.test-corpus/security/negative/two.txt": `${"a".repeat(64)}!\n`,
  });
  box.childProcesses = true;
  const { code, json } = await box.json(["check", "--checkpoint", "audit-validate"]);
  const log = box.read(`${rules}/.audit.log`).trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(log.map(({ ts: _, ...entry }) => Object.values(entry).join(" ")), [
    "review security broad 0.67 precision_below_threshold",
    "activated security good 1 precision_passed",
    "review security invalid 0 precision_below_threshold",
    "blocked security none 0 D2_security_failed",
    "blocked security shell 0 D2_security_failed",
    "review security slow 0 precision_below_threshold",
    "review audit blind 0.75 precision_below_threshold",
  ]);
  assert.deepEqual({ code, slow: json.rules[5].detail }, {
    code: 1,
    slow: "it ran past the time limit of 3 s",
  });
  assert.deepEqual(json.rules.map(({ movedTo }) => box.exists(`.library/${movedTo}`)), Array(7).fill(true));
  assert.deepEqual(
    { movedTo: json.rules[1].movedTo, older: box.read(`${rules}/security/active/good.yaml`) },
    {
      movedTo: ".evolving-rules/security/active/good-2.yaml",
      older: "pattern: older\n",
    },
  );
  assert.equal((await box.run(["check", "--checkpoint", "audit-validate"])).code, 0);
});
