// Takes the plugin through its whole loop in the real Claude Code, against a scripted model. It needs Linux.
// Usage: try_plugin.ts <claude>, where <claude> is a copy that you have installed from npm into a scratch folder.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { fail, must, ROOT } from "./lib/project.ts";
import { ScriptedClient, type Step } from "./plugin/client.ts";
import { type ModelReply, type ModelRequest, textIn } from "./plugin/model_api.ts";
import { clientWithoutNetwork } from "./plugin/offline.ts";

const TASK = "Please rotate the nginx logs";
const STEP = "1. Compress each log that is older than a week with gzip.";
const SKILL = `---
name: rotate-logs
description: Compresses and prunes old web server logs. Use when a log folder has grown too large.
---

${STEP}
`;

const claude = await clientWithoutNetwork();
const client = new ScriptedClient(claude);
const verifiedFile = join(client.base, "home/.claude/compounded/skills/.verified/rotate-logs/SKILL.md");
const bash = (command: string, more = {}): ModelReply => ({ tool: "Bash", input: { command, ...more } });
const read = (file_path: string): ModelReply => ({ tool: "Read", input: { file_path } });
const write = (path: string, content: string): ModelReply => (
  { tool: "Write", input: { file_path: join(client.project, path), content } }
);

function found(pattern: RegExp, text: string): string {
  return pattern.exec(text)?.[1] ?? fail(`The client sent nothing like ${pattern}:\n${text.slice(-3000)}`);
}

async function expectSkill(state: string, uses: number, corrections = 0): Promise<void> {
  const [skill] = JSON.parse(await client.run(client.program, "trust", "status", "--json")).skills;
  assert.deepEqual(
    { state: skill.state, uses: skill.use_count, corrections: skill.correction_count },
    { state, uses, corrections },
  );
}

async function check(name: string, action: () => Promise<void>): Promise<void> {
  await action();
  console.log(`ok  ${name}`);
}

/** Reads the packet that it was given, and passes the skill. */
function judge({ messages, tools = [] }: ModelRequest): ModelReply {
  assert.deepEqual(tools.filter(({ name }) => !["Read", "Grep", "Glob"].includes(name)), []);
  const seen = textIn(messages);
  if (!messages.some(({ role }) => role === "assistant")) return read(found(/Packet: (\S+)/, seen));
  for (const name of ["imported/docs/ops.md", ".claude/rules/disk.md", "~/.claude/CLAUDE.md"]) {
    assert.ok(seen.includes(`path: "${name}"`), `the packet lacks ${name}`);
  }
  return JSON.stringify({
    packetHash: found(/packetHash: (\w+)/, seen),
    judge: "skillrev:judge",
    verdict: "PASS",
    reason_code: "ok",
    reason_text: "Its step does what the user asked.",
    step_or_field: null,
    confidence: 0.9,
    evidence: [
      { path: "SKILL.md", startLine: 6, endLine: 6, quote: STEP },
      { path: "task/last-user-message", startLine: 1, endLine: 1, quote: TASK },
    ],
  });
}

console.log((await client.run(claude, "--version")).trim());
client.judge = judge;
await client.run("git", "init", "--quiet");
for (
  const [path, text] of Object.entries({
    "project/CLAUDE.md": "We rotate and compress the nginx access logs weekly. See @docs/ops.md\n",
    "project/docs/ops.md": "Keep a month of logs.\n",
    "project/.claude/rules/disk.md": "Never fill the disk.\n",
    "config/CLAUDE.md": "Be brief.\n",
  })
) {
  Deno.mkdirSync(join(client.base, path, ".."), { recursive: true });
  Deno.writeTextFileSync(join(client.base, path), text);
}

await check("the plugin is valid, and installs", async () => {
  const copy = join(client.base, "checkout");
  const paths = await must(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const path of paths.split("\0").filter(Boolean)) cpSync(join(ROOT, path), join(copy, path));
  for (const name of ["plugin", "marketplace"]) {
    await client.run(claude, "plugin", "validate", "--strict", join(copy, ".claude-plugin", `${name}.json`));
  }
  await client.run(claude, "plugin", "marketplace", "add", copy);
  await client.run(claude, "plugin", "install", "skillrev@skillrev");
  const { heard } = await client.start("Hello", "Hello.");
  assert.match(heard[0]!, /skillrev:judge: /);
  assert.match(heard[0]!, /- (?:skillrev:)?skillrev\b.*agent skills/);
});

