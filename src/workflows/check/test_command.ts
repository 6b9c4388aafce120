// Runs the user's tests. The command always comes from the command line, never from a file of the project.
import { isNotFound, systemReason, UserError } from "../../core/errors.ts";
import { pathInside } from "../../core/paths.ts";
import { inShell, runProgram, shellCouldNotRun } from "../../core/process.ts";
import { findRepository } from "../../git/repository.ts";
import { realPath } from "../../store/result_folder.ts";
import { decodeLossy } from "../../text/decode.ts";
import { quoted, redact, snippet } from "../../text/secrets.ts";
import { splitLines } from "../../text/strings.ts";
import type { Task } from "./task/task.ts";

export interface TestCommand {
  /** A line for the shell, or a program with its arguments. */
  command: string | readonly string[];
  timeoutSeconds: number;
  /** The flag that sets the time, for the message when it runs out. */
  timeoutFlag: string;
  signal: AbortSignal;
}

export interface TestOutcome {
  exit: number;
  /** The last lines that the test printed, redacted and without colours. */
  tail: string[];
}

const MAX_OUTPUT_BYTES = 256 << 20;
const LINGER_MS = 2000;
const TAIL_BYTES = 8000;
const TAIL_LINES = 40;
const ENDED_FROM_OUTSIDE: readonly Deno.Signal[] = ["SIGTERM", "SIGHUP", "SIGQUIT", "SIGKILL"];
export const NOTHING_RECORDED = "Nothing was recorded";

/** The command as records show it. */
export function commandText({ command }: TestCommand): string {
  return snippet(typeof command === "string" ? command : command.join(" "), 500);
}

/** A test that cannot start, or does not end, is an error and does not count as a failing test. */
export async function runTest(test: TestCommand, task: Task): Promise<TestOutcome> {
  const { command, timeoutSeconds, timeoutFlag, signal } = test;
  const call = callOf(command);
  const result = await runProgram({
    ...call,
    cwd: testFolder(task),
    timeoutMs: timeoutSeconds * 1000,
    maxBytes: MAX_OUTPUT_BYTES,
    lingerMs: LINGER_MS,
    signal,
  }).catch((error) => {
    if (!isNotFound(error) && !(error instanceof Deno.errors.PermissionDenied)) throw error;
    const cause = isNotFound(error) ? "no such program" : systemReason(error);
    throw new UserError(`the test ${quoted(call.program)} cannot be started: ${cause}`, NOTHING_RECORDED);
  });
  const { stopped, endedBy, code, stdout, stderr } = result;
  if (stopped === "timeout") {
    throw new UserError(`the test ran past ${timeoutSeconds} s (see ${timeoutFlag})`, NOTHING_RECORDED);
  }
  if (stopped) throw new UserError("the test printed without end", NOTHING_RECORDED);
  if (endedBy && ENDED_FROM_OUTSIDE.includes(endedBy)) {
    throw new UserError(`the test was ended by ${endedBy}`, NOTHING_RECORDED);
  }
  if (shellCouldNotRun(result)) {
    const cause = snippet(decodeLossy(stderr), 200) || `exit status ${code}`;
    const what = stdout.length > 0
      ? "the test calls something that cannot be started"
      : "the test cannot be started";
    throw new UserError(`${what}: ${cause}`, NOTHING_RECORDED);
  }
  return { exit: code, tail: [stdout, stderr].flatMap(lastLines).slice(-TAIL_LINES) };
}

/** The current folder, unless the task lies in another work tree, whose files are the ones under review. */
function testFolder({ repository, options: { cwd } }: Task): string {
  const here = findRepository(realPath(cwd));
  return !repository || (here && pathInside(repository, here) === "") ? cwd : repository;
}

function callOf(command: TestCommand["command"]): ReturnType<typeof inShell> {
  if (typeof command === "string") return inShell(command);
  const [program = "", ...args] = command;
  return args.length === 0 && /\s/.test(program) ? inShell(program) : { program, args };
}

/** Colours go first and the cut comes last, because either could hide a secret from the redaction. */
function lastLines(output: Uint8Array): string[] {
  const text = decodeLossy(output.subarray(-2 * TAIL_BYTES)).replace(/\x1b\[[\d;]*m|\r/g, "");
  return text.trim() === "" ? [] : splitLines(redact(text).slice(-TAIL_BYTES).toWellFormed());
}
