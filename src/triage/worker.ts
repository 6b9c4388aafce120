import { jsonLine } from "../report/json.ts";
import { serveSkills } from "../skill/pool_worker.ts";
import { Reviewer } from "../skill/review.ts";
import type { PathKind } from "../snapshot/tree.ts";
import type { Reviewed } from "./cache.ts";

serveSkills<null, Reviewed>((options, tree) => {
  const reviewer = new Reviewer(options);
  return (skill) => {
    const probes = new Map<string, PathKind>();
    const { record } = reviewer.review(skill, (path) => probes.set(path, tree(path)).get(path)!);
    return { json: jsonLine(record), probes: [...probes], cacheable: !skill.transient };
  };
});
