// What one check sees: the mounted folders, read-only, under a layer of writes that goes away with it.
// Deno checks a path before it follows symlinks, so they are resolved here, by name, inside the view.
import { posix } from "node:path";
import { compareText } from "../core/collections.ts";
import { formatBytes } from "../text/strings.ts";
import { DiskNode, type FileNode, isGitConfig, MemoryNode } from "./nodes.ts";
import { Blocked, type Mount } from "./protocol.ts";

export interface Found {
  /** Absolute, with no symlink, `.` or `..` in it. */
  path: string;
  /** Undefined if the folder exists and this name in it does not. */
  node: FileNode | undefined;
}

/** What lies there is unknown, not absent. */
export interface Unseen {
  unseen: string;
}

export const TEMPORARY_FOLDER = "/tmp";
const SCRATCH_FOLDERS = [TEMPORARY_FOLDER, "/dev", "/dev/fd"];
const MAX_SYMLINKS = 40;
const MAX_WRITTEN_BYTES = 64 << 20;

export type Match = { path: string; node: FileNode } | { path: string; obstacle: Blocked };

/** What outlives a check, so that a folder is walked once and a file read once. */
export class DiskCache {
  readonly roots = new Map<string, DiskNode>();
  /** What each target of a content check matched. */
  readonly matches = new Map<string, Match[]>();

  forget(): void {
    for (const root of this.roots.values()) root.forget();
    this.matches.clear();
  }
}

export class View {
  readonly project: string;
  readonly #root = new MemoryNode("folder");
  /** Entries that were added, or with undefined removed, by their folder's path. */
  readonly #layer = new Map<string, Map<string, FileNode | undefined>>();
  /** The folders above the mounts. They hold more on the real machine than they show here. */
  readonly #scaffolding = new Set<FileNode>([this.#root]);
  #room = MAX_WRITTEN_BYTES;

  constructor(mounts: readonly Mount[], readonly cache: DiskCache) {
    this.project = mounts[0]!.at;
    for (const folder of SCRATCH_FOLDERS) this.#scaffold(folder);
    this.#place("/dev/null", new MemoryNode("special"));
    for (const { at, real } of mounts) {
      if (!cache.roots.has(real)) cache.roots.set(real, new DiskNode("folder", real));
      if (at === "/") {
        throw new Blocked("the root of the file system cannot be a project", "Name a folder with -C");
      }
      if (mounts.some((outer) => at.startsWith(`${outer.at}/`))) continue;
      this.#scaffold(posix.dirname(at));
      this.#place(at, cache.roots.get(real));
    }
  }

  /** Undefined if a folder on the way is missing. `path` must be absolute. */
  find(path: string, follow: boolean): Found | Unseen | undefined {
    const pending = path.split("/").reverse();
    const trail: Found[] = [];
    for (let symlinks = 0; pending.length > 0;) {
      const name = pending.pop()!;
      const folder = trail.at(-1) ?? { path: "/", node: this.#root };
      if (folder.node?.kind !== "folder") {
        return !folder.node && name === "" && pending.length === 0 ? folder : undefined;
      }
      if (name === "..") trail.pop();
      if (name === "" || name === "." || name === "..") continue;
      const child = { path: childPath(folder.path, name), node: this.#child(folder.path, folder.node, name) };
      if (!child.node && (this.hidesEntries(folder) || isGitConfig(child.path))) {
        return { unseen: child.path };
      }
      if (child.node?.kind === "symlink" && (follow || pending.length > 0)) {
        if (++symlinks > MAX_SYMLINKS) return undefined;
        const target = child.node.target();
        if (target.startsWith("/")) trail.length = 0;
        pending.push(...target.split("/").reverse());
      } else trail.push(child);
    }
    return trail.at(-1) ?? { path: "/", node: this.#root };
  }

  hidesEntries({ path, node }: Found): boolean {
    return this.#scaffolding.has(node!) && !SCRATCH_FOLDERS.includes(path);
  }

  /** Sorted by name. */
  entries({ path, node }: Found): Iterable<readonly [string, FileNode]> {
    const changes = this.#layer.get(path);
    if (!changes) return node!.children();
    return [...new Map([...node!.children(), ...changes])]
      .flatMap(([name, child]) => child ? [[name, child] as const] : []).sort(([a], [b]) =>
        compareText(a, b)
      );
  }

  /** `path` comes from `find`. Undefined removes the entry. */
  write(path: string, node: FileNode | undefined, addedBytes = 0): void {
    this.#room -= addedBytes + path.length;
    if (this.#room < 0) {
      throw new Blocked(`it wrote more than ${formatBytes(MAX_WRITTEN_BYTES)}`, "Write less");
    }
    if (!node) {
      for (const folder of this.#layer.keys()) {
        if (`${folder}/`.startsWith(`${path}/`)) this.#layer.delete(folder);
      }
    }
    this.#place(path, node);
  }

  /** For messages: from the project's root if it lies there. */
  shorten(text: string): string {
    return text.replaceAll(`${this.project}/`, "");
  }

  #child(folderPath: string, folder: FileNode, name: string): FileNode | undefined {
    const changes = this.#layer.get(folderPath);
    return changes?.has(name) ? changes.get(name) : folder.children().get(name);
  }

  #place(path: string, node: FileNode | undefined): void {
    const folder = posix.dirname(path);
    this.#layer.set(folder, (this.#layer.get(folder) ?? new Map()).set(posix.basename(path), node));
  }

  #scaffold(folder: string): void {
    if (folder === "/" || this.#layer.get(posix.dirname(folder))?.has(posix.basename(folder))) return;
    this.#scaffold(posix.dirname(folder));
    const node = new MemoryNode("folder");
    this.#scaffolding.add(node);
    this.#place(folder, node);
  }
}

export function childPath(folder: string, name: string): string {
  return folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

export function absolute(cwd: string, path: string): string {
  return path.startsWith("/") ? path : childPath(cwd, path);
}

export function unseenObstacle(path: string): Blocked {
  return isGitConfig(path)
    ? new Blocked(`${path} is hidden from checks, since it can hold tokens`, "Read one key with git config")
    : new Blocked(
      `${path} lies outside the project`,
      "A check can read only the project and ${CLAUDE_SKILL_DIR}",
    );
}
