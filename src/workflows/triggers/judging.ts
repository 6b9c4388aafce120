// Sends requests to a judge, takes its answers, and finds the picks that still hold.
import { UserError } from "../../core/errors.ts";
import { importReplies, type Judgeable, judgeEach, readStoredAnswer } from "../../judgment/driver.ts";
import type { JudgmentArea } from "../../judgment/folder.ts";
import type { Reply } from "../../judgment/inputs.ts";
import type { JudgingHooks } from "../../judgment/judge.ts";
import type { AnswerOutcome } from "../../judgment/outcome.ts";
import { JudgmentStore } from "../../judgment/store.ts";
import { TRIGGER_FILE, TRIGGER_FILE_FORM } from "../../kinds/triggers/find.ts";
import type { Project } from "../../store/result_folder.ts";
import { plural } from "../../text/strings.ts";
import {
  listingKey,
  listingSource,
  PICKS_KIND,
  type PicksAnswer,
  picksPackets,
  picksRules,
  questionOf,
  type TriggerPacket,
} from "./packet.ts";
import { type RankedRequest, rankSuite } from "./ranking.ts";
import { offerOf, type Suite, type SuiteFlags, withOffer, withSuite } from "./suite.ts";

export interface AskFlags extends SuiteFlags {
  atRisk?: boolean;
  again?: boolean;
  batch: number;
}

export interface StoredPicks {
  /** By the request as the judge saw it. */
  picks: Map<string, string>;
  /** Whether this project has judgments of another listing. */
  hasLapsed: boolean;
  damage: string[];
}

export interface WrittenPackets {
  packets: { packet: TriggerPacket; files: [markdown: string, json: string] }[];
  requests: number;
  alreadyJudged: number;
  notSent: number;
  unchecked: string[];
}

const AREA: JudgmentArea<TriggerPacket> = {
  name: "triggers",
  keysOf: ({ sources, rubric }) => [listingKey(sources[0]!, rubric)],
};

export function openStore(project: Project, { resultDir }: SuiteFlags): JudgmentStore<TriggerPacket> {
  return JudgmentStore.open(AREA, project, resultDir);
}

function nameOf({ packetHash }: TriggerPacket): string {
  return `requests-${packetHash.slice(0, 8)}`;
}

export function storedPicks(store: JudgmentStore<TriggerPacket>, { skills }: Suite): StoredPicks {
  const found: StoredPicks = { picks: new Map(), hasLapsed: false, damage: [] };
  if (store.isEmpty()) return found;
  const key = listingKey(listingSource(skills));
  // The last judged comes first, and its pick stands.
  for (const history of store.find("", [key])) {
    const newest = history.list()[0]?.read();
    if (!newest) continue;
    const read = "damage" in newest ? newest : readStoredAnswer(newest, picksRules(newest.packet));
    if ("damage" in read) found.damage.push(read.damage);
    else if ("packet" in newest && AREA.keysOf!(newest.packet).includes(key)) {
      for (const { id, question } of newest.packet.questions) {
        if (!found.picks.has(question)) found.picks.set(question, read.answer.picks[id]!);
      }
    }
  }
  found.hasLapsed = found.picks.size === 0 &&
    [...store.own.index().namesOf.keys()].some((other) => other !== key);
  return found;
}

function judgeableOf(store: JudgmentStore<TriggerPacket>, packet: TriggerPacket): Judgeable<PicksAnswer> {
  return {
    name: nameOf(packet),
    packet,
    answerRules: picksRules(packet),
    store,
    summary: ({ picks }) => `${plural(Object.keys(picks).length, "request")} judged`,
  };
}

function openPackets(
  store: JudgmentStore<TriggerPacket>,
  suite: Suite,
  ranked: readonly RankedRequest[],
  flags: AskFlags,
): Omit<WrittenPackets, "packets" | "unchecked"> & { packets: TriggerPacket[] } {
  const { picks } = storedPicks(store, suite);
  const wanted = ranked.filter(({ now }) => !flags.atRisk || now.risk !== "clear");
  const open = wanted.filter(({ query }) => flags.again || !picks.has(questionOf(query)));
  return {
    packets: picksPackets(listingSource(suite.skills), open.map(({ query }) => query), flags),
    requests: open.length,
    alreadyJudged: wanted.length - open.length,
    notSent: suite.requests.length - wanted.length,
  };
}

export function requireRequests({ requests, unchecked, catalog }: Suite): void {
  if (requests.length > 0 || unchecked.length > 0 || catalog.mergeBase) return;
  throw new UserError(
    "no labelled request was found for these skills",
    `Write ${TRIGGER_FILE} in a skill by hand, as ${TRIGGER_FILE_FORM}, or have a model start it: skillrev triggers init <skill>`,
  );
}

export function writePackets(paths: readonly string[], flags: AskFlags): Promise<WrittenPackets> {
  return withSuite(paths, flags, async (suite) => {
    requireRequests(suite);
    const store = openStore(suite.catalog.snapshot, flags);
    const { packets, ...counts } = openPackets(store, suite, (await rankSuite(suite, flags)).ranked, flags);
    return {
      ...counts,
      packets: packets.map((packet) => ({ packet, files: store.own.keepPacket(nameOf(packet), packet) })),
      unchecked: suite.unchecked,
    };
  });
}

export function judgeRequests(
  suite: Suite,
  ranked: readonly RankedRequest[],
  flags: AskFlags,
  { judge, progress }: JudgingHooks,
): Promise<AnswerOutcome[]> {
  if (!judge) return Promise.resolve([]);
  const store = openStore(suite.catalog.snapshot, flags);
  const { packets } = openPackets(store, suite, ranked, flags);
  const open = (packet: TriggerPacket): Promise<Judgeable<PicksAnswer>> =>
    Promise.resolve(judgeableOf(store, packet));
  return progress("Judging", packets.length, (report) => judgeEach(judge, packets, open, report));
}

export function importPicks(
  paths: readonly string[],
  replies: readonly Reply[],
  flags: SuiteFlags,
): Promise<AnswerOutcome[]> {
  return withOffer(paths, flags, (described, { snapshot }) => {
    const store = openStore(snapshot, flags);
    return importReplies(replies, (hash) => {
      const packet = hash === undefined ? undefined : store.findPacket(hash);
      if (!packet) return { name: null, reason: "names no packet that skillrev triggers packet wrote here" };
      if (packet.kind !== PICKS_KIND) {
        return {
          name: null,
          reason: "names a packet of skillrev triggers init: give the answer to its --input",
        };
      }
      const { skills } = offerOf(described, packet.subject.client ?? undefined);
      const isCurrent = AREA.keysOf!(packet).includes(listingKey(listingSource(skills)));
      return {
        ...judgeableOf(store, packet),
        changes: isCurrent ? [] : ["the listing of these skills is not the one that the judge saw"],
        advice: "Name the same paths as for the packet, or make a new packet",
      };
    });
  });
}
