// What the ranker and the judge found, as findings on the requests' lines.
import type { Finding } from "../../engine/finding.ts";
import { type Problem, toFinding } from "../../engine/rule.ts";
import { triggerAtRisk, triggerMiss } from "../../kinds/triggers/rules.ts";
import { quoted } from "../../text/secrets.ts";
import { squeeze } from "../../text/strings.ts";
import type { RequestResult } from "./schemas.ts";
import { isMiss } from "./shares.ts";

/** A judge's pick settles a request, so the ranker's doubt about it is dropped. */
export function findingOf(request: RequestResult, isListed: boolean): Finding | undefined {
  const { judged, risk, before, kind, path, line } = request;
  const origin = { folder: "", file: path };
  const isTask = kind === "task";
  const unlisted = isListed || !request.shouldTrigger ? undefined : unlistedOf(request);
  if (judged !== null) {
    if (!isMiss(request)) return undefined;
    return toFinding(
      triggerMiss,
      { ...unlisted ?? missOf(request), line, severity: isTask ? "warning" : "error" },
      origin,
    );
  }
  if (risk !== "at-risk" && !before) return undefined;
  const severity = isTask && !before ? "info" : "warning";
  return toFinding(triggerAtRisk, { ...unlisted ?? riskOf(request), line, severity }, origin);
}

function shown({ query, kind }: RequestResult): string {
  return `${kind === "task" ? "The task prompt " : ""}${quoted(squeeze(query), 100)}`;
}

function unlistedOf(request: RequestResult): Problem {
  return {
    message: `${shown(request)} should trigger ${request.skill}, which the client does not show to the model`,
    hint: "Remove disable-model-invocation, or mend what skillrev lint --client reports",
  };
}

function missOf(request: RequestResult): Problem {
  const { skill, judged, shouldTrigger } = request;
  if (!shouldTrigger) {
    return {
      message: `${shown(request)} should not trigger ${skill}, and the judge picked it`,
      hint: `Say in the description of ${skill} what it is not for`,
    };
  }
  return {
    message: `${shown(request)} should trigger ${skill}, and the judge picked ${judged}`,
    hint: `Name this need in the description of ${skill}`,
  };
}

function riskOf(request: RequestResult): Problem {
  const { skill, rank, rival, before, shouldTrigger, words = [] } = request;
  const drawn = words.length > 0 ? `, on: ${words.join(", ")}` : "";
  const earlier = before && before.rank !== rank ? ` (before: ${before.rank ?? "no match"})` : "";
  if (!shouldTrigger) {
    return {
      message: `${shown(request)} should not trigger ${skill}, which ranks ${rank}${earlier}${drawn}`,
      hint: "Narrow the description, or ask a judge",
    };
  }
  const place = rank === null ? "does not match it" : `ranks ${rank}`;
  const other = rival === null ? "" : `. ${rival} ${rank === 1 ? "is now close behind" : "leads"}${drawn}`;
  return {
    message: `${shown(request)} should trigger ${skill}, which ${place}${earlier}${other}`,
    hint: rival === null
      ? "Use its words in the description"
      : "Tell the two descriptions apart, or ask a judge",
  };
}
