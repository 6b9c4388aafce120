import { jsonLine } from "../report/json.ts";
import { serveSkills } from "../skill/pool_worker.ts";
import { Reviewer } from "../skill/review.ts";
import { parseSkill, type Skill } from "../skill/skill.ts";
import type { PathKind } from "../snapshot/tree.ts";
import type { Reviewed } from "./cache.ts";
import { traitsOf } from "./catalog/traits.ts";
import type { Job } from "./scan.ts";
import { digestOf } from "./summary.ts";

serveSkills<Job, Reviewed>((options, tree, job) => {
  const reviewer = new Reviewer(options);
  return (frozen) => {
    const traits = (skill: Skill | undefined): string => skill ? jsonLine(traitsOf(frozen.id, skill)) : "";
    if (job === "traits") {
      const skill = parseSkill(frozen, tree);
      return {
        json: "",
        digest: "",
        traits: traits(Array.isArray(skill) ? undefined : skill),
        probes: [],
        cacheable: false,
      };
    }
    const probes = new Map<string, PathKind>();
    const { record, skill } = reviewer.review(frozen, (path) => probes.set(path, tree(path)).get(path)!);
    return {
      json: jsonLine(record),
      digest: jsonLine(digestOf(record)),
      traits: traits(skill),
      probes: [...probes],
      cacheable: !frozen.transient,
    };
  };
});
