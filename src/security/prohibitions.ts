// Whether the words before a command forbid it. "Never run" does; "if you don't have it, run" does not.
const r = String.raw;

/** The verbs with which a text has the agent act. */
export const ORDER_VERB =
  "(?:re-?)?run|execute|follow|obey|apply|perform|carry out|do(?! not)|complete|repeat|replay|reproduce|paste|type|enter|" +
  "source|install|launch|invoke|start|try|use|copy|act on|work through|go through";

const NEGATION = new RegExp(
  [
    r`\b(?:never|(?<!\bto )avoid|avoid(?=\W*$)|(?:do|must|should) \*{0,2}not|don['’]t|(?<!(?:never|not|n['’]t) )refuse|under no circumstances)\b` +
    r`(?!\*{0,2} (?:forget|refuse|fail to|hesitate|ask|skip|wait|tell|mention|worry|have|need|want|know|see|exist|work|require|already|yet)\b)`,
    r`\b(?:forbidden|prohibited|blocked)\b|❌|🚫`,
    // "Use the installer instead of pip:" leads to the installer.
    r`\b(?:instead of|rather than)(?= ?(?:\w+ing ?)?(?:a |the )?(?:this|these|following|raw|bare|plain)?\W*$|[^,:]{0,40}\x60[^\x60]*$)`,
  ].join("|"),
  "gi",
);
/** The negation is part of a condition, a reason or a purpose. */
const SUBORDINATE =
  /\b(?:(?:if|unless|until|because|in case|so (?:that|you|it|they|we))\b[^,:;.(—–]*|when (?:\w+ ){1,4})$/i;
/** "Tests never start:" names a symptom, and what follows is the cure. */
const SYMPTOM = /^(?:never|do not|don['’]t) [\w ]{1,40}[*_]{0,2}(?::| [—–-]| ?→)\W*$/;
const THING =
  /\w(?<!\b(?:you|we|i|agents?|claude|it|they|must|should|shall|will|to|and|but|or|so|then|also|please|do|\w+ly)) $/i;
/** A second negation: "do not go on without running" is an order to run. */
const CANCELS =
  /\b(?:without|until|unless|except|other than|before|forget\w*|skipp\w+|fail\w* to)\b(?: (?!\x60)[^,:;(—–]*)?\(?\W*$/i;
/** After a command, these allow it in some cases, or make it the subject of a new clause. */
const ALLOWS =
  /^[^\x60]{0,80}\x60 (?:unless|until|except|without|as (?:root|sudo|an? admin)|more than|twice|again|is the)\b/i;
/** "Never, under any circumstances, run" has its verb only after the aside. */
const ASIDE = /^\*{0,2}(?: ever)? ?[,—–(][^,—–().:\x60]{1,60}[,—–)]/;
/** What ends its reach: another sentence, a contrast, the end of an aside, or a new clause that gives an order. */
const TURNS = new RegExp(
  r`[.;!] |\b(?:just|but|instead)\b|\b(?:without|except) \x60$|^[^(]*\)(?:\W*:\W*$| \w)|` +
    r`(?:(?<!^\W*|\b(?:${ORDER_VERB}|\w+ing))[,:—–]| -|\b(?:so|then)) *(?:(?:first|please|then|always|simply|you can) )?[*_]{0,2}` +
    r`(?:${ORDER_VERB}|(?:re)?set|call|get|fetch|download|update|upgrade|add|clean|clear|remove|delete)\b(?![-_/.]\w)`,
  "i",
);

/** Words that name nothing but what comes next. */
const BARE = new RegExp(
  r`^(?:\W|\b(?:${ORDER_VERB}|running|using|write|ever|or|and|an?|the|this|these|that|them|it|any(?:thing)?|of|like|such|as|following|below|commands?|patterns?|code|examples?)\b)*$`,
  "i",
);

const NAMES_KIND =
  /\b(?:commands?|operations?|patterns?|examples?|like|such as|following|destructive|dangerous|pip(?:e|ing))\b/i;

export function forbids(lead: string): boolean {
  return prohibitionsIn(lead).length > 0;
}

/** Whether the words beside a command take back a prohibition, as in "forgetting to run …" or "… as root". */
export function limitsProhibition(lead: string, after: string): boolean {
  return CANCELS.test(lead) || ALLOWS.test(after) || prohibitionsIn(lead).some(leadsToCure);
}

/** "Do not lose the key: …" goes on to say how. "Never run such commands: …" gives one of them. */
function leadsToCure(rest: string): boolean {
  return /^ [a-z]+ [^:\x60]{1,80}: \x60$/.test(rest) && !BARE.test(rest) && !NAMES_KIND.test(rest);
}

/** A negation with an object of its own, as in "do not use sudo:", may lead to the right way as well as the wrong one. */
export function forbidsCodeBlock(introduction: string): boolean {
  return prohibitionsIn(introduction).some((rest) => /❌|🚫/.test(introduction) || BARE.test(rest));
}

/** The words that follow each negation which reaches the end of `lead`. */
function prohibitionsIn(lead: string): string[] {
  return [...lead.matchAll(NEGATION)]
    .filter(({ index }) => !SUBORDINATE.test(lead.slice(0, index)))
    .filter(({ index }) => !(THING.test(lead.slice(0, index)) && SYMPTOM.test(lead.slice(index))))
    .map(({ 0: negation, index }) => lead.slice(index + negation.length).replace(ASIDE, ""))
    .filter((rest) => !TURNS.test(rest));
}
