// Searches where each client would, from the current folder.
import { basename, dirname, join } from "node:path";
import { CLIENTS } from "../../clients/clients.ts";
import { skillsFoldersOf, type UserPlaces } from "../../clients/folders.ts";
import type { ClientId } from "../../clients/ids.ts";
import { installedPlugins } from "../../clients/installed_plugins.ts";
import { FLAT_FILE, whyMissed } from "../../clients/misplaced.ts";
import { SEARCHES } from "../../clients/search.ts";
import { groupBy } from "../../core/collections.ts";
import { messageOf, systemReason, unlessUserError } from "../../core/errors.ts";
import { ancestorsOf, below, childOf, isWithin, lastSegment } from "../../core/paths.ts";
import { ENTRY_FILE, isEntryFileName } from "../../kinds/skill/discover.ts";
import { LIMITS } from "../../kinds/skill/freeze.ts";
import { lstat, readNamedFile } from "../../store/files.ts";
import { realPath } from "../../store/result_folder.ts";
import { decodeLossy, normalizeNewlines } from "../../text/decode.ts";
import { readFrontMatter, stringField } from "../../text/front_matter.ts";
import { splitLines } from "../../text/strings.ts";
import { type Disk, shownPath, sortedChildren } from "./disk.ts";
import type { Contents } from "./examine.ts";
import type { FoundSkill } from "./loading.ts";

/** A skill as it lies below a skills folder, perhaps behind a symlink. */
interface Found {
  real: string;
  /** From the skills folder. */
  steps: string[];
  /** It is one Markdown file, not a folder. */
  isFlat?: true;
}

export class Installed {
  /** The folders directly in a skills folder that are no skill. */
  readonly others: { real: string; place: string }[] = [];
  readonly #found = new Map<string, Found[]>();
  readonly #plugins = new Map<ClientId, { name: string; root: string }[]>();

