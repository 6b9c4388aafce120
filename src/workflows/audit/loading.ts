// What one client makes of the skills that it finds.
import type { ClientId } from "../../clients/ids.ts";
import { type ListedSkill, listingOf } from "../../clients/listing.ts";
import type { Refusal } from "../../clients/misplaced.ts";
import { SEARCHES } from "../../clients/search.ts";
import { groupBy, sum } from "../../core/collections.ts";
import type { Finding } from "../../engine/finding.ts";
import { refuses } from "../../kinds/skill/refusal.ts";
import type { ClientReport } from "./schema.ts";

export interface FoundSkill {
  skill: ListedSkill & { folder: string; findings: readonly Finding[] };
  /** The name under which the client finds the folder, which may be a symlink's. */
  folderName: string;
  scope: "project" | "user" | "plugin";
  plugin?: string;
  /** Why the client does not look there. */
  misplaced?: Refusal;
}

interface Accepted extends FoundSkill {
  /** What the client calls it. */
  name: string;
  /** Two skills with one key collide. */
  key: string;
  path: string;
}

/** `candidates` are in the order of the client's precedence, and may hold one skill several times. */
export function loadingOf(
  client: ClientId,
  candidates: readonly FoundSkill[],
  contextWindow?: number,
): ClientReport {
  const { namesakes, byFolderName } = SEARCHES[client];
  const { accepted, refused } = sortedOut(client, candidates);
  const hasWinner = namesakes === "first" || namesakes === "varies";
  const byKey = [...groupBy(accepted, ({ key }) => key)];
  const winners = hasWinner ? byKey.map(([, [first]]) => first!) : accepted;
  const collisions: ClientReport["collisions"] = byKey.map(([name, same]) => ({
    name,
    paths: same.map(({ path }) => path),
    winner: hasWinner ? same[0]!.path : null,
    outcome: namesakes,
  }));
  for (const [name, same] of byFolderName ? groupBy(winners, ({ name }) => name) : []) {
    collisions.push({ name, paths: same.map(({ path }) => path), winner: null, outcome: "all" });
  }
  const loaded = byFolderName ? withDistinctNames(winners) : winners;
  return {
    client,
    loaded: loaded.map(({ name, path, scope }) => ({ name, path, scope })),
    refused,
    collisions: collisions.filter(({ paths }) => paths.length > 1),
    listing: listingReport(client, loaded, contextWindow),
  };
}

function sortedOut(
  client: ClientId,
  candidates: readonly FoundSkill[],
): { accepted: Accepted[]; refused: ClientReport["refused"] } {
  const { byFolderName, prefixesPlugins } = SEARCHES[client];
  const accepted: Accepted[] = [];
  const refused: ClientReport["refused"] = [];
  for (const [folder, places] of groupBy(candidates, ({ skill }) => skill.folder)) {
    const candidate = places.find(({ misplaced }) => !misplaced) ?? places[0]!;
    const { skill, plugin, folderName } = candidate;
    const prefix = plugin !== undefined && prefixesPlugins ? `${plugin}:` : "";
    const name = prefix + skill.name;
    const path = folder || ".";
    const refusal = candidate.misplaced ??
      skill.findings.find((finding) => refuses(client, skill.description, finding));
    if (refusal) refused.push({ name, path, reason: refusal.message, hint: refusal.hint });
    else accepted.push({ ...candidate, name, path, key: byFolderName ? prefix + folderName : name });
  }
  return { accepted, refused };
}

/** Claude Code calls a skill by its folder if another has taken its name. */
function withDistinctNames(skills: readonly Accepted[]): Accepted[] {
  const taken = new Set<string>();
  return skills.map((skill) => {
    const name = taken.has(skill.name) ? skill.key : skill.name;
    taken.add(name);
    return { ...skill, name };
  });
}

function listingReport(
  client: ClientId,
  loaded: readonly Accepted[],
  contextWindow: number | undefined,
): ClientReport["listing"] {
  const listed = loaded.map(({ skill, name }) => ({ ...skill, name }));
  const { budget, entries } = listingOf(client, listed, contextWindow);
  return {
    used: sum(entries.map(({ characters }) => characters)),
    budget: budget ?? null,
    skills: entries.map(({ skill, characters, isCut }) => ({ name: skill.name, characters, cut: isCut }))
      .sort((a, b) => b.characters - a.characters),
  };
}
