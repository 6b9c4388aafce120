// The project's own files, as packets see them: through the sandbox's view, so that no symlink leads out.
import { lazy, unique } from "../../../core/collections.ts";
import { UserError } from "../../../core/errors.ts";
import { isWithin, pathInside } from "../../../core/paths.ts";
import { expandBraces } from "../../../sandbox/target.ts";
import { runReadOnlyGit } from "../../../sandbox/broker/git.ts";
import { matchTarget } from "../../../sandbox/glob.ts";
import { projectMount } from "../../../sandbox/sandbox.ts";
import { Blocked, type Mount, type Obstacle } from "../../../sandbox/protocol.ts";
import { childPath, DiskCache, type TargetMatch, View } from "../../../sandbox/view.ts";
import { decodeLossy } from "../../../text/decode.ts";
import { MAX_WILDCARDS, wildcardCount } from "../../../text/glob.ts";
import { splitNul } from "../../../git/run.ts";
import { LONGEST_WILDCARD } from "../../../text/regex/mod.ts";
import type { AssessContext } from "../context.ts";
import { isExcludedBy } from "../excludes.ts";
import { InstanceFinder } from "./instances.ts";
import { listProject, type ProjectListing } from "./listing.ts";
import { ownFolders, withFolders } from "./own_folders.ts";
import { PassageIndex } from "./passage_index.ts";
import { orBlocked, ProjectFile } from "./project_file.ts";
import { TargetPaths } from "./target_paths.ts";

export const LET_IN =
  "Change the target, or let the files in: track them, and replace the excluded names with --exclude-only";

/** What decides which files are the project's. */
interface ProjectBounds {
  mount: Mount;
  excludes: readonly string[];
  /** The paths that are read although `excludes` has their names. */
  ownFolders: ReadonlySet<string>;
  /** The paths of skillrev's own reports. */
  reports: readonly string[];
  /** The paths that Git does not ignore. Undefined outside a repository. */
  known: ReadonlySet<string> | undefined;
}

export class ProjectFiles {
  /** The files that a search ranks, and that a packet lists. */
  readonly all: ReadonlyMap<string, ProjectFile>;
  /** The target of each symlink, as it is written. */
  readonly symlinks: ReadonlyMap<string, string>;
  /** Why a part of the project could not be listed. */
  readonly unlisted: Blocked | undefined;
  readonly index: () => PassageIndex = lazy(() => new PassageIndex(this.all.values()));
  readonly instances: () => InstanceFinder = lazy(() => new InstanceFinder(this.index()));
  readonly #view: View;
  readonly #listing: ProjectListing;
  readonly #releasedViews = new Map<string, ProjectFiles>();

  /** Leaves out the excluded folders, what Git ignores, and skillrev's own reports. */
  static async open(context: AssessContext): Promise<ProjectFiles> {
    const { project, excludes, chosenExcludes, reports, sandbox } = context;
    const [tracked, untracked] = await Promise.all([
      listedByGit(context, ["--cached"]),
      listedByGit(context, ["--others", "--exclude-standard"]),
    ]);
    return new ProjectFiles({
      mount: projectMount(sandbox.options),
      excludes,
      ownFolders: ownFolders(tracked ?? [], excludes, chosenExcludes),
      reports: reports.map((path) => pathInside(project.root, path)!),
      known: tracked && untracked && new Set([...tracked, ...untracked]),
    });
  }

  constructor(readonly bounds: ProjectBounds) {
    const { mount, excludes, ownFolders, reports, known } = bounds;
    const masked = reports.map((path) => childPath(mount.at, path));
    this.#view = new View([{ ...mount, masked }], new DiskCache());
    const isExcluded = (path: string): boolean => isExcludedBy(excludes, path) && !ownFolders.has(path);
    this.#listing = listProject(this.#view, isExcluded, known);
    this.all = this.#listing.files;
    this.symlinks = this.#listing.symlinks;
    this.unlisted = this.#listing.unlisted;
  }

  /**
   * The project as release 0.1.0 saw it, which is what its answers are bound to. It left out every folder with an
   * excluded name, and took the reports among `listed` for files of the project.
   */
  asReleased(listed: readonly string[] = []): ProjectFiles {
    const { bounds } = this;
    const reports = bounds.reports.filter((path) => !listed.includes(path));
    if (bounds.ownFolders.size === 0 && reports.length === bounds.reports.length) return this;
    const key = reports.join("\0");
    const view = this.#releasedViews.get(key) ??
      new ProjectFiles({ ...bounds, ownFolders: new Set(), reports });
    this.#releasedViews.set(key, view);
    return view;
  }

  /** The excluded paths. Those that Git ignores are no part of the project, and differ from clone to clone. */
  readonly excluded: () => string[] = lazy(() => {
    const known = this.bounds.known && withFolders(this.bounds.known);
    return this.#listing.excluded.filter((path) => known?.has(path) ?? true);
  });

  has(path: string): boolean {
    return this.all.has(path);
  }