  /** Lists into `disk` all that these clients would find. */
  constructor(readonly disk: Disk, readonly at: UserPlaces, clients: readonly ClientId[]) {
    const skills: { real: string; boundary: string | undefined }[] = [];
    // Claude Code runs the hooks of a plugin that lies among its skills.
    const withPlugins = clients.includes("claude-code") ? skillsFoldersOf("claude-code", at) : [];
    for (const { path, scope } of clients.flatMap((client) => skillsFoldersOf(client, at))) {
      if (this.#found.has(path)) continue;
      const boundary = scope === "project" ? at.project : undefined;
      const found = this.#search(path, boundary);
      this.#found.set(path, found);
      for (const { real, isFlat } of found) if (!isFlat) skills.push({ real, boundary });
      if (!withPlugins.some((folder) => folder.path === path)) continue;
      for (const { real, place } of this.others) {
        if (dirname(place) === path && isPlugin(real)) skills.push({ real, boundary });
      }
    }
    for (const client of clients) this.#plugins.set(client, this.#addPlugins(client));
    // An outer folder goes first, so that what it holds is listed once.
    for (const { real, boundary } of skills.sort((a, b) => a.real.length - b.real.length)) {
      disk.add(real, shownPath(at, real), boundary);
    }
  }

  /** Every place that leads to each skill, by the skill's real path. */
  get places(): Map<string, string[]> {
    const all = [...this.#found].flatMap(([folder, found]) =>
      found.map(({ real, steps }) => ({ real, place: join(folder, ...steps) }))
    );
    return new Map(
      [...groupBy(all, ({ real }) => real)].map(([real, some]) => [real, some.map(({ place }) => place)]),
    );
  }

  /** The real folders of the skills that have this name in their front matter, or as their folder's. */
  foldersNamed(name: string): string[] {
    const { places } = this;
    return [...this.disk.skills.values()].filter((real) =>
      [real, ...places.get(real) ?? []].some((place) => basename(place) === name) ||
      declaredName(real) === name
    );
  }

  /** In the order of the client's precedence. */
  candidates(client: ClientId, { skills, manifests }: Contents): FoundSkill[] {
    const byFolder = new Map(skills.map((skill) => [skill.folder, skill]));
    const inFolders = skillsFoldersOf(client, this.at).flatMap(({ path, scope }) => {
      const found = this.#found.get(path)!;
      const folders = new Set(found.map(({ steps }) => steps.join("/")));
      return found.flatMap(({ real, steps, isFlat }): FoundSkill[] => {
        // Codex keeps the skills that it comes with there.
        if (steps[0] === ".system" && !SEARCHES[client].entersHidden) return [];
        const folderName = steps.at(-1) ?? basename(path);
        if (isFlat) {
          const skill = { name: folderName, description: "", findings: [], folder: shownPath(this.at, real) };
          return [{ skill, folderName, scope, misplaced: FLAT_FILE }];
        }
        const skill = byFolder.get(this.disk.listed.get(real)!);
        const isNested = ancestorsOf(steps.join("/")).some((up) => up !== "" && folders.has(up));
        return skill ? [{ skill, folderName, scope, misplaced: whyMissed(client, steps, isNested) }] : [];
      });
    });
    const inPlugins = this.#plugins.get(client)!.flatMap(({ name, root }) => {
      const named = manifests.filter((one) => one.root === root && one.name === name);
      const plugin = named[0] ?? manifests.find((one) => one.root === root);
      const paths = plugin?.skillPaths ?? [childOf(root, "skills")];
      return skills.flatMap((skill): FoundSkill[] => {
        const { folder } = skill;
        const top = folder === root
          ? root
          : [folder, ...ancestorsOf(folder)].find((up) => paths.includes(up));
        if (top === undefined) return [];
        const steps = folder === top ? [lastSegment(folder)] : below(top, folder).split("/");
        const isNested = ancestorsOf(folder).some((up) => isWithin(top, up) && byFolder.has(up));
        const misplaced = whyMissed(client, steps, isNested);
        return [{ skill, folderName: lastSegment(folder), scope: "plugin", plugin: name, misplaced }];
      });
    });
    return [...inFolders, ...inPlugins];
  }

  #addPlugins(client: ClientId): { name: string; root: string }[] {
    const onUnread = (path: string, reason: string): void =>
      void this.disk.unread.set(shownPath(this.at, path), reason);
    return installedPlugins(client, this.at, onUnread).flatMap(({ name, folder }) => {
      let real: string;
      try {
        real = Deno.realPathSync(folder);
      } catch (error) {
        onUnread(folder, `the plugin ${name} should lie there: ${systemReason(error)}`);
        return [];
      }
      this.disk.add(real, shownPath(this.at, real), real);
      return [{ name, root: this.disk.listed.get(real)! }];
    });
  }

  #search(folder: string, boundary: string | undefined): Found[] {
    const found: Found[] = [];
    const entered = new Set<string>();
    const links: [link: string, steps: string[]][] = [];
    const shown = (steps: readonly string[]): string => shownPath(this.at, join(folder, ...steps));
    const walk = (real: string, steps: string[], inSkill: boolean): void => {
      if (entered.has(real)) return;
      entered.add(real);
      let children: Deno.DirEntry[];
      try {
        children = sortedChildren(real);
      } catch (error) {
        return void this.disk.unread.set(shown(steps), `the folder cannot be opened: ${systemReason(error)}`);
      }
      const isSkill = children.some(({ name, isDirectory }) => !isDirectory && isEntryFileName(name));
      if (isSkill) found.push({ real, steps });
      else if (steps.length === 1) this.others.push({ real, place: join(folder, ...steps) });
      if (children.length === 0) this.disk.empty.set(real, shownPath(this.at, real));
      const isInside = inSkill || (isSkill && steps.length > 0);
      for (const { name, isDirectory, isSymlink } of children) {
        if (name === ".git" || (isInside && name === "node_modules")) continue;
        const child = join(real, name);
        if (isDirectory) walk(child, [...steps, name], isInside);
        else if (isSymlink && !isInside) links.push([child, [...steps, name]]);
        else if (steps.length === 0 && !isSkill && /^(?!readme\.).+\.md$/i.test(name)) {
          found.push({ real: child, steps: [name], isFlat: true });
        }
      }
    };
    try {
      // The broken link, or the submodule that is not checked out, may also be the client's folder above.
      const above = dirname(folder);
      if (lstat(folder)) links.push([folder, []]);
      else if (isBrokenLink(above)) links.push([above, []]);
      else if (isEmptyFolder(above)) this.disk.empty.set(above, shownPath(this.at, above));
    } catch (error) {
      this.disk.unread.set(shown([]), messageOf(error));
    }
    for (const [link, steps] of links) {
      const target = this.disk.follow(link, shown(steps), boundary);
      if (target !== undefined && Deno.statSync(target).isDirectory) walk(target, steps, false);
    }
    return found;
  }
}

function declaredName(folder: string): string | undefined {
  const file = realPath(join(folder, ENTRY_FILE));
  const bytes = unlessUserError(() =>
    lstat(file)?.isFile ? readNamedFile(file, LIMITS.entryBytes) : undefined
  );
  return bytes && stringField(readFrontMatter(splitLines(normalizeNewlines(decodeLossy(bytes)))), "name");
}

function isPlugin(folder: string): boolean {
  return CLIENTS["claude-code"].manifests.some((file) => unlessUserError(() => lstat(join(folder, file))));
}

function isEmptyFolder(path: string): boolean {
  return lstat(path)?.isDirectory === true && sortedChildren(path).length === 0;
}

function isBrokenLink(path: string): boolean {
  return lstat(path)?.isSymlink === true && !lstat(`${path}/.`);
}
