// Which specs a command is about: the one that is named, those in the change set, or all.
import { join, resolve } from "node:path";
import { UserError } from "../../core/errors.ts";
import {
  ancestorsOf,
  below,
  childOf,
  isWithin,
  lastSegment,
  parentOf,
  pathInside,
} from "../../core/paths.ts";
import { PLANS, undated } from "../../kinds/spec/docs_layout/paths.ts";
import {
  findSpecFolders,
  isArchived,
  isRead,
  misnamedFiles,
  recogniseFolder,
  type SpecFolder,
  strayFiles,
} from "../../kinds/spec/layouts/find.ts";
import { SiblingSpecs } from "../../kinds/spec/layouts/siblings.ts";
import { lstat } from "../../store/files.ts";
import { realPath } from "../../store/result_folder.ts";
import { nearMiss } from "../../text/nearest.ts";
import { listSome } from "../../text/strings.ts";
import { listSpecPaths, requirePresent, sourceOnDisk, type SpecListing } from "./listing.ts";
import type { SpecProject } from "./project.ts";
import { filesAt } from "./spec_files.ts";

/** A spec in a folder, with what is needed to read it. */
export interface FolderTarget extends SpecFolder {
  listing: SpecListing;
  /** Absent for a folder that lies where no layout keeps specs. */
  siblings?: SiblingSpecs;
}

/** A spec of the `.docs` layout. `home` holds its `.docs`, and `name` is its stem or the path of one of its files. */
export interface DocsTarget {
  home: string;
  name: string;
}

const PLACES = ".docs/plans/NAME.md, .kiro/specs/NAME, specs/NNN-NAME or openspec/changes/NAME";
export const WHERE_SPECS_ARE = `A spec is at ${PLACES}`;

/** The specs that a change touches, or all that are not archived; and what may be a spec and is not among them. */
export function selectFolders(
  { root, asksGit }: SpecProject,
  listing: SpecListing,
  all: boolean,
): { targets: FolderTarget[]; unchecked: string[]; anyExists: boolean } {
  const { changes, unwatched, paths, absent } = listing;
  const found = foldersIn(root, listing);
  const changedIn = Map.groupBy(
    [...changes.keys()].flatMap((path) => ancestorsOf(path).map((folder) => ({ folder, path }))),
    ({ folder }) => folder,
  );
  const isChanged = (spec: SpecFolder): boolean =>
    changedIn.has(spec.folder) &&
    (changedIn.get(spec.folder)!.some(({ path }) => isRead(spec.layout, below(spec.folder, path))) ||
      misnamedFiles(spec).some(({ path }) => changes.has(path)));
  const targets = found.filter((spec) => all ? !isArchived(spec.folder) : isChanged(spec));
  const unseen = all || !asksGit
    ? []
    : found.filter((spec) =>
      !isArchived(spec.folder) && !targets.includes(spec) &&
      spec.files.some((file) => isRead(spec.layout, file) && unwatched.has(childOf(spec.folder, file)))
    );
  const strays = strayFiles(
    paths.filter((path) => all || changes.has(path)),
    new Set(found.map(({ folder }) => folder)),
  );
  const submodules = absent.filter(({ path }) => /(?:^|\/)(?:\.kiro|openspec|specs)$/.test(path))
    .filter(({ path }) => all && !paths.some((other) => other !== path && isWithin(path, other)));
  return {
    targets,
    anyExists: found.length > 0,
    unchecked: [
      ...strays.map((path) => `${path} was not read: it is in no spec's folder. ${WHERE_SPECS_ARE}`),
      ...unseen.map(({ folder }) =>
        `${folder} was not read: Git does not say what changed in it. Name it, or pass --all`
      ),
      ...submodules.map(({ path, problem }) => `${path} ${problem}`),
    ],
  };
}

