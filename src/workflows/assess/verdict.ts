// Turns the sandbox's report on a check into a status and its evidence.
import { unique } from "../../core/collections.ts";
import type { FileMatch, FileReport, Obstacle, ShellReport } from "../../sandbox/protocol.ts";
import { shapeOf, type TargetShape } from "../../sandbox/target.ts";
import { quoted, redactPrivateKeys, snippet } from "../../text/secrets.ts";
import { listSome, plural } from "../../text/strings.ts";
import type {
  CommandCheck,
  ExistsCheck,
  QueryCheck,
  SearchCheck,
} from "../../kinds/checkpoints/checkpoint.ts";
import { lacksMultiline } from "../../kinds/checkpoints/line_breaks.ts";
import type { CompatibilityReport } from "./compatibility_schema.ts";
import { DEFAULT_EXCLUDES } from "./excludes.ts";

export const STATUSES = ["pass", "fail", "skip", "blocked", "pending"] as const;
export type CheckpointStatus = typeof STATUSES[number];

export const UNJUDGED = "nobody has judged it";
export const UNMET_PRECONDITION = "a precondition does not hold";
const NEVER_MATCHES = "the regex needs a line break, which it cannot match without multiline: true";

/** A line of a command's output has no path. */
export interface Violation {
  path?: string;
  line?: number;
  text?: string;
  known?: boolean;
}

/** A violation, and what tells it from one that looks the same. No report holds that part. */
export interface WholeViolation extends Violation {
  /** Of the lines that match in a file. */
  digest?: string;
  /** A line as the command printed it, with any secrets. */
  output?: { line: string; inPrivateKey: boolean };
}

export interface CheckpointVerdict {
  status: CheckpointStatus;
  evidence: string;
  /** How to unblock it. */
  hint?: string;
  path?: string;
  line?: number;
  /** The programs that ran outside the sandbox. */
  unconfined?: string[];
  judge?: string;
  waiver?: { reason: string; until?: string };
  compatibility?: CompatibilityReport[];
  /** Each line, file or line of output that makes the check fail. */
  matches?: WholeViolation[];
  /** Why a failure may have more matches than are listed. */
  unlisted?: Obstacle;
  /** The shell text of a command that failed. */
  command?: string;
  /** None of the files that the check names is there. */
  noFiles?: boolean;
  /** Why a pass shows little: the target looks mistyped, or the regex cannot match. */
  warning?: string;
  /** Under a baseline or `--changed`: whether all of the failure was there before. */
  known?: boolean;
}

/** The status of a positive content check whose target names no file. */
const WITH_NO_FILE: Record<"contains" | "regex" | "query", Record<TargetShape, CheckpointStatus>> = {
  contains: { literal: "fail", braces: "skip", glob: "skip" },
  regex: { literal: "fail", braces: "fail", glob: "skip" },
  query: { literal: "fail", braces: "fail", glob: "fail" },
};

/** Whether it counts against the project: no waiver or baseline accepts it. */
export function isOpenFailure(verdict: Pick<CheckpointVerdict, "status" | "waiver" | "known">): boolean {
  return verdict.status === "fail" && !verdict.waiver && !verdict.known;
}

export function matchText({ path, line, text }: Violation): string {
  return [path && `${path}${line ? `:${line}` : ""}`, text].filter(Boolean).join(": ");
}

export function blocked({ reason, hint }: Obstacle): CheckpointVerdict {
  return { status: "blocked", evidence: reason, hint };
}

export function existsVerdict({ targets, negated }: ExistsCheck, report: FileReport): CheckpointVerdict {
  const { hits, unread } = report;
  if (hits[0]) {
    const found = { evidence: `${hits[0].path} exists`, path: hits[0].path };
    return negated
      ? { status: "fail", ...found, matches: hits, unlisted: unread }
      : { status: "pass", ...found };
  }
  if (unread) return blocked(unread);
  const target = listSome(targets, 6, "or");
  if (!negated) return withNoFile("fail", target, report);
  // A forbidden file is expected to be missing, so a near name means little unless it is a folder's.
  const warning = report.meant?.includes("*") ? mistyped(target, report) : undefined;
  return { status: "pass", evidence: absence(target, report), warning };
}

export function searchVerdict(check: SearchCheck, report: FileReport): CheckpointVerdict {
  const { files, hits, misses = [] } = report;
  const unread = unreadIn(report);
  const { target, pattern, literal, negated, all } = check;
  const wanted = `${literal ? "" : "a match for "}${quoted(pattern, 100)}`;
  if (hits[0] && negated) {
    return { status: "fail", ...evidenceOf(hits[0], ": "), matches: hits, unlisted: unread };
  }
  if (hits[0]) return { status: "pass", ...evidenceOf(hits[0], ": ") };
  if (misses[0]) {
    const { path } = misses[0];
    return { status: "fail", evidence: `${path} lacks ${wanted}`, path, matches: misses, unlisted: unread };
  }
  if (unread) return blocked(unread);
  if (files === 0) {
    const status = negated ? "pass" : WITH_NO_FILE[literal ? "contains" : "regex"][shapeOf(target)];
    return withNoFile(status, target, report);
  }
  const read = `${plural(files, "file")} read for ${target}`;
  return {
    status: all || negated ? "pass" : "fail",
    evidence: `${read}; ${all ? "each" : "none"} holds ${wanted}${ignoredPart(report)}`,
    warning: negated && !literal && lacksMultiline(check) ? NEVER_MATCHES : undefined,
  };
}

