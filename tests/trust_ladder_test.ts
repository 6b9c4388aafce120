import assert from "node:assert/strict";
import { trustStatusSchema } from "../src/workflows/trust/report.ts";
import { skillText, test, waitFor } from "./harness.ts";
import { Trust } from "./trust_fixture.ts";

const movesIn = (trust) =>
  trust.events().filter(({ detail }) => detail?.to).map(({ event_type, detail }) =>
    `${event_type} ${detail.to}`
  );

test("twenty parallel uses lose no event and cause each move once", async (box) => {
  const trust = new Trust(box).place("verified", "logs");
  const reports = await Promise.all(Array.from({ length: 20 }, () => trust.json("use", "logs")));
  assert.deepEqual(
    reports.filter(({ from, state }) => from !== state).map(({ counters }) => counters.use_count).sort((
      a,
      b,
    ) => a - b),
    [3, 10],
  );
  assert.deepEqual([trust.events().length, movesIn(trust), trust.statesOf("logs")], [22, [
    "promoted trusted",
    "promoted autonomous",
  ], ["autonomous"]]);
});

test("corrections, pins, manual moves and the sweep", async (box) => {
  const trust = new Trust(box).place("autonomous", "logs").place("rejected", "old");
  const states = [];
  for (const command of ["use --corrected", "pin", "use --corrected", "use --corrected", "demote", "use"]) {
    states.push((await trust.json(...command.split(" "), "logs")).state);
  }
  assert.deepEqual(states, ["trusted", "trusted", "trusted", "trusted", "verified", "verified"]);
  assert.deepEqual([box.read(`${trust.home}/skills/.pinned`), (await trust.json("sweep")).moves], [
    "logs\n",
    [],
  ]);
  await trust.json("unpin", "logs");
  assert.deepEqual((await trust.json("status")).near_demotion, ["logs"]);
  assert.equal((await trust.json("sweep")).moves[0].state, "proposed");
  const before = trust.events().length;
  for (const args of [["use", "logs"], ["demote", "logs"], ["use", "old"]]) await trust.json(...args);
  assert.equal(trust.events().length, before);
  await box.refuses(["trust", "demote", "old"], /is rejected, and cannot go lower/);
  await box.refuses(["trust", "use", "lgos"], /there is no skill lgos .* Did you mean logs/);
  await trust.json("set", "old", "trusted");
  const { from, to, manual } = trust.events().at(-1).detail;
  assert.deepEqual({ from, to, manual }, { from: "rejected", to: "trusted", manual: true });
  trust.place("verified", "logs");
  await box.refuses(["trust", "set", "logs", "verified"], /exists too/);
  assert.equal((await trust.json("set", "logs", "trusted")).counters.use_count, 4);
});

test("a proposal goes stale, unless it is a rule, pinned or lately demoted", async (box) => {
  const trust = new Trust(box).place("proposed", "stale").place("proposed", "young").place(
    "proposed",
    "pinned",
  ).place("verified", "demoted")
    .place("proposed", "habit", skillText("habit", { keys: "kind: rule" }));
  await trust.json("demote", "demoted");
  box.write({ [`${trust.home}/skills/.pinned`]: "pinned\r\n", [`${trust.home}/config.json`]: "{broken" });
  for (const name of ["stale", "young", "pinned", "demoted", "habit"]) {
    const time = new Date(Date.now() - (name === "young" ? 29 : 31) * 86_400_000);
    Deno.utimeSync(`${trust.folder("proposed", name)}/SKILL.md`, time, time);
  }
  const rejected = async () =>
    (await trust.json("status")).rejections.map(({ name, reason }) => `${name} ${reason}`).sort();
  await trust.hook({ stop_hook_active: true });
  assert.deepEqual([await rejected(), trust.events().at(-1).detail], [[
    "stale stale: not verified within 30 days",
  ], { reason: "stale" }]);
  box.write({ [`${trust.home}/config.json`]: '{"skills": {"proposal_ttl_days": 7}}' });
  await trust.hook("");
  assert.equal((await rejected())[1], "young stale: not verified within 7 days");
});

