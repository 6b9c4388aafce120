// The work of a task as Git sees it: everything outside task folders and the library.
import { join } from "node:path";
import { unique } from "../../../core/collections.ts";
import { unlessUserError } from "../../../core/errors.ts";
import { childOf, pathInside } from "../../../core/paths.ts";
import { findCommit } from "../../../git/repository.ts";
import { git, literal, splitNul, tryGit } from "../../../git/run.ts";
import { MARKDOWN_PACKET_START } from "../../../judgment/markdown.ts";
import type { Omitted } from "../../../judgment/packet.ts";
import { unreadAmong } from "../../../judgment/unread.ts";
import { lstat, readNamedFile } from "../../../store/files.ts";
import { hashJson } from "../../../store/hash.ts";
import { decodeLossy } from "../../../text/decode.ts";
import { valueText } from "../../../text/json.ts";
import { type ChangeSize, sizeOf } from "../decide/budget.ts";
import type { TaskCheckpoint } from "../decide/verdict.ts";
import { openLibrary } from "../library/library.ts";
import { blobIds, presentBlobs } from "./blobs.ts";
import { changedEntries, type ChangedFile, changedFiles, SUBMODULE_MODE } from "./diff.ts";
import { ABSENT, checkedOutCommit, fileDigest, fileState } from "./file_state.ts";
import { type HiddenChange, hiddenChanges } from "./hidden_changes.ts";
import { WORKING } from "./locate.ts";
import { STATUS_FILE } from "./status_file.ts";
import { commitPrefix, type Task } from "./task.ts";

