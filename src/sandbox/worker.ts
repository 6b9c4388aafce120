// The confined worker. Deno lets it read the mounted folders and do nothing else.
import "./globals.ts";
import { messageOf } from "../core/errors.ts";
import { describePatternError } from "../text/regex/mod.ts";
import { checkExists, query, search } from "./file_tasks.ts";
import {
  Blocked,
  type FromWorker,
  type Obstacle,
  type ProgramReply,
  type ProgramRequest,
  type Report,
  type Task,
  type TaskContext,
  type ToWorker,
} from "./protocol.ts";
import { inspectScript } from "./inspect.ts";
import { Session } from "./session.ts";
import { runShell } from "./shell.ts";
import { DiskCache, View } from "./view.ts";

const scope = self as unknown as {
  onmessage(event: MessageEvent<ToWorker>): void;
  postMessage(message: FromWorker): void;
};
const cache = new DiskCache();
const waiting: ((reply: ProgramReply) => void)[] = [];

scope.onmessage = async ({ data }): Promise<void> => {
  if ("reply" in data) return waiting.shift()?.(data.reply);
  try {
    scope.postMessage({ result: { report: await perform(data.task, data.context) } });
  } catch (error) {
    scope.postMessage({ result: { blocked: obstacleOf(error) } });
  }
};
scope.postMessage({ ready: true, granted: grantedPermissions() });

async function perform(task: Task, context: TaskContext): Promise<Report> {
  const view = new View(context.mounts, cache);
  switch (task.kind) {
    case "exists":
      return checkExists(view, task);
    case "search":
      return search(view, task);
    case "query":
      return await query(view, task);
    case "inspect":
      return inspectScript(task.source);
    case "shell":
      return await runShell(new Session(view, context, askParent), task);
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

/** What Deno itself says that this worker may do without limit. */
function grantedPermissions(): string[] {
  const names = ["read", "write", "net", "env", "run", "ffi", "sys"] as const;
  return names.filter((name) => Deno.permissions.querySync({ name }).state === "granted");
}
