// Knows a skill that was renamed and rewritten at once by the requests that it kept.
import { groupBy } from "../../core/collections.ts";
import { ancestorsOf } from "../../core/paths.ts";
import { triggerCandidates } from "../../kinds/triggers/find.ts";
import { type LabelledRequest, SkillNames } from "../../kinds/triggers/owners.ts";
import { type DescribedSkill, readTriggerFiles } from "../../kinds/triggers/read.ts";
import type { Snapshot } from "../../project/snapshot.ts";
import type { Suite } from "./suite.ts";

/** The earlier folder of each skill, by its folder today. `before` are the skills of the merge base. */
export async function earlierFolders(
  { catalog, requests }: Suite,
  mergeBase: Snapshot,
  before: readonly DescribedSkill[],
): Promise<Map<string, string>> {
  const folders = new Map<string, string>();
  for (const { folder } of catalog.sites) {
    const old = catalog.earlier?.get(folder);
    if (old) folders.set(folder, old.folder);
  }
  const kept = new Set(folders.values());
  const gone = new Set(before.map(({ folder }) => folder).filter((folder) => !kept.has(folder)));
  // Many skills share a request that should not trigger them.
  const ofNew = requests.filter(({ skill, shouldTrigger }) => shouldTrigger && !folders.has(skill.folder));
  if (gone.size === 0 || ofNew.length === 0) return folders;

  const names = new SkillNames(before);
  const isOfGone = (path: string): boolean => ancestorsOf(path).some((up) => gone.has(up));
  const { files } = await readTriggerFiles(mergeBase, triggerCandidates(mergeBase.entries, isOfGone), names);
  const isLeft = ({ skill, shouldTrigger }: LabelledRequest): boolean =>
    shouldTrigger && gone.has(skill.folder);
  const left = groupBy(files.flatMap((file) => file.requests).filter(isLeft), ({ query }) => query);
  for (const [folder, own] of groupBy(ofNew, ({ skill }) => skill.folder)) {
    const votes = groupBy(own.flatMap(({ query }) => left.get(query) ?? []), ({ skill }) => skill.folder);
    const [most] = [...votes].sort(([, a], [, b]) => b.length - a.length);
    if (most) folders.set(folder, most[0]);
  }
  return folders;
}