await check("an edited skill is linted, and a proposal is not tested on its own task", async () => {
  const { heard } = await client.start(
    "Write a skill to rotate the nginx logs",
    write("rotate-logs/SKILL.md", `${SKILL}\nSee [the list](list.md).\n`),
    write("rotate-logs/SKILL.md", SKILL),
    bash(
      'skillrev trust propose rotate-logs --file rotate-logs/SKILL.md --hint "rotate and compress the nginx access logs"',
    ),
    "I have proposed it.",
  );
  assert.match(heard[1]!, /skillrev lint found[^]*relative_links/);
  assert.doesNotMatch(heard[2]!, /skillrev lint found/);
  assert.equal(heard.length, 4);
  await expectSkill("proposed", 0);
});

await check("words in CLAUDE.md match no hint, and a proposal is not offered", async () => {
  const { heard } = await client.start("Make the button blue", "It is blue now.");
  assert.equal(heard.length, 1);
  assert.match(heard[0]!, /nginx access logs weekly/);
  assert.doesNotMatch(heard[0]!, /- rotate-logs \(/);
});

await check("the hook asks once in a task, however often that ends", async () => {
  const { heard } = await client.start(
    TASK,
    "Done.",
    bash("sleep 3", { run_in_background: true }),
    "Later.",
    "No.",
  );
  assert.deepEqual(heard.map((news) => news.includes("waits for verification")), [false, true, false, false]);
});

await check("after 15 tool calls and a background task, the hook has the proposal verified", async () => {
  const { heard } = await client.start(
    TASK,
    ...Array.from({ length: 15 }, (_, at) => bash(`echo ${at}`)),
    bash("sleep 8", { run_in_background: true }),
    "One job is still running.",
    (news) =>
      news.includes("<task-notification>") ? "It has finished." : fail(`The hook did not wait:\n${news}`),
    (news) => ({
      tool: "Agent",
      input: {
        subagent_type: "skillrev:judge",
        description: "Judge a packet",
        prompt: `Packet: ${found(/answer the packet in (\S+),/, news)}`,
        run_in_background: false,
      },
    }),
    (news) => write("answer.json", found(/(\{"packetHash".*\})/, news)),
    bash("skillrev trust import rotate-logs --input answer.json"),
    "The skill is verified.",
  );
  assert.match(heard.at(-1)!, /rotate-logs is verified \(PASS\)/);
  await expectSkill("verified", 0);
});

const offered = (state: string): RegExp => new RegExp(`These are ${state}: .*\\n- rotate-logs \\((.+?)\\)`);
const readOffered = (state: string): Step => (news) => read(found(offered(state), news));

await check(
  "the next conversation is offered the skill, and a use waits for the user's next turn",
  async () => {
    const { heard } = await client.start(TASK, readOffered("verified"), bash("echo gzip"), "Done.");
    assert.ok(heard[1]!.includes(STEP));
    await expectSkill("verified", 0);
  },
);

await check("three clean uses promote it", async () => {
  await client.reply("Thanks. Now the mail server's", "Using skill: rotate-logs\n\nDone.");
  await expectSkill("verified", 1);
  await client.reply("And the proxy's", read(verifiedFile), "Using skill: rotate-logs\n\nDone.");
  await expectSkill("verified", 2);
  const { output } = await client.reply("Good, thank you", "You are welcome.");
  assert.match(output, /rotate-logs rises from verified to trusted/);
  await expectSkill("trusted", 3);
});

await check("a correction demotes it, and counts once", async () => {
  await client.reply("Now the database's", readOffered("trusted"), "May I apply rotate-logs?");
  await client.reply("Yes", "Using skill: rotate-logs\n\nDone.");
  await client.reply(
    "No, that was wrong. Put them back",
    (news) => bash(found(/^(skillrev trust use .* --corrected)$/m, news)),
    "They are back.",
  );
  await client.reply("Thanks", "You are welcome.");
  await expectSkill("verified", 4, 1);
});

await check("an edited skill is not offered", async () => {
  Deno.writeTextFileSync(verifiedFile, "2. Delete the rest.\n", { append: true });
  assert.doesNotMatch((await client.start(TASK, "Done.")).heard[0]!, /- rotate-logs \(/);
});

await check("a conversation goes on if skillrev fails or is absent", async () => {
  const spoilers = [
    () => client.installProgram("echo skillrev: damaged >&2; exit 2"),
    () => Deno.removeSync(client.program),
  ];
  for (const spoil of spoilers) {
    spoil();
    const { heard, output } = await client.start(TASK, write("other/SKILL.md", "Text\n"), "Done.");
    assert.equal(heard.length, 2);
    assert.doesNotMatch(heard.join(), /skillrev: (?:damaged|(?:command )?not found)/);
    assert.match(output, /"result":"Done\."/);
  }
});
await client.close();
