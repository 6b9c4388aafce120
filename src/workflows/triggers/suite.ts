// Opens the skills under some paths, with the requests that are labelled for them.
import { type Catalog, type CatalogRequest, withCatalog } from "../../catalog/catalog.ts";
import { selectSkills } from "../../catalog/select.ts";
import { CLIENTS } from "../../clients/clients.ts";
import type { ClientId } from "../../clients/ids.ts";
import { listingOf } from "../../clients/listing.ts";
import { compareText, groupBy } from "../../core/collections.ts";
import { ancestorsOf, isWithin } from "../../core/paths.ts";
import { ignoreMatcher } from "../../engine/finding_settings.ts";
import { isEntryFileName, type SkillSite } from "../../kinds/skill/discover.ts";
import { hasTriggerName, isLinkedEvalFolder, triggerCandidates } from "../../kinds/triggers/find.ts";
import { type LabelledRequest, type OwnedFile, SkillNames } from "../../kinds/triggers/owners.ts";
import { type DescribedSkill, describeSkills, readTriggerFiles } from "../../kinds/triggers/read.ts";
import { redact } from "../../text/secrets.ts";
import { listSome, plural, squeeze } from "../../text/strings.ts";
import { refusedBy } from "./refused.ts";

export interface SuiteFlags extends Pick<CatalogRequest, "ref" | "changed" | "config"> {
  staged?: boolean;
  client?: ClientId;
  resultDir?: string;
}

/** A skill, and the text that a model sees beside its name. */
export interface OfferedSkill {
  name: string;
  text: string;
  folder: string;
  path: string;
}

export interface Offer {
  /** In the order of their names. */
  skills: OfferedSkill[];
  /** The entry of each folder in scope. Copies share one, and a skill that the client hides or refuses is not in `skills`. */
  byFolder: Map<string, OfferedSkill>;
  notes: string[];
  unchecked: string[];
}

export interface Suite extends Offer {
  catalog: Catalog;
  scopes: string[];
  requests: LabelledRequest<OfferedSkill>[];
  /** How many files they come from. */
  files: number;
}

/** Reads the work tree unless a flag says otherwise. `action` gets the skills in scope, and their folders. */
function withSites<T>(
  paths: readonly string[],
  flags: SuiteFlags,
  action: (catalog: Catalog, sites: SkillSite[], scopes: string[], unchecked: string[]) => Promise<T>,
): Promise<T> {
  const { ref, changed, config, staged } = flags;
  const request = { ref, changed, config, unstaged: !staged && ref === undefined, walksAll: true };
  return withCatalog(request, paths, async (catalog) => {
    const { sites, scopes, skipped } = await selectSkills({ ...catalog, mergeBase: undefined }, paths);
    const absent = (catalog.snapshot.notCheckedOut ?? []).filter((path) =>
      hasTriggerName(path) || (isEntryFileName(path) && scopes.some((scope) => isWithin(scope, path)))
    );
    return await action(catalog, sites, scopes, [
      ...skipped.map(({ path, reason }) => `${path} is ${reason}`),
      ...absent.length > 0 ? [`the sparse checkout leaves out ${listSome(absent)}; --staged reads them`] : [],
    ]);
  });
}

export function withOffer<T>(
  paths: readonly string[],
  flags: SuiteFlags,
  action: (skills: DescribedSkill[], catalog: Catalog, unchecked: string[]) => T | Promise<T>,
): Promise<T> {
  return withSites(
    paths,
    flags,
    async (catalog, sites, _, unchecked) =>
      action(await describeSkills(catalog.snapshot, sites), catalog, unchecked),
  );
}

export function withSuite<T>(
  paths: readonly string[],
  flags: SuiteFlags,
  action: (suite: Suite) => T | Promise<T>,
): Promise<T> {
  return withSites(paths, flags, async (catalog, sites, scopes, skipped) => {
    const { snapshot } = catalog;
    const all = await describeSkills(snapshot, catalog.sites);
    const inScope = new Set(sites.map(({ folder }) => folder));
    const offer = offerOf(all.filter(({ folder }) => inScope.has(folder)), flags.client);
    const isIgnored = ignoreMatcher(catalog.options);
    const isInSkill = (path: string): boolean => ancestorsOf(path).some((up) => up !== "" && inScope.has(up));
    const candidates = triggerCandidates(snapshot.entries, isInSkill).filter(({ path }) => !isIgnored(path));
    const names = new SkillNames(all);
    const { files, unread } = await readTriggerFiles(snapshot, candidates, names);
    for (const { path } of snapshot.entries.filter(isLinkedEvalFolder)) {
      if (!isIgnored(path)) unread.push({ path, reason: "it is a symlink or a submodule" });
    }
    const concerns = (owner: DescribedSkill | undefined): boolean => !owner || inScope.has(owner.folder);
    const requests = requestsIn(files, offer);
    const unchecked = [
      ...skipped,
      ...offer.unchecked,
      ...unread.filter(({ path }) => concerns(names.holderOf(path)))
        .map(({ path, reason }) => `${path} was not read: ${reason}`),
      ...files.filter(({ owner }) => concerns(owner)).flatMap(unreadParts),
    ];
    const fileCount = new Set(requests.map(({ path }) => path)).size;
    return await action({ ...offer, unchecked, catalog, scopes, requests, files: fileCount });
  });
}