  /** A file that a judge may quote: a listed one, or one that Git tracks in an excluded folder. */
  quotable(path: string): ProjectFile | undefined {
    const file = this.all.get(path) ?? this.#tracked(path);
    return file?.withheld ? undefined : file;
  }

  #tracked(path: string): ProjectFile | undefined {
    const wanted = childPath(this.#view.project, path);
    const found = this.bounds.known?.has(path) ? orBlocked(() => this.#view.find(wanted, false)) : undefined;
    const isFile = found && "node" in found && found.path === wanted && found.node?.kind === "file";
    return isFile ? new ProjectFile(path, found.node!) : undefined;
  }

  /** The files that a target names, each under its real path. */
  matching(target: string, among: Iterable<ProjectFile> = this.all.values()): ProjectFile[] {
    const paths = this.#pathsOf(target);
    return [...among].filter(({ path }) => paths.covers(path));
  }

  /** The same without what its symlinks lead to. Undefined if the target is too complex to match. */
  matchingWithoutLinks(target: string): ProjectFile[] | undefined {
    const paths = orBlocked(() => new TargetPaths(this.#view, this.existing(target), new Map()));
    return paths instanceof Blocked
      ? undefined
      : [...this.all.values()].filter(({ path }) => paths.covers(path));
  }

  /** The files of submodules that a target names. They enter no packet. */
  nestedIn(target: string): ProjectFile[] {
    return this.matching(target, this.#listing.nested);
  }

  /** The files in which a text must not occur if it is called absent from `target`, or from the project. */
  searchable(target: string | undefined): ProjectFile[] {
    const all = [...this.all.values(), ...this.#listing.nested];
    return target === undefined ? all : this.matching(target, all);
  }

  /** Undefined if the target is too complex to match. */
  matchingIfSimple(target: string): ProjectFile[] | undefined {
    const files = orBlocked(() => this.matching(target));
    return files instanceof Blocked ? undefined : files;
  }

  /** Whatever a target names, listed or not. */
  existing(target: string): string[] {
    return this.#matches(target).flatMap((match) => "node" in match ? [match.path] : []);
  }

  /** The excluded paths that `target` passes by. */
  excludedFrom(target: string): string[] {
    const matches = this.#matches(target);
    const inner = namesWholeFolder(target, matches) ? this.excludedFrom(`${target}/**`) : [];
    return unique([...matches.flatMap((match) => "exclude" in match ? [match.path] : []), ...inner]);
  }

  /** Why `target` may name more than `existing` gives, if it may. */
  unseen(target: string): Obstacle | undefined {
    const matches = this.#matches(target);
    for (const match of matches) {
      if ("obstacle" in match) return match.obstacle;
      if ("exclude" in match && match.isNamed) return { reason: `${match.path} is excluded`, hint: LET_IN };
    }
    for (const [real, link] of this.#pathsOf(target).linked) {
      const isListed = this.has(real) || [...this.all.keys()].some((path) => isWithin(real, path));
      if (!isListed) {
        return { reason: `${link} leads to ${real}, which is ignored or excluded`, hint: LET_IN };
      }
    }
    return namesWholeFolder(target, matches) ? this.unseen(`${target}/**`) : undefined;
  }

  /** Makes the paths in a message relative to the project. */
  shorten(text: string): string {
    return this.#view.shorten(text);
  }

  #pathsOf(target: string): TargetPaths {
    return new TargetPaths(this.#view, this.existing(target), this.symlinks);
  }

  #matches(target: string): TargetMatch[] {
    // This runs outside the sandbox, with no time limit.
    if (target.length > LONGEST_WILDCARD) {
      throw new Blocked(`it has more than ${LONGEST_WILDCARD} characters`, "Shorten it");
    }
    if (expandBraces(target).some((glob) => wildcardCount(glob) > MAX_WILDCARDS)) {
      throw new Blocked(`it has more than ${MAX_WILDCARDS} wildcards`, "Use fewer");
    }
    return [...matchTarget(this.#view, target, this.bounds.excludes, this.bounds.ownFolders)];
  }
}

/** Undefined where Git has no answer, as outside a repository. */
async function listedByGit(
  { project, sandbox }: AssessContext,
  options: readonly string[],
): Promise<string[] | undefined> {
  if (!project.isRepository) return undefined;
  const args = ["ls-files", "-z", ...options];
  try {
    const { code, stdout } = await runReadOnlyGit(project.root, project.root, args, sandbox.options.signal);
    return code === 0 ? splitNul(decodeLossy(stdout)) : undefined;
  } catch (error) {
    throw error instanceof Blocked
      ? new UserError(`the project's files cannot be listed: ${error.reason}`)
      : error;
  }
}

/** A folder stands for all that is in it, though the target's own walk does not enter it. */
function namesWholeFolder(target: string, matches: readonly TargetMatch[]): boolean {
  return !target.endsWith("**") && matches.some((match) => "node" in match && match.node.kind === "folder");
}
