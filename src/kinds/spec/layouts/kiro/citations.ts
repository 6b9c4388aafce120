// The ids that a Kiro task cites, as in `_Requirements: 1.1, 2.3-2.5_` or `**Validates: Requirements 3.1**`.
import { escapeRegExp } from "../../../../text/strings.ts";
import { bareText, type Block, unpadded } from "../blocks.ts";
import { NOT_DELIVERED } from "../tasks.ts";
import { REQUIREMENT_WORD } from "./words.ts";

export interface CitedId {
  /** Such as `R` or `NFR`. Empty if there is none. */
  prefix: string;
  number: string;
  /** The number at which a range ends. */
  last?: string;
  /** Whether words follow a bare number, which may then be a count. */
  isDoubtful: boolean;
  /** It is taken out of the others, as in `3 (except 3.2)`. */
  isExcepted?: boolean;
}

const NUMBER = String.raw`\d{1,4}[a-z]?(?:\.\d{1,4}[a-z]?){0,3}`;
const PREFIX = String.raw`[A-Z]{1,5}(?:-[A-Z]{1,8})?`;
const RANGE = String.raw`\s?(?:[-–—~〜‑−]|\.{2,3}|to|through|a|al|até|à|bis|から|至|到)\s?`;
const ID = new RegExp(
  String
    .raw`^(?:(${PREFIX})[- .]?)?(${NUMBER})(?:\.[x*]|(?:${RANGE})(?:${PREFIX}[- ]?)?(${NUMBER}))?(?![\d%A-Za-z])(.*)`,
  "s",
);
const VALIDATES = "validat?e?s?|valida|verifies|covers|implements|satisfies|[验驗][证證]|検証|검증";
const SEPARATOR = /[,;、/&+·・和及]|\s(?:and|y|e|et|und|и|및)\s/;
/** A line such as "Label: 1.1, R2.3", in any language. */
const LABELLED_IDS = /^([\p{L}\p{M} ]{2,30}): ?R?\d+\.\d+[\dR .,、–-]{0,400}$/u;
const OTHER_LABEL =
  /design|depend|block|after|propert|task|leverage|estimat|version|tarea|tarefa|diseño|設計|设计|依[存赖賴]|설계|의존/i;
/** As in "Deferred requirements:" and "Requirements not covered:". */
const DENIES = new RegExp(
  String.raw`(?:^|[\n.(])\W*(?:${NOT_DELIVERED}):? \p{L}+:?$|(?:${NOT_DELIVERED}):$`,
  "iu",
);
const EXCEPTION = /\((?:except|excluding|but not|not)(?: for)? ([^()]{1,200})\)/gi;
/** Another label on the same line ends the list. */
const LIST_END = /[|。]|\.\s+\p{L}|\s[—–-]\s+\p{L}{5}|(?<=\d)[,;]?\s+\p{L}[\p{L} ]{1,20}:/u;

/** Returns a reader for the blocks of one task file. `labels` are what the spec's headings call a requirement. */
export function citationReader(
  blocks: readonly Block[],
  labels: readonly string[],
): (text: string) => CitedId[] {
  const own = labels.filter((label) => !/^[A-Z -]{1,5}$/.test(label)).slice(0, 5)
    .map((label) => `${escapeRegExp(label)}\\p{Ll}{0,3}`);
  const known = [REQUIREMENT_WORD, ...own].join("|");
  const word = [known, ...commonLabel(blocks, new RegExp(known, "iu"))].join("|");
  const opening = new RegExp(
    [
      // With a colon it may stand anywhere: "Requirements: 1.1", "Requisitos cubiertos: 1.1".
      String.raw`(?:${word}|^(?:${VALIDATES})(?=:))[\p{L} ]{0,14}:`,
      // Without one it opens a line, a bracket or a label's value. In a sentence it is only a mention.
      String
        .raw`(?<=(?:^|[:(\[] ?| [—–-] )(?:(?:${VALIDATES}) ?)?)(?:${word})(?= ?(?:${PREFIX}-?|(?:${word}) ?)?\d)`,
    ].join("|"),
    "gimu",
  );
  const repeatedWord = new RegExp(`^(?:${word})[ -]?`, "iu");
  return (text) => {
    const bare = bareText(text.replace(/\[([^\]\n]{1,40})\]\([^)\n]{0,200}\)/g, "$1"));
    const openings = [...bare.matchAll(opening)];
    return openings.flatMap(({ 0: label, index }, at) => {
      const lead = bare.slice(Math.max(0, index - 30), index);
      if (DENIES.test(lead + label)) return [];
      return idsIn(bare.slice(index + label.length, openings[at + 1]?.index), repeatedWord);
    });
  };
}

/** If no citation has a known word, the label that most lists of ids have. */
function commonLabel(blocks: readonly Block[], known: RegExp): string[] {
  const labels = blocks.flatMap(({ text }) => LABELLED_IDS.exec(bareText(text))?.[1]?.trim() ?? []);
  if (labels.some((label) => known.test(label))) return [];
  const groups = Map.groupBy(labels.filter((label) => !OTHER_LABEL.test(label)), (label) => label);
  return [...groups].sort(([, a], [, b]) => b.length - a.length).slice(0, 1).map(([label]) => label);
}

function idsIn(rest: string, repeatedWord: RegExp): CitedId[] {
  // A list wraps after a comma or before an id. A remark in brackets counts only if it holds nothing but ids.
  const whole = rest.replace(/\n(?=\d+\.\d)|(?<=[,、])\n/g, " ").split("\n")[0]!;
  const excepted = [...whole.matchAll(EXCEPTION)].flatMap(([, list]) => idsIn(list!, repeatedWord));
  const line = whole.replace(
    /\(([^()]{0,200})\)/g,
    (_, remark: string) => /^\d+\.\d[\d\s.,–~-]*$/.test(remark) ? `,${remark},` : "",
  );
  const list = line.replace(/^\s*\[/, "").split(/[)\]]/)[0]!.split(LIST_END)[0]!;
  const cited = list.split(SEPARATOR).flatMap((piece) => piece.split(/(?<=\d) (?=\d+\.\d)/)).flatMap(
    (piece) => {
      const [, prefix = "", number, last, after = ""] = ID.exec(piece.trim().replace(repeatedWord, "")) ?? [];
      if (number === undefined) return [];
      const isDoubtful = !number.includes(".") && /\p{L}/u.test(after);
      return [{ prefix, number: unpadded(number), last: last && unpadded(last), isDoubtful }];
    },
  );
  return [...cited, ...excepted.map((id) => ({ ...id, isExcepted: true }))];
}