export function offerOf(described: readonly DescribedSkill[], client: ClientId | undefined): Offer {
  const refused = client === undefined ? new Set() : refusedBy(client, described);
  // Of the copies that load, the one with the shortest path is most likely the source of the others.
  const byLength = described.toSorted((a, b) =>
    Number(refused.has(a)) - Number(refused.has(b)) || a.folder.length - b.folder.length
  );
  const copies = [...groupBy(byLength, ({ contentId, name }) => `${contentId} ${name}`).values()];
  const distinct = copies.map(([first]) => first!).sort((a, b) =>
    compareText(a.name, b.name) || compareText(a.description, b.description)
  );
  const loaded = distinct.filter((skill) => !refused.has(skill));
  const entries = client === undefined
    ? distinct.map((skill) => ({
      skill,
      description: `${skill.description} ${skill.whenToUse}`,
      isCut: false,
    }))
    : listingOf(client, loaded.filter(({ isShadowed }) => !isShadowed || client !== "claude-code")).entries;
  const texts = new Map(entries.map(({ skill, description }) => [skill, squeeze(description)]));
  const byFolder = new Map<string, OfferedSkill>();
  for (const group of copies) {
    const { name, folder, path } = group[0]!;
    const offered = { name, folder, path, text: texts.get(group[0]!) ?? "" };
    for (const copy of group) byFolder.set(copy.folder, offered);
  }
  const cut = entries.filter(({ isCut }) => isCut).length;
  const hidden = loaded.length - entries.length;
  const refusedNames = distinct.filter((skill) => refused.has(skill)).map(({ name }) => redact(name));
  const title = client && CLIENTS[client].title;
  const repeats = described.length - distinct.length;
  const undescribed = loaded.filter(({ description, whenToUse, problem }) =>
    !description && !whenToUse && !problem
  )
    .map(({ name }) => redact(name));
  return {
    skills: entries.map(({ skill }) => byFolder.get(skill.folder)!),
    byFolder,
    notes: [
      ...repeats > 0
        ? [`${plural(repeats, "exact copy of a skill is", "exact copies of skills are")} left out.`]
        : [],
      ...cut > 0 ? [`${title} cuts or drops ${plural(cut, "description")} to fit its listing.`] : [],
      ...hidden > 0 ? [`${title} hides ${plural(hidden, "skill")} from the model.`] : [],
      ...refusedNames.length > 0
        ? [
          `${title} refuses ${
            listSome(refusedNames, 10)
          }. skillrev audit --client ${client} <path> says why.`,
        ]
        : [],
      ...undescribed.length > 0
        ? [`With no description, only the name can match: ${listSome(undescribed, 10)}.`]
        : [],
    ],
    unchecked: described.flatMap(({ path, problem }) =>
      problem === undefined ? [] : [`${path} is listed by its name alone: ${problem}`]
    ),
  };
}

/** A copy of a skill often brings a copy of its requests, and those count once too. */
function requestsIn(files: readonly OwnedFile<DescribedSkill>[], { byFolder }: Offer): Suite["requests"] {
  const firstFolders = new Map<string, string>();
  const isOfCopy = ({ owner }: OwnedFile): number =>
    owner && byFolder.get(owner.folder)?.folder !== owner.folder ? 1 : 0;
  return files.toSorted((a, b) => isOfCopy(a) - isOfCopy(b)).flatMap(({ requests }) => requests).flatMap(
    (request) => {
      const { folder } = request.skill;
      const skill = byFolder.get(folder);
      if (!skill) return [];
      const key = [skill.folder, request.shouldTrigger, request.query].join("\0");
      if (!firstFolders.has(key)) firstFolders.set(key, folder);
      return firstFolders.get(key) === folder ? [{ ...request, skill }] : [];
    },
  );
}

function unreadParts({ path, syntaxProblem, shapeProblems, unowned, unknown }: OwnedFile): string[] {
  const [first, ...more] = syntaxProblem ? [syntaxProblem] : shapeProblems;
  const cause = unknown[0] ? `no skill is named ${JSON.stringify(unknown[0].text)}` : "it names no skill";
  return [
    ...first
      ? [`${path}:${first.line}: ${first.message}${more.length > 0 ? `, and ${more.length} more` : ""}`]
      : [],
    ...unowned.length > 0
      ? [`${path}:${unowned[0]}: ${plural(unowned.length, "request")} not run: ${cause}`]
      : [],
  ];
}
