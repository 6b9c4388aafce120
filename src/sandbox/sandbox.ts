import { basename } from "node:path";
import { type Allowance, allowedFor, viewPath } from "./broker/allowance.ts";
import type { GitHub } from "./broker/github.ts";
import { answerRequest } from "./broker/mod.ts";
import { type Broker, ConfinedWorker } from "./confined_worker.ts";
import type { ReportOf, Task, TaskContext, TaskResult } from "./protocol.ts";

export interface SandboxOptions {
  /** A real path. */
  project: string;
  allowances: readonly Allowance[];
  github: GitHub;
  timeoutSeconds: number;
  signal: AbortSignal;
}

/** Whose check a task is. A built-in pack has no folder. */
export interface Owner {
  id: string;
  folder?: string;
}

export type Outcome<T extends Task> = TaskResult<ReportOf<T>> & {
  /** The programs that ran outside the sandbox. */
  unconfined: string[];
};

const PLUGIN_ROOT = "/.plugin";
const SKILL_VARIABLE = /\$\{?(CLAUDE_SKILL_DIR|CLAUDE_PLUGIN_ROOT)\b\}?/g;

/**
 * Runs tasks one at a time. Most share one worker, which may read only the project and so can keep
 * its files cached. A task that names its skill's folder gets a worker that may read that too.
 */
export class Sandbox {
  #shared: ConfinedWorker;
  #private: { folder: string; worker: ConfinedWorker } | undefined;

  constructor(readonly options: SandboxOptions) {
    this.#shared = new ConfinedWorker([options.project]);
  }

  async run<T extends Task>(
    task: T,
    owner: Owner,
    timeoutSeconds = this.options.timeoutSeconds,
  ): Promise<Outcome<T>> {
    const text = "script" in task
      ? task.script
      : "target" in task
      ? task.target
      : "target" in task.subject
      ? task.subject.target
      : "";
    const folder = text.search(SKILL_VARIABLE) >= 0 ? owner.folder : undefined;
    const context = this.#contextOf(owner, folder);
    const unconfined: string[] = [];
    const broker: Broker = (request, signal) =>
      answerRequest(request, { ...this.options, context, signal, unconfined });
    const result = await this.#workerFor(folder).run(
      withVariables(task, context),
      context,
      broker,
      timeoutSeconds,
      this.options.signal,
    );
    return { ...result as TaskResult<ReportOf<T>>, unconfined };
  }

  close(): void {
    this.#shared.end();
    this.#private?.worker.end();
  }

  #workerFor(folder: string | undefined): ConfinedWorker {
    const { project } = this.options;
    if (folder === undefined) {
      return this.#shared.ended ? this.#shared = new ConfinedWorker([project]) : this.#shared;
    }
    if (this.#private?.folder !== folder || this.#private.worker.ended) {
      this.#private?.worker.end();
      this.#private = { folder, worker: new ConfinedWorker([project, folder]) };
    }
    return this.#private.worker;
  }

  #contextOf(owner: Owner, mounted: string | undefined): TaskContext {
    const { project, allowances } = this.options;
    const skillDir = `${PLUGIN_ROOT}/skills/${basename(owner.folder ?? owner.id)}`;
    const mounts = [
      { at: viewPath(project), real: project },
      ...mounted ? [{ at: skillDir, real: mounted }] : [],
    ];
    return {
      mounts,
      variables: { CLAUDE_SKILL_DIR: skillDir, CLAUDE_PLUGIN_ROOT: PLUGIN_ROOT },
      allowed: allowedFor(allowances, owner.id, mounts),
    };
  }
}

/** The shell expands the variables itself; in a target they are filled in here. */
function withVariables(task: Task, { variables }: TaskContext): Task {
  const fill = (target: string): string =>
    target.replace(SKILL_VARIABLE, (_, name: string) => variables[name]!);
  if ("target" in task) return { ...task, target: fill(task.target) };
  if (!("subject" in task) || !("target" in task.subject)) return task;
  return { ...task, subject: { ...task.subject, target: fill(task.subject.target) } };
}
