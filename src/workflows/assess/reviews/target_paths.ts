// The paths that a target stands for, with the project's symlinks followed.
import { ancestorsOf } from "../../../core/paths.ts";
import { childPath, type View } from "../../../sandbox/view.ts";
import { orBlocked } from "./project_file.ts";

export class TargetPaths {
  /** For each path that was reached through a symlink, the name under which it was reached. */
  readonly linked = new Map<string, string>();
  readonly #named: Set<string>;

  constructor(readonly view: View, matches: readonly string[], symlinks: ReadonlyMap<string, string>) {
    this.#named = new Set(matches.map((path) => path.replace(/^\.(?:\/|$)|\/$/g, "")));
    for (const path of this.#named) {
      if (ancestorsOf(path).some((folder) => symlinks.has(folder))) this.#follow(path);
    }
    // A linked folder may hold further links.
    let count;
    do {
      count = this.linked.size;
      for (const link of symlinks.keys()) if (this.covers(link)) this.#follow(link);
    } while (this.linked.size > count);
  }

  /** A folder stands for all that is in it. */
  covers(path: string): boolean {
    return [path, ...ancestorsOf(path)].some((place) => this.#named.has(place) || this.linked.has(place));
  }

  #follow(path: string): void {
    const { view } = this;
    const found = orBlocked(() => view.find(childPath(view.project, path), true));
    // The match of the target reports a link that leads out, or to nothing.
    if (!found || !("node" in found) || !found.node || !found.path.startsWith(`${view.project}/`)) return;
    const real = view.shorten(found.path);
    // A link to a folder above it would widen the target.
    if (!ancestorsOf(path).includes(real)) this.linked.set(real, path);
  }
}
