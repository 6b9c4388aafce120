// Lists folders of this machine into one snapshot, following the symlinks that may be followed.
import { basename, dirname, join, sep } from "node:path";
import type { UserPlaces } from "../../clients/folders.ts";
import { compareText } from "../../core/collections.ts";
import { systemReason, UserError } from "../../core/errors.ts";
import { childOf, pathInside } from "../../core/paths.ts";
import { ENTRY_FILE } from "../../kinds/skill/discover.ts";
import { diskSnapshot, modeOnDisk } from "../../project/folder_snapshot.ts";
import { type Entry, MODE, type Snapshot } from "../../project/snapshot.ts";
import { snippet } from "../../text/secrets.ts";
import { groupDigits } from "../../text/strings.ts";

const MOST_ENTRIES = 500_000;

/** As a report shows it: from the current folder if it lies inside, and else whole. */
export function shownPath({ here }: UserPlaces, absolute: string): string {
  return pathInside(here, absolute) ?? absolute.split(sep).join("/");
}

export function sortedChildren(folder: string): Deno.DirEntry[] {
  return [...Deno.readDirSync(folder)].sort((a, b) => compareText(a.name, b.name));
}

export class Disk {
  /** Why each of these paths was not read. */
  readonly unread = new Map<string, string>();
  /** The path in the snapshot of each folder that was listed, by its real path. */
  readonly listed = new Map<string, string>();
  /** The real path of each folder with a `SKILL.md`, by its path in the snapshot. */
  readonly skills = new Map<string, string>();
  /** The path in the snapshot of each folder that holds nothing, by its real path. */
  readonly empty = new Map<string, string>();
  readonly #entries: Entry[] = [];
  /** Those that lead to a folder which is listed under another path. */
  readonly #symlinks = new Map<string, string>();
  readonly #realPaths = new Map<string, string>();

  /** The real path at a symlink's end. Without a `boundary` the link is the user's own, and may lead anywhere. */
  follow(link: string, shown: string, boundary: string | undefined): string | undefined {
    let target: string;
    try {
      target = Deno.realPathSync(link);
    } catch (error) {
      this.unread.set(shown, `it is a symlink that leads nowhere: ${systemReason(error)}`);
      return undefined;
    }
    if (boundary === undefined || pathInside(boundary, target) !== undefined) return target;
    this.unread.set(shown, `it is a symlink to ${snippet(target, 200)}, outside its project or skill`);
    return undefined;
  }

  /** Lists the real `folder` under `path`, unless it is listed already. */
  add(folder: string, path: string, boundary: string | undefined): void {
    // Real folders go first, so that a skill is known by its own name and not by a link's.
    const links: [link: string, path: string][] = [];
    const search = (real: string, at: string): void => {
      if (this.listed.has(real)) return;
      const children = this.#enter(real, at);
      if (children.some(({ name }) => name === ENTRY_FILE)) {
        return this.#addSkill(real, at, children, boundary);
      }
      for (const { name, isDirectory, isSymlink } of children) {
        if (isSymlink) links.push([join(real, name), childOf(at, name)]);
        else if (!isDirectory) this.addFile(join(real, name), childOf(at, name));
        else if (name !== "node_modules") search(join(real, name), childOf(at, name));
      }
    };
    search(folder, path);
    for (const [link, at] of links) {
      const target = this.follow(link, at, boundary);
      if (target === undefined) continue;
      if (this.listed.has(target)) this.#symlinks.set(at, this.listed.get(target)!);
      else if (Deno.statSync(target).isDirectory) search(target, at);
      else this.addFile(target, at);
    }
  }

  snapshot(): Snapshot {
    const files = diskSnapshot(
      { root: "", isRepository: false },
      [...this.#entries],
      (path) => this.#realPaths.get(path)!,
    );
    return { ...files, symlinks: new Map(this.#symlinks) };
  }

  /** In a user's skill, a link may lead only to where its `SKILL.md` really lies, as with a dotfile manager. */
  #addSkill(folder: string, path: string, top: Deno.DirEntry[], boundary: string | undefined): void {
    const entryFile = this.follow(join(folder, ENTRY_FILE), childOf(path, ENTRY_FILE), boundary);
    const limit = boundary ?? (entryFile === undefined ? folder : dirname(entryFile));
    const followed = new Set<string>();
    const walk = (real: string, at: string, children: Deno.DirEntry[]): void => {
      for (const child of children) {
        const childPath = childOf(at, child.name);
        const onDisk = join(real, child.name);
        const target = child.isSymlink ? this.follow(onDisk, childPath, limit) : onDisk;
        if (target === undefined) continue;
        if (child.name === ENTRY_FILE) this.skills.set(at, real);
        if (!(child.isSymlink ? Deno.statSync(target) : child).isDirectory) this.addFile(target, childPath);
        else if (basename(target) === "node_modules") {
          this.#entries.push({ path: childPath, mode: MODE.folder });
        } else if (!child.isSymlink) walk(target, childPath, this.#enter(target, childPath));
        else if (pathInside(target, folder) !== undefined) {
          if (target !== folder) this.unread.set(childPath, "it is a symlink to a folder above its skill");
        } else if (pathInside(folder, target) === undefined && !followed.has(target)) {
          followed.add(target);
          walk(target, childPath, this.#enter(target, childPath));
        }
      }
    };
    walk(folder, path, top);
  }

  #enter(real: string, path: string): Deno.DirEntry[] {
    if (!this.listed.has(real)) this.listed.set(real, path);
    try {
      const children = sortedChildren(real);
      if (children.length === 0) this.empty.set(real, path);
      return children.filter(({ name }) => name !== ".git");
    } catch (error) {
      this.unread.set(path, `the folder cannot be opened: ${systemReason(error)}`);
      return [];
    }
  }

  addFile(real: string, path: string): void {
    if (this.#realPaths.has(path)) return;
    if (this.#entries.length >= MOST_ENTRIES) {
      throw new UserError(`there are more than ${groupDigits(MOST_ENTRIES)} files`, "Name a smaller folder");
    }
    try {
      this.#entries.push({ path, mode: modeOnDisk(real) });
      this.#realPaths.set(path, real);
    } catch (error) {
      this.unread.set(path, systemReason(error));
    }
  }
}
