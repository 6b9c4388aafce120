// The three kinds of label, each with its skill parsed as a review would parse it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { discoverSkills } from "../../src/kinds/skill/discover.ts";
import { freezeSkill } from "../../src/kinds/skill/freeze.ts";
import { type Dimension, DIMENSION_NAMES } from "../../src/quality/dimensions.ts";
import { parseSkill, type Skill } from "../../src/kinds/skill/skill.ts";
import { openFolderSnapshot } from "../../src/project/folder_snapshot.ts";
import { openGitSnapshot } from "../../src/project/git_snapshot.ts";
import { memorySnapshot } from "../../src/project/memory_snapshot.ts";
import { buildTree, treeSourceOf } from "../../src/project/tree.ts";
import { sha256 } from "../../src/store/hash.ts";
import { encodeUtf8 } from "../../src/text/decode.ts";
import { dataFile, readJsonLines, unpack } from "../lib/data.ts";
import { fail, ROOT } from "../lib/project.ts";

type Levels = Partial<Record<Dimension, number>>;

export interface Labelled {
  id: string;
  /** What must stay on one side of a split. */
  group: string;
  /** "catalog" or "public" for our own labels. */
  source: string;
  levels: Levels;
  /** What another rater gave, for some of the public skills. */
  second?: Levels;
  skill: Skill;
}

interface Row extends Omit<Labelled, "group" | "skill"> {
  repo: string;
  text: string;
  files: string[];
}

const SEED = "skillrev-labels-1";
const CATALOG_FOLDS = 10;

/** The other files are known by name only, and stand in as empty. */
export async function outsideLabels(): Promise<Labelled[]> {
  const labelled: Labelled[] = [];
  for (const { repo, text, files, ...row } of readJsonLines<Row>(dataFile("quality-labels.jsonl"))) {
    const paths = ["SKILL.md", ...files.filter((path) => path !== "SKILL.md")].map((path) => `skill/${path}`);
    const contents = new Map(paths.map((path, at) => [path, encodeUtf8(at === 0 ? text : "")]));
    const snapshot = memorySnapshot(contents, { isExecutable: () => false });
    const frozen = await freezeSkill(
      snapshot,
      discoverSkills(snapshot.entries).find(({ folder }) => folder === "skill")!,
      false,
    );
    const skill = parseSkill(frozen, buildTree({ files: paths, links: [], symlinks: new Map() }));
    if (Array.isArray(skill)) fail(`${row.id}: ${skill[0]!.message}`);
    labelled.push({ ...row, group: repo, skill });
  }
  return labelled;
}

/** The draw is the catalog's first ids in the order of their seeded hashes. */
export async function catalogLabels(): Promise<Labelled[]> {
  const root = await unpack("catalog.tar.xz");
  const snapshot = openFolderSnapshot({ root, isRepository: false }, [""]);
  const digits = new Map(rowsOf("catalog_levels.tsv") as [string, string][]);
  const drawn = discoverSkills(snapshot.entries).map((site) => ({
    site,
    order: sha256(`${SEED}:${site.id}`),
  }))
    .sort((a, b) => a.order < b.order ? -1 : 1).slice(0, digits.size);
  const labelled: Labelled[] = [];
  for (const [at, { site }] of drawn.entries()) {
    const given = digits.get(site.id) ?? fail(`${site.id} was drawn, and has no levels`);
    const skill = parseSkill(await freezeSkill(snapshot, site, false), buildTree({ diskRoot: root }));
    if (Array.isArray(skill)) fail(`${site.id}: ${skill[0]!.message}`);
    const group = `catalog ${at % CATALOG_FOLDS}`;
    labelled.push({ id: site.id, group, source: "catalog", levels: levelsOf(given), skill });
  }
  return labelled;
}

/** `clones` holds a clone of each repository, named `owner+name`. They need no work trees. */
export async function publicLabels(clones: string): Promise<Labelled[]> {
  const labelled: Labelled[] = [];
  for (const [group, rows] of Map.groupBy(rowsOf("public_levels.tsv"), ([repository]) => repository!)) {
    const root = join(clones, group.replace("/", "+"));
    if (!existsSync(root)) fail(`${root} is missing: clone https://github.com/${group} there`);
    const snapshot = await openGitSnapshot(root, rows[0]![1]);
    const tree = buildTree(treeSourceOf(snapshot));
    const sites = discoverSkills(snapshot.entries);
    for (const [, , folder, given, second] of rows) {
      const id = `${group}/${folder}`;
      const site = sites.find((one) => one.folder === folder) ?? fail(`${id} is no skill`);
      const skill = parseSkill(await freezeSkill(snapshot, site, false), tree);
      if (Array.isArray(skill)) fail(`${id}: ${skill[0]!.message}`);
      const levels = levelsOf(given!);
      labelled.push({
        id,
        group,
        source: "public",
        levels,
        second: second ? levelsOf(second) : undefined,
        skill,
      });
    }
    await snapshot.close();
  }
  return labelled;
}

/** The repositories that were out of sight while most features were chosen. */
export function heldOutRepositories(): Set<string> {
  return new Set(rowsOf("held_out.tsv").flat());
}

function rowsOf(file: string): string[][] {
  const lines = Deno.readTextFileSync(join(ROOT, "scripts/fit", file)).split("\n");
  return lines.filter((line) => line !== "" && !line.startsWith("#")).map((line) => line.split("\t"));
}

function levelsOf(digits: string): Levels {
  return Object.fromEntries(DIMENSION_NAMES.map((name, at) => [name, Number(digits[at])]));
}
