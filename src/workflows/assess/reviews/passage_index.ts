// Cuts a project's files into passages, and ranks them against a question with BM25.
import { sum, unique } from "../../../core/collections.ts";
import { lastSegment } from "../../../core/paths.ts";
import { CHECKPOINTS_FILE } from "../../../kinds/checkpoints/checkpoint.ts";
import { SETTINGS_FILE } from "../../../settings/load.ts";
import { isInstalledSkill } from "../discover.ts";
import type { ProjectFile } from "./project_file.ts";
import { isName, questionTerms, termsOf } from "./terms.ts";

export interface Passage {
  file: ProjectFile;
  first: number;
  last: number;
  size: number;
}

export interface PassageHit {
  score: number;
  /** It holds a name of code that the text has. */
  hasName: boolean;
}

/** In characters. A file below `whole` is one passage; another is cut at the first block that starts past `least`. */
const PASSAGE = { whole: 1800, least: 450, most: 1400 };
const LONGEST_LINE = 2000;
const LARGEST_SEARCHED_BYTES = 1 << 20;
const GENERATED = /(?:^|[.-])lock(?:\.(?:json|ya?ml|toml|hcl|txt))?$|\.min\.|\.(?:map|svg|sum|snap)$/;
const BASELINE = /^\s*\{\s*"schemaVersion": ?\d+,\s*"findings"/;
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.4;
const NAME_WEIGHT = 1.5;
/** A term in a file's path counts as this many in its text. */
const PATH_COUNT = 2;

export class PassageIndex {
  readonly passagesOf = new Map<ProjectFile, Passage[]>();
  readonly #passages: Passage[] = [];
  /** For each term, pairs of a passage's number and how often it has the term. */
  readonly #postings = new Map<string, number[]>();

  constructor(files: Iterable<ProjectFile>) {
    for (const file of files) {
      if (!isSearched(file)) continue;
      const lines = file.lines();
      const pathTerms = unique(termsOf(file.path));
      const passages = cut(file, lines);
      this.passagesOf.set(file, passages);
      for (const passage of passages) {
        const number = this.#passages.push(passage) - 1;
        const text = lines.slice(passage.first - 1, passage.last).join("\n");
        for (const term of termsOf(text)) this.#add(term, number, 1);
        for (const term of pathTerms) this.#add(term, number, PATH_COUNT);
      }
    }
  }

  /** The score of each passage that holds a name of code from `text`, or covers `leastShare` of its terms. */
  search(text: string, leastShare = 0): Map<Passage, PassageHit> {
    const total = this.#passages.length;
    const [scores, covered, names] = [
      new Float64Array(total),
      new Float64Array(total),
      new Uint8Array(total),
    ];
    let whole = 0;
    for (const term of questionTerms(text)) {
      const postings = this.#postings.get(term) ?? [];
      const exact = isName(term) && postings.length > 0;
      // Rounded, so that an edit elsewhere seldom changes the ranking and makes an answer lapse.
      const rarity = Math.max(1, Math.round(Math.log2(1 + total / (postings.length / 2 + 2))));
      const weight = rarity * (exact ? NAME_WEIGHT : 1);
      whole += weight;
      for (let at = 0; at < postings.length; at += 2) {
        const number = postings[at]!;
        const count = postings[at + 1]!;
        const norm = SATURATION *
          (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * this.#passages[number]!.size / PASSAGE.most);
        scores[number]! += weight * count / (count + norm);
        covered[number]! += weight;
        if (exact) names[number] = 1;
      }
    }
    const hits = new Map<Passage, PassageHit>();
    for (let number = 0; number < total; number++) {
      const score = scores[number]!;
      const hasName = names[number] === 1;
      if (hasName || (score > 0 && covered[number]! >= leastShare * whole)) {
        hits.set(this.#passages[number]!, { score, hasName });
      }
    }
    return hits;
  }

  holding(term: string): Passage[] {
    return (this.#postings.get(term) ?? []).filter((_, at) => at % 2 === 0).map((at) => this.#passages[at]!);
  }

  /** Whether some passage may hold this name. */
  mayHold(name: string): boolean {
    return termsOf(name).every((term) => this.#postings.has(term));
  }

  #add(term: string, number: number, count: number): void {
    const postings = this.#postings.get(term);
    if (!postings) this.#postings.set(term, [number, count]);
    else if (postings[postings.length - 2] === number) postings[postings.length - 1]! += count;
    else postings.push(number, count);
  }
}

export function passageAt(file: ProjectFile, first: number, last = first): Passage {
  const lines = file.lines();
  let size = 0;
  for (let at = first - 1; at < last; at++) size += (lines[at]?.length ?? 0) + 1;
  return { file, first, last, size };
}

export function sizeOf(passages: readonly Passage[]): number {
  return sum(passages.map(({ size }) => size));
}

/** The first passages that fit into `room`, and at least `least` of them. */
export function within(passages: readonly Passage[], room: number, least = 0): Passage[] {
  return passages.filter(({ size }, at) => (room -= size) >= 0 || at < least);
}

function isSearched(file: ProjectFile): boolean {
  return file.size <= LARGEST_SEARCHED_BYTES && !GENERATED.test(lastSegment(file.path)) && !file.withheld &&
    !repeatsQuestions(file);
}

/** Checkpoints, settings and baselines repeat the questions, and would match them best. */
export function repeatsQuestions(file: ProjectFile): boolean {
  return [CHECKPOINTS_FILE, SETTINGS_FILE].includes(lastSegment(file.path)) || isInstalledSkill(file.path) ||
    isBaseline(file);
}

/** A Python script can start in the same way. */
function isBaseline(file: ProjectFile): boolean {
  return file.path.endsWith(".json") && BASELINE.test(file.text() ?? "");
}

/** A passage ends before a line that follows an empty one, and if possible before one that is not indented. */
function cut(file: ProjectFile, lines: readonly string[]): Passage[] {
  const sizes = lines.map((line) => line.length + 1);
  if (sum(sizes) <= PASSAGE.whole) {
    return [{ file, first: 1, last: Math.max(1, lines.length), size: sum(sizes) }];
  }
  const passages: Passage[] = [];
  let open: Passage | undefined;
  for (const [at, line] of lines.entries()) {
    const least = lines[at - 1]?.trim() !== ""
      ? 2 * PASSAGE.most
      : /^ {0,4}\S/.test(line)
      ? PASSAGE.least
      : PASSAGE.most;
    if (line.length > LONGEST_LINE) open = undefined;
    else if (open && open.size < least) Object.assign(open, { last: at + 1, size: open.size + sizes[at]! });
    else passages.push(open = { file, first: at + 1, last: at + 1, size: sizes[at]! });
  }
  return passages;
}
