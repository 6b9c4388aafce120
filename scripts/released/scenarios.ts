// Small projects on which the released command stores each of its formats. A recording whose name ends in
// `-out` has packets that are still with a judge; the answers wait in the folder `answers`.
import { join } from "node:path";
import { ROOT } from "../lib/project.ts";
import * as answers from "./answers.ts";
import { type RecordedUser, textFiles } from "./user.ts";

const SKILL = `---
name: rotate-logs
description: Compresses, verifies and prunes nginx access logs. Use when the user asks to rotate logs, free disk space in /var/log, or archive old nginx files.
---

# Rotate logs

1. List the logs that are older than a week:

   \`\`\`sh
   find /var/log/nginx -name '*.log.*' -mtime +7
   \`\`\`

2. Compress them with \`gzip -k\`.
3. Verify each archive with \`gzip -t\`. If one fails, stop and keep its original.
4. Check the free space with \`df -h /var/log\`, and report it.
`;

const SQL_REVIEWS = `version: 1
skill_id: demo
llm_reviews:
  - { id: R-1, domain: sql, desc: Each query is prepared }
  - { id: R-2, domain: sql, desc: Each query is prepared, target: "**/*.js" }
`;

const CHECKPOINTS = `version: 1
skill_id: demo
mechanical:
  - { id: C-1, desc: Runs as app, type: contains, target: Dockerfile, pattern: "USER.*app" }
  - { id: C-2, desc: Has a README, type: file_exists, target: README.md }
  - { id: C-3, desc: Has a health check, type: contains, target: Dockerfile, pattern: HEALTHCHECK }
llm_reviews:
  - { id: R-1, domain: docs, prompt: Does the README name the product?, target: README.md }
`;

const REQUIREMENTS = `| # | Requirement | Acceptance Criteria | Weight | Source |
|---|---|---|---|---|
| R1 | Refuse the fourth call | Calls one to three pass | 3 | target |
`;

function skillNamed(name: string): string {
  return SKILL.replace("rotate-logs", name);
}

function writeAnswer(
  user: RecordedUser,
  name: string,
  packetText: string,
  answerTo: (packet: answers.ReleasedPacket) => Record<string, unknown>,
): void {
  const packet: answers.ReleasedPacket = JSON.parse(packetText);
  const answer = { packetHash: packet.packetHash, judge: "recorded", ...answerTo(packet) };
  user.write({ [`../answers/${name}.json`]: JSON.stringify(answer) });
}

async function triage(user: RecordedUser): Promise<void> {
  await user.commit({
    "skills/rotate-logs/SKILL.md": `${SKILL}\nSee [the guide](guide.md).\n`,
    "skills/prune-logs/SKILL.md": skillNamed("prune-logs"),
  });
  await user.run("triage --write-baseline ../baseline.json");
  for (const part of [1, 2]) {
    await user.run(`triage --shard ${part}/2 --baseline ../baseline.json --result-dir ../shards/${part}`);
  }
  await user.record("triage");
}

async function semantic(user: RecordedUser): Promise<void> {
  const folders = ["", " --result-dir ../results"];
  await user.commit({ "skills/rotate-logs/SKILL.md": SKILL });
  for (const folder of folders) {
    const packet = await user.run(`semantic packet rotate-logs --json${folder}`);
    writeAnswer(user, "semantic", packet, answers.semanticAnswer);
  }
  await user.record("semantic-out");
  for (const folder of folders) await user.run(`semantic import --input ../answers/semantic.json${folder}`);
  await user.record("semantic-judged");
}

async function assess(user: RecordedUser): Promise<void> {
  await user.commit({
    "README.md": "# Lamps\n",
    "Dockerfile": "USER app\n",
    "../skills/demo/checkpoints.yaml": CHECKPOINTS,
    "../skills/demo/SKILL.md": skillNamed("demo").replace(
      "\n---",
      "\nmetadata: { repository: https://github.com/acme/demo }\n---",
    ),
    "../bin/gh": '#!/bin/sh\n[ "$2" = list ] && echo [] || echo https://github.com/acme/demo/issues/1\n',
  });
  Deno.chmodSync(join(user.base, "bin/gh"), 0o755);
  const reviews = await user.run("assess packet docs --skills ../skills --json");
  writeAnswer(user, "reviews", reviews, answers.reviewsAnswer);
  const { review } = JSON.parse(await user.run("assess --skills ../skills --review --json", 1));
  const failures = Deno.readTextFileSync(review.packet.replace(/\.md$/, ".json"));
  writeAnswer(user, "failures", failures, answers.failuresAnswer);
  await user.record("assess-out");
  await user.run("assess import --skills ../skills --input ../answers");
  await user.run("assess --skills ../skills --create-issues", 1);
  for (const verdict of ["dismiss", "dismiss", "confirm"]) await user.run(`checkpoints ${verdict} demo/C-1`);
  await user.run("checkpoints missed demo leak");
  await user.record("assess-judged");
}

