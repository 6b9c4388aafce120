// The state of one command check. The reason why it is blocked is recorded here and not in an exit status, so
// that neither `!` nor `|| true` can hide it.
import type { FileNode } from "./nodes.ts";
import {
  Blocked,
  type Obstacle,
  type ProgramReply,
  type ProgramRequest,
  type ShellReport,
  type TaskContext,
} from "./protocol.ts";
import { absolute, hiddenPathObstacle, type ResolvedPath, type View } from "./view.ts";

export type ViewEntry = ResolvedPath & { node: FileNode };

export class ShellSession {
  readonly mistakes: ShellReport["mistakes"] = [];
  /** Aborts when the check is blocked, because its result no longer counts. */
  readonly stop = new AbortController();
  /**
   * Hidden paths that the check looked up, which block it. A path is taken off if the check then creates it,
   * because the look-up was only a step of writing.
   */
  readonly hidden = new Set<string>();
  #obstacle: Obstacle | undefined;
  #missedFile = false;
  #sawProject = false;
  #searchedNothing = false;
  #sawFile = false;

  constructor(
    readonly view: View,
    readonly context: TaskContext,
    readonly send: (request: ProgramRequest) => Promise<ProgramReply>,
  ) {}

  /** Whether the check looked for files of the project, and learnt nothing but that they are missing. */
  get foundNoFile(): boolean {
    if (this.#sawFile) return false;
    return this.#searchedNothing || (this.#missedFile && !this.#sawProject);
  }

  /** A walk lists folders whatever it finds, so the tool says whether it came upon a file that it wanted. */
  noteSearch(foundFile: boolean): void {
    if (foundFile) this.#sawFile = true;
    else this.#searchedNothing = true;
  }

  askParent(request: ProgramRequest): Promise<ProgramReply> {
    this.#sawFile = true;
    return this.send(request);
  }

  get obstacle(): Obstacle | undefined {
    const [hidden] = this.hidden;
    const found = this.#obstacle ?? (hidden === undefined ? undefined : hiddenPathObstacle(hidden));
    return found && { reason: this.view.shorten(found.reason), hint: found.hint };
  }

  block(obstacle: Obstacle): void {
    this.#obstacle ??= obstacle;
    this.stop.abort();
  }

  /** Runs `action`, and records a `Blocked` that it throws before the shell can swallow it. */
  watch<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      if (error instanceof Blocked) this.block(error);
      throw error;
    }
  }

  /** Undefined if nothing is there, or if it cannot be seen. */
  find(cwd: string, path: string, follow = true): ViewEntry | undefined {
    const found = path === "" ? undefined : this.view.find(absolute(cwd, path), follow);
    if (found && "hidden" in found) this.hidden.add(found.hidden);
    const entry = found && "node" in found && found.node ? { path: found.path, node: found.node } : undefined;
    const inProject = (entry?.path ?? absolute(cwd, path)).startsWith(`${this.view.project}/`);
    if (inProject && entry) {
      this.#sawProject = true;
      this.#sawFile ||= entry.node.kind !== "folder";
    } else if (inProject) {
      this.#missedFile = true;
      // The shell passes on a pattern that matches nothing as it is.
      this.#searchedNothing ||= /[*?]/.test(path);
    }
    return entry;
  }

  entries(folder: ResolvedPath): ReturnType<View["entries"]> {
    if (this.view.hidesEntries(folder)) this.hidden.add(folder.path);
    this.#sawProject = true;
    return this.view.entries(folder);
  }
}

export function lacksOption(tool: string, option: string): Blocked {
  return new Blocked(
    `the built-in ${tool} lacks ${option}`,
    `Do without it, or pass --allow-run ${tool} to use the real one`,
  );
}

export function shellLacks(feature: string): Blocked {
  return new Blocked(`the built-in shell lacks ${feature}`, "Do without it, or pass --allow-run bash");
}