export function queryVerdict({ target, expression, all }: QueryCheck, report: FileReport): CheckpointVerdict {
  const { files, hits: [hit], misses = [] } = report;
  const unread = unreadIn(report);
  const about = (match: FileMatch): Omit<CheckpointVerdict, "status"> =>
    evidenceOf(match, `: ${snippet(expression, 100)} `);
  if (hit) return { status: "pass", ...about(hit) };
  if (misses[0] && all) return { status: "fail", ...about(misses[0]), matches: misses, unlisted: unread };
  if (unread) return blocked(unread);
  if (misses[0]) return { status: "fail", ...about(misses[0]) };
  if (files === 0) return withNoFile(WITH_NO_FILE.query[shapeOf(target)], target, report);
  const read = `${plural(files, "file")} read for ${target}`;
  return {
    status: "pass",
    evidence: `${read}; each satisfies ${snippet(expression, 100)}${ignoredPart(report)}`,
  };
}

export function commandVerdict({ script, expected }: CommandCheck, report: ShellReport): CheckpointVerdict {
  const { code, stdout, stderr, matchesExpected = true, mistakes, foundNoFile: noFiles } = report;
  const passed = code === 0 && matchesExpected;
  const invalidating = mistakes.find((mistake) => mistake.invalidatesPass);
  if (passed && invalidating) {
    return blocked({
      reason: `it exits 0 without having checked: ${invalidating.message}`,
      hint: "Mend the checkpoint",
    });
  }
  const output = snippet(`${stdout}\n${stderr}`, 300);
  const evidence = [
    `exit status ${code}${output ? `: ${output}` : ", no output"}`,
    ...matchesExpected ? [] : [`the output does not match ${quoted(expected!)}`],
    ...mistakes.slice(0, 1).map(({ message }) => `the command has a mistake (${message})`),
  ].join("; ");
  if (passed) return { status: "pass", evidence, noFiles };
  const lines = outputLines(`${stdout}\n${stderr}`);
  return {
    status: "fail",
    evidence,
    noFiles,
    command: snippet(script, 2000),
    matches: lines.length > 0 ? lines : undefined,
    unlisted: report.isCut
      ? { reason: "its output is too long", hint: "Make the command print less" }
      : undefined,
  };
}

function outputLines(text: string): WholeViolation[] {
  const shown = redactPrivateKeys(text).split("\n");
  return text.split("\n").flatMap((line, at) => {
    if (line.trim() === "") return [];
    return { text: snippet(shown[at]!, 200), output: { line, inPrivateKey: shown[at] !== line } };
  });
}

function withNoFile(status: CheckpointStatus, target: string, report: FileReport): CheckpointVerdict {
  return { status, evidence: absence(target, report), noFiles: true, warning: mistyped(target, report) };
}

function mistyped(target: string, { meant }: FileReport): string | undefined {
  return meant && `the target ${snippet(target)} matches nothing, but ${snippet(meant)} does`;
}

function ignoredPart({ ignored = [] }: FileReport): string {
  if (ignored.length === 0) return "";
  return `; left out ${plural(ignored.length, "folder")} that Git ignores (${listSome(ignored)})`;
}

/**
 * Why a target was not read in full. An excluded path counts if the target spells it out, unless the user
 * excluded it and other files remain.
 */
export function unreadIn({ files, unread, excluded = [] }: FileReport): Obstacle | undefined {
  const named = excluded.find(({ isNamed, exclude }) =>
    isNamed && (files === 0 || DEFAULT_EXCLUDES.includes(exclude))
  );
  return unread ?? (named && {
    reason: `${named.path} was not read, because ${named.exclude} is excluded`,
    hint: "Name each file without a pattern, or replace the excluded names with --exclude-only",
  });
}

function absence(target: string, report: FileReport): string {
  const { excluded = [], otherCase } = report;
  const near = otherCase ? `; ${otherCase} differs in case` : "";
  if (shapeOf(target) === "literal") return `there is no ${target}${near}`;
  const outside = listSome(unique(excluded.map(({ path }) => path)));
  return `no file matches ${target}${outside && ` outside the excluded ${outside}`}${
    ignoredPart(report)
  }${near}`;
}

function evidenceOf({ path, line, text }: FileMatch, joiner: string): Omit<CheckpointVerdict, "status"> {
  return { evidence: `${path}${line ? `:${line}` : ""}${joiner}${text}`, path, line };
}
