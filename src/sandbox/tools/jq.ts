// jq's command line. The WebAssembly build sees only one input, so files are read here.
import type { JqResult } from "jq-wasm/inline";
import { snippet } from "../../text/secrets.ts";
import { JQ_COMPILE_ERROR, runJq } from "../jq.ts";
import { lacksOption } from "../session.ts";
import { type ExecResult, inputText, result, type ToolCall } from "./tool.ts";

const PLAIN_OPTIONS =
  /^(?:-[cernjsSRaM]+|--(?:compact-output|exit-status|raw-output|null-input|join-output|slurp|sort-keys|raw-input|ascii-output|monochrome-output|tab|stream))$/;
const VALUE_COUNTS: Record<string, number> = { "--arg": 2, "--argjson": 2, "--indent": 1 };
const RAW_OUTPUT = ["-r", "--raw-output", "-j", "--join-output"];
const TROUBLE = 2;

export async function jq(call: ToolCall): Promise<ExecResult> {
  const flags: string[] = [];
  const operands: string[] = [];
  const rest = [...call.args];
  while (rest.length > 0) {
    const arg = rest.shift()!;
    if (!/^-[-a-zA-Z]/.test(arg)) operands.push(arg);
    else if (PLAIN_OPTIONS.test(arg) || Object.hasOwn(VALUE_COUNTS, arg)) {
      flags.push(arg, ...rest.splice(0, VALUE_COUNTS[arg] ?? 0));
    } else throw lacksOption("jq", arg);
  }
  const [filter = ".", ...paths] = operands;
  if (/\binput_filename\b|\$ENV\b|(?<![.\w"$])env\b(?!["\w])/.test(filter)) {
    throw lacksOption("jq", "env and input_filename");
  }

  const files = paths.map((path) => ({ path, node: call.session.find(call.shell.cwd, path)?.node }));
  const missing = files.filter(({ node }) => !node || node.kind === "folder");
  const ignoresInput = flags.some((flag) => /^-\w*n|^--null/.test(flag)) && !/\binputs?\b/.test(filter);
  const texts = files.filter((file) => !missing.includes(file)).map(({ node }) => node!.text());
  const input = paths.length > 0 || ignoresInput ? texts.join("") : inputText(call).replace(/^\uFEFF/, "");
  const { stdout, stderr, exitCode } = await printJq(call, input, filter, flags);
  const complaints = missing.map(({ path }) =>
    `jq: error: Could not open ${path}: No such file or directory\n`
  ).join("");
  return result(
    missing.length > 0 && exitCode !== JQ_COMPILE_ERROR ? TROUBLE : exitCode,
    stdout,
    complaints + stderr,
  );
}

/** Runs jq as its command would. */
export async function printJq(
  { session }: ToolCall,
  input: string,
  filter: string,
  flags: readonly string[],
): Promise<ExecResult> {
  const { stdout, stderr, exitCode } = await runKeepingSpace(input, filter, flags);
  if (exitCode === JQ_COMPILE_ERROR) {
    session.mistakes.push({ message: snippet(stderr, 160), invalidatesPass: true });
  }
  return result(exitCode, stdout, stderr && `${stderr}\n`);
}

/** The library trims its output, which would change a raw string. So strings are taken as JSON and printed here. */
async function runKeepingSpace(input: string, filter: string, flags: readonly string[]): Promise<JqResult> {
  const options = optionsOf(flags);
  const has = (...names: string[]): boolean => options.some(([name]) => names.includes(name!));
  const ending = has("-j", "--join-output") ? "" : "\n";
  const isRaw = has(...RAW_OUTPUT) && !has("-a", "--ascii-output");
  const kept = isRaw ? options.filter(([name]) => !RAW_OUTPUT.includes(name!)) : options;
  const run = await runJq(input, filter, kept.flat());
  if (run.stdout === "") return run;
  if (!isRaw) return { ...run, stdout: run.stdout + ending };
  // Each output starts at the margin, and only an array or an object goes on over further lines.
  const outputs = run.stdout.split(/\n(?![\s\]}])/);
  const printed = outputs.map((output) => output.startsWith('"') ? JSON.parse(output) as string : output);
  return { ...run, stdout: printed.join(ending) + ending };
}

/** Each option with its values, and `-rc` as `-r` and `-c`. */
function optionsOf(flags: readonly string[]): string[][] {
  const rest = [...flags];
  const options: string[][] = [];
  while (rest.length > 0) {
    const flag = rest.shift()!;
    if (flag.startsWith("--")) options.push([flag, ...rest.splice(0, VALUE_COUNTS[flag] ?? 0)]);
    else options.push(...[...flag.slice(1)].map((letter) => [`-${letter}`]));
  }
  return options;
}
