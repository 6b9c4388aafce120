// `skillrev route`: the skills whose listed words are closest to one request.
import { UnknownName } from "../../catalog/names.ts";
import { UserError } from "../../core/errors.ts";
import { Ranker } from "../../kinds/catalog/ranking/ranker.ts";
import { redact } from "../../text/secrets.ts";
import { sentence, shellQuote } from "../../text/strings.ts";
import type { RouteReport } from "./schemas.ts";
import { offerOf, type SuiteFlags, withOffer } from "./suite.ts";

interface RouteFlags extends SuiteFlags {
  top: number;
}

export async function route(
  request: string,
  paths: readonly string[],
  flags: RouteFlags,
): Promise<RouteReport> {
  if (request.trim() === "") {
    throw new UserError("the request is empty", "Give it in quotes, before any path");
  }
  // Without quotes, the shell hands over the first word as the request and the others as paths.
  if (paths.length === 0 || /\s/.test(request) || /[\\/]|^\./.test(paths[0]!)) {
    return await rank(request, paths, flags);
  }
  const hint = `Put the whole request in quotes: skillrev route ${shellQuote([request, ...paths].join(" "))}`;
  try {
    const report = await rank(request, paths, flags);
    const note =
      "Only the first word was ranked, and the others were taken for paths. A longer request needs quotes.";
    return { ...report, notes: [...report.notes, note] };
  } catch (error) {
    if (!(error instanceof UnknownName)) throw error;
    throw new UserError(
      `only "${request}" was taken as the request, and the rest names no folder or skill`,
      hint,
    );
  }
}

function rank(request: string, paths: readonly string[], flags: RouteFlags): Promise<RouteReport> {
  return withOffer(paths, flags, (described, { notices }, skipped) => {
    const { skills, notes, unchecked } = offerOf(described, flags.client);
    const ranker = new Ranker(skills);
    const shown = redact(request);
    return {
      schemaVersion: 1,
      client: flags.client ?? null,
      request: shown,
      listed: skills.length,
      skills: ranker.best(request, flags.top).map(({ at, rank, score }) => ({
        rank,
        skill: redact(skills[at]!.name),
        path: skills[at]!.path,
        score: Number(score.toFixed(3)),
        words: ranker.sharedWords(shown, skills[at]!),
      })),
      notes: [...notes, ...notices.map((notice) => `${sentence(notice)}.`)],
      unchecked: [...skipped, ...unchecked],
    };
  });
}
