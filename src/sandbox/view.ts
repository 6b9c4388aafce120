// The file system that one check sees: the mounted folders, read-only, and its own writes, which are kept in
// memory and discarded. Deno checks permissions before it follows symlinks, so a link could lead out of a
// mount. Symlinks are therefore resolved here, inside the view.
import { posix } from "node:path";
import { compareText } from "../core/collections.ts";
import { formatBytes } from "../text/strings.ts";
import { AbsentNode, DiskNode, type FileNode, isGitConfig, MemoryNode } from "./nodes.ts";
import { Blocked, type ExcludedPath, type Mount } from "./protocol.ts";

export interface ResolvedPath {
  /** Absolute, with no symlink, `.` or `..` in it. */
  path: string;
  /** Undefined if the folder exists and this name in it does not. */
  node: FileNode | undefined;
}

/** A path that the sandbox hides. It may exist on the machine, so a check must not take it as absent. */
export interface HiddenPath {
  hidden: string;
}

export const TEMPORARY_FOLDER = "/tmp";
const SCRATCH_FOLDERS = [TEMPORARY_FOLDER, "/dev", "/dev/fd"];
const MAX_SYMLINKS = 40;
const MAX_WRITTEN_BYTES = 64 << 20;

/** `pattern` is the alternative of the target that matched. */
export type TargetMatch =
  | { path: string; node: FileNode; pattern: string }
  | { path: string; obstacle: Blocked }
  | { path: string; isIgnored: true }
  | ExcludedPath;

/** Shared between checks, so that each folder is listed once and each file is read once. */
export class DiskCache {
  readonly roots = new Map<string, DiskNode>();
  /** What each target of a content check matched. */
  readonly matches = new Map<string, TargetMatch[]>();

  forget(): void {
    for (const root of this.roots.values()) root.forget();
    this.matches.clear();
  }
}

export class View {
  readonly project: string;
  /** The folders that Git ignores. */
  readonly ignored: ReadonlySet<string>;
  readonly #root = new MemoryNode("folder");
  /** Entries that were added, or with undefined removed, by their folder's path. */
  readonly #layer = new Map<string, Map<string, FileNode | undefined>>();
  /** The empty folders that lead down to the mounts. On the real machine they hold more than is shown here. */
  readonly #mountParents = new Set<FileNode>([this.#root]);
  /** The `.git` of a copy. A walk finds it empty, and a look at a name in it blocks the check. */
  readonly #copiedGitFolder = new MemoryNode("folder");
  #bytesLeft = MAX_WRITTEN_BYTES;

  constructor(mounts: readonly Mount[], readonly cache: DiskCache) {
    this.project = mounts[0]!.at;
    this.ignored = new Set(mounts[0]!.ignored);
    for (const folder of SCRATCH_FOLDERS) this.#addMountParent(folder);
    this.#place("/dev/null", new MemoryNode("special"));
    for (const { at, real } of mounts) {
      if (!cache.roots.has(real)) cache.roots.set(real, new DiskNode("folder", real));
      if (at === "/") {
        throw new Blocked("the root of the file system cannot be a project", "Name a folder with -C");
      }
      if (mounts.some((outer) => at.startsWith(`${outer.at}/`))) continue;
      this.#addMountParent(posix.dirname(at));
      this.#place(at, cache.roots.get(real));
    }
    for (const { at, kind, reason, hint } of mounts.flatMap(({ absent = [] }) => absent)) {
      this.#place(at, new AbsentNode(kind, { reason, hint }));
    }
    for (const path of mounts[0]!.masked ?? []) this.#place(path, undefined);
    if (mounts[0]!.isCopy) this.#emptyGitFolder();
  }

