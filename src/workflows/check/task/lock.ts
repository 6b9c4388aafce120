// The `.lock` that every task-ai tool honours. It names its process, so that an abandoned lock can be cleared.
import process from "node:process";
import { setTimeout } from "node:timers/promises";
import { systemReason, UserError } from "../../../core/errors.ts";
import { childOf } from "../../../core/paths.ts";
import { timestampOf } from "../../../core/time.ts";
import { jsonLine } from "../../../report/json.ts";
import { lstat, removeQuietly, temporaryBeside, writeAtomic } from "../../../store/files.ts";
import type { OpenFolder } from "../../../store/open_folder.ts";
import { decodeLossy } from "../../../text/decode.ts";
import { parseRecord } from "../../../text/json.ts";

const LOCK = ".lock";
const MOST_TRIES = 3;
const POLL_MS = 50;
/** Another tool may create its lock first and fill it in afterwards. */
const NAMELESS_GRACE_MS = 60_000;

/** Runs `action` while holding the lock of `inside`, a folder below `folder`. Waits at most `waitMs`. */
export async function withLock<T>(
  folder: OpenFolder,
  inside: string,
  action: () => T | Promise<T>,
  waitMs = 0,
): Promise<T> {
  const name = childOf(inside, LOCK);
  for (let waited = 0;; waited += POLL_MS) {
    try {
      take(folder, name);
      break;
    } catch (error) {
      if (waited >= waitMs) throw error;
      await setTimeout(POLL_MS);
    }
  }
  try {
    for (const left of [...folder.list(inside), ...folder.list(inside, "isDirectory")]) {
      if (left.startsWith(`${LOCK}.stale.`)) folder.remove(childOf(inside, left));
    }
    return await action();
  } finally {
    if (holderOf(folder, name) === Deno.pid) folder.remove(name);
  }
}

function take(folder: OpenFolder, name: string): void {
  for (let tries = 1; !create(folder.prepare(name)); tries++) {
    if (tries === MOST_TRIES) throw heldError(folder.pathOf(name), undefined);
    clearIfDead(folder, name);
  }
}

/** Links a finished file into place, so that the lock always names its holder, even after a kill. */
function create(path: string): boolean {
  if (lstat(path)) return false;
  const content = `${jsonLine({ session: "skillrev", pid: Deno.pid, timestamp: timestampOf(new Date()) })}\n`;
  const draft = temporaryBeside(path);
  writeAtomic(draft, content);
  try {
    try {
      Deno.linkSync(draft, path);
    } catch {
      // Some file systems have no links.
      Deno.writeTextFileSync(path, content, { createNew: true });
    }
    return true;
  } catch (error) {
    if (error instanceof Deno.errors.AlreadyExists) return false;
    throw new UserError(`cannot write ${path}: ${systemReason(error)}`);
  } finally {
    removeQuietly(draft);
  }
}

function clearIfDead(folder: OpenFolder, name: string): void {
  const [path, pid] = [folder.pathOf(name), holderOf(folder, name)];
  const age = Date.now() - (folder.info(name)?.mtime?.getTime() ?? 0);
  if (pid === undefined ? age < NAMELESS_GRACE_MS : isAlive(pid)) throw heldError(path, pid);
  const stale = `${name}.stale.${pid ?? 0}`;
  folder.remove(stale);
  try {
    Deno.renameSync(path, folder.pathOf(stale));
  } catch {
    return;
  }
  // Another run may have cleared the dead lock and taken a new one in between.
  if (holderOf(folder, stale) !== pid) folder.move(stale, name);
}

function holderOf(folder: OpenFolder, name: string): number | undefined {
  try {
    const bytes = folder.bytes(folder.info(name)?.isDirectory ? `${name}/meta.json` : name);
    const text = bytes ? decodeLossy(bytes).trim() : "";
    const pid = Number(/^\d+$/.test(text) ? text : parseRecord(text).pid);
    return Number.isInteger(pid) && pid > 0 && pid < 2 ** 31 ? pid : undefined;
  } catch {
    return undefined;
  }
}

function isAlive(pid: number): boolean {
  // In a container, an earlier run may have had the same process id.
  if (pid === Deno.pid) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as { code?: string }).code !== "ESRCH";
  }
}

function heldError(path: string, pid: number | undefined): UserError {
  return pid === undefined
    ? new UserError(
      `${path} is held by a process that it does not name`,
      "Wait a minute, or remove it if nothing is running",
    )
    : new UserError(`${path} is held by process ${pid}, which is running`, "Wait until it has finished");
}
