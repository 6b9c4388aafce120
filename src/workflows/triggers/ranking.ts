// Ranks a suite's requests: all of them, or under --changed those that the change made worse.
import { isWithin } from "../../core/paths.ts";
import { ignoreMatcher } from "../../engine/finding_settings.ts";
import type { LabelledRequest } from "../../kinds/triggers/owners.ts";
import { describeSkills } from "../../kinds/triggers/read.ts";
import { earlierFolders } from "./renames.ts";
import { isWorse, type Standing, Standings } from "./standing.ts";
import { type OfferedSkill, offerOf, type Suite, type SuiteFlags } from "./suite.ts";

export interface RankedRequest extends LabelledRequest<OfferedSkill> {
  now: Standing;
  before?: Standing;
}

export async function rankSuite(
  suite: Suite,
  { client }: SuiteFlags,
): Promise<{ ranked: RankedRequest[]; standings: Standings }> {
  const standings = new Standings(suite.skills);
  const ranked = suite.requests.map((request) => ({ ...request, now: standings.of(request) }));
  const { mergeBase, earlier, options } = suite.catalog;
  if (!mergeBase || !earlier) return { ranked, standings };

  const isIgnored = ignoreMatcher(options);
  const sites = [...earlier].filter(([folder, { id }]) =>
    suite.scopes.some((scope) => isWithin(scope, folder)) && !isIgnored(folder) && !isIgnored(id)
  ).map(([, site]) => site);
  const described = await describeSkills(mergeBase, sites);
  const offer = offerOf(described, client);
  const folders = await earlierFolders(suite, mergeBase, described);
  const earlierSelf = ({ folder }: OfferedSkill): OfferedSkill | undefined => {
    const old = folders.get(folder);
    return old === undefined ? undefined : offer.byFolder.get(old);
  };
  // Today's requests are put to both listings, so that only the skills differ.
  const standingsBefore = new Standings(offer.skills);
  const worse = ranked.filter(({ now }) => now.risk !== "clear").flatMap((request) => {
    const skill = earlierSelf(request.skill);
    if (!skill) return [];
    const { now, shouldTrigger } = request;
    const before = standingsBefore.of({ ...request, skill });
    const hasNewRival = now.rival !== undefined && !earlierSelf(now.rival);
    return isWorse(shouldTrigger, before, now, hasNewRival) ? [{ ...request, before }] : [];
  });
  return { ranked: worse, standings };
}