/** `name` is a spec's name, its folder, or one of its files. A path starts at `cwd` or at the project's root. */
export async function findTarget(
  project: SpecProject,
  name: string,
  cwd: string,
): Promise<FolderTarget | DocsTarget> {
  const { root } = project;
  const written = name.replaceAll("\\", "/");
  if (!written.includes("/") && lstat(join(root, PLANS, `${written.replace(/\.md$/, "")}.md`))) {
    return { home: "", name };
  }
  const listing = await listSpecPaths(project);
  const found = foldersIn(root, listing);
  const paths = [realPath(cwd), root].map((start) => resolve(start, written))
    .flatMap((path) => pathInside(root, path) ?? pathInside(root, realPath(path)) ?? []);
  for (const path of paths) {
    const home = /^(?:(.*)\/)?\.docs\//.exec(path);
    if (home) requirePresent(listing, path);
    if (home && lstat(join(root, home[0]))) return { home: home[1] ?? "", name };
    const holder = found.findLast(({ folder }) => isWithin(folder, path));
    if (holder && (path === holder.folder || lstat(join(root, path)))) return holder;
  }
  const named = targetByName(written, found, listing) ??
    paths.map((path) => folderElsewhere(root, path, listing)).find(Boolean);
  if (named && "home" in named) requirePresent(listing, named.home);
  if (named) return named;
  if (found.length === 0 && lstat(join(root, ".docs"))) return { home: "", name };
  const stems = [
    ...found.map(({ folder }) => lastSegment(folder)),
    ...plansIn(listing).map((plan) => plan.name),
  ];
  const meant = nearMiss(lastSegment(written), stems);
  throw new UserError(`there is no spec ${name}`, meant ? `Did you mean ${meant}?` : WHERE_SPECS_ARE);
}

function foldersIn(root: string, listing: SpecListing): FolderTarget[] {
  const present = new Set(listing.paths);
  const deleted = [...listing.changes].filter(([path, change]) => change === "deleted" && !present.has(path));
  const folders = findSpecFolders(listing.paths, deleted.map(([path]) => path));
  const siblings = new SiblingSpecs(sourceOnDisk(root, listing), folders);
  return folders.map((spec) => ({ ...spec, listing, siblings }));
}

function plansIn({ paths }: SpecListing): DocsTarget[] {
  return paths.flatMap((path) => {
    const [, home = "", name] = /^(?:(.*)\/)?\.docs\/plans\/([^/]+)\.md$/.exec(path) ?? [];
    return name === undefined ? [] : [{ home, name }];
  });
}

/** The exact name wins over one without its number or date, and a spec that is in work over an archived one. */
function targetByName(
  name: string,
  found: readonly FolderTarget[],
  listing: SpecListing,
): FolderTarget | DocsTarget | undefined {
  const candidates = [
    ...found.map((target) => ({ target, path: target.folder, stem: lastSegment(target.folder) })),
    ...plansIn(listing).map((target) => ({
      target,
      path: childOf(target.home, `${PLANS}/${target.name}.md`),
      stem: target.name,
    })),
  ];
  const exact = candidates.filter(({ stem }) => stem === name);
  const short = candidates.filter(({ target, stem }) =>
    "folder" in target && [undated(stem), .../^(\d+)-(.*)/.exec(stem)?.slice(1) ?? []].includes(name)
  );
  const inWork = (some: typeof candidates): typeof candidates => some.filter(({ path }) => !isArchived(path));
  const matches = [inWork(exact), exact, inWork(short), short].find((some) => some.length > 0) ?? [];
  if (matches.length > 1) {
    throw new UserError(
      `${name} could be ${listSome(matches.map(({ path }) => path), 5, "or")}`,
      "Give its path",
    );
  }
  return matches[0]?.target;
}

function folderElsewhere(root: string, path: string, listing: SpecListing): FolderTarget | undefined {
  const info = lstat(realPath(join(root, path)));
  const folder = info?.isFile ? parentOf(path) : path;
  if (!info || folder === "") return undefined;
  const spec = recogniseFolder(folder, filesAt(root, folder).map((file) => below(folder, file)));
  return spec && { ...spec, listing };
}
