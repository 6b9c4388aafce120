// `audit-validate`: tries each candidate rule on samples, and moves it to the folder for its score.
import { UserError } from "../../../core/errors.ts";
import { lastSegment } from "../../../core/paths.ts";
import { timestampOf } from "../../../core/time.ts";
import type { Omitted } from "../../../judgment/packet.ts";
import { ALLOW_INCOMPLETE, unreadAmong } from "../../../judgment/unread.ts";
import { jsonLine } from "../../../report/json.ts";
import type { Sandbox } from "../../../sandbox/sandbox.ts";
import { refuseLookalike } from "../../../store/lookalike.ts";
import type { OpenFolder } from "../../../store/open_folder.ts";
import { decodeLossy, isBinary } from "../../../text/decode.ts";
import { standInOf } from "../../../text/stand_in.ts";
import { listSome, plural } from "../../../text/strings.ts";
import {
  actionFor,
  isUnsafePattern,
  type MatchCount,
  RULE_THRESHOLD,
  scoreOnCorpus,
  scoreOnShare,
} from "../decide/rule_score.ts";
import { type CheckReport, reportOf, type RuleResult } from "../report.ts";
import { withLock } from "../task/lock.ts";
import { EXPERIENCES, REFERENCES } from "./library.ts";
import { type LibraryRule, matchRule, RULES, rulesIn, withPatternSandbox } from "./rules.ts";

/** Each domain, with the folder that stands in for a labelled corpus. */
const DOMAINS = { security: EXPERIENCES, sanitization: REFERENCES, audit: ".analysis" } as const;
const SAMPLE = /\.(?:md|ya?ml|txt|json)$/;
const ONLY_SECURITY = "skillrev's scan applies only security rules. " +
  "Active sanitization and audit rules are kept for other tools that share the library";

type Texts = Record<string, string>;
type Samples = { positive: Texts; negative: Texts } | { unlabelled: Texts; folder: string };

export async function validateRules(library: OpenFolder, allowIncomplete = false): Promise<CheckReport> {
  if (!library.info("")?.isDirectory) {
    throw new UserError(`there is no library at ${library.path}`, "Name it in NB_WORKSPACES_LIBRARY");
  }
  refuseLookalike(library.pathOf(RULES));
  const unread = unreadInputs(library);
  if (unread.length > 0 && !allowIncomplete) {
    return reportOf({
      checkpoint: "audit-validate",
      name: "candidate rules",
      verdict: null,
      reason: `No rule was moved, since ${plural(unread.length, "input")} would not be read`,
      unread,
      next: `Mend what is not read, or ${ALLOW_INCOMPLETE}`,
    });
  }
  const rules = library.info(RULES) ? await withLock(library, RULES, () => sortCandidates(library)) : [];
  const held = rules.filter(({ action }) => action !== "activated").length;
  return reportOf({
    checkpoint: "audit-validate",
    name: "candidate rules",
    verdict: held > 0 ? "NEEDS_WORK" : "PASS",
    reason: rules.length === 0
      ? "There is no candidate rule"
      : `${rules.length - held} of ${plural(rules.length, "candidate")} became active`,
    threshold: RULE_THRESHOLD,
    rules,
    unread,
    notes: rules.some(({ action, domain }) => action === "activated" && domain !== "security")
      ? [ONLY_SECURITY]
      : [],
    next: held > 0
      ? `Mend the rules in ${RULES}/<domain>/review/, and move them back to candidates/`
      : "Nothing",
  });
}

