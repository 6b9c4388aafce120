// The findings that a project has accepted for now, so that only new ones fail.
import { groupBy } from "../core/collections.ts";
import { LONGEST_SUBJECT } from "../text/secrets.ts";
import { compareSeverity, type Finding, identityOf } from "./finding.ts";

export interface BaselineEntry extends Pick<Finding, "path" | "rule" | "severity" | "message" | "subject"> {
  /** Of the whole text, where the message may show only a part. An entry that has one excuses just that text. */
  digest?: string;
  /** Its subject is another skill, which has moved or gone, so the one that is named now takes that place. */
  fitsAnySubject?: true;
  /** Its file has moved, perhaps out of a place where a fault is only a note, such as a fixture. */
  hasMoved?: true;
}

/** What was not read cannot have been accepted. */
const NEVER_EXCUSED = ["unreadable_skill", "too_many_findings"];
const NAME_CHARACTER = /[\w/-]|\.\w/y;

/** What tells a finding from others of its rule in its file. By default, the first thing that its message quotes. */
export function subjectOf({ subject, message }: Pick<Finding, "subject" | "message">): string | undefined {
  return subject ?? /"[^"]*"/.exec(message)?.[0];
}

/** Past the end of a subject that was cut, anything could change. */
export function isExcusable({ rule, subject = "" }: Finding): boolean {
  return !NEVER_EXCUSED.includes(rule) && subject.length < LONGEST_SUBJECT;
}

export function baselineEntry(finding: BaselineEntry): BaselineEntry {
  const { path, rule, severity, message, digest } = finding;
  return { path, rule, severity, subject: subjectOf(finding), message, ...digest ? { digest } : {} };
}

export class Baseline {
  readonly #byPlace: Map<string, BaselineEntry[]>;

  constructor(readonly entries: readonly BaselineEntry[]) {
    this.#byPlace = groupBy(entries, placeOf);
  }

  /**
   * Sets `known` on all the findings of one skill. Each entry excuses one finding: first one with the same message,
   * and else one with the same subject, so that a release may reword a message or change a severity.
   */
  mark<F extends Finding>(findings: readonly F[]): (F & { known: boolean })[] {
    const known = this.match(findings);
    return findings.map((finding) => ({ ...finding, known: known.has(finding) }));
  }

  /** The entry that excuses each finding that has one. */
  match<F extends Finding>(findings: readonly F[]): Map<F, BaselineEntry> {
    const known = new Map<F, BaselineEntry>();
    for (const [place, found] of groupBy(findings.filter(isExcusable), placeOf)) {
      const entries = this.#byPlace.get(place);
      if (!entries) continue;
      pairByDigest(found, entries, known);
      const withoutDigest = entries.filter(({ digest }) => digest === undefined);
      pairUp(found.filter((finding) => !known.has(finding)), new Set(withoutDigest), known);
    }
    return known;
  }
}

function placeOf({ path, rule }: BaselineEntry): string {
  return `${path}\0${rule}`;
}

function pairByDigest<F extends BaselineEntry>(
  findings: readonly F[],
  entries: readonly BaselineEntry[],
  known: Map<F, BaselineEntry>,
): void {
  const byDigest = groupBy(entries, ({ digest }) => digest);
  for (const finding of findings) {
    const entry = finding.digest === undefined ? undefined : byDigest.get(finding.digest)?.pop();
    if (entry) known.set(finding, entry);
  }
}

function pairUp<F extends Finding>(
  findings: readonly F[],
  entries: Set<BaselineEntry>,
  known: Map<F, BaselineEntry>,
): void {
  const take = (finding: F, entry: BaselineEntry | undefined): void => {
    const wasOnlyNote = entry?.hasMoved && entry.severity === "info" && finding.severity !== "info";
    if (entry && !wasOnlyNote && entries.delete(entry)) known.set(finding, entry);
  };
  const byMessage = groupBy(entries, identityOf);
  for (const finding of findings) {
    const fits = (entry: BaselineEntry): boolean =>
      entries.has(entry) && (entry.subject === undefined || entry.subject === subjectOf(finding));
    take(finding, byMessage.get(identityOf(finding))?.findLast(fits));
  }

  for (const finding of findings.filter((one) => !known.has(one))) {
    // The scanner uses other words, and a lower severity, for a command that a text only discusses.
    const hasWorsened = (entry: BaselineEntry): boolean =>
      finding.category === "security" && compareSeverity(finding, entry) < 0;
    take(finding, [...entries].find((entry) => !hasWorsened(entry) && isAbout(entry, finding)));
  }
}

/** An entry that release 0.1.0 wrote has no subject, so its message is searched for it. */
function isAbout({ subject: stored, message, fitsAnySubject }: BaselineEntry, finding: Finding): boolean {
  if (fitsAnySubject) return true;
  if (stored !== undefined) return stored === subjectOf(finding);
  // Such a message holds a long subject only as far as messages quote it.
  const isQuotation = finding.subject?.startsWith('"') && finding.message.includes('"');
  const subject = isQuotation ? /".*"/s.exec(finding.message)?.[0] : subjectOf(finding);
  if (subject === undefined) return !message.includes('"');
  const name = message.includes('"') ? subject : subject.replace(/^"|"$/g, "");
  const start = message.indexOf(name);
  NAME_CHARACTER.lastIndex = start + name.length;
  return start >= 0 && !/[\w./-]/.test(message[start - 1] ?? "") && !NAME_CHARACTER.test(message);
}
