// Comments that silence one rule at one place:
//   <!-- skillrev-disable-next-line relative_links -- the build makes this file -->
import { firstIndexWhere, groupBy } from "../core/collections.ts";
import { nearMiss } from "../text/nearest.ts";
import { quoted, snippet } from "../text/secrets.ts";
import type { Finding } from "./finding.ts";
import { type Problem, type RuleInfo, toFinding } from "./rule.ts";

export const COMMENT_MARK = "skillrev-disable";

export interface SilenceComment {
  /** From the root of the project. */
  path: string;
  line: number;
  /** Empty if the comment lacks it. */
  rule: string;
  reason: string;
  /** It covers the next line that has text, and the blank lines around itself. */
  firstLine: number;
  lastLine: number;
  /** The start of that line's text. */
  target: string;
  /** In a code block it may be only an example, so nothing is said if it does nothing. */
  mayBeExample: boolean;
  /** Under `--changed`: the base does not have it. */
  isAdded?: boolean;
}

export interface SilencedFinding {
  rule: string;
  path: string;
  line: number;
  reason: string;
}

/** The rules that a comment may name, and why it may not name some. */
export interface CommentRules {
  ids: readonly string[];
  isProtected(id: string): boolean;
  /** Whether the rule's findings come later, so that a comment for it may still be used. */
  isPending(id: string): boolean;
}

