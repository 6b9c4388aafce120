import { posix } from "node:path";
import { ancestorsOf } from "../core/paths.ts";
import { wildcardRegex } from "../text/regex/mod.ts";
import { Blocked } from "./protocol.ts";
import { expandBraces, shapeOf } from "./target.ts";
import {
  absolute,
  childPath,
  type HiddenPath,
  hiddenPathObstacle,
  type ResolvedPath,
  type TargetMatch,
  type View,
} from "./view.ts";

/** A symlink to a folder that `**` came across, with the index of that segment. */
interface LinkedFolder {
  shown: string;
  place: ResolvedPath;
  index: number;
}

/** What `target` names, with symlinks followed, and what was in the way or left out by `excludes`, which spare `kept` paths. */
export function* matchTarget(
  view: View,
  target: string,
  excludes: readonly string[],
  kept?: ReadonlySet<string>,
): Generator<TargetMatch> {
  const seen = new Set<string>();
  const applying = shapeOf(target) === "literal" ? [] : excludes;
  for (const pattern of expandBraces(target)) {
    for (const match of new Glob(view, pattern, applying, kept).matches()) {
      // A path that one alternative passes by may be named by the next.
      const key = "node" in match && match.node.kind === "file"
        ? match.path
        : `${"isIgnored" in match ? "" : pattern}\0${match.path}`;
      if (!seen.has(key)) yield match;
      seen.add(key);
    }
  }
}

/** The same, walked once for all the checks that share a target. */
export function matchesOf(view: View, target: string, excludes: readonly string[]): TargetMatch[] {
  const key = [target, ...excludes].join("\0");
  if (!view.cache.matches.has(key)) view.cache.matches.set(key, [...matchTarget(view, target, excludes)]);
  return view.cache.matches.get(key)!;
}

/** The walk for one pattern without braces. */
class Glob {
  readonly #segments: string[];
  readonly #matchers: (RegExp | undefined)[];
  readonly #suffixes: string[];
  /** The folders that each `**` has listed, so that a symlink to one of them is not walked again. */
  readonly #listed = new Set<string>();
  readonly #links: LinkedFolder[] = [];

  constructor(
    readonly view: View,
    readonly pattern: string,
    excludes: readonly string[],
    readonly kept?: ReadonlySet<string>,
  ) {
    this.#segments = pattern.split("/").filter((name, at, all) => name !== "**" || all[at - 1] !== "**");
    this.#matchers = this.#segments.map((name) =>
      pattern.includes("*") && /[*?[]/.test(name) ? wildcardRegex(name) : undefined
    );
    this.#suffixes = excludes.map((exclude) => `/${exclude}`);
  }

