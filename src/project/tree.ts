import { join } from "node:path";
import { lazy, perObject } from "../core/collections.ts";
import { ancestorsOf, lastSegment, parentOf } from "../core/paths.ts";
import { isRegular, type Snapshot } from "./snapshot.ts";
import { realPathOf } from "./symlinks.ts";

/** `link` is a gitlink or a symlink that leaves the project, or a path through one: what lies behind it is not looked at. */
export type PathKind = "file" | "folder" | "link" | "absent";

/** Tells what is at a path, with exact case. */
export type Tree = (path: string) => PathKind;

interface ListedFiles extends Pick<Snapshot, "symlinks"> {
  files: string[];
  links: string[];
}

/** What a worker needs to build the same tree. */
export type TreeSource = ListedFiles | { diskRoot: string };

/** An editor lints one snapshot at each keystroke, so its files are listed and indexed only once. */
const listedFilesOf = perObject((snapshot: Snapshot): ListedFiles => ({
  files: [
    ...snapshot.entries.filter(isRegular).map((entry) => entry.path),
    ...snapshot.notCheckedOut ?? [],
  ],
  links: snapshot.entries.filter((entry) => !isRegular(entry)).map((entry) => entry.path),
  symlinks: snapshot.symlinks,
}));
const listedTreeOf = perObject(listedTree);

export function treeSourceOf(snapshot: Snapshot): TreeSource {
  return snapshot.isPartial ? { diskRoot: snapshot.root } : listedFilesOf(snapshot);
}

export function buildTree(source: TreeSource): Tree {
  return "diskRoot" in source ? diskTree(source.diskRoot) : listedTreeOf(source);
}

function listedTree({ files, links, symlinks: written }: ListedFiles): Tree {
  const symlinks = new Map(
    [...written].map(([path, target]) => [path.normalize("NFC"), target.normalize("NFC")]),
  );
  const kinds = lazy(() => {
    const all = new Map<string, PathKind>([["", "folder"]]);
    const add = (path: string, kind: PathKind): void => {
      all.set(path, kind);
      for (let up = parentOf(path); !all.has(up); up = parentOf(up)) all.set(up, "folder");
    };
    for (const path of files) add(path.normalize("NFC"), "file");
    for (const path of links) add(path.normalize("NFC"), "link");
    return all;
  });
  return (asked) => {
    const path = realPathOf({ symlinks }, asked.normalize("NFC"));
    const kind = kinds().get(path);
    if (kind) return kind;
    const isBehindLink = links.length > 0 && ancestorsOf(path).some((up) => kinds().get(up) === "link");
    return isBehindLink ? "link" : "absent";
  };
}

function diskTree(root: string): Tree {
  const listings = new Map<string, Map<string, PathKind>>();
  const kindOf = (path: string): PathKind => {
    if (path === "") return "folder";
    const folder = parentOf(path);
    const folderKind = kindOf(folder);
    if (folderKind !== "folder") return folderKind === "link" ? "link" : "absent";
    if (!listings.has(folder)) listings.set(folder, listFolder(join(root, folder)));
    return listings.get(folder)!.get(lastSegment(path).normalize("NFC")) ?? "absent";
  };
  return kindOf;
}

function listFolder(path: string): Map<string, PathKind> {
  try {
    return new Map([...Deno.readDirSync(path)].map((entry) => [
      entry.name.normalize("NFC"),
      entry.isDirectory ? "folder" : entry.isFile ? "file" : "link",
    ]));
  } catch {
    return new Map();
  }
}
