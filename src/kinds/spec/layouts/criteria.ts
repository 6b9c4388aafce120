// Finds the acceptance criteria among the lists under a requirement or a story.
import { bareText, type Block, isBullet, unpadded } from "./blocks.ts";

export interface ListedCriterion extends Block {
  /** The item's own number, or else its position. */
  number: string;
}

interface CriteriaList {
  /** The heading and the line that stand over it. */
  label: string;
  isNumbered: boolean;
  items: ListedCriterion[];
}

/** These words only choose between several lists. A lone numbered list needs none of them. */
const ACCEPTANCE =
  /accept|criteri|crit[éèe]r|kriteri|aceit|acept|scenario|[ce]s?[ce]?n[aá]rio|受け?入|基準|シナリオ|[验驗]收|[场場]景|情境|수용|수락|인수|승인|기준|시나리오|критери|сценари/i;
const CRITERION_WORDS =
  /\bSHALL\b|^\W*(?:given|when|dad[oa]s?|cuando|quando)\b[^]{0,2000}\b(?:then|entonces|então)\b/i;
const GIVEN = /^\**(?:given|dad[oa]s?)\b/i;
/** A bullet that goes on with the one before. */
const NEXT_STEP = /^\**(?:when|then|and|cuando|quando|entonces|então)\b/i;
/** An id at the start of a bullet, a paragraph or a heading: `1.2`, `AC-3`, `R1.2`. */
const OWN_ID = /^(?:\[.\]\s*)?\[?(?:[A-Z]{1,4}[- ]?(\d+(?:[.-]\d+)*)|(\d+(?:\.\d+)+))(?=[\]:.)]?(?:\s|$)|:)/;

/** A sentence may start with a name such as `S3` or `EC2`. */
const NAME_WITH_DIGIT = /^(?!(?:AC|CA|R|N?FR)\d)[A-Z]{1,4}\d+ \p{Ll}/u;

/** `others` are further lists that read like criteria, and whose numbers start again. */
export function criteriaIn(body: readonly Block[]): { criteria: ListedCriterion[]; others: Block[][] } {
  const lists = listsIn(body);
  const isLabelled = ({ label }: CriteriaList): boolean => ACCEPTANCE.test(label);
  const isWorded = ({ items }: CriteriaList): boolean => items.some(readsLikeCriterion);
  const numbered = lists.filter(({ isNumbered }) => isNumbered);
  const bulleted = lists.filter(({ isNumbered }) => !isNumbered);
  const chosen = numbered.find((list) => isLabelled(list) && isWorded(list)) ?? numbered.find(isLabelled) ??
    numbered.find(isWorded) ?? numbered.find(hasWholeIds) ?? scenariosIn(bulleted) ??
    bulleted.find(isLabelled) ?? numbered[0] ??
    bulleted.find(isWorded);
  const others = numbered.filter((list) => list !== chosen && isWorded(list));
  return { criteria: chosen?.items ?? rowsIn(body), others: others.map(({ items }) => items) };
}

function hasWholeIds({ items }: CriteriaList): boolean {
  return items.every(({ number }) => number.includes("."));
}

/** The rows of a table that start with a whole id, such as `| REQ-1.2 |`. */
function rowsIn(body: readonly Block[]): ListedCriterion[] {
  return body.filter(({ text }) => text.startsWith("|")).flatMap((row) => {
    const number = numberOf({ ...row, text: row.text.slice(1) });
    return number?.includes(".") ? [{ ...row, number }] : [];
  });
}

/** Every item of the lists that read like criteria, for a file that has no numbered story. */
export function looseCriteria(blocks: readonly Block[]): Block[] {
  const lists = listsIn(blocks);
  const numbered = lists.filter(({ isNumbered, label, items }) =>
    isNumbered && (items.some(readsLikeCriterion) || /accept/i.test(label))
  );
  return numbered.length > 0 ? numbered.flatMap(({ items }) => items) : scenariosIn(lists)?.items ?? [];
}

/** Bullets that start with "Given", which may each stand under a title of their own. */
function scenariosIn(lists: readonly CriteriaList[]): CriteriaList | undefined {
  const items = lists.flatMap((list) => list.items).filter(({ text }) => GIVEN.test(text))
    .map((item, at) => ({ ...item, number: String(at + 1) }));
  return items.length > 0 ? { label: "", isNumbered: false, items } : undefined;
}

/** In any language, the words for given, when and then are three bold spans. */
function readsLikeCriterion({ text }: Block): boolean {
  return CRITERION_WORDS.test(bareText(text)) || (text.startsWith("**") && text.split("**").length > 6);
}

function listsIn(body: readonly Block[]): CriteriaList[] {
  const lists: CriteriaList[] = [];
  // Numbered headings are the criteria only where no list is.
  const hasNumberedItems = body.some(({ marker }) => /^\d/.test(marker));
  let heading = "";
  let lead = "";
  // The end of the last block that was not joined to an item, and whether it starts with "Given".
  let before = "";
  let opensScenario = false;
  let current: CriteriaList | undefined;
  let lastNumbered: CriteriaList | undefined;
  for (const block of body) {
    const last = current?.items.at(-1);
    const number = block.level > 0 && hasNumberedItems ? undefined : numberOf(block);
    const isLead = current?.isNumbered === false && number !== undefined && /[:：]\W{0,4}$/.test(before);
    const isStep = opensScenario && number === undefined && NEXT_STEP.test(block.text);
    const isPart = last !== undefined && (block.indent > last.indent + 1 || last.level > 0 || isStep);
    if (isPart && block.level === 0 && !isLead) {
      last.text += `\n${block.text}`;
      continue;
    }
    if (isLead) lead = before;
    before = block.text.slice(-40);
    opensScenario = GIVEN.test(block.text);
    if (number !== undefined) {
      // A list goes on after a subheading if its numbers do.
      const goesOn = lastNumbered &&
        (current === lastNumbered || follows(lastNumbered.items.at(-1)!, number));
      if (!goesOn) lists.push(lastNumbered = { label: `${heading} ${lead}`, isNumbered: true, items: [] });
      current = lastNumbered!;
      current.items.push({ ...block, number });
    } else if (isBullet(block)) {
      if (current?.isNumbered !== false) {
        lists.push(current = { label: `${heading} ${lead}`, isNumbered: false, items: [] });
      }
      current.items.push({ ...block, number: String(current.items.length + 1) });
    } else {
      if (block.level > 0) heading = block.text;
      lead = block.level > 0 ? "" : block.text.split("\n").at(-1)!.slice(0, 40);
      current = undefined;
    }
  }
  return lists.map(withCountedNumbers);
}

function numberOf(block: Block): string | undefined {
  if (/^\d/.test(block.marker) && block.level === 0) return unpadded(block.marker);
  const text = bareText(block.text);
  const [, prefixed, dotted] = NAME_WITH_DIGIT.test(text) ? [] : OWN_ID.exec(text) ?? [];
  const number = prefixed ?? dotted;
  return number && unpadded(number).replaceAll("-", ".");
}

function follows(before: ListedCriterion, number: string): boolean {
  return number.localeCompare(before.number, "en", { numeric: true }) > 0;
}

/** Markdown counts the items of a list that are all written "1.". */
function withCountedNumbers(list: CriteriaList): CriteriaList {
  if (!list.items.every(({ number }) => number === "1")) return list;
  return { ...list, items: list.items.map((item, at) => ({ ...item, number: String(at + 1) })) };
}