  *matches(): Generator<TargetMatch> {
    const start = this.pattern.startsWith("/") ? "/" : "";
    yield* this.#descend(start, this.view.find(absolute(this.view.project, start), true), 0);
    // Symlinks come last, so that a file that has two names is found under its own.
    for (const { shown, place, index } of this.#links) {
      if (!this.#listed.has(`${index}${place.path}`)) yield* this.#descend(shown, place, index);
    }
  }

  *#descend(
    shown: string,
    place: ResolvedPath | HiddenPath | undefined,
    index: number,
  ): Generator<TargetMatch> {
    if (!place || ("node" in place && !place.node)) return;
    const suffix = this.#excludingSuffix(shown);
    if (suffix !== undefined) return yield* this.#leaveOut(shown, place, index, suffix.slice(1));
    if ("hidden" in place) return yield { path: shown, obstacle: hiddenPathObstacle(shown) };
    const name = this.#segments[index];
    if (name === undefined) return yield { path: shown, node: place.node!, pattern: this.pattern };
    if (place.node!.kind !== "folder") return;
    try {
      if (this.#matchers[index]) yield* this.#list(shown, place, index);
      else yield* this.#follow(below(shown, name), childPath(place.path, name), index + 1);
    } catch (error) {
      if (!(error instanceof Blocked)) throw error;
      yield { path: shown, obstacle: error };
    }
  }

  *#list(shown: string, folder: ResolvedPath, index: number): Generator<TargetMatch> {
    if (this.view.hidesEntries(folder)) throw hiddenPathObstacle(shown);
    const name = this.#segments[index]!;
    const isLast = index === this.#segments.length - 1;
    if (name === "**") this.#listed.add(`${index}${folder.path}`);
    if (name === "**" && !isLast) yield* this.#descend(shown, folder, index + 1);
    for (const [child, node] of this.view.entries(folder)) {
      if (child.startsWith(".") && !name.startsWith(".")) continue;
      const [label, path] = [below(shown, child), childPath(folder.path, child)];
      if (name === "**" && this.view.ignored.has(path) && !this.#isExcluded(label)) {
        yield { path: label, isIgnored: true };
        continue;
      }
      if (name === "**" && node.kind === "folder") yield* this.#descend(label, { path, node }, index);
      if (name === "**" && node.kind === "symlink") yield* this.#noteLink(label, { path, node }, index);
      if (name === "**" ? !isLast : child !== name && !this.#matchers[index]!.test(child)) continue;
      if (node.kind === "symlink") yield* this.#follow(label, path, index + 1);
      else yield* this.#descend(label, { path, node }, index + 1);
    }
  }

  *#follow(shown: string, path: string, index: number): Generator<TargetMatch> {
    const place = this.view.find(path, true);
    if (place && ("hidden" in place || place.node)) return yield* this.#descend(shown, place, index);
    const entry = this.view.find(path, false);
    if (entry && "node" in entry && entry.node?.kind === "symlink" && !this.#isExcluded(shown)) {
      yield danglingLink(shown);
    }
  }

  *#noteLink(shown: string, link: ResolvedPath, index: number): Generator<TargetMatch> {
    if (this.#isExcluded(shown)) return;
    const place = this.view.find(link.path, true);
    const kind = place && "hidden" in place ? link.node!.linksTo() : place?.node?.kind ?? "nothing";
    // A name with an extension was a file's.
    if (kind === "nothing" && posix.extname(shown) === "") yield danglingLink(shown);
    if (!place || kind !== "folder") return;
    if ("hidden" in place) return yield { path: shown, obstacle: hiddenPathObstacle(shown) };
    if (this.view.ignored.has(place.path)) return;
    // A link to a folder above it would widen the target.
    const leadsUp = link.path.startsWith(childPath(place.path, ""));
    if (!leadsUp && !this.#isExcluded(this.view.shorten(place.path))) {
      this.#links.push({ shown, place, index });
    }
  }

  /** Where the pattern spells out the excluded name, it is reported only if something in there matches. */
  *#leaveOut(
    shown: string,
    place: ResolvedPath | HiddenPath,
    index: number,
    exclude: string,
  ): Generator<TargetMatch> {
    const isNamed = this.#segments[index - 1] === exclude.split("/").at(-1);
    if (isNamed && new Glob(this.view, this.pattern, []).#descend(shown, place, index).next().done) return;
    yield { path: shown, exclude, isNamed };
  }

  #isExcluded(path: string): boolean {
    return [path, ...ancestorsOf(path)].some((place) => this.#excludingSuffix(place) !== undefined);
  }

  #excludingSuffix(path: string): string | undefined {
    const suffix = this.#suffixes.find((candidate) => `/${path}`.endsWith(candidate));
    return suffix !== undefined && this.kept?.has(posix.normalize(path)) ? undefined : suffix;
  }
}

function danglingLink(path: string): TargetMatch {
  return { path, obstacle: new Blocked(`${path} is a symlink to nothing`, "Mend or remove it") };
}

function below(shown: string, name: string): string {
  return shown === "" ? name : childPath(shown, name);
}
