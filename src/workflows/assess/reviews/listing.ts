// One walk over the project's files.
import { ancestorsOf } from "../../../core/paths.ts";
import { AbsentNode } from "../../../sandbox/nodes.ts";
import { Blocked } from "../../../sandbox/protocol.ts";
import { childPath, type ResolvedPath, type View } from "../../../sandbox/view.ts";
import { orBlocked, ProjectFile } from "./project_file.ts";

export interface ProjectListing {
  files: Map<string, ProjectFile>;
  /** The target of each symlink, as it is written. */
  symlinks: Map<string, string>;
  /** The files of submodules. They enter no packet, but what they hold is not absent. */
  nested: ProjectFile[];
  /** The paths that were passed by for their names. */
  excluded: string[];
  /** Why a part of the project could not be listed. */
  unlisted?: Blocked;
}

/** `known` holds the paths that Git does not ignore. It is undefined outside a repository. */
export function listProject(
  view: View,
  isExcluded: (path: string) => boolean,
  known: ReadonlySet<string> | undefined,
): ProjectListing {
  const listing: ProjectListing = { files: new Map(), symlinks: new Map(), nested: [], excluded: [] };
  // Git lists a submodule or a nested repository as one path.
  const isNested = (path: string): boolean =>
    ancestorsOf(path).some((folder) => known?.has(folder) || known?.has(`${folder}/`));
  const walk = (shown: string, folder: ResolvedPath): void => {
    const entries = orBlocked(() => view.entries(folder));
    if (entries instanceof Blocked) return void (listing.unlisted ??= entries);
    for (const [name, node] of entries) {
      const path = shown + name;
      if (name === ".git") continue;
      if (isExcluded(path)) listing.excluded.push(path);
      else if (node.kind === "folder") walk(`${path}/`, { path: childPath(folder.path, name), node });
      else if (node instanceof AbsentNode) {
        listing.unlisted ??= new Blocked(node.obstacle.reason, node.obstacle.hint);
      } else if (node.kind === "symlink" && (known?.has(path) ?? true)) {
        const target = orBlocked(() => node.target());
        if (typeof target === "string") listing.symlinks.set(path, target);
      } else if (node.kind !== "file") continue;
      else if (known?.has(path) ?? true) listing.files.set(path, new ProjectFile(path, node));
      else if (isNested(path)) listing.nested.push(new ProjectFile(path, node));
    }
  };
  walk("", view.find(view.project, true) as ResolvedPath);
  return listing;
}
