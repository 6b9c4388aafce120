// Under `--changed`, the base's checkpoints run. Still, an entry that cannot run must not land, and its repair must
// be able to.
import type { CheckpointFile } from "../../kinds/checkpoints/checkpoint.ts";
import { parseCheckpoints } from "../../kinds/checkpoints/parse.ts";
import type { Sandbox } from "../../sandbox/sandbox.ts";
import { encodeUtf8 } from "../../text/decode.ts";
import { type CheckpointFinding, lintFile } from "./authoring/lint.ts";
import type { CheckedSkill } from "./discover.ts";
import type { RunnableCheckpoint } from "./run_check.ts";

/** The rules that find what blocks a check which the parser accepts. */
const BLOCKING_RULES = ["invalid_regex", "invalid_jq", "invalid_shell", "invalid_grep", "missing_rubric"];

export async function withBrokenEntries(sandbox: Sandbox, skill: CheckedSkill): Promise<CheckedSkill> {
  const { proposed, file } = skill;
  if (!proposed) return skill;
  // `file` has only the checkpoints that were asked for.
  const before = await blockingMistakes(sandbox, skill, parseCheckpoints(encodeUtf8(file.text)));
  const after = await blockingMistakes(sandbox, proposed, proposed.file);
  const isBroken = (id: string | undefined, mistakes: readonly CheckpointFinding[]): boolean =>
    mistakes.some((mistake) => mistake.id === id);
  const repaired = (entries: RunnableCheckpoint[], successors: RunnableCheckpoint[]): RunnableCheckpoint[] =>
    entries.flatMap((entry) => {
      const isRepaired = isBroken(entry.id, before) && !isBroken(entry.id, after);
      return isRepaired ? successors.filter(({ id }) => id === entry.id) : [entry];
    });
  return {
    ...skill,
    file: {
      ...file,
      preconditions: repaired(file.preconditions, proposed.file.preconditions),
      checkpoints: repaired(file.checkpoints, proposed.file.checkpoints),
    },
    newMistakes: after.filter(({ id }) => !isBroken(id, before)).map(({ id: _, ...finding }) => finding),
  };
}

async function blockingMistakes(
  sandbox: Sandbox,
  skill: CheckedSkill,
  file: CheckpointFile,
): Promise<CheckpointFinding[]> {
  const unusable = [...file.preconditions, ...file.checkpoints].filter(({ check }) =>
    check.kind === "unusable"
  );
  return (await lintFile(sandbox, skill, file)).filter(({ id, rule, severity }) =>
    severity === "error" && (BLOCKING_RULES.includes(rule) || unusable.some((entry) => entry.id === id))
  );
}
