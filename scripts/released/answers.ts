// What a judge answers to each kind of packet, in the release's formats.
type Fields = Record<string, unknown>;

export interface ReleasedPacket {
  packetHash: string;
  questions: { id: string }[];
  sources: { path: string; text: string }[];
}

function firstLineOf({ sources }: ReleasedPacket, path = sources[0]!.path): Fields {
  const quote = sources.find((source) => source.path === path)!.text.split("\n")[0];
  return { path, startLine: 1, endLine: 1, quote };
}

function forEach({ questions }: ReleasedPacket, pattern: RegExp, value: Fields): Fields {
  return Object.fromEntries(questions.filter(({ id }) => pattern.test(id)).map(({ id }) => [id, value]));
}

export function semanticAnswer(packet: ReleasedPacket): Fields {
  return {
    dimensions: forEach(packet, /./, {
      level: 2,
      evidence: [{ path: "SKILL.md", startLine: 3, endLine: 3, quote: "description" }],
      reason: "It fits.",
      whyNotLower: "It says something.",
      whyNotHigher: "It could say more.",
    }),
    summary: { positives: ["Short"], shortcomings: [], improvements: ["Name the input format"] },
  };
}

export function reviewsAnswer(packet: ReleasedPacket): Fields {
  const evidence = [firstLineOf(packet, "README.md")];
  return { reviews: forEach(packet, /./, { status: "pass", reason: "It names the product.", evidence }) };
}

export function failedQueriesAnswer(packet: ReleasedPacket): Fields {
  return {
    reviews: forEach(packet, /./, { status: "fail", reason: "None is.", absent: [{ text: "prepare(sql" }] }),
  };
}

export function failuresAnswer(): Fields {
  return { failures: { "demo/C-3": { category: "fixable", reason: "Add a health check." } }, gaps: [] };
}

/** For the example in testdata/spec. */
export function coherenceAnswer(packet: ReleasedPacket): Fields {
  const covered = { verdict: "covered", reason: "The check demands it.", evidence: [firstLineOf(packet)] };
  const link = (id: string): Fields => ({ ...covered, counterparts: [id] });
  const criterion = (task: string, check: string): Fields => ({
    ...covered,
    tasks: [task],
    check,
    disposition: "diff-local",
  });
  return {
    rows: {
      "outcome-1": link("story-1"),
      "outcome-2": link("story-2"),
      "adr-relay": link("story-1"),
      "fr-1": link("story-1"),
      "fr-2": link("story-2"),
      "story-1": link("task-1"),
      "story-2": link("task-2"),
      "task-1": link("story-1"),
      "task-2": link("story-2"),
      "task-3": link("story-1"),
      "criterion-1": criterion("task-1", "go dark at 51 lux"),
      "criterion-2": criterion("task-1", "no relay call"),
      "criterion-3": criterion("task-2", "the lamp stay lit"),
    },
  };
}

function scores(packet: ReleasedPacket, pattern: RegExp, score: number): Fields {
  return forEach(packet, pattern, { score, evidence: [firstLineOf(packet)] });
}

export function passingTaskAnswer(packet: ReleasedPacket): Fields {
  return {
    scores: scores(packet, /^D\d$/, 0.9),
    findings: [],
    requirements: scores(packet, /^R\d+$/, 1),
    unsure: false,
    method_fits: true,
  };
}

export function failingTaskAnswer(packet: ReleasedPacket): Fields {
  return {
    ...passingTaskAnswer(packet),
    scores: { ...scores(packet, /^D\d$/, 0.9), ...scores(packet, /^D1$/, 0.3) },
    findings: [{
      dimension: "D1",
      severity: "HIGH",
      summary: "The limit is off by one",
      cause: "It compares with 4",
      fix: "Compare with 3",
      evidence: [firstLineOf(packet)],
      regression_test: {
        category: "runtime code",
        test_approach: "Call four times",
        red_assertion: "The fourth passes",
        green_expectation: "The fourth is refused",
      },
    }],
  };
}

/** It lists a fix, so another round follows. */
export function textAnswer(packet: ReleasedPacket): Fields {
  return { ...passingTaskAnswer(packet), fixes: [{ summary: "Bound the queue" }] };
}

export function deepSkillAnswer(packet: ReleasedPacket): Fields {
  return { scores: scores(packet, /^(?:intent|security|completeness)$/, 0.9), findings: [] };
}

export function trustAnswer(packet: ReleasedPacket): Fields {
  return {
    verdict: "PASS",
    reason_code: "ok",
    reason_text: "It fits.",
    step_or_field: null,
    confidence: 0.9,
    evidence: [firstLineOf(packet, "SKILL.md"), firstLineOf(packet, "task/last-user-message")],
  };
}