/** The skill, generated folders and an earlier packet all lie inside the project. */
async function assessFolders(user: RecordedUser): Promise<void> {
  await user.commit({
    "README.md": "# Lamps\n",
    "src/db.js": "query(sql);\n",
    "src/build/db.js": "prepare(sql);\n",
    "vendor/db.js": "prepare(sql);\n",
    "skills/demo/checkpoints.yaml": SQL_REVIEWS,
    "skills/demo/SKILL.md": skillNamed("demo"),
  });
  await user.run("assess packet sql --format markdown --output earlier.md");
  writeAnswer(user, "sql", await user.run("assess packet sql --json"), answers.failedQueriesAnswer);
  await user.record("assess-folders-out");
  await user.run("assess import --input ../answers");
  await user.record("assess-folders-judged");
}

async function coherence(user: RecordedUser): Promise<void> {
  await user.commit();
  await user.git("checkout", "--quiet", "-b", "feature");
  const spec = textFiles(join(ROOT, "testdata/spec")).filter(([path]) => !path.includes("/coherence/"));
  await user.commit(Object.fromEntries(spec));
  await user.run("coherence draft dawn-switch");
  const packet = await user.run("coherence packet dawn-switch --json");
  writeAnswer(user, "coherence", packet, answers.coherenceAnswer);
  await user.record("coherence-out");
  await user.run("coherence import dawn-switch --input ../answers/coherence.json");
  await user.commit();
  await user.record("coherence-judged");
}

async function checkTask(user: RecordedUser): Promise<void> {
  await user.commit();
  await user.run("check init limit --type documentation");
  await user.commit({
    "limit/.working/.convergence-baseline.md": REQUIREMENTS,
    "limit/.working/.plan.md": "# Plan\n\n1. Count the calls.\n   Covers: R1\n",
  });
  writeAnswer(
    user,
    "plan",
    await user.run("check --checkpoint post-plan --json", 3),
    answers.passingTaskAnswer,
  );

  // Git cannot commit while the branch is locked, so the import stops with its journal still there.
  user.write({ ".git/refs/heads/main.lock": "" });
  await user.run("check import --input ../answers/plan.json", 2);
  Deno.removeSync(join(user.root, ".git/refs/heads/main.lock"));
  await user.record("check-task-interrupted");

  await user.run("check status --set executing");
  await user.commit({ "limit.conf": "4\n" });
  writeAnswer(
    user,
    "work",
    await user.run("check --checkpoint post-exec --json", 3),
    answers.failingTaskAnswer,
  );
  await user.record("check-task-out");
  await user.run("check import --input ../answers/work.json", 1);
  await user.run("check fix red --finding F1 -- grep -qx 3 limit.conf");
  await user.record("check-task-judged");
}

async function checkTargets(user: RecordedUser): Promise<void> {
  await user.commit({ "design.md": "Use a queue.\n", "rotate-logs/SKILL.md": SKILL });
  const text = await user.run("check --target design.md --type design --json", 3);
  writeAnswer(user, "text", text, answers.textAnswer);
  const skill = await user.run("check --checkpoint skill-deep-review --target rotate-logs --json", 3);
  writeAnswer(user, "skill", skill, answers.deepSkillAnswer);
  await user.record("check-targets-out");
  await user.run("check import --input ../answers/text.json", 3);
  await user.record("check-targets-judged");
}

async function trust(user: RecordedUser): Promise<void> {
  const message = { type: "user", message: { role: "user", content: "Please rotate the nginx logs" } };
  await user.commit({ "SKILL.md": SKILL, "task.jsonl": `${JSON.stringify(message)}\n` });
  await user.run(
    "trust propose rotate-logs --file SKILL.md --hint rotate-and-compress-the-nginx-access-logs",
  );
  const packet = await user.run("trust packet rotate-logs --transcript task.jsonl --json");
  writeAnswer(user, "trust", packet, answers.trustAnswer);
  await user.record("trust-out");
  await user.run("trust import rotate-logs --input ../answers/trust.json");
  await user.run("trust use rotate-logs");
  await user.run("trust use rotate-logs");
  await user.record("trust-judged");

  // Under a limit on file size, the tenth use can write its journal but cannot append to the longer list of events.
  for (let use = 3; use < 10; use++) await user.run("trust use rotate-logs");
  await user.run("trust use rotate-logs", 2, ["sh", "-c", 'trap "" XFSZ; ulimit -f 2; exec "$@"', "sh"]);
  await user.record("trust-interrupted");
}

export const SCENARIOS: readonly ((user: RecordedUser) => Promise<void>)[] = [
  triage,
  semantic,
  assess,
  assessFolders,
  coherence,
  checkTask,
  checkTargets,
  trust,
];
