// The one parse of a skill that every rule and quality feature shares.
import { lazy, sum } from "../../core/collections.ts";
import { childOf, lastSegment } from "../../core/paths.ts";
import type { Tree } from "../../project/tree.ts";
import { decodeText, textOf } from "../../text/decode.ts";
import { type FrontMatter, readFrontMatter } from "../../text/front_matter.ts";
import { type Markdown, readMarkdown } from "../../text/markdown.ts";
import { sentence, splitLines } from "../../text/strings.ts";
import type { Role } from "./discover.ts";
import type { Fault, FrozenFile, FrozenSkill, UnscannedFile } from "./freeze.ts";
import type { Placement } from "./placement.ts";

export interface Skill {
  /** The skill's folder in the snapshot; "" at the root. */
  folder: string;
  /** Undefined at the root, where the name is the checkout's and not the author's. */
  folderName: string | undefined;
  entryName: string;
  role: Role;
  placement: Placement;
  /** Every file of the skill, read or not, from its folder. */
  paths: readonly string[];
  nested: readonly string[];
  /** `SKILL.md`, whole and line by line. */
  text: string;
  lines: readonly string[];
  frontMatter: FrontMatter;
  /** The lines before the body. */
  frontMatterLines: readonly string[];
  /** Where the body starts in `text`. */
  bodyStart: number;
  bodyText: string;
  body: Markdown;
  /** The bundle's other text files. */
  texts(): ReadonlyMap<string, string>;
  /** The files that were read, and lie outside the bundle. */
  outside: readonly FrozenFile[];
  /** For the security scan: the files that were read, in the bundle or not, and the rest. */
  scanned: readonly FrozenFile[];
  unscanned: readonly UnscannedFile[];
  tree: Tree;
  partNames: FrozenSkill["partNames"];
  /** What `perSkill` has computed. */
  derived: unknown[];
}

export function parseSkill(frozen: FrozenSkill, tree: Tree): Skill | Fault[] {
  if (frozen.faults.length > 0) return frozen.faults.map((fault) => withTarget(fault, frozen.folder, tree));
  const { folder, entryName: path, nested } = frozen;
  const decoded = decodeText(frozen.files.find((file) => file.path === path)!.bytes);
  if (!decoded.ok) {
    return [{ path, line: decoded.line, message: `${path} ${decoded.problem}`, hint: "Save it as UTF-8" }];
  }
  const lines = splitLines(decoded.text);
  const frontMatter = readFrontMatter(lines);
  const { problem } = frontMatter;
  if (problem?.kind === "unsafe") {
    return [{ path, line: problem.line, message: sentence(problem.message), hint: problem.hint }];
  }
  const bodyLines = lines.slice(frontMatter.lineCount);
  const bodyStart = sum(lines.slice(0, frontMatter.lineCount).map(({ length }) => length + 1));
  return {
    folder,
    folderName: folder === "" ? undefined : lastSegment(folder),
    entryName: path,
    role: frozen.role,
    placement: frozen.placement,
    paths: [...frozen.files, ...frozen.unread].map((file) => file.path),
    nested,
    text: decoded.text,
    lines,
    frontMatter,
    frontMatterLines: lines.slice(0, frontMatter.lineCount),
    bodyStart,
    bodyText: decoded.text.slice(bodyStart, decoded.text.endsWith("\n") ? -1 : undefined),
    body: readMarkdown(bodyLines, frontMatter.lineCount + 1),
    texts: lazy(() => decodeOthers(frozen)),
    outside: frozen.outside,
    scanned: [...frozen.files, ...frozen.outside],
    unscanned: frozen.unscanned,
    tree,
    partNames: frozen.partNames,
    derived: new Array(derivedCount),
  };
}

/** The tree follows a symlink, and the cache then knows that the result depends on its target. */
function withTarget(fault: Fault, folder: string, tree: Tree): Fault {
  if (!fault.message.endsWith(" is a symlink") || tree(childOf(folder, fault.path)) !== "absent") {
    return fault;
  }
  return {
    ...fault,
    message: `${fault.message} to nothing`,
    hint: "Put the file in its place, or remove it",
  };
}

let derivedCount = 0;

/** Computes something about a skill once, however many rules and features ask for it. */
export function perSkill<T extends NonNullable<unknown>>(compute: (skill: Skill) => T): (skill: Skill) => T {
  const slot = derivedCount++;
  return (skill: Skill): T => (skill.derived[slot] ??= compute(skill)) as T;
}

export function isFolderName(skill: Skill, name: string): boolean {
  // A repository's download is named for its branch or release. In `scrum-master` the word is the skill's own.
  const ref = /^[^/]+-(main|master|v?\d+(?:\.\d+)+)$/.exec(skill.folder)?.[1];
  const isDownload = ref !== undefined && skill.placement.skillsFolder === undefined && !name.includes(ref);
  return skill.folderName === undefined || isDownload ||
    skill.folderName.normalize("NFKC") === name.normalize("NFKC");
}

function decodeOthers({ files, entryName }: FrozenSkill): Map<string, string> {
  const texts = new Map<string, string>();
  for (const { path, bytes } of files) {
    const text = path === entryName ? undefined : textOf(bytes);
    if (text !== undefined) texts.set(path, text);
  }
  return texts;
}
