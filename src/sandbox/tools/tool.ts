import type { ExecResult, ResolvedCommandContext } from "just-bash/browser";
import { shellQuote } from "../../text/strings.ts";
import { latin1AsStrictText, latin1AsText } from "../latin1.ts";
import { lacksOption, type ShellSession } from "../session.ts";

export type { ExecResult };

export interface ToolCall {
  name: string;
  args: string[];
  shell: ResolvedCommandContext;
  session: ShellSession;
}

/** A command of the sandbox's shell. It may throw `Blocked`. */
export type Tool = (call: ToolCall) => ExecResult | Promise<ExecResult>;

export function result(exitCode: number, stdout = "", stderr = ""): ExecResult {
  return { exitCode, stdout, stderr, stdoutKind: "text" };
}

/** `stdout` has one character for each byte. */
export function bytesResult(exitCode: number, stdout: string, stderr = ""): ExecResult {
  // just-bash drops a leading byte order mark when it decodes bytes.
  const text = stdout.startsWith("\xEF\xBB\xBF") ? latin1AsStrictText(stdout) : undefined;
  if (text !== undefined) return result(exitCode, text, stderr);
  return { exitCode, stdout, stderr, stdoutKind: "bytes" };
}

/** Whether the check chose the C locale. Otherwise the tools behave as in C.UTF-8. */
export function usesBytes({ shell }: ToolCall): boolean {
  const { LC_ALL, LC_CTYPE, LANG } = shell.exportedEnv ?? {};
  return ["C", "POSIX"].includes(LC_ALL || LC_CTYPE || LANG || "");
}

/** Reading standard input consumes it, which matters inside a `while read` loop. */
export function inputBytes({ shell }: ToolCall): string {
  return shell.stdin as unknown as string;
}

export function inputText(call: ToolCall): string {
  return latin1AsText(inputBytes(call));
}

/** Runs shell source as a child process would run: with the exported variables and nothing else. */
export function runSource(
  { shell }: ToolCall,
  source: string,
  input = "",
  variables = {},
): Promise<ExecResult> {
  const { cwd } = shell;
  const env = { ...shell.exportedEnv, ...variables };
  // just-bash does not pass on to a further child what it was given.
  const names = Object.keys(env).filter((name) => /^[A-Za-z_]\w*$/.test(name));
  return shell.exec!(`export ${names.join(" ")} PWD; ${source}`, {
    cwd,
    env,
    replaceEnv: true,
    stdin: input,
    stdinKind: "bytes",
    signal: shell.signal,
  });
}

export function runWords(call: ToolCall, words: readonly string[], input = ""): Promise<ExecResult> {
  return runSource(call, words.map(shellQuote).join(" "), input);
}

/** Gathers what several commands print. */
export class Output {
  stdout = "";
  stderr = "";

  add({ stdout, stderr }: ExecResult): void {
    this.stdout += stdout;
    this.stderr += stderr;
  }
}

export interface OptionTable {
  /** The letters of the options that take no value. */
  flags: string;
  /** The letters of those that take one. */
  valued: string;
  /** Long names; a letter maps one to its short form. A final `=` says that it takes a value. */
  long: Readonly<Record<string, string>>;
  /** If true, the first operand ends the options. */
  inOrder?: boolean;
}

export class UnknownOption extends Error {}

/** GNU's option syntax. Each option is given as its letter, or its long name if it has none. */
export function parseOptions(
  args: readonly string[],
  table: OptionTable,
): { options: [string, string][]; operands: string[] } {
  const options: [string, string][] = [];
  const operands: string[] = [];
  const rest = args.toReversed();
  const valueOf = (option: string): string => {
    if (rest.length === 0) throw new UnknownOption(`${option} without a value`);
    return rest.pop()!;
  };
  while (rest.length > 0) {
    const arg = rest.pop()!;
    if (arg === "--") break;
    if (!/^-./s.test(arg)) {
      operands.push(arg);
      if (table.inOrder) break;
    } else if (arg.startsWith("--")) {
      const [, name = "", value] = /^--([^=]*)(?:=(.*))?$/s.exec(arg)!;
      const known = [name, `${name}=`].find((key) => Object.hasOwn(table.long, key));
      if (known === undefined) throw new UnknownOption(`--${name}`);
      options.push([table.long[known] || name, value ?? (known.endsWith("=") ? valueOf(arg) : "")]);
    } else {
      for (let at = 1; at < arg.length; at++) {
        const letter = arg[at]!;
        if (!table.flags.includes(letter) && !table.valued.includes(letter)) {
          throw new UnknownOption(`-${letter}`);
        }
        options.push([letter, table.valued.includes(letter) ? arg.slice(at + 1) || valueOf(arg) : ""]);
        if (table.valued.includes(letter)) break;
      }
    }
  }
  return { options, operands: [...operands, ...rest.reverse()] };
}

export function parseOrBlock({ name, args }: ToolCall, table: OptionTable): ReturnType<typeof parseOptions> {
  try {
    return parseOptions(args, table);
  } catch (error) {
    throw error instanceof UnknownOption ? lacksOption(name, error.message) : error;
  }
}
