import assert from "node:assert/strict";
import * as fc from "fast-check";
import examples from "../../../testdata/gate-examples.jsonl" with { type: "text" };
import { encodeUtf8 } from "../../text/decode.ts";
import { keywordsOf } from "../../text/keywords.ts";
import { readSkillText } from "./header.ts";
import { afterSweep, afterUse, calibrate, countersOf, DAY_SECONDS, isStale } from "./ladder.ts";
import { findPatternMatches } from "./pattern_matches.ts";
import { eventLine, parseLedger } from "./ledger.ts";
import { matchHint } from "./match.ts";
import { parseTranscript } from "./transcript.ts";

const event = (event_type, detail = null, timestamp = 0) => ({
  skill_name: "a",
  event_type,
  timestamp,
  detail,
});

function play({ start, pinned, uses }) {
  let state = start;
  const [events, moves] = [[], []];
  [...uses].forEach((use, at) => {
    const move = afterUse(state, countersOf(events), pinned, use === "x");
    events.push(...move.events.map(([type, detail]) => event(type, detail)));
    if (move.to) moves.push([at + 1, state = move.to]);
  });
  return { moves, state, state_after_sweep: afterSweep(state, events, pinned, 0)?.to ?? state };
}

const WORKED = {
  "hint match": ({ hint, task }) => {
    const { matches, detail: { overlap_words, overlap_ratio } } = matchHint(hint, keywordsOf(task));
    return { match: matches, overlap_words, overlap_ratio };
  },
  promotion: play,
  demotion: play,
};

Deno.test("the worked examples come out as written", () => {
  const rows = examples.trim().split("\n").map((line) => JSON.parse(line)).filter(({ spec }) =>
    spec === "skill-promotion"
  );
  assert.deepEqual(rows.map(({ topic }) => topic), Object.keys(WORKED));
  for (const { topic, cases } of rows) {
    for (const { input, expected } of cases) assert.deepEqual(WORKED[topic](input), expected);
  }
});

Deno.test("a sweep includes its boundary, and staleness does not", () => {
  const month = 30 * DAY_SECONDS;
  const corrections = [event("corrected"), event("corrected"), event("corrected")];
  assert.deepEqual([month, month + 1].map((now) => afterSweep("autonomous", corrections, false, now)?.to), [
    "proposed",
    undefined,
  ]);
  assert.deepEqual([month, month + 1].map((now) => isStale(0, countersOf([]), 30, now)), [false, true]);
  assert.equal(isStale(0, countersOf([event("demoted", {}, 5)]), 30, month + 1), false);
});

Deno.test("calibration counts only verdicts on well-formed proposals, and warns from the tenth", () => {
  const others = [
    event("rejected", { reason: "stale" }),
    event("verified", { reason: "approved" }),
    event("rejected", { verdict: "FAIL", reason_code: "malformed-frontmatter" }),
  ];
  const warning = (passes, fails) =>
    calibrate([
      ...others,
      ...Array(passes).fill(event("verified", { verdict: "PASS" })),
      ...Array(fails).fill(event("rejected", { verdict: "FAIL" })),
    ]).warning;
  assert.deepEqual([warning(9, 0), warning(10, 0), warning(19, 1), warning(6, 4), warning(5, 5)], [
    null,
    "too-lenient",
    null,
    null,
    "too-strict",
  ]);
});

Deno.test("a ledger cut at any byte keeps every whole event before the cut", async () => {
  await fc.assert(
    fc.property(fc.array(fc.string(), { minLength: 1 }), fc.nat(), (hints, cut) => {
      const events = hints.map((hint) => event("proposed", { hint }));
      const text = events.map((one) => `${eventLine(one)}\n`).join("");
      const kept = text.slice(0, cut % text.length);
      assert.deepEqual(
        parseLedger(kept).events,
        events.slice(0, kept.split("\n").length - 1 + Number(text[kept.length] === "\n")),
      );
    }),
    { seed: 1 },
  );
  assert.throws(() => parseLedger('{"schemaVersion": 2}'), /needs a newer skillrev/);
});

Deno.test("any JSON can stand in a transcript", async () => {
  const shaped = fc.record({
    message: fc.oneof(
      fc.jsonValue(),
      fc.record({
        content: fc.array(
          fc.record({
            type: fc.constantFrom("tool_use", "tool_result"),
            name: fc.string(),
            input: fc.jsonValue(),
            content: fc.jsonValue(),
          }),
        ),
      }),
    ),
  });
  await fc.assert(
    fc.property(fc.array(fc.oneof(fc.jsonValue(), shaped), { maxLength: 8 }), (values) => {
      const lines = [...values, { content: [{ text: "last" }] }].map((value) => JSON.stringify(value));
      assert.match(parseTranscript(lines.join("\n"), true).tasks.at(-1).userMessages.at(-1), /^last$/);
    }),
    { seed: 1 },
  );
});

const read = (header, body = "Run `make`.") =>
  readSkillText(encodeUtf8(`---\nname: a\n${header}\n---\n${body}\n`), "a");

Deno.test("an unquoted colon is read as the plugin reads it, and no other mistake is", () => {
  const { description, kind, fault, warning } = read("description: Use when: logs grow # big\nkind: RULE");
  assert.deepEqual([description, kind, fault], ["Use when: logs grow # big", "rule", undefined]);
  assert.match(warning, /line 3 .* unquoted colon/);
  assert.equal(read("description: a: b\ntags: [open").fault.field, "frontmatter");
});

Deno.test("leads point at literals, loose steps, catch-all triggers and overlap", () => {
  const body =
    "1. Tidy the data\n2. Fix `a.txt`\n3. Open /home/kim/app on localhost:8080\n4. Push to github.com/acme/shop and tell Kim\n5. Use /home/user/x and a@example.com";
  assert.deepEqual(
    findPatternMatches(read("description: Use for any task", body), [{ name: "b", overlap: 0.6 }, {
      name: "c",
      overlap: 0.59,
    }]).map(({ reason_code, line }) => `${reason_code}:${line}`),
    [
      "redundant:null",
      "vague-procedure:null",
      "vague-procedure:5",
      "not-abstracted:7",
      "not-abstracted:7",
      "not-abstracted:8",
      "not-abstracted:8",
    ],
  );
});
