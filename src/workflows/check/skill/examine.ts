// Reads one skill from disk and takes it through the gates. No judge is needed.
import { UNPLACED } from "../../../kinds/skill/placement.ts";
import { basename, dirname } from "node:path";
import { UserError } from "../../../core/errors.ts";
import { below, lastSegment, pathInside } from "../../../core/paths.ts";
import { findRepository } from "../../../git/repository.ts";
import { compareFindings, type Finding } from "../../../engine/finding.ts";
import type { Omitted } from "../../../judgment/packet.ts";
import { discoverSkills, isEntryFileName, type SkillSite } from "../../../kinds/skill/discover.ts";
import { freezeSkill, type FrozenSkill } from "../../../kinds/skill/freeze.ts";
import { POLICIES } from "../../../kinds/skill/policy/built_in.ts";
import { isBrokenReference } from "../../../quality/priority.ts";
import type { SkillRecord } from "../../../quality/record.ts";
import { Reviewer } from "../../../quality/review.ts";
import { scannableText } from "../../../security/files.ts";
import { FOR_GATED_SKILLS } from "../../../security/gates.ts";
import type { Skill } from "../../../kinds/skill/skill.ts";
import { openFolderSnapshot } from "../../../project/folder_snapshot.ts";
import type { Snapshot } from "../../../project/snapshot.ts";
import { buildTree, treeSourceOf } from "../../../project/tree.ts";
import { lstat } from "../../../store/files.ts";
import type { OpenFolder } from "../../../store/open_folder.ts";
import { realPath } from "../../../store/result_folder.ts";
import { stringField } from "../../../text/front_matter.ts";
import { DIMENSION_IDS, type Gated, type GateDimension } from "../decide/gates.ts";
import { gateSkill, SOURCES_OF_SCORES, type Tier, tierOf } from "../decide/skill_tier.ts";
import { scanForGate } from "../library/rules.ts";
import type { JudgedFinding } from "../report.ts";

export interface ExaminedSkill {
  slug: string;
  /** The real path of the skill's folder. */
  folder: string;
  frozen: FrozenSkill;
  skill: Skill | undefined;
  record: SkillRecord;
  gated: Gated;
  tier: Tier;
  /** Paths start at the skill's folder. */
  scan: Finding[];
  findings: JudgedFinding[];
  unread: Omitted[];
}

/** No settings file is read, so that a skill cannot switch off rules in its own review. */
export async function examineSkill(library: OpenFolder, path: string): Promise<ExaminedSkill> {
  const { snapshot, site, folder } = locateSkill(path);
  const frozen = await freezeSkill(snapshot, site, true);
  const reviewer = new Reviewer({
    policy: POLICIES.none,
    allFiles: true,
    strictSpec: false,
    severities: {},
    ignores: [],
  });
  const { record, skill } = reviewer.review(frozen, buildTree(treeSourceOf(snapshot)));
  const found = record.findings.map((finding) => ({ ...finding, path: below(site.folder, finding.path) }));
  const texts = frozen.files.flatMap(({ path, bytes }) => {
    const text = scannableText(bytes);
    return text === undefined ? [] : [[path, text]];
  });
  const security = [
    ...found.filter(({ category }) => category === "security"),
    ...await scanForGate(library, Object.fromEntries(texts), FOR_GATED_SKILLS),
  ];
  const scan = worstPerLine(security);
  const faults = found.filter((finding) =>
    finding.category !== "security" && (finding.severity === "error" || isBrokenReference(finding))
  );
  const gated = gateSkill({
    levels: record.levels,
    security: scan,
    validationError: faults.some(({ severity }) => severity === "error"),
    brokenReferences: faults.some(isBrokenReference),
  });
  const tier = tierOf(gated);
  const isLoose = !isEntryFileName(site.entryName);
  const slug = isLoose
    ? (skill && stringField(skill.frontMatter, "name")) || site.entryName.replace(/\.md$/i, "")
    : basename(folder);
  const findings = [...faults.map(faultAsFinding), ...adviceIn(record)].map((finding) => ({
    ...finding,
    blocks: tier !== "T3" &&
      (finding.severity === "HIGH" || !gated.failed || finding.dimension === gated.failed.dimension),
  }));
  const unread = [
    ...found.filter(({ unchecked }) => unchecked)
      .map(({ path, message }) => ({ path, reason: message })),
    // A review passes over installed packages, but a skill that is promoted may run them.
    ...frozen.unscanned.filter(({ path, isAlias }) => isAlias && lastSegment(path) === "node_modules")
      .map(({ path }) => ({ path, reason: "installed packages are not scanned" })),
    ...frozen.nested.filter((nested) => !frozen.files.some(({ path }) => path === nested))
      .map((path) => ({ path, reason: "it is another skill, with files of its own" })),
  ];
  return { slug, folder, frozen, skill, record, gated, tier, scan, findings, unread };
}

function locateSkill(path: string): { snapshot: Snapshot; site: SkillSite; folder: string } {
  const info = lstat(path);
  if (!info) {
    throw new UserError(`cannot read ${path}: no such file or directory`, "Give a SKILL.md, or its folder");
  }
  const folder = realPath(info.isDirectory ? path : dirname(path));
  if (!info.isDirectory && !isEntryFileName(basename(path))) {
    const snapshot = openFolderSnapshot({ root: folder, isRepository: false }, []);
    const entries = snapshot.entries.filter((entry) => entry.path === basename(path));
    return {
      snapshot,
      folder,
      site: {
        id: basename(path),
        folder: "",
        entryName: basename(path),
        entries,
        nested: [],
        placement: UNPLACED,
        role: "skill",
      },
    };
  }
  const root = findRepository(folder) ?? dirname(folder);
  const inside = pathInside(root, folder)!;
  const snapshot = openFolderSnapshot({ root, isRepository: false }, [inside]);
  const site = discoverSkills(snapshot.entries).find((site) => site.folder === inside);
  if (!site) throw new UserError(`${path} holds no SKILL.md`);
  return { snapshot, site, folder };
}

/** The review's scan and the gate's scan overlap, so each rule keeps only its worst finding on a line. */
function worstPerLine(findings: readonly Finding[]): Finding[] {
  const groups = Map.groupBy(
    findings.toSorted(compareFindings),
    ({ rule, path, line }) => `${rule}\0${path}\0${line}`,
  );
  return [...groups.values()].map(([worst]) => worst!);
}

type Advice = Omit<JudgedFinding, "blocks">;

function faultAsFinding({ severity, message, hint, path, line }: Finding): Advice {
  const isError = severity === "error";
  return {
    dimension: isError ? "D1" : "D3",
    severity: isError ? "HIGH" : "MEDIUM",
    summary: `${message} (${line === null ? path : `${path}:${line}`})`,
    fix: hint,
    evidence: [],
  };
}

function adviceIn({ levels }: SkillRecord): Advice[] {
  return DIMENSION_IDS.flatMap((dimension: GateDimension) =>
    SOURCES_OF_SCORES[dimension].flatMap((name): Advice[] => {
      const { level, advice, evidence = [] } = levels[name] ?? {};
      return advice
        ? [{
          dimension,
          severity: level === 1 ? "MEDIUM" : "LOW",
          summary: `${name} is at level ${level} of 3`,
          fix: advice,
          evidence,
        }]
        : [];
    })
  );
}
