// The confined worker. Deno lets it read the mounted folders and do nothing else.
import "./globals.ts";
import { messageOf } from "../core/errors.ts";
import { describePatternError } from "../text/regex/mod.ts";
import { checkExists, listFiles, query, search } from "./file_tasks.ts";
import {
  Blocked,
  type FromWorker,
  type Obstacle,
  type ProgramReply,
  type ProgramRequest,
  type SandboxTask,
  type TaskContext,
  type TaskReport,
  type ToWorker,
} from "./protocol.ts";
import { ShellSession } from "./session.ts";
import { DiskCache, View } from "./view.ts";

const scope = self as unknown as {
  onmessage(event: MessageEvent<ToWorker>): void;
  postMessage(message: FromWorker): void;
};
const cache = new DiskCache();
const waiting: ((reply: ProgramReply) => void)[] = [];

scope.onmessage = async ({ data }): Promise<void> => {
  if ("warmUp" in data) return await warmUp(data.warmUp);
  if ("reply" in data) return waiting.shift()?.(data.reply);
  try {
    scope.postMessage({ result: { report: await perform(data.task, data.context) } });
  } catch (error) {
    scope.postMessage({ result: { blocked: obstacleOf(error) } });
  }
};
scope.postMessage({ ready: true, granted: grantedPermissions() });

/** Loads the shell and jq while the parent is still reading checkpoints. */
async function warmUp(context: TaskContext): Promise<void> {
  const script =
    "for x in $(echo {} | jq . | sed s/a/b/ | awk /./ | sort | head -1); do [ -n $x ] && echo $x | xargs grep -q x; done";
  await perform({ kind: "shell", script }, context).catch(() => {});
}

async function perform(task: SandboxTask, context: TaskContext): Promise<TaskReport> {
  const view = new View(context.mounts, cache);
  switch (task.kind) {
    case "exists":
      return checkExists(view, task);
    case "list":
      return listFiles(view, task);
    case "search":
      return search(view, task);
    case "query":
      return await query(view, task);
    case "inspect":
      return (await import("./inspect.ts")).inspectScript(task.source);
    case "shell":
      return await (await import("./shell.ts")).runShell(new ShellSession(view, context, askParent), task);
  }
}

async function askParent(request: ProgramRequest): Promise<ProgramReply> {
  scope.postMessage({ request });
  const reply = await new Promise<ProgramReply>((resolve) => waiting.push(resolve));
  // An unconfined program may have changed the project.
  if (request.program !== "git" && request.program !== "gh") cache.forget();
  return reply;
}

function obstacleOf(error: unknown): Obstacle {
  if (error instanceof Blocked) return { reason: error.reason, hint: error.hint };
  const pattern = describePatternError(error);
  return pattern
    ? { reason: pattern, hint: "Mend the checkpoint" }
    : { reason: `it gave up: ${messageOf(error)}`, hint: "Simplify the check" };
}

/** The permissions that Deno reports as fully granted. The parent refuses a worker that has any. */
function grantedPermissions(): string[] {
  const names = ["read", "write", "net", "env", "run", "ffi", "sys"] as const;
  return names.filter((name) => Deno.permissions.querySync({ name }).state === "granted");
}