const COMMENT = /^[ \t>]{0,80}(?:<!--|#)[ \t]{0,20}skillrev-disable([\w-]{0,30})(.*)$/s;
const FORM = "Write: skillrev-disable-next-line <rule> -- <reason>";
const LONGEST_TARGET = 500;

const exampleWith = (comment: string): Record<string, string> => ({
  "sowing/SKILL.md":
    "---\nname: sowing\ndescription: Plans sowing dates. Use when the user asks when to sow seeds.\n---\n\n" +
    `<!-- skillrev-disable-next-line ${comment} -->\nSee [the dates](dates.md).\n`,
});

export const silenceComment: RuleInfo = {
  id: "silence_comment",
  kind: "skill",
  category: "comments",
  severity: "warning",
  summary: "A comment that silences a rule names it, gives a reason, and is needed",
  detail: "A comment that does nothing makes a reader think that a finding was dealt with. " +
    "One that is well formed but meets no finding is only a note.",
  examples: {
    bad: exampleWith("relative_links"),
    good: exampleWith("relative_links -- the build makes this file"),
  },
};

export function readComments(
  path: string,
  lines: readonly string[],
  isInCode: (line: number) => boolean = () => false,
): SilenceComment[] {
  const comments: SilenceComment[] = [];
  let waiting: Pick<SilenceComment, "line" | "rule" | "reason">[] = [];
  let firstLine = 1;
  const close = (lastLine: number, text: string): void => {
    const target = waiting.length === 0 ? "" : snippet(text, LONGEST_TARGET);
    for (const comment of waiting) {
      comments.push({ path, ...comment, firstLine, lastLine, target, mayBeExample: isInCode(comment.line) });
    }
    waiting = [];
    firstLine = lastLine + 1;
  };
  lines.forEach((text, index) => {
    const words = parseComment(text);
    if (words) waiting.push({ line: index + 1, ...words });
    else if (text.trim() !== "") close(index + 1, text);
  });
  close(lines.length, "");
  return comments;
}

function parseComment(text: string): Pick<SilenceComment, "rule" | "reason"> | undefined {
  const [, form, rest] = text.includes(COMMENT_MARK) && COMMENT.exec(text) || [];
  if (rest === undefined) return undefined;
  const words = rest.trim();
  // Text after the end of an HTML comment is not part of it, and an open one hides the lines below.
  if (/^[ \t>]*<!--/.test(text) && words.indexOf("-->") !== words.length - "-->".length) return undefined;
  const [, rule = "", reason = ""] =
    /^([\w-]+)(?:[ \t]+--[ \t]+(.*))?$/s.exec(words.replace(/-->$/, "").trim()) ?? [];
  return { rule: form === "-next-line" ? rule : "", reason: snippet(reason, 200) };
}

/** Marks the comments that `before`, the same files in the base of a change, did not have. */
export function markAdded(
  comments: readonly SilenceComment[],
  before: readonly SilenceComment[],
): SilenceComment[] {
  const keyOf = ({ path, rule, target }: SilenceComment): string => [path, rule, target].join("\0");
  const left = groupBy(before.filter(({ reason }) => reason !== ""), keyOf);
  return comments.map((comment) => left.get(keyOf(comment))?.pop() ? comment : { ...comment, isAdded: true });
}

/** Splits findings into those that stay and those that a comment silences. */
export function silence<F extends Finding>(
  findings: readonly F[],
  comments: readonly SilenceComment[],
): { findings: F[]; silenced: SilencedFinding[]; used: Set<SilenceComment> } {
  if (comments.length === 0) return { findings: [...findings], silenced: [], used: new Set() };
  const byRule = groupBy(
    comments.filter(({ reason }) => reason !== ""),
    ({ path, rule }) => `${path}\0${rule}`,
  );
  const silenced: SilencedFinding[] = [];
  const used = new Set<SilenceComment>();
  const kept = findings.filter(({ path, rule, line, category }) => {
    if (line === null || category === "security") return true;
    const comment = commentOver(byRule.get(`${path}\0${rule}`) ?? [], line);
    if (!comment) return true;
    used.add(comment);
    if (!comment.isAdded) silenced.push({ rule, path, line, reason: comment.reason });
    return comment.isAdded;
  });
  return { findings: kept, silenced, used };
}

/** `comments` are those of one file, in its order. A file may have thousands. */
function commentOver(comments: readonly SilenceComment[], line: number): SilenceComment | undefined {
  const comment = comments[firstIndexWhere(comments, ({ lastLine }) => lastLine >= line)];
  return comment && comment.firstLine <= line ? comment : undefined;
}

/** A finding for each comment that silences nothing. `used` are those that met a finding. */
export function commentFindings(
  comments: readonly SilenceComment[],
  used: ReadonlySet<SilenceComment>,
  rules: CommentRules,
): Finding[] {
  return comments.flatMap((comment) => {
    const problem = comment.mayBeExample ? undefined : problemOf(comment, used.has(comment), rules);
    return problem
      ? toFinding(silenceComment, { ...problem, line: comment.line }, { folder: "", file: comment.path })
      : [];
  });
}

function problemOf(
  { rule, reason, isAdded }: SilenceComment,
  isUsed: boolean,
  rules: CommentRules,
): Problem | undefined {
  if (rule === "") return { message: "This comment is not in the form that silences a rule", hint: FORM };
  if (!rules.ids.includes(rule)) {
    const meant = nearMiss(rule, rules.ids);
    const hint = meant ? `Did you mean "${meant}"?` : "skillrev rules lists them";
    return { message: `The comment names ${quoted(rule)}, which is no rule`, hint };
  }
  if (rules.isProtected(rule)) {
    return {
      message: `No comment can silence ${quoted(rule)}`,
      hint: "Mend the cause, and remove the comment",
    };
  }
  if (reason === "") return { message: `The comment for ${quoted(rule)} gives no reason`, hint: FORM };
  if (isAdded) {
    const message = `The comment for ${quoted(rule)} is new or covers an edited line, ` +
      "so it silences nothing yet";
    return { severity: "info", message, hint: "It takes effect once the change is merged" };
  }
  if (isUsed || rules.isPending(rule)) return undefined;
  return {
    severity: "info",
    message: unusedMessage(rule),
    hint: "Remove the comment",
  };
}

function unusedMessage(rule: string): string {
  return `The next line has no finding of ${quoted(rule)}`;
}

/** A file may be read twice, as an agent and as a page of a skill, and a comment needs to be used by only one. */
export function withoutUsedComments(findings: Finding[], silenced: readonly SilencedFinding[]): Finding[] {
  if (silenced.length === 0) return findings;
  const used = new Set(
    silenced.map(({ path, line, rule }) => [path, line - 1, unusedMessage(rule)].join("\0")),
  );
  return findings.filter(({ rule, path, line, message }) =>
    rule !== silenceComment.id || !used.has([path, line, message].join("\0"))
  );
}
