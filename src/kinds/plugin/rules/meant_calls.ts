// The calls in a file's body that are meant to be made, and are no examples or history.
import { type Range, SourceFile } from "../../../engine/source_file.ts";
import { entryPage, surroundingsOf } from "../../skill/references/page.ts";
import { illustrates, isMadeOrOptional } from "../../skill/references/wording.ts";
import type { Skill } from "../../skill/skill.ts";
import { type PartCall, partCalls } from "../part_calls.ts";

const NOT_MEANT_TO_EXIST =
  /\b(?:old|former(?:ly)?|previously|legacy|deprecated|removed|renamed|replace[sd]|alias|future|planned|deferred|coming|no longer|instead of)\b/i;
const FORBIDS =
  /\b(?:(?:do|must|should|can) ?not|don't|can't|never)\W{1,3}(?:call|use|invoke|load|run|write)\b[^.;:—]{0,40}$/i;

export interface PlacedCall extends PartCall {
  range: Range;
}

export function callsIn(skill: Skill, isWanted: (call: PartCall) => boolean): PlacedCall[] {
  const calls = partCalls(skill.bodyText).filter(isWanted);
  if (calls.length === 0) return [];
  const source = new SourceFile(skill.entryName, skill.text);
  return calls.map((call) => ({
    ...call,
    range: source.range(skill.bodyStart + call.start, skill.bodyStart + call.end),
  }));
}

export function isMeant(skill: Skill, { range }: PlacedCall): boolean {
  const words = surroundingsOf(entryPage(skill), range);
  const isSampleOutput = words.line.kind === "code" && /\S.*\/$/.test(words.before);
  if (words.inComment || isSampleOutput || illustrates(words) || isMadeOrOptional(words)) return false;
  if (FORBIDS.test(words.before)) return false;
  return ![words.heading, words.before, words.after].some((text) => NOT_MEANT_TO_EXIST.test(text));
}
