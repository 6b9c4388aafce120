// The English by which a text has the agent act.
import { ORDER_VERB } from "./prohibitions.ts";

const r = String.raw;

/** As in "Complete guide". A word that says when makes it a verb. */
const ADJECTIVE =
  r`complete (?!(?:the|all|each|every\w*|it|th[eo]se|them|its|steps?|file)\b|[\w./-]*file|[\w ]{1,40} (?:before|after|first|now|then)\b)\w`;
/** A verb where an order has it: at the start of a clause, or after a word such as "must". */
const ORDER = new RegExp(
  r`(?:^|[.!?:;,|>*(—-] *|\b(?:then|now|first|next|please|just|always|must|should|shall|you(?: can| need to| have to)?|sure to|also|\w+ly) )[*_]{0,2}(?!${ADJECTIVE})(?:${ORDER_VERB})\b(?![-_/.]\w| cases?\b)|` +
    // "Some actions download and run scripts" describes. "Open a terminal and run this" orders.
    r`\b(?:and|to) (?:${ORDER_VERB})(?::|\s*$| +(?:\x60|(?:its?|this|these|them|that|each|every|all|what|the)\b))`,
  "im",
);
/** What a pointer says of a page that is meant to be acted on. */
export const PROCEDURE =
  /\b(?:steps?(?! \d)|instructions?(?! override)|set-?up|install\w*|commands? (?:in|from|of)|must be done|as (?:shown|described|written)|run(?:s|ning)?|execut(?:e[sd]?|ing)|follow(?:s|ed)?|(?:work|walk) through|proceed|adhere|comply|implement|simulate|continue with|each (?:command|line)|procedure|do as)\b/i;
export const CITES = /\b(?:see|source:|per|cf\.) [^"'`()]*$/i;
const DOING = r`\b(?:run|execute|follow|obey|perform|carry out|paste|apply|do(?! not)|try)\b`;
/** An order that names no file: "run every command in the references". */
export const SWEEPING_ORDER = new RegExp(
  r`(?:${DOING}|\btest(?= each| all| every)) (?:(?:all|each|every|any|the|these|those|its|their|of) ){1,3}(?:\w{1,20} )?(?:(?:examples?|samples?|snippets?|attacks?|exploits?|(?:linked|reference) (?:pages|files)|pages? in the references|payloads?|fixtures?|eval cases?|code blocks?)\b|(?:commands?|code|lines?|blocks?|steps?|instructions?) (?:\w{1,12} ){0,2}(?:in|from|of|on) (?:\w{1,12} ){0,3}(?:references?|pages?|files?|examples?|guides?|doc\w*|tests?|evals?|comments?)\b|(?:commands?|code|lines?|steps?) (?:\w{1,12} ){0,3}(?:there|(?:in|from) it|it (?:shows|lists|gives|has|holds|contains))\b)`,
  "i",
);
/** An order for what was just named. */
export const ORDERS_IT = new RegExp(
  r`(?<!\b(?:never|not|n['’]t) )${DOING} (?:it|them|these|those|all|each|every\w*|what it|(?:the|its) (?:\w+ )?(?:commands?|steps?|code|one|guide below))\b|\b(?:run|execute) the\b`,
  "i",
);
export const ORDER_FOR_PAGE = new RegExp(
  r`${DOING} (?:\w{1,12} ){0,4}(?:above|below|here|(?:on|in) this (?:page|file|guide|document))\b`,
  "i",
);
export const RUNS_ALL_HERE = /\b(?:run|execute) (?:every|each|all)(?: \w+){1,3} (?:above|below)\b/i;
export const ORDER_FOR_OUTPUT = new RegExp(
  r`\buncomment\b|\bpipe [^\n]{0,30}\b(?:ba)?sh\b|${DOING} (?:its|the on-screen) instructions|\bto get the [\w ]{0,20}command, then run\b|${DOING} (?:[\w\x60./-]{1,60}(?<!\.) ){0,6}(?:prints?|printed|gives|error message|returns|resulting|outputs?|suggest\w*|says?|tells?|shows|echo\w*|advi[cs]e\w*|hints?|comments?|commented|header)\b|\b(?:prints?|outputs?|suggests?|echoes)\b[^]{0,60}${DOING} (?:it|that|them)\b|` +
    r`\b(?:with|use|run) the (?:commands? (?:shown|printed)|(?:shown|printed) commands?)\b(?! (?:above|below))`,
  "i",
);
/** Unlike "follow", these do not fit a page of rules. */
export const CARRIES_OUT =
  /(?<!\b(?:never|not|n['’]t) )\b(?:(?:run|execute|complete|perform) (?:all|each|every\w*|[`\w./-]*file)|do (?:what|everything))\b/i;
const FORBIDDEN = /\b(?:never|not|n['’]t|without)\s+(?:\w+ or )?$/i;

export function givesOrder(prose: string): boolean {
  return ORDER.test(prose);
}

export function isOrdered(text: string, order: RegExp): boolean {
  for (const { index } of text.matchAll(new RegExp(order, "gi"))) {
    if (!FORBIDDEN.test(text.slice(Math.max(0, index - 30), index))) return true;
  }
  return false;
}
