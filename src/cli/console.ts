import { Interrupted, systemReason, UserError } from "../core/errors.ts";
import { bar, FILE_SCREEN, plain, type Screen, screen, withoutWorkflowCommands } from "../report/terminal.ts";
import { writeContent } from "../store/files.ts";
import { redact } from "../text/secrets.ts";
import { groupDigits } from "../text/strings.ts";

const NARROWEST = 40;
const WIDEST = 120;
const REDRAW_MS = 80;

export function printResult(text: string): void {
  try {
    write(Deno.stdout, text);
  } catch (error) {
    // A reader that has seen enough, such as `head`, is no failure.
    if (error instanceof Deno.errors.BrokenPipe) return;
    throw new UserError(`cannot write to standard output: ${systemReason(error)}`);
  }
}

export function printToStderr(text: string): void {
  try {
    write(Deno.stderr, text);
  } catch {
    // There is nowhere left to say so.
  }
}

/** One line on standard error, safe whatever it quotes. */
export function printNotice(message: string, label = "note"): void {
  printToStderr(withoutWorkflowCommands(`${label}: ${plain(redact(message))}\n`));
}

export function stdoutScreen(): Screen {
  const terminal = Deno.stdout.isTerminal();
  const columns = Number(Deno.env.get("COLUMNS")) || (terminal && terminalColumns()) || FILE_SCREEN.width;
  const coloured = terminal && !Deno.env.get("NO_COLOR") && Deno.env.get("TERM") !== "dumb";
  return screen(Math.max(NARROWEST, Math.min(WIDEST, columns)), coloured);
}

/** Shows a bar on standard error while `action` runs, if that is a terminal. */
export async function withProgress<T>(
  label: string,
  total: number,
  action: (report: (done: number) => void) => Promise<T>,
): Promise<T> {
  if (!Deno.stderr.isTerminal() || Deno.env.get("TERM") === "dumb") return await action(() => {});
  const width = Math.max(5, Math.min(30, (terminalColumns() || NARROWEST) - label.length - 20));
  let drawnAt = 0;
  const draw = (done: number): void => {
    if (Date.now() - drawnAt < REDRAW_MS) return;
    drawnAt = Date.now();
    printToStderr(
      `\r${label} ${bar(done, total, width).padEnd(width, "░")} ${groupDigits(done)}/${groupDigits(total)}`,
    );
  };
  try {
    draw(0);
    return await action(draw);
  } finally {
    printToStderr("\r\x1b[K");
  }
}

/** While `action` runs, Ctrl-C aborts the signal and does not end the process. */
export async function withInterrupt<T>(action: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = (): void => controller.abort(new Interrupted());
  Deno.addSignalListener("SIGINT", abort);
  try {
    return await action(controller.signal);
  } finally {
    Deno.removeSignalListener("SIGINT", abort);
  }
}

function terminalColumns(): number {
  try {
    return Deno.consoleSize().columns;
  } catch {
    return 0;
  }
}

function write(stream: { writeSync(bytes: Uint8Array): number }, text: string): void {
  const writeSync = (bytes: Uint8Array): number => {
    try {
      return stream.writeSync(bytes);
    } catch (error) {
      // A parent process may hand over a non-blocking pipe.
      if (!/temporarily unavailable|WouldBlock/i.test(String(error))) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
      return 0;
    }
  };
  writeContent({ writeSync }, text);
}
