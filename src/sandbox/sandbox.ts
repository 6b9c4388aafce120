import { basename } from "node:path";
import { pathInside } from "../core/paths.ts";
import type { AbsentPath } from "../git/absent.ts";
import { type Allowance, allowedFor, viewPath } from "./broker/allowance.ts";
import { GitHub } from "./broker/github.ts";
import { answerRequest } from "./broker/mod.ts";
import { type Broker, ConfinedWorker } from "./confined_worker.ts";
import type { Mount, ReportOf, SandboxTask, TaskContext, TaskResult } from "./protocol.ts";

export interface SandboxOptions {
  /** A real path. */
  project: string;
  absent: readonly AbsentPath[];
  /** The folders that Git ignores, which `**` does not enter. */
  ignored?: readonly string[];
  /** Files that no check sees, such as the baseline, which repeats the text that checks search for. */
  masked?: readonly string[];
  /** For a copy of a commit: the variables that point Git at it, or null if Git cannot answer for it. */
  gitEnv?: Record<string, string> | null;
  allowances: readonly Allowance[];
  github: GitHub;
  timeoutSeconds: number;
  signal: AbortSignal;
}

/** The skill or built-in pack that a task belongs to. A pack has no folder. */
export interface TaskOwner {
  id: string;
  folder?: string;
}

export type TaskOutcome<T extends SandboxTask> = TaskResult<ReportOf<T>> & {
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
  readonly #projectMount: Mount;
  /** The workers that may also read a skill's folder, by that folder, oldest first. */
  readonly #skillWorkers = new Map<string, ConfinedWorker>();

  constructor(readonly options: SandboxOptions) {
    this.#shared = new ConfinedWorker([options.project]);
    this.#projectMount = { ...projectMount(options), masked: options.masked?.map(viewPath) };
  }

  async run<T extends SandboxTask>(
    task: T,
    owner: TaskOwner,
    timeoutSeconds = this.options.timeoutSeconds,
  ): Promise<TaskOutcome<T>> {
    const folder = namesSkillFolder(scriptOrTarget(task)) ? owner.folder : undefined;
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

  warmUp(): void {
    this.#shared.warmUp({ ...this.#contextOf({ id: "" }, undefined), allowed: [] });
  }

  /** Starts a skill's worker before it is needed, because starting takes as long as hundreds of checks. */
  prestart(folder: string): void {
    this.#workerFor(folder);
  }

  /** Ends the workers. A later task starts a new one. */
  close(): void {
    for (const worker of [this.#shared, ...this.#skillWorkers.values()]) worker.end();
  }

  #workerFor(folder: string | undefined): ConfinedWorker {
    const { project } = this.options;
    if (folder === undefined) {
      return this.#shared.ended ? this.#shared = new ConfinedWorker([project]) : this.#shared;
    }
    const running = this.#skillWorkers.get(folder);
    if (running && !running.ended) return running;
    this.#skillWorkers.delete(folder);
    // The newest of the others stays, because it may be running a task while this one is started early.
    for (const [other, worker] of [...this.#skillWorkers].slice(0, -1)) {
      worker.end();
      this.#skillWorkers.delete(other);
    }
    return this.#skillWorkers.set(folder, new ConfinedWorker([project, folder])).get(folder)!;
  }

  #contextOf(owner: TaskOwner, mounted: string | undefined): TaskContext {
    const { allowances } = this.options;
    const skillDir = `${PLUGIN_ROOT}/skills/${basename(owner.folder ?? owner.id)}`;
    const mounts = [
      this.#projectMount,
      ...mounted ? [{ at: skillDir, real: mounted }] : [],
    ];
    return {
      mounts,
      variables: { CLAUDE_SKILL_DIR: skillDir, CLAUDE_PLUGIN_ROOT: PLUGIN_ROOT },
      allowed: allowedFor(allowances, owner.id, mounts),
    };
  }
}

/** A sandbox on `project` in which no check may reach a program or GitHub. */
export async function withPlainSandbox<T>(
  project: string,
  action: (sandbox: Sandbox) => Promise<T>,
  timeoutSeconds = 10,
): Promise<T> {
  const { signal } = new AbortController();
  const github = new GitHub(project, false, timeoutSeconds, signal);
  const sandbox = new Sandbox({ project, absent: [], allowances: [], github, timeoutSeconds, signal });
  try {
    return await action(sandbox);
  } finally {
    sandbox.close();
  }
}

export function projectMount({ project, absent, ignored, gitEnv }: SandboxOptions): Mount {
  return {
    at: viewPath(project),
    real: project,
    isCopy: gitEnv !== undefined,
    ignored: ignored?.map(viewPath),
    absent: absent.map(({ path, kind, problem, hint }) => ({
      at: viewPath(path),
      kind,
      reason: `${pathInside(project, path)} ${problem}`,
      hint,
    })),
  };
}

export function namesSkillFolder(text: string): boolean {
  return text.search(SKILL_VARIABLE) >= 0;
}

function scriptOrTarget(task: SandboxTask): string {
  if ("script" in task) return task.script;
  if ("target" in task) return task.target;
  return "subject" in task && "target" in task.subject ? task.subject.target : "";
}

/** The shell expands the variables itself; in a target they are filled in here. */
function withVariables(task: SandboxTask, { variables }: TaskContext): SandboxTask {
  const fill = (target: string): string =>
    target.replace(SKILL_VARIABLE, (_, name: string) => variables[name]!);
  if ("target" in task) return { ...task, target: fill(task.target) };
  if (!("subject" in task) || !("target" in task.subject)) return task;
  return { ...task, subject: { ...task.subject, target: fill(task.subject.target) } };
}