  /** Undefined if a folder on the way is missing. `path` must be absolute. */
  find(path: string, follow: boolean): ResolvedPath | HiddenPath | undefined {
    const pending = path.split("/").reverse();
    const resolved: ResolvedPath[] = [];
    for (let symlinks = 0; pending.length > 0;) {
      const name = pending.pop()!;
      const folder = resolved.at(-1) ?? { path: "/", node: this.#root };
      if (folder.node?.kind !== "folder") {
        return !folder.node && name === "" && pending.length === 0 ? folder : undefined;
      }
      if (name === "..") resolved.pop();
      if (name === "" || name === "." || name === "..") continue;
      const child = { path: childPath(folder.path, name), node: this.#child(folder.path, folder.node, name) };
      if (!child.node && (this.hidesEntries(folder) || isGitConfig(child.path))) {
        return { hidden: child.path };
      }
      if (child.node?.kind === "symlink" && (follow || pending.length > 0)) {
        if (++symlinks > MAX_SYMLINKS) return undefined;
        const target = child.node.target();
        if (target.startsWith("/")) resolved.length = 0;
        pending.push(...target.split("/").reverse());
      } else resolved.push(child);
    }
    return resolved.at(-1) ?? { path: "/", node: this.#root };
  }

  hidesEntries({ path, node }: ResolvedPath): boolean {
    return this.#mountParents.has(node!) && !SCRATCH_FOLDERS.includes(path);
  }

  /** Sorted by name. */
  entries({ path, node }: ResolvedPath): Iterable<readonly [string, FileNode]> {
    const changes = this.#layer.get(path);
    if (!changes) return node!.children();
    return [...new Map([...node!.children(), ...changes])]
      .flatMap(([name, child]) => child ? [[name, child] as const] : []).sort(([a], [b]) =>
        compareText(a, b)
      );
  }

  /** `path` comes from `find`. Undefined removes the entry. */
  write(path: string, node: FileNode | undefined, addedBytes = 0): void {
    this.#bytesLeft -= addedBytes + path.length;
    if (this.#bytesLeft < 0) {
      throw new Blocked(`it wrote more than ${formatBytes(MAX_WRITTEN_BYTES)}`, "Write less");
    }
    if (!node) {
      for (const folder of this.#layer.keys()) {
        if (`${folder}/`.startsWith(`${path}/`)) this.#layer.delete(folder);
      }
    }
    this.#place(path, node);
  }

  /** Makes the project's paths in a message relative to its root. */
  shorten(text: string): string {
    return text.replaceAll(`${this.project}/`, "");
  }

  #child(folderPath: string, folder: FileNode, name: string): FileNode | undefined {
    if (folder === this.#copiedGitFolder) {
      throw new Blocked(`it reads .git/${name}, which a copy lacks`, "Run it in a checkout");
    }
    const changes = this.#layer.get(folderPath);
    return changes?.has(name) ? changes.get(name) : folder.children().get(name);
  }

  #place(path: string, node: FileNode | undefined): void {
    const folder = posix.dirname(path);
    this.#layer.set(folder, (this.#layer.get(folder) ?? new Map()).set(posix.basename(path), node));
  }

  #emptyGitFolder(): void {
    const found = this.find(childPath(this.project, ".git"), false);
    if (found && "node" in found && found.node) this.#place(found.path, this.#copiedGitFolder);
  }

  #addMountParent(folder: string): void {
    if (folder === "/" || this.#layer.get(posix.dirname(folder))?.has(posix.basename(folder))) return;
    this.#addMountParent(posix.dirname(folder));
    const node = new MemoryNode("folder");
    this.#mountParents.add(node);
    this.#place(folder, node);
  }
}

export function childPath(folder: string, name: string): string {
  return folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

export function absolute(cwd: string, path: string): string {
  return path.startsWith("/") ? path : childPath(cwd, path);
}

export function hiddenPathObstacle(path: string): Blocked {
  return isGitConfig(path)
    ? new Blocked(`${path} is hidden from checks, since it can hold tokens`, "Read one key with git config")
    : new Blocked(
      `${path} lies outside the project`,
      "A check can read only the project and ${CLAUDE_SKILL_DIR}",
    );
}
