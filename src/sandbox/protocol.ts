// The messages between the sandbox and its confined worker.
export type SandboxTask = ExistsTask | ListTask | SearchTask | QueryTask | ShellTask | InspectTask;

export interface ExistsTask {
  kind: "exists";
  target: string;
  /** Lists every match, not just the first. */
  all?: boolean;
}

/** Names every file that a content check would read, and reads none. */
export interface ListTask {
  kind: "list";
  target: string;
  excludes: readonly string[];
}

/** Files of the project, or texts that the parent fetched. */
export type TaskInput = { target: string; excludes: readonly string[] } | { texts: Record<string, string> };

export interface SearchTask {
  kind: "search";
  subject: TaskInput;
  pattern: string;
  literal: boolean;
  multiline: boolean;
  /**
   * Stop at the first file that matches (hit). Or collect the files that do not (miss), every line that
   * does (lines), the text of every match (end), or for each file the offsets of its matches (each).
   */
  until: "hit" | "miss" | "lines" | "end" | "each";
}

export interface QueryTask {
  kind: "query";
  subject: TaskInput;
  format: "json" | "yaml" | "toml";
  expression: string;
  until: "hit" | "miss";
}

export interface ShellTask {
  kind: "shell";
  script: string;
  /** A PCRE that a line of the output must match. */
  expected?: string;
}

/** Parses a command and runs nothing. */
export interface InspectTask {
  kind: "inspect";
  source: string;
}

export interface Inspection {
  /** A syntax error. */
  problem?: string;
  /** The words of each simple command; null for one that is known only at run time. */
  commands: (string | null)[][];
  canPass: boolean;
  canFail: boolean;
  mistakes: string[];
  /** The errors that the script takes for a pass, each in words that follow "when". */
  invertedErrors: string[];
}

export type TaskReport = FileReport | ShellReport | Inspection;

/** Why something could not be checked, and what would let it be. */
export interface Obstacle {
  reason: string;
  hint: string;
}

export interface FileMatch {
  path: string;
  line?: number;
  text?: string;
  /** Of the whole text, which `text` may cut or redact. */
  digest?: string;
  offsets?: number[];
}

/** A search reports no more matches than this for one text. */
export const MOST_OFFSETS = 200;

/** A check lists no more lines or files than this. */
export const MOST_MATCHES = 5000;

export interface FileReport {
  /** How many files were read before the result was known. */
  files: number;
  hits: FileMatch[];
  /** The files that do not satisfy the check. */
  misses?: FileMatch[];
  /** A file that matched the target but could not be examined. */
  unread?: Obstacle;
  /** A path that differs only in case from a target that matched nothing. */
  otherCase?: string;
  /** What the target would have reached but for the excludes. */
  excluded?: ExcludedPath[];
  /** The folders that `**` did not enter, because Git ignores them. */
  ignored?: string[];
  /** A target that differs by one letter from one that matched nothing, and that does match. */
  meant?: string;
}

export interface ExcludedPath {
  path: string;
  /** The entry of the list that left it out. */
  exclude: string;
  /** The target spells that name out, and does not just pass it with a wildcard. */
  isNamed: boolean;
}

export interface ShellReport {
  code: number;
  stdout: string;
  stderr: string;
  matchesExpected?: boolean;
  /** The output is longer than what was kept. */
  isCut: boolean;
  /** It looked for files of the project, and found none of them. */
  foundNoFile: boolean;
  /**
   * Mistakes that do not stop a real shell either, such as an invalid regex. After one with
   * `invalidatesPass`, exit status 0 proves nothing.
   */
  mistakes: { message: string; invalidatesPass: boolean }[];
}

export type ReportOf<T extends SandboxTask> = T extends ShellTask ? ShellReport
  : T extends InspectTask ? Inspection
  : FileReport;
export type TaskResult<R> = { report: R } | { blocked: Obstacle };

export interface ProgramRequest {
  /** A bare name, or an absolute path in the worker's view. */
  program: string;
  args: string[];
  cwd: string;
  input: Uint8Array;
  env: Record<string, string>;
}

export type ProgramReply = { code: number; stdout: Uint8Array; stderr: Uint8Array } | { blocked: Obstacle };

export interface Mount {
  /** Where the folder appears in the worker's view, and where it is on this machine. */
  at: string;
  real: string;
  absent?: AbsentEntry[];
  /** The folders that Git ignores, as paths in the view. */
  ignored?: string[];
  /** Files that no check sees, as paths in the view. */
  masked?: string[];
  /** It is a copy of a commit, so its `.git` is not the project's. */
  isCopy?: boolean;
}

/** A part of the checkout that is not on the disk. A check sees that it exists, and is blocked if it reads it. */
export interface AbsentEntry extends Obstacle {
  at: string;
  kind: "file" | "folder";
}

export interface TaskContext {
  /** The first is the project. */
  mounts: Mount[];
  variables: Record<string, string>;
  /** Programs that the user allowed: names, and absolute paths in the worker's view. */
  allowed: string[];
}

export type ToWorker = { task: SandboxTask; context: TaskContext } | { reply: ProgramReply } | {
  warmUp: TaskContext;
};
export type FromWorker = { ready: true; granted: string[] } | { request: ProgramRequest } | {
  result: TaskResult<TaskReport>;
};

/** Ends a task as blocked. */
export class Blocked extends Error implements Obstacle {
  constructor(readonly reason: string, readonly hint: string) {
    super(reason);
  }
}
