// Adapts a `View` to the file system interface of just-bash.
import { posix } from "node:path";
import type { BufferEncoding, FileContent, FsStat, IFileSystem } from "just-bash/browser";
import { encodeUtf8 } from "../text/decode.ts";
import { fromLatin1, toLatin1 } from "./latin1.ts";
import { type FileNode, MemoryNode } from "./nodes.ts";
import type { ShellSession, ViewEntry } from "./session.ts";
import { childPath } from "./view.ts";

type EncodingOption = BufferEncoding | { encoding?: BufferEncoding | null };

const PROGRAM_PATH = /^(?:\/usr(?:\/local)?)?\/bin(?:\/([^/]+))?$/;
const NO_FILE = "/dev/null/none";
const PROGRAM_FOLDER = new MemoryNode("folder");
const PROGRAM = new MemoryNode("file", new Uint8Array(), 0o755);

/**
 * `hasProgram` is asked about every name that is looked up on the PATH. `entersLinks` says whether a listing
 * shows a symlink to a folder as a folder, which a wildcard needs in order to look into it.
 */
export function shellFileSystem(
  session: ShellSession,
  hasProgram: (name: string) => boolean,
  entersLinks: () => boolean,
): IFileSystem {
  const { view } = session;
  const look = (path: string, follow: boolean): ViewEntry | undefined => {
    const program = PROGRAM_PATH.exec(path);
    if (!program) return session.find("/", path, follow);
    if (program[1] === undefined) return { path, node: PROGRAM_FOLDER };
    return hasProgram(program[1]) ? { path, node: PROGRAM } : undefined;
  };
  const need = (path: string, follow = true): ViewEntry =>
    look(path, follow) ?? fail("ENOENT: no such file or directory", path);
  const contentOf = (path: string): FileNode => {
    const { node } = need(path);
    return node.kind === "folder" ? fail("EISDIR: illegal operation on a directory", path) : node;
  };
  /** Resolves the path of a new entry, and returns what is there now. */
  const place = (path: string, follow: boolean): { path: string; node?: FileNode } => {
    const found = view.find(path, follow) ?? fail("ENOENT: no such file or directory", path);
    if (!("hidden" in found)) return found;
    if (found.hidden !== posix.normalize(path)) need(path);
    session.hidden.delete(found.hidden);
    return { path: found.hidden };
  };
  const put = (path: string, bytes: Uint8Array, append: boolean): void => {
    const { path: real, node } = place(path, true);
    if (real === "/dev/null") return;
    if (node?.kind === "folder") fail("EISDIR: illegal operation on a directory", path);
    view.write(
      real,
      new MemoryNode("file", append && node ? concat(node.bytes(), bytes) : bytes, node?.info().mode),
      bytes.length,
    );
  };
  const create = (path: string, node: FileNode): void => {
    const found = place(path, false);
    if (found.node) fail("EEXIST: file already exists", path);
    view.write(found.path, node);
  };
  const mkdir = (path: string, recursive = false): void => {
    const found = view.find(path, true);
    if (recursive && found && "node" in found && found.node?.kind === "folder") return;
    if (recursive) mkdir(posix.dirname(path), true);
    create(path, new MemoryNode("folder"));
  };
  const copy = (source: ViewEntry, to: string): void => {
    const entries = source.node.kind === "folder" ? [...session.entries(source)] : undefined;
    if (!entries) return view.write(place(to, false).path, source.node);
    mkdir(to, true);
    for (const [name, node] of entries) {
      copy({ path: childPath(source.path, name), node }, childPath(to, name));
    }
  };
  const setMetadata = (path: string, change: { mode?: number; mtime?: Date }): void => {
    const { path: real, node } = need(path);
    const { mode, mtime } = { ...node.info(), ...change };
    const bytes = node.kind === "file" ? node.bytes() : undefined;
    view.write(real, new MemoryNode(node.kind, bytes, mode, mtime, () => node.children()), bytes?.length);
  };
  const list = (path: string): (readonly [string, FileNode])[] => {
    const folder = need(path);
    return folder.node.kind === "folder"
      ? [...session.entries(folder)]
      : fail("ENOTDIR: not a directory", path);
  };
  const promised =
    <Args extends unknown[], Result>(method: (...args: Args) => Result) => (...args: Args): Promise<Result> =>
      new Promise((resolve) => resolve(session.watch(() => method(...args))));

  const methods: IFileSystem = {
    // An empty name is no file, though `resolve` would make it the current folder.
    resolvePath: (base, path) => posix.resolve(base, path || NO_FILE),
    getAllPaths: () => [],
    exists: promised((path) => look(path, true) !== undefined),
    stat: promised((path) => statOf(need(path))),
    lstat: promised((path) => statOf(need(path, false))),
    realpath: promised((path) => need(path).path),
    readlink: promised((path) => {
      const { node } = need(path, false);
      return node.kind === "symlink" ? node.target() : fail("EINVAL: invalid argument", path);
    }),
    readdir: promised((path) => list(path).map(([name]) => name)),
    readdirWithFileTypes: promised((path) =>
      list(path).map(([name, node]) => ({
        name,
        ...kindOf(node),
        isDirectory: node.kind === "folder" ||
          (node.kind === "symlink" && entersLinks() && node.linksTo() === "folder"),
      }))
    ),
    readFileBuffer: promised((path) => contentOf(path).bytes()),
    readFile: promised((path, option) =>
      isBinary(option) ? toLatin1(contentOf(path).bytes()) : contentOf(path).text()
    ),
    writeFile: promised((path, content, option) => put(path, bytesOf(content, option), false)),
    appendFile: promised((path, content, option) => put(path, bytesOf(content, option), true)),
    mkdir: promised((path, options) => mkdir(path, options?.recursive)),
    createExclusive: promised((path, { mode, directory }) =>
      create(path, new MemoryNode(directory ? "folder" : "file", undefined, mode))
    ),
    symlink: promised((target, path) => create(path, new MemoryNode("symlink", encodeUtf8(target)))),
    link: promised((existing, path) => create(path, contentOf(existing))),
    chmod: promised((path, mode) => setMetadata(path, { mode })),
    utimes: promised((path, _accessed, mtime) => setMetadata(path, { mtime })),
    cp: promised((from, to) => copy(need(from), to)),
    mv: promised((from, to) => {
      const source = need(from, false);
      copy(source, to);
      view.write(source.path, undefined);
    }),
    rm: promised((path, options) => {
      const found = options?.force ? look(path, false) : need(path, false);
      if (found?.node.kind === "folder" && !options?.recursive && list(path).length > 0) {
        fail("ENOTEMPTY: directory not empty", path);
      }
      if (found) view.write(found.path, undefined);
    }),
  };
  // For each command, just-bash copies every method of a plain object, but not those that an object inherits.
  return Object.create(methods);
}

function fail(cause: string, path: string): never {
  throw Object.assign(new Error(`${cause}, '${path}'`), { code: cause.split(":")[0] });
}

function kindOf({ kind }: FileNode): Pick<FsStat, "isFile" | "isDirectory" | "isSymbolicLink"> {
  return { isFile: kind === "file", isDirectory: kind === "folder", isSymbolicLink: kind === "symlink" };
}

function statOf({ path, node }: ViewEntry): FsStat {
  return { ...kindOf(node), ...node.info(), identity: path };
}

function isBinary(option: EncodingOption | undefined): boolean {
  const encoding = typeof option === "string" ? option : option?.encoding;
  return encoding === "binary" || encoding === "latin1";
}

function bytesOf(content: FileContent, option: EncodingOption | undefined): Uint8Array {
  return typeof content !== "string" ? content : isBinary(option) ? fromLatin1(content) : encodeUtf8(content);
}

function concat(first: Uint8Array, second: Uint8Array): Uint8Array {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}
