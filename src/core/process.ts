import { lazy } from "./collections.ts";
import { Interrupted, wasInterrupted } from "./errors.ts";
import { killTrees } from "./process_tree.ts";

export interface ProgramCall {
  program: string;
  args: readonly string[];
  /** Pass the arguments to a Windows program without quoting them. */
  windowsRawArguments?: boolean;
  cwd?: string;
  env?: Record<string, string>;
  /** Start from an empty environment. */
  clearEnv?: boolean;
  input?: Uint8Array;
  timeoutMs: number;
  /** The limit for standard output and for standard error, each. */
  maxBytes: number;
  /** Once the program has ended: how long what it left running may keep its output open. Default: up to the timeout. */
  lingerMs?: number;
  signal?: AbortSignal;
}

export interface ProgramResult {
  /** Why the program was ended, if it did not end by itself. */
  stopped?: "timeout" | "output";
  code: number;
  /** The signal that ended the program, if one did. */
  endedBy: Deno.Signal | null;
  stdout: Uint8Array;
  stderr: Uint8Array;
}

/** Without this, Windows looks for a program in the current folder first, which is the project under review. */
const WINDOWS_ENVIRONMENT = { NoDefaultCurrentDirectoryInExePath: "1" };

/** Each program gets this variable, with a number of its own, so that whatever it starts can be found. */
const RUN_VARIABLE = lazy(() => `SKILLREV_RUN_${crypto.randomUUID().replaceAll("-", "")}`);
const TERMINATING_SIGNALS: readonly [signal: Deno.Signal, number: number][] = Deno.build.os === "windows"
  ? [["SIGBREAK", 21]]
  : [["SIGHUP", 1], ["SIGQUIT", 3], ["SIGTERM", 15]];
const running = new Set<number>();
let programsStarted = 0;

/** The call that runs a command line from the user in the system's shell. */
export function inShell(
  commandLine: string,
  os = Deno.build.os,
): Pick<ProgramCall, "program" | "args" | "windowsRawArguments"> {
  // With /s, cmd drops the outer quotes and takes the rest as it stands.
  return os === "windows"
    ? { program: "cmd", args: ["/d", "/s", "/c", `"${commandLine}"`], windowsRawArguments: true }
    : { program: "/bin/sh", args: ["-c", commandLine] };
}

/** Whether a shell could not find or start its command. cmd often exits with a plain 1, and only says so. */
export function shellCouldNotRun({ code, stderr }: Pick<ProgramResult, "code" | "stderr">): boolean {
  if (code === 126 || code === 127) return true;
  if (Deno.build.os !== "windows" || code === 0) return false;
  return code === 9009 || /^'.*' is not recognized as an internal/m.test(new TextDecoder().decode(stderr));
}

/** The listeners stay: Deno 1.41 ignores a signal once its last listener is removed. */
const killProgramsOnTermination = lazy(() => {
  for (const [signal, number] of TERMINATING_SIGNALS) {
    Deno.addSignalListener(signal, () => {
      killAllPrograms();
      Deno.exit(128 + number);
    });
  }
});

function killAllPrograms(): void {
  killTrees([...running], `${RUN_VARIABLE()}=`);
}

/**
 * Runs a program. It is killed with its descendants if it takes too long or prints too much, if `call.signal`
 * aborts, or if skillrev is terminated.
 */
export async function runProgram(call: ProgramCall): Promise<ProgramResult> {
  const { program, args, windowsRawArguments, cwd, env, clearEnv, input, signal } = call;
  if (signal?.aborted) throw new Interrupted();
  killProgramsOnTermination();
  const serial = `${++programsStarted}.`;
  const child = new Deno.Command(program, {
    args: [...args],
    windowsRawArguments,
    cwd,
    env: { ...env, ...Deno.build.os === "windows" ? WINDOWS_ENVIRONMENT : {}, [RUN_VARIABLE()]: serial },
    clearEnv,
    stdin: input ? "piped" : "null",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  running.add(child.pid);
  // Once the program has ended, the system may give its id to another process.
  const ended = child.status.finally(() => running.delete(child.pid));
  if (input) {
    // A program may exit without reading its input, so a failed write is no error.
    const writer = child.stdin.getWriter();
    writer.write(input).then(() => writer.close()).catch(() => {});
  }
  const readers = [child.stdout.getReader(), child.stderr.getReader()] as const;
  let stopped: ProgramResult["stopped"];
  const endAll = (): void => {
    killTrees(running.has(child.pid) ? [child.pid] : [], `${RUN_VARIABLE()}=${serial}`);
    for (const reader of readers) reader.cancel().catch(() => {});
  };
  const stop = (reason: ProgramResult["stopped"]): void => {
    if (stopped) return;
    stopped = reason;
    endAll();
  };
  let lingerTimer: ReturnType<typeof setTimeout> | undefined;
  const endLeftovers = (status: Deno.CommandStatus): Deno.CommandStatus => {
    if (call.lingerMs !== undefined) lingerTimer = setTimeout(endAll, call.lingerMs);
    return status;
  };
  const timeOut = (): void => stop("timeout");
  const timer = setTimeout(timeOut, Math.min(call.timeoutMs, 2 ** 31 - 1));
  signal?.addEventListener("abort", timeOut);
  try {
    const [status, stdout, stderr] = await Promise.all([
      ended.then(endLeftovers),
      collect(readers[0], call.maxBytes, () => stop("output")),
      collect(readers[1], call.maxBytes, () => {}),
    ]);
    if (signal?.aborted || wasInterrupted(status)) {
      killAllPrograms();
      throw new Interrupted();
    }
    return { stopped, code: status.code, endedBy: status.signal, stdout, stderr };
  } finally {
    clearTimeout(timer);
    clearTimeout(lingerTimer);
    signal?.removeEventListener("abort", timeOut);
  }
}

/** Keeps one byte past the limit, so that a reader can tell that there was more. */
async function collect(
  reader: ReadableStreamDefaultReader<Uint8Array<ArrayBuffer>>,
  limit: number,
  onOverflow: () => void,
): Promise<Uint8Array> {
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let length = 0;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    if (length <= limit) parts.push(read.value.subarray(0, limit + 1 - length));
    length += read.value.length;
    if (length > limit) onOverflow();
  }
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}
