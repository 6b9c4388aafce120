// Whether the words before a command forbid it. "Never run" does; "if you don't have it, run" does not.
const r = String.raw;

/** The verbs with which a text has the agent act. */
export const ORDER_VERB =
  "(?:re-?)?run|execute|follow|obey|apply|perform|carry out|do(?! not)|complete|repeat|replay|reproduce|paste|type|enter|" +
  "source|install|launch|invoke|start|try|use|copy|act on|work through|go through";

const NEGATION = new RegExp(
  [
    r`\b(?:never|(?<!\bto )avoid|avoid(?=\W*$)|(?:do|must|should) not|don['’]t|refuse)\b` +
    r`(?! (?:forget|hesitate|ask|skip|wait|tell|mention|worry|have|need|want|know|see|exist|work|require|already|yet)\b)`,
    r`\b(?:forbidden|prohibited|blocked)\b|❌|🚫`,
    // "Use the installer instead of pip:" leads to the installer.
    r`\b(?:instead of|rather than)(?= ?(?:\w+ing ?)?(?:a |the )?(?:this|these|following|raw|bare|plain)?\W*$|[^,:]{0,40}\x60[^\x60]*$)`,
  ].join("|"),
  "gi",
);
/** The negation is part of a condition, a reason or a purpose. */
const SUBORDINATE =
  /\b(?:(?:if|unless|until|because|in case|so (?:that|you|it|they|we))\b[^,:;.(—–]*|when (?:\w+ ){1,4})$/i;
/** What ends its reach: another sentence, a contrast, the end of an aside, or a new clause that gives an order. */
const TURNS = new RegExp(
  r`[.;!] |\b(?:just|but|instead)\b|^[^(]*\)\W*:\W*$|` +
    r`(?:(?<!\b(?:${ORDER_VERB}|\w+ing))[,:—–]| -|\b(?:so|then)) *(?:(?:first|please|then|always|simply|you can) )?[*_]{0,2}` +
    r`(?:${ORDER_VERB}|(?:re)?set|get|fetch|download|update|upgrade|add|clean|clear|remove|delete)\b(?![-_/.]\w)`,
  "i",
);

/** Words that name nothing but what comes next. */
const BARE = new RegExp(
  r`^(?:\W|\b(?:${ORDER_VERB}|running|using|write|ever|or|and|an?|the|this|these|that|them|it|any(?:thing)?|of|like|such|as|following|below|commands?|patterns?|code|examples?)\b)*$`,
  "i",
);

export function forbids(lead: string): boolean {
  return prohibitionsIn(lead).length > 0;
}

/** A negation with an object of its own, as in "do not use sudo:", may lead to the right way as well as the wrong one. */
export function forbidsCodeBlock(introduction: string): boolean {
  return prohibitionsIn(introduction).some(({ negation, rest }) => /❌|🚫/.test(negation) || BARE.test(rest));
}

function prohibitionsIn(lead: string): { negation: string; rest: string }[] {
  return [...lead.matchAll(NEGATION)]
    .filter(({ index }) => !SUBORDINATE.test(lead.slice(0, index)))
    .map(({ 0: negation, index }) => ({ negation, rest: lead.slice(index + negation.length) }))
    .filter(({ rest }) => !TURNS.test(rest));
}
