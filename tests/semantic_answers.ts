import type { Sandbox } from "./harness.ts";

const DIMENSIONS = (
  "specificity trigger_term_quality completeness distinctiveness_conflict_risk " +
  "conciseness actionability workflow_clarity progressive_disclosure"
).split(" ");

/** Level 2 throughout, quoting the description of the harness's skills. */
export function answerTo(packetHash: string) {
  const rating = () => ({
    level: 2,
    evidence: [{ path: "SKILL.md", startLine: 3, endLine: 3, quote: "Sorts a seed inventory" }],
    reason: "It fits.",
    whyNotLower: "It says something.",
    whyNotHigher: "It could say more.",
  });
  return {
    packetHash,
    judge: "test",
    dimensions: Object.fromEntries(DIMENSIONS.map((name) => [name, rating()])),
    summary: { positives: ["Short"], shortcomings: [], improvements: ["Name the input format"] },
  };
}

export async function packetOf(box: Sandbox, name: string, ...flags: string[]) {
  return (await box.json(["semantic", "packet", name, ...flags])).json;
}

export function importAnswer(box: Sandbox, name: string, answer: unknown, ...flags: string[]) {
  const stdin = typeof answer === "string" ? answer : JSON.stringify(answer);
  return box.json(["semantic", "import", name, "--input", "-", ...flags], { stdin });
}