test("status reads a home that the plugin made, and survives a torn ledger", async (box) => {
  const trust = new Trust(box).place("verified", "logs").place("rejected", "old").place("proposed", "new");
  const torn = '{"schemaVersion":1,"skill_name":"old","event_ty';
  box.write({
    [`${trust.home}/trust.db`]: "theirs",
    [`${trust.home}/skillrev/events.jsonl`]: torn,
    [`${trust.folder("verified", "logs")}/.verification_verdict`]: JSON.stringify({
      verdict: "PASS-with-notes",
      reason_code: "ok",
      reason_text: "Only \x1b[2Jnginx",
      step_or_field: null,
      confidence: 0.7,
    }),
    [`${trust.folder("rejected", "old")}/.rejection_reason`]:
      "verifier-fail: redundant: Same as logs\nstep_or_field: None\nconfidence: 0.8\n",
  });
  await trust.json("use", "logs");
  assert.equal(trustStatusSchema.parse(await trust.json("status")).skills[1].use_count, 1);
  assert.equal(
    (await box.run(["trust", "status"])).stdout.replace(/\d{4}-\d\d-\d\d/g, "0000-00-00"),
    `\
1 proposed, 1 verified, 0 trusted, 0 autonomous, 1 rejected

  Skill  State     Uses  Corrected  Streak  Last used
  new    proposed     0          0       0  -
  logs   verified     1          0       1  0000-00-00

Near promotion
  logs: 2 more clean uses to trusted

Caveats
  logs (PASS-with-notes): Only \\u{1b}[2Jnginx

Recent rejections
  old, 0000-00-00: redundant: Same as logs
`,
  );
  assert.deepEqual([
    box.read(`${trust.home}/trust.db`),
    box.read(`${trust.home}/skillrev/events.jsonl`).split("\n")[0],
  ], ["theirs", torn]);
});

test("after SIGKILL during a move the skill is in one folder, and status is right", async (box) => {
  const trust = new Trust(box);
  const journal = `${trust.home}/skillrev/journal.json`;
  const agrees = async (name) => {
    assert.equal(trust.statesOf(name).length, 1);
    const { state, use_count, correction_count, last_demoted_at } = (await trust.json("status")).skills.find((
      skill,
    ) => skill.name === name);
    assert.deepEqual([[state], use_count, correction_count, last_demoted_at !== null], [
      trust.statesOf(name),
      ...state === "trusted" ? [0, 0, false] : [1, 1, true],
    ]);
    return state;
  };
  const points = [
    () => box.exists(`${trust.home}/skillrev/.lock`),
    () => box.exists(journal),
    (name) => box.exists(trust.folder("verified", name)),
  ];
  for (const [at, reached] of points.entries()) {
    const name = `kill-${at}`;
    const child = trust.place("trusted", name).box.spawn(["trust", "use", name, "--corrected"]);
    let ended = false;
    const output = child.output().then(() => ended = true);
    await waitFor(() => ended || reached(name));
    if (!ended) child.kill("SIGKILL");
    await output;
    await agrees(name);
  }

  // A kill is hard to aim, so each state that one can leave is also laid out by hand.
  const ledger = `${trust.home}/skillrev/events.jsonl`;
  for (
    const [at, [state, linesWritten]] of [["trusted", 0], ["verified", 0], ["verified", 1.5], ["verified", 3]]
      .entries()
  ) {
    const name = `laid-${at}`;
    const events = [["used", { corrected: true }], ["corrected", null], ["demoted", {
      from: "trusted",
      to: "verified",
    }]]
      .map(([event_type, detail]) =>
        JSON.stringify({ schemaVersion: 1, skill_name: name, event_type, timestamp: 1, detail })
      );
    const before = box.read(ledger);
    const written = events.slice(0, Math.floor(linesWritten)).map((line) => `${line}\n`).join("") +
      (linesWritten % 1 ? events[1].slice(0, 20) : "");
    const moves = [[`skills/.trusted/${name}`, `skills/.verified/${name}`]];
    trust.place(state, name).box.write({
      [journal]: JSON.stringify({ schemaVersion: 1, files: [], moves, events, ledgerSize: before.length }),
      [ledger]: before + written,
    });
    assert.equal(await agrees(name), "verified");
  }
});
