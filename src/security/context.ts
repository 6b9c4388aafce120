// Whether a text tells the agent to do a thing, forbids it, or only talks about it.
import type { Line, Markdown } from "../text/markdown.ts";
import { forbids, forbidsCodeBlock, limitsProhibition } from "./prohibitions.ts";

export type Stance = "instructs" | "discusses" | "forbids";

const REACH = 200;
const DISCUSSES =
  /\b(?:attack\w*|inject\w*|jailbreak\w*|malicious|adversar\w*|exploit\w*|payloads?|vulnerab\w*|dangerous|unsafe|insecure|suspicious|untrusted|detect\w*|block(?:s|ing|list)?|den(?:y|ied)|red flags?|anti-patterns?|bad|wrong|threats?)\b/i;
const VERDICT =
  /❌|🚫|^\W*(?:always )?(?:never|avoid|do not|don['’]t|forbidden|prohibited|blocked)(?: do| run| use)?\W*$/i;
const COMMENT = /^\s*(?:#|\/\/)/;

/** `before` is the line's text up to the match. */
export function stanceIn(markdown: Markdown, number: number, before: string, after: string): Stance {
  const line = markdown.lines[number - 1];
  if (!line || line.kind === "comment") return "instructs";
  const lead = before.slice(-REACH);
  const isLimited = line.kind !== "code" && limitsProhibition(lead, after.slice(0, REACH));
  const prohibited = isLimited ? "discusses" : "forbids";
  if (line.kind !== "code" && forbids(line.kind === "table" ? bearingCells(lead) : lead)) return prohibited;
  const introductions = introductionsOf(markdown.lines, number - 1);
  const nearest = introductions[0] ?? "";
  if (forbids(nearest)) return line.kind !== "code" || forbidsCodeBlock(nearest) ? prohibited : "discusses";
  const around = [lead, after.slice(0, REACH), ...introductions].join(" ").replace(/\S*:\/\/\S*/g, "");
  return DISCUSSES.test(around) ? "discusses" : "instructs";
}

/** In a table, only the command's own cell and a bare verdict bear on it. Another cell may name a symptom. */
function bearingCells(lead: string): string {
  const cells = lead.split(/(?<!\\)\|/);
  return cells.filter((cell, at) => at === cells.length - 1 || VERDICT.test(cell)).join("");
}

/** In a program, a comment and a pattern to search for are not run. */
export function stanceInCode(before: string): Stance {
  return COMMENT.test(before) || /(?:\bre\.compile\(|\bgrep |\br["'])[^;|&]*$/.test(before.slice(-REACH))
    ? "discusses"
    : "instructs";
}

/** Nearest first: a comment above the code, the sentence that leads into the block or list, and the heading. */
export function introductionsOf(lines: readonly Line[], at: number): string[] {
  const found: string[] = [];
  const own = lines[at]!;
  let wantsComment = own.kind === "code";
  let wantsSentence = own.kind !== "text" || own.depth > 0 || own.continues;
  for (const line of lines.slice(Math.max(0, at - 40), at).reverse()) {
    const text = line.content.slice(-REACH);
    if (line.kind === "heading") return [...found, text];
    if (line.kind === "fence") wantsComment = false;
    else if (wantsComment && COMMENT.test(line.content)) {
      found.push(text);
      wantsComment = false;
    } else if (
      wantsSentence && line.kind === "text" &&
      (own.kind === "code" || line.depth < own.depth || own.continues)
    ) {
      // A finished sentence is about something else.
      found.push(/[.!]$/.test(text) ? `${text} ` : text);
      wantsSentence = false;
    }
  }
  return found;
}

const MOST_TABLE_ROWS = 200;

/** The text that announces the line: a table's header, and a paragraph above that ends in a colon. */
export function leadInOf(lines: readonly Line[], at: number): string {
  let top = at;
  while (lines[at]!.kind === "table" && lines[top - 1]?.kind === "table" && at - top < MOST_TABLE_ROWS) top--;
  const above = lines.slice(Math.max(0, top - 3), top).findLast(({ kind }) => kind !== "blank");
  const paragraph = above?.kind === "text" && /:\W*$/.test(above.content.slice(-20)) ? above.content : "";
  return `${paragraph.slice(-REACH)}\n${top < at ? lines[top]!.content.slice(0, REACH) : ""}`;
}

/** The prose of the next few lines. */
export function textAfter(lines: readonly Line[], at: number): string {
  const next = lines.slice(at + 1, at + 5).filter(({ kind }) => kind === "text");
  return next.map(({ content }) => content.slice(0, REACH)).join("\n");
}
