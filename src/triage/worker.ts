import { messageOf } from "../core/errors.ts";
import { serve } from "../core/workers.ts";
import { jsonLine } from "../report/json.ts";
import type { FrozenSkill } from "../skill/freeze.ts";
import { Reviewer } from "../skill/review.ts";
import { buildTree, type PathKind, type Tree } from "../snapshot/tree.ts";
import type { Job, Reviewed } from "./job.ts";

let reviewer: Reviewer;
let tree: Tree;

serve(({ setup, skills }: Job): Reviewed[] => {
  if (setup) [reviewer, tree] = [new Reviewer(setup.options), buildTree(setup.tree)];
  return skills.map(reviewOrFail);
});

/** One skill never stops a scan, even if it trips a bug. */
function reviewOrFail(skill: FrozenSkill): Reviewed {
  try {
    return review(skill);
  } catch (error) {
    const message = `skillrev failed on this skill: ${messageOf(error)}`;
    return review({
      ...skill,
      transient: true,
      faults: [{ path: skill.entryName, message, hint: "Report it as a bug" }],
    });
  }
}

function review(skill: FrozenSkill): Reviewed {
  const probes = new Map<string, PathKind>();
  const record = reviewer.review(skill, (path) => probes.set(path, tree(path)).get(path)!);
  return { json: jsonLine(record), probes: [...probes], cacheable: !skill.transient };
}
