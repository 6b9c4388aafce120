// The project's own files, as packets see them: through the sandbox's view, so that no symlink leads out.
import { lazy, unique } from "../../../core/collections.ts";
import { UserError } from "../../../core/errors.ts";
import { isWithin } from "../../../core/paths.ts";
import { expandBraces } from "../../../sandbox/target.ts";
import { runReadOnlyGit } from "../../../sandbox/broker/git.ts";
import { matchTarget } from "../../../sandbox/glob.ts";
import { projectMount } from "../../../sandbox/sandbox.ts";
import { Blocked, type Mount } from "../../../sandbox/protocol.ts";
import { childPath, DiskCache, type TargetMatch, View } from "../../../sandbox/view.ts";
import { decodeLossy } from "../../../text/decode.ts";
import { MAX_WILDCARDS, wildcardCount } from "../../../text/glob.ts";
import { splitNul } from "../../../git/run.ts";
import { LONGEST_WILDCARD } from "../../../text/regex/mod.ts";
import type { AssessContext } from "../context.ts";
import { certainExcludes } from "../excludes.ts";
import { InstanceFinder } from "./instances.ts";
import { listProject, type ProjectListing } from "./listing.ts";
import { PassageIndex } from "./passage_index.ts";
import { orBlocked, ProjectFile } from "./project_file.ts";
import { TargetPaths } from "./target_paths.ts";

export class ProjectFiles {
  /** The files that a search ranks, and that a packet lists. */
  readonly all: ReadonlyMap<string, ProjectFile>;
  /** The target of each symlink, as it is written. */
  readonly symlinks: ReadonlyMap<string, string>;
  readonly index: () => PassageIndex = lazy(() => new PassageIndex(this.all.values()));
  readonly instances: () => InstanceFinder = lazy(() => new InstanceFinder(this.index()));
  readonly #view: View;
  readonly #certainExcludes: readonly string[];
  /** What a target or an absence is about. It adds to `all` what Git knows in a folder such as `build`. */
  readonly #whole: () => ProjectListing;

  /** Leaves out what content checks leave out, and what Git ignores. */
  static async open({ project, excludes, chosenExcludes, sandbox }: AssessContext): Promise<ProjectFiles> {
    const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
    const listed = project.isRepository
      ? await runReadOnlyGit(project.root, project.root, args, sandbox.options.signal).catch((error) => {
        throw error instanceof Blocked
          ? new UserError(`the project's files cannot be listed: ${error.reason}`)
          : error;
      })
      : undefined;
    return new ProjectFiles(
      projectMount(sandbox.options),
      excludes,
      chosenExcludes,
      listed?.code === 0 ? new Set(splitNul(decodeLossy(listed.stdout))) : undefined,
    );
  }

  constructor(
    mount: Mount,
    excludes: readonly string[],
    chosenExcludes: readonly string[],
    readonly known: ReadonlySet<string> | undefined,
  ) {
    this.#view = new View([mount], new DiskCache());
    this.#certainExcludes = certainExcludes(excludes, chosenExcludes, known ?? []);
    const usual = listProject(this.#view, excludes, known);
    this.all = usual.files;
    this.symlinks = usual.symlinks;
    this.#whole = lazy(() => {
      if (this.#certainExcludes.length === excludes.length) return usual;
      const whole = listProject(this.#view, this.#certainExcludes, known);
      // The index and a packet's sources tell files apart by identity.
      return { ...whole, files: new Map([...whole.files, ...usual.files]) };
    });
  }

  /** Why a part of the project could not be listed. */
  get unlisted(): Blocked | undefined {
    return this.#whole().unlisted;
  }

  has(path: string): boolean {
    return this.#whole().files.has(path);
  }

  /** A file that a judge may quote: a listed one, or one that Git tracks in an excluded folder. */
  quotable(path: string): ProjectFile | undefined {
    const file = this.all.get(path) ?? this.#tracked(path);
    return file?.withheld ? undefined : file;
  }

  #tracked(path: string): ProjectFile | undefined {
    const wanted = childPath(this.#view.project, path);
    const found = this.known?.has(path) ? orBlocked(() => this.#view.find(wanted, false)) : undefined;
    const isFile = found && "node" in found && found.path === wanted && found.node?.kind === "file";
    return isFile ? new ProjectFile(path, found.node!) : undefined;
  }

  /** The files that a target names, each under its real path. */
  matching(target: string, among: Iterable<ProjectFile> = this.#whole().files.values()): ProjectFile[] {
    const paths = this.#pathsOf(target);
    return [...among].filter(({ path }) => paths.covers(path));
  }

  /** The files of submodules that a target names. They enter no packet. */
  nestedIn(target: string): ProjectFile[] {
    return this.matching(target, this.#whole().nested);
  }

  /** The files in which a text must not occur if it is called absent from `target`, or from the project. */
  searchable(target: string | undefined): ProjectFile[] {
    const { files, nested } = this.#whole();
    const all = [...files.values(), ...nested];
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
  unseen(target: string): string | undefined {
    const matches = this.#matches(target);
    for (const match of matches) {
      if ("obstacle" in match) return this.shorten(match.obstacle.reason);
      if ("exclude" in match && match.isNamed) return `${match.path} is excluded`;
    }
    const { files } = this.#whole();
    for (const [real, link] of this.#pathsOf(target).linked) {
      const isListed = files.has(real) || [...files.keys()].some((path) => isWithin(real, path));
      if (!isListed) return `${link} leads to ${real}, which is ignored or excluded`;
    }
    return namesWholeFolder(target, matches) ? this.unseen(`${target}/**`) : undefined;
  }

  /** Makes the paths in a message relative to the project. */
  shorten(text: string): string {
    return this.#view.shorten(text);
  }

  #pathsOf(target: string): TargetPaths {
    return new TargetPaths(this.#view, this.existing(target), this.#whole().symlinks);
  }

  #matches(target: string): TargetMatch[] {
    // This runs outside the sandbox, with no time limit.
    if (target.length > LONGEST_WILDCARD) {
      throw new Blocked(`it has more than ${LONGEST_WILDCARD} characters`, "Shorten it");
    }
    if (expandBraces(target).some((glob) => wildcardCount(glob) > MAX_WILDCARDS)) {
      throw new Blocked(`it has more than ${MAX_WILDCARDS} wildcards`, "Use fewer");
    }
    return [...matchTarget(this.#view, target, this.#certainExcludes)];
  }
}

/** A folder stands for all that is in it, though the target's own walk does not enter it. */
function namesWholeFolder(target: string, matches: readonly TargetMatch[]): boolean {
  return !target.endsWith("**") && matches.some((match) => "node" in match && match.node.kind === "folder");
}
