// What a maintainer has to do about a skill, and why.
import type { Finding } from "../engine/finding.ts";
import { VENDOR_INSTALLER } from "../security/vendor_installers.ts";
import { clip } from "../text/strings.ts";
import { isBrokenReference, type ReasonCode, THRESHOLDS } from "./priority.ts";

export const NEXT_STEPS = ["fix", "read", "judge", "none"] as const;
export type NextStep = typeof NEXT_STEPS[number];

export interface Reviewed {
  local_quality_score: number | null;
  findings: readonly Finding[];
  triage: { reasonCodes: readonly ReasonCode[] };
  semantic?: { status: string; score?: number };
}

/** The kinds of cause, worst first, each with the step that it asks for. */
const STEP_OF = {
  "merge gate": "read",
  "security error": "read",
  "error": "fix",
  "failure to load": "fix",
  "broken reference": "fix",
  "failure to run": "fix",
  "security warning": "read",
  "link to another skill": "fix",
  "low score": "read",
  "link to no heading": "fix",
  "policy": "fix",
  "high risk": "read",
  "vendor installer": "read",
} as const;
type CauseKind = keyof typeof STEP_OF;
const KINDS = Object.keys(STEP_OF);
/** One decision settles all findings of a rule among these. */
const ONE_PER_RULE: readonly CauseKind[] = ["security error", "failure to run", "security warning"];
/** Of these it does not matter which value a message names. */
const MENDED_ALIKE: readonly CauseKind[] = [
  "error",
  "failure to load",
  "link to another skill",
  "link to no heading",
  "low score",
  "policy",
  "vendor installer",
];

const NAMED_VALUE = /"[^"]*"|\d[\d,]*|^.*(?= is a symlink)/g;

export interface Cause {
  step: "fix" | "read";
  /** Lower is worse. */
  rank: number;
  finding?: Finding;
  message: string;
  /** Causes with one key are one fault, which one kind of change mends. */
  key: string;
}

export const UNSURE_TEXT = "The score is uncertain";

/** Their warnings say that a skill or a plugin which loads will not work once it is installed. */
const RUN_RULES = [
  "argument_number",
  "conflict_markers",
  "crlf_shebang",
  "description_cut_short",
  "front_matter_delimiter",
  "home_folder",
  "hook_event",
  "hook_input",
  "hook_line_endings",
  "hook_not_executable",
  "hook_output",
  "hook_path",
  "hook_syntax",
  "hooks_field",
  "install_folder",
  "load_refused",
  "manifest_path",
  "misplaced_part",
  "part_exists",
  "part_namespace",
  "part_user_only",
  "plugin_folder",
  "replaced_argument",
  "script_arguments",
  "script_import",
  "script_not_executable",
  "server_tool",
  "server_variable",
  "shadowed_skill",
  "shell_counter",
  "shell_line_endings",
  "shell_syntax",
  "subagent_question",
  "symlink_as_file",
  "unset_variable",
  "variable_without_braces",
];
/** Such a link mostly stands under "See also", and the skill works without it. */
const OTHER_SKILL = /"\.\.\/[^"]*\/(?:SKILL\.md)?"/;
const UNSURE: readonly ReasonCode[] = [
  "threshold_proximity_50",
  "threshold_proximity_75",
  "low_confidence_extreme",
];

function kindOf(finding: Finding): CauseKind | undefined {
  const { rule, category, severity, clients, message } = finding;
  // These are in no record, so they decide no skill's step.
  if (category === "catalog") return undefined;
  if (category === "policy" && severity !== "error") return "policy";
  if (severity === "info") return undefined;
  if (severity === "error") return category === "security" ? "security error" : "error";
  // The message quotes the skill, so only its end is skillrev's own word.
  if (category === "security" && message.endsWith(`(${VENDOR_INSTALLER})`)) return "vendor installer";
  // A grant of the shell is too common to single a skill out.
  if (category === "security") return rule === "unrestricted_shell" ? undefined : "security warning";
  if (clients) return "failure to load";
  if (RUN_RULES.includes(rule)) return "failure to run";
  if (rule === "link_anchors") return "link to no heading";
  if (!isBrokenReference(finding) && rule !== "shared_paths_exist") return undefined;
  return OTHER_SKILL.test(message) ? "link to another skill" : "broken reference";
}

function causeOf(kind: CauseKind, message: string, finding?: Finding): Cause {
  const wording = MENDED_ALIKE.includes(kind) ? message.replace(NAMED_VALUE, "") : message;
  const key = `${kind} ${finding?.rule} ${ONE_PER_RULE.includes(kind) ? "" : wording}`;
  return { step: STEP_OF[kind], rank: KINDS.indexOf(kind), finding, message, key };
}

/** Undefined if the finding asks for no step. */
export function causeFrom(finding: Finding): Cause | undefined {
  const kind = kindOf(finding);
  return kind && causeOf(kind, finding.message.replace(/^This line/, "A line"), finding);
}

/** Worst first. A skill that has any is in the queue. */
export function causesOf({ local_quality_score: score, findings, triage, semantic }: Reviewed): Cause[] {
  const lacksFrontMatter = findings.some(({ rule, message }) =>
    rule === "frontmatter_valid" && message.endsWith("no front matter")
  );
  const causes = findings
    // Without front matter, the missing name and description are the same fault.
    .filter(({ rule }) => !(lacksFrontMatter && ["name_field", "description_field"].includes(rule)))
    .flatMap((finding) => causeFrom(finding) ?? []);
  const has = (code: ReasonCode): boolean => triage.reasonCodes.includes(code);
  if (has("merge_blocking_candidate")) causes.push(causeOf("merge gate", "It is up for a merge"));
  if (has("high_risk_skill")) causes.push(causeOf("high risk", "It declares a high risk"));
  if (has("low_quality_score")) {
    const isBlank = findings.some(({ rule }) => rule === "placeholder_description");
    causes.push(causeOf("low score", `It scores ${score}${isBlank ? ", and has no real description" : ""}`));
  } else if ((semantic?.score ?? Infinity) < THRESHOLDS.low) {
    causes.push(causeOf("low score", `A judge scores it ${semantic!.score}`));
  }
  return causes.sort((a, b) => a.rank - b.rank);
}

export function describeNextStep(reviewed: Reviewed): string {
  const [first, ...rest] = causesOf(reviewed);
  const step = nextStep(reviewed);
  if (first) return `Next: ${step} it. ${describeCause({ cause: first.message, moreCauses: rest.length })}`;
  return step === "judge"
    ? `Nothing needs to be fixed. ${UNSURE_TEXT}, and a model or a person can settle it.`
    : "Nothing needs to be fixed.";
}

export function describeCause({ cause, moreCauses }: { cause: string; moreCauses: number }): string {
  return clip(cause, 160) + (moreCauses > 0 ? ` (and ${moreCauses} more)` : "");
}

export function nextStep(reviewed: Reviewed): NextStep {
  const causes = causesOf(reviewed);
  if (causes.length > 0) return causes.some(({ step }) => step === "fix") ? "fix" : "read";
  const isUnsure = reviewed.triage.reasonCodes.some((code) => UNSURE.includes(code));
  return isUnsure && reviewed.semantic?.status !== "verified" ? "judge" : "none";
}

/** A semantic review joins a record after it is made, and may settle its next step. */
export function withNextStep<R extends Reviewed>(reviewed: R): R & { triage: { next: NextStep } } {
  return { ...reviewed, triage: { ...reviewed.triage, next: nextStep(reviewed) } };
}
