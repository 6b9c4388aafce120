// Why a client does not find a skill that lies in one of its skills folders.
import type { Finding } from "../engine/finding.ts";
import { plural } from "../text/strings.ts";
import { CLIENTS } from "./clients.ts";
import type { ClientId } from "./ids.ts";
import { RESERVED_FOLDER } from "./load_faults.ts";
import { SEARCHES } from "./search.ts";

export type Refusal = Pick<Finding, "message" | "hint">;

const OWN_FOLDER = "Move it into a folder of its own, as SKILL.md";
const MOVE_UP = "Move its folder directly into the skills folder";

export const FLAT_FILE: Refusal = {
  message: "It is one file, not a folder with a SKILL.md",
  hint: OWN_FOLDER,
};

/** `steps` lead from the skills folder to the skill. */
export function whyMissed(
  client: ClientId,
  steps: readonly string[],
  isNested: boolean,
): Refusal | undefined {
  const { depth = Infinity } = CLIENTS[client];
  const { entersHidden, entersSkills } = SEARCHES[client];
  if (isNested && !entersSkills) return { message: "It lies inside another skill", hint: MOVE_UP };
  if (steps.length === 0 && depth === 1) {
    return { message: "It lies directly in the skills folder", hint: OWN_FOLDER };
  }
  if (steps.length > depth) {
    const message = `It lies ${plural(steps.length, "level")} deep, and the client searches ${depth}`;
    return { message, hint: MOVE_UP };
  }
  if (!entersHidden && steps.some((step) => step.startsWith("."))) {
    return { message: "It lies in a hidden folder", hint: "Take the dot off that folder's name" };
  }
  if (client === "claude-code" && steps[0] === RESERVED_FOLDER) {
    return { message: `The folder name ${RESERVED_FOLDER} is reserved`, hint: "Rename the folder" };
  }
  return undefined;
}

/** For a skill's folder anywhere. Outside the client's skills folders it is yet to be installed, and is not missed. */
export function whyMissedAt(client: ClientId, path: string, isNested: boolean): Refusal | undefined {
  const splits = CLIENTS[client].projectFolders.map((own) => `/${path}`.split(`/${own}/`));
  const steps = splits.find((parts) => parts.length === 2)?.[1]?.split("/");
  return steps && whyMissed(client, steps, isNested && steps.length > 1);
}