/** Candidates that lie in no domain's folder for them, and labelled samples of those that do. */
function unreadInputs(library: OpenFolder): Omitted[] {
  const domains = Object.keys(DOMAINS);
  const inPlace = new RegExp(`^${RULES}/(?:[^/]+/(?:active|review)|(?:${domains.join("|")})/candidates)/`);
  const strays = library.walk(RULES).filter((path) => /\.ya?ml$/.test(path) && !inPlace.test(path))
    .filter((path) => /\/candidates\//.test(path) || path.split("/").length === 3);
  const corpora = domains.filter((domain) => rulesIn(library, `${RULES}/${domain}/candidates`).length > 0)
    .flatMap((domain) => ["positive", "negative"].map((label) => `.test-corpus/${domain}/${label}`));
  for (const folder of corpora) refuseLookalike(library.pathOf(folder));
  const samples = corpora.flatMap((folder) => library.walk(folder)).filter((path) =>
    !/\/\.[^/]*$/.test(path)
  );
  return unreadAmong([
    ...strays.map((path) => ({ path, reason: `it is not in candidates/ of ${listSome(domains, 3, "or")}` })),
    ...corpora.flatMap((folder) => library.irregular(folder)).map((path) => ({
      path,
      reason: "it is not a regular file",
    })),
    ...samples.flatMap((path) => {
      const reason = SAMPLE.test(path)
        ? whyUnreadable(library.bytes(path)!)
        : "a sample is .md, .yaml, .yml, .txt or .json";
      return reason ? [{ path, reason }] : [];
    }),
  ]);
}

function whyUnreadable(sample: Uint8Array): string | undefined {
  const standIn = standInOf(sample);
  return standIn ? `it ${standIn.problem}` : isBinary(sample) ? "it is not UTF-8 text" : undefined;
}

async function sortCandidates(library: OpenFolder): Promise<RuleResult[]> {
  // Every rule is scored before the first moves, so that an error changes nothing.
  const scored = await withPatternSandbox(library, async (sandbox) => {
    const all: { domain: string; rule: LibraryRule; score?: number; detail: string }[] = [];
    for (const [domain, fallback] of Object.entries(DOMAINS)) {
      const rules = rulesIn(library, `${RULES}/${domain}/candidates`);
      if (rules.length === 0) continue;
      const samples = samplesFor(library, domain, fallback);
      for (const rule of rules) all.push({ domain, rule, ...await scoreRule(sandbox, rule, samples) });
    }
    return all;
  });
  return scored.map(({ domain, rule, score, detail }) => {
    const { folder, action, reason } = actionFor(score);
    const movedTo = freePath(library, `${RULES}/${domain}/${folder}/${lastSegment(rule.path)}`);
    library.move(rule.path, movedTo);
    const entry = { action, domain, rule: rule.id, precision: score ?? 0, reason };
    library.append(`${RULES}/.audit.log`, `${jsonLine({ ts: timestampOf(new Date()), ...entry })}\n`);
    return { ...entry, detail, movedTo };
  });
}

function samplesFor(library: OpenFolder, domain: string, fallback: string): Samples {
  const read = (folder: string, wanted: RegExp): Texts =>
    Object.fromEntries(
      library.walk(folder).filter((path) => wanted.test(path)).map((
        path,
      ) => [path, decodeLossy(library.bytes(path)!)]),
    );
  const [positive, negative] = [
    read(`.test-corpus/${domain}/positive`, SAMPLE),
    read(`.test-corpus/${domain}/negative`, SAMPLE),
  ];
  return Object.keys({ ...positive, ...negative }).length > 0
    ? { positive, negative }
    : { unlabelled: read(fallback, SAMPLE), folder: fallback };
}

async function scoreRule(
  sandbox: Sandbox,
  rule: LibraryRule,
  samples: Samples,
): Promise<{ score?: number; detail: string }> {
  if (rule.pattern === undefined) return { detail: "it has no pattern that can be read" };
  if (isUnsafePattern(rule.pattern)) return { detail: "its pattern holds what a shell would run" };
  const matches = await matchRule(
    sandbox,
    rule,
    "unlabelled" in samples ? samples.unlabelled : { ...samples.positive, ...samples.negative },
  );
  if ("problem" in matches) return { score: 0, detail: matches.problem };
  const tally = (texts: Texts): MatchCount => ({
    matched: Object.keys(texts).filter((path) => matches.has(path)).length,
    total: Object.keys(texts).length,
  });
  if ("unlabelled" in samples) {
    const share = tally(samples.unlabelled);
    return {
      score: scoreOnShare(share),
      detail: `no labelled samples; it matches ${share.matched} of ${
        plural(share.total, "file")
      } in ${samples.folder}`,
    };
  }
  const [positive, negative] = [tally(samples.positive), tally(samples.negative)];
  return {
    score: scoreOnCorpus(positive, negative),
    detail:
      `it matches ${positive.matched} of ${positive.total} positive and ${negative.matched} of ${negative.total} negative samples`,
  };
}

/** Never overwrites a rule of the same name. */
function freePath(library: OpenFolder, wanted: string): string {
  let path = wanted;
  for (let number = 2; library.info(path); number++) path = wanted.replace(/(?=\.ya?ml$)/, `-${number}`);
  return path;
}
