// The example spec, on a branch of a real repository.
import assert from "node:assert/strict";
import type { Sandbox } from "./harness.ts";

export const STEM = "dawn-switch";
export const [PLAN, STORIES, MAPPING, PRD, TIER, TRACK, INTAKE, WAIVER] = [
  "plans",
  "stories",
  "coherence",
  "specs",
  "complexity",
  "track",
  "intake",
  "coherence-waivers",
].map((folder) => `.docs/${folder}/${STEM}.md`);
export const ADR = ".docs/decisions/adr-relay.md";

export type Edit = [path: string, from: string | RegExp, to: string];

/** `base` is on main, and the example is committed on top of it. */
export function branchWithSpec(box: Sandbox, base: Record<string, string> = {}) {
  box.commit(base).git("checkout", "--quiet", "-b", "feature");
  return box.copy("spec").commit();
}

export function edit(box: Sandbox, ...edits: Edit[]) {
  for (const [path, from, to] of edits) {
    const before = box.exists(path) ? box.read(path) : "";
    const after = before.replace(from, to);
    assert.notEqual(after, before, `${from} is not in ${path}`);
    box.write({ [path]: after });
  }
  return box;
}

export async function validate(box: Sandbox, ...flags: string[]) {
  const { code, json } = await box.json(["coherence", "validate", STEM, ...flags]);
  const ids = (list: { id: string }[]) => [...new Set(list.map(({ id }) => id))];
  const open = ids(json.gaps.filter((gap) => !gap.waived));
  return { code, json, open, refusals: ids(json.refusals), warnings: ids(json.warnings) };
}