export const PLAN = ".plan.md";
export const TARGET = ".target.md";
const LONGEST_ANSWER_SEARCH = 1 << 20;
const ANSWER_NAME = /(?:\.(?:jsonl?|md|txt|log|out)|[/\\][^./\\]+)$/;
/** The start of a verdict or a status in JSON. */
const OWN_OUTPUT = /^\{\s*"schemaVersion": 1,\s*(?:"checkpoint"|"name": .*\s*"folder"): /;
const MOST_LISTED = 100;

/** The commit that a diff starts from, and a digest of each file in it. */
export interface ReviewedWork {
  base: string;
  files: Record<string, string>;
  /** What those digests leave out: modes, the commits of submodules, and hidden edits. Version 0.1 kept none. */
  details?: Record<string, string>;
  /** The id that Git gives each file's content. Only an ACCEPT keeps them. */
  blobs?: Record<string, string>;
}

export interface WorkChange {
  path: string;
  description: string;
}

export class Work {
  /** Undefined outside a repository, and before its first commit. */
  static async of(task: Task): Promise<Work | undefined> {
    const head = task.repository && await findCommit(task.repository, "HEAD");
    return head ? new Work(task, task.repository!, head) : undefined;
  }

  readonly #scope: string[];
  readonly #own: string;
  readonly #leftOut: string[];

  constructor(readonly task: Task, readonly root: string, readonly head: string) {
    const library = openLibrary(task.options.cwd).path;
    this.#own = pathInside(root, task.folder.path)!;
    this.#leftOut = [this.#own, pathInside(root, library)].flatMap((path) => path || []);
    this.#scope = [
      "--",
      ".",
      `:(exclude,glob)**/${WORKING}/**`,
      ...this.#leftOut.map((path) => `:(exclude,literal)${path}`),
    ];
  }

  /** What has been committed since the plan, or since the last review or the start of the stage. */
  async size(checkpoint: TaskCheckpoint): Promise<ChangeSize> {
    const base = checkpoint === "post-plan"
      ? await this.#planCommit()
      : await this.#lastReview() ?? await this.stageStart();
    return sizeOf(await this.changes(base, "committed"));
  }

  /** A judge scores the whole stage, so its diff starts at the stage and not at the last review. */
  baseOfPacket(checkpoint: TaskCheckpoint): Promise<string> {
    return checkpoint === "post-plan" ? this.#planCommit() : this.stageStart();
  }

  async stageStart(): Promise<string> {
    return await this.knownStageStart() ?? this.head;
  }

  async knownStageStart(): Promise<string | undefined> {
    const { status, ledger } = this.task;
    for (const named of [status.stage.history.at(-1)?.commit, ledger.startCommit]) {
      const commit = named && /^[0-9a-f]{4,64}$/.test(named) && await findCommit(this.root, named);
      if (commit) return commit;
    }
    const added = await this.#lastCommit("--diff-filter=A", "--", literal(`${this.#own}/${STATUS_FILE}`));
    if (added) {
      // The first commit of a shallow clone only seems to add every file.
      return await findCommit(this.root, `${added}^`) ?? (await this.#isShallow() ? undefined : added);
    }
    const created = Date.parse(valueText(status.created));
    return Number.isNaN(created)
      ? undefined
      : await this.#lastCommit(`--before=${new Date(created).toISOString()}`);
  }

  /** How the reviewed files differ now, and any other file that has changed up to that point. */
  async changesSince(reviewed: ReviewedWork, upTo: "committed" | "on disk"): Promise<WorkChange[]> {
    const { base, files, details, blobs } = reviewed;
    const entries = await changedEntries(this.root, this.#range(base, upTo));
    const changed = (await this.changes(base, upTo)).map(({ path }) => path);
    const digests = this.digests([...Object.keys(files), ...changed]);
    // A checkout may convert a file's line endings or leave it out, while Git's version stays the same.
    const suspects = Object.keys(blobs ?? {}).filter((path) => digests[path] !== files[path]);
    for (const [path, blob] of await presentBlobs(this.root, suspects)) {
      if (blob === blobs![path]) digests[path] = files[path]!;
    }
    const presentDetails = details && await this.details(base);
    const added = new Set(entries.filter(({ isNew }) => isNew).map(({ path }) => path));
    const verbFor = (path: string): string => {
      if (digests[path] === ABSENT) return "was removed";
      const wasAbsent = Object.hasOwn(files, path) ? files[path] === ABSENT : added.has(path);
      return wasAbsent ? "was added" : "has changed";
    };
    return Object.keys({ ...digests, ...details, ...presentDetails })
      .filter((path) => digests[path] !== files[path] || presentDetails?.[path] !== details?.[path])
      .map((path) => ({ path, description: `${path} ${verbFor(path)}` }));
  }

  async withBlobs(reviewed: ReviewedWork): Promise<ReviewedWork> {
    const blobs = await presentBlobs(this.root, Object.keys(reviewed.files));
    return { ...reviewed, blobs: Object.fromEntries(blobs) };
  }

  async details(base: string): Promise<Record<string, string>> {
    const details: [path: string, detail: string][] = [];
    for (const { path, mode, oid } of await changedEntries(this.root, [base, ...this.#scope])) {
      const isSubmodule = mode === SUBMODULE_MODE;
      details.push([path, isSubmodule ? await checkedOutCommit(join(this.root, path)) ?? oid : mode]);
    }
    return { ...Object.fromEntries(details), ...await this.#states(await this.#hiddenEdits()) };
  }

  hiddenChanges(): Promise<HiddenChange[]> {
    const isWork = (path: string): boolean =>
      !path.split("/").includes(WORKING) &&
      !this.#leftOut.some((folder) => `${path}/`.startsWith(`${folder}/`));
    return hiddenChanges(this.root, isWork);
  }

  /** The hidden changes that a judge would have had to see. */
  async hiddenWork(): Promise<Omitted[]> {
    const changes = await this.hiddenChanges();
    return unreadAmong(changes.filter(({ path, isTracked }) => isTracked || !this.#isScratch(path)));
  }

  /** The untracked files that could be part of the work: not an empty one, no answer to one of these packets, and none of check's own output. */
  async untrackedWork(packetHashes: readonly string[]): Promise<Omitted[]> {
    const isWork = (path: string): boolean => {
      const { isEmpty, isOutput, packetHash = "" } = glanceAt(join(this.root, path));
      return !isEmpty && !isOutput && !packetHashes.includes(packetHash);
    };
    const reason = "it is untracked: git add it, or have Git ignore it";
    return unreadAmong((await this.untracked()).filter(isWork).map((path) => ({ path, reason })));
  }

  changes(base: string, upTo: "committed" | "on disk"): Promise<ChangedFile[]> {
    return changedFiles(this.root, this.#range(base, upTo));
  }

  /** Whether the last commit holds a file of the task's folder just as it is on the disk. */
  async isCommitted(ownPath: string): Promise<boolean> {
    const path = childOf(this.#own, ownPath);
    const { stdout } = await tryGit(this.root, ["rev-parse", "--verify", "--quiet", `${this.head}:${path}`]);
    return stdout.trim() === (await blobIds(this.root, [path])).get(path);
  }

  async tracked(): Promise<string[]> {
    return unique(splitNul(await git(this.root, ["ls-files", "-z", ...this.#scope])));
  }

  async untracked(): Promise<string[]> {
    return splitNul(
      await git(this.root, ["ls-files", "-z", "--others", "--exclude-standard", ...this.#scope]),
    );
  }

  digests(paths: readonly string[]): Record<string, string> {
    return Object.fromEntries(paths.map((path) => [path, fileDigest(join(this.root, path))]));
  }

  /** One digest of the content of the stage's work. */
  async fingerprint(withUntracked = false): Promise<string> {
    const changed = (await this.changes(await this.stageStart(), "on disk")).map(({ path }) => path);
    return hashJson(this.digests([...changed, ...withUntracked ? await this.untracked() : []]));
  }

  /** One digest of all that a test could have read, but for ignored files and saved packets and answers. */
  async testedState(): Promise<string> {
    return hashJson([await this.stageStart(), await this.testedFiles()]);
  }

  /** The state of each file that differs from the stage's start. Whether Git tracks it yet makes no difference. */
  async testedFiles(): Promise<Record<string, string>> {
    const changes = [
      ...await changedEntries(this.root, [await this.stageStart(), ...this.#scope]),
      ...(await this.hiddenChanges()).map(({ path, isTracked }) => ({ path, isNew: !isTracked })),
      ...(await this.untracked()).map((path) => ({ path, isNew: true })),
    ];
    const counted = changes.filter(({ path, isNew }) => !isNew || !this.#isScratch(path));
    return await this.#states(counted.map(({ path }) => path));
  }

  /** The state of each tracked file that differs from the stage's start. */
  async editedFiles(): Promise<Record<string, string>> {
    const changed = (await this.changes(await this.stageStart(), "on disk")).map(({ path }) => path);
    return await this.#states([...changed, ...await this.#hiddenEdits()]);
  }

  /** False also if it is not known where the stage began. */
  async isEmpty(): Promise<boolean> {
    const start = await this.knownStageStart();
    return start !== undefined && (await this.changes(start, "on disk")).length === 0;
  }

  #range(base: string, upTo: "committed" | "on disk"): string[] {
    return [base, ...upTo === "committed" ? [this.head] : [], ...this.#scope];
  }

  async #hiddenEdits(): Promise<string[]> {
    return (await this.hiddenChanges()).filter(({ isTracked }) => isTracked).map(({ path }) => path);
  }

  async #states(paths: readonly string[]): Promise<Record<string, string>> {
    const states: [path: string, state: string][] = [];
    for (const path of paths) states.push([path, await fileState(join(this.root, path))]);
    return Object.fromEntries(states);
  }

  /** The shell creates the file for `> packet.json` before the tests run, so an empty one cannot count. */
  #isScratch(path: string): boolean {
    const { isEmpty, packetHash } = glanceAt(join(this.root, path));
    return isEmpty || packetHash !== undefined;
  }

  async #isShallow(): Promise<boolean> {
    return (await git(this.root, ["rev-parse", "--is-shallow-repository"])).trim() === "true";
  }

  async #planCommit(): Promise<string> {
    return await this.#lastCommit("--", literal(`${this.#own}/${PLAN}`)) ?? this.head;
  }

  /** The last commit that holds a verdict, or that starts a stage. */
  #lastReview(): Promise<string | undefined> {
    const prefix = commitPrefix(this.task.name).replace(/[()]/g, "\\$&");
    const subjects = "post-plan|mid-exec|post-exec|replan|blocked|stage|init";
    return this.#lastCommit("--extended-regexp", `--grep=^${prefix}(${subjects}) `);
  }

  async #lastCommit(...filter: string[]): Promise<string | undefined> {
    return (await git(this.root, ["log", "-1", "--no-show-signature", "--format=%H", this.head, ...filter]))
      .trim() || undefined;
  }
}

export function someOf(omitted: readonly Omitted[]): Omitted[] {
  const more = omitted.length - MOST_LISTED;
  return more > 0
    ? [...omitted.slice(0, MOST_LISTED), { path: `${more} more files`, reason: "like those above" }]
    : [...omitted];
}

/** A saved packet or answer names its packet. */
function glanceAt(place: string): { isEmpty: boolean; isOutput?: boolean; packetHash?: string } {
  const bytes = lstat(place)?.isFile && unlessUserError(() => readNamedFile(place, LONGEST_ANSWER_SEARCH));
  if (!bytes) return { isEmpty: false };
  const text = decodeLossy(bytes);
  // A program is work, whatever it quotes.
  if (!ANSWER_NAME.test(place) || text.startsWith("#!")) return { isEmpty: text === "" };
  const packetHash = (MARKDOWN_PACKET_START.exec(text) ?? /"packetHash"\s*:\s*"(\w+)"/.exec(text))?.[1];
  const isOutput = MARKDOWN_PACKET_START.test(text) || OWN_OUTPUT.test(text);
  return { isEmpty: bytes.length === 0, isOutput, packetHash };
}
