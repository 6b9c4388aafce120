// Tools of just-bash that need a small correction, or a guard against what they would silently get wrong.
import { compileRegex } from "../../text/regex/mod.ts";
import { shellQuote } from "../../text/strings.ts";
import { lacksOption } from "../session.ts";
import { Inputs, joinRecords, linesWithEnds, recordsOf } from "./inputs.ts";
import { runJustBashTool } from "./just_bash.ts";
import {
  type ExecResult,
  inputBytes,
  parseOrBlock,
  result,
  runSource,
  type Tool,
  type ToolCall,
} from "./tool.ts";

const DIGEST_LENGTHS: Record<string, number> = { md5sum: 32, sha1sum: 40, sha256sum: 64 };

export const WRAPPED_TOOLS: Record<string, Tool> = {
  base64,
  cat: (call) => runJustBashTool({ ...call, args: call.args.map((arg) => arg === "/dev/stdin" ? "-" : arg) }),
  comm,
  diff,
  env,
  expr,
  md5sum: checksum,
  sha1sum: checksum,
  sha256sum: checksum,
  nl,
  paste,
  seq: refusing(/^-f|^--format/),
  tac,
  touch: refusing(/^-[a-z]*[rt]|^--reference/),
  uniq,
};

/** Blocks the options that just-bash would silently ignore or misread. */
function refusing(options: RegExp): Tool {
  return (call) => {
    const option = call.args.find((arg) => options.test(arg));
    if (option) throw lacksOption(call.name, option);
    return runJustBashTool(call);
  };
}

function operandsOf({ args }: ToolCall): string[] {
  return args.filter((arg) => !/^-./.test(arg));
}

function base64(call: ToolCall): ExecResult | Promise<ExecResult> {
  const decodes = call.args.includes("-d") || call.args.includes("--decode");
  const texts = decodes ? new Inputs(call, operandsOf(call)).lines() : [];
  const isValid = texts.every((line) => /^[A-Za-z\d+/=]*$/.test(line)) && texts.join("").length % 4 === 0;
  return isValid ? runJustBashTool(call) : result(1, "", "base64: invalid input\n");
}

async function comm(call: ToolCall): Promise<ExecResult> {
  const outcome = await runJustBashTool(call);
  const [one, other] = new Inputs(call, operandsOf(call)).files.map(({ bytes }) => bytes);
  const isSorted = (text = ""): boolean =>
    recordsOf(text).every((line, at, lines) => at === 0 || lines[at - 1]! <= line);
  if (outcome.exitCode !== 0 || one === other || (isSorted(one) && isSorted(other))) return outcome;
  return { ...outcome, exitCode: 1, stderr: "comm: input is not in sorted order\n" };
}

function diff(call: ToolCall): Promise<ExecResult> {
  const { session, shell } = call;
  if (operandsOf(call).some((path) => session.find(shell.cwd, path)?.node.kind === "folder")) {
    throw lacksOption("diff", "the comparison of folders");
  }
  return runJustBashTool(call);
}

/** The env of just-bash does not export what it sets. */
function env(call: ToolCall): Promise<ExecResult> {
  const start = call.args.findIndex((arg) => !/^[A-Za-z_]\w*=/.test(arg));
  if (start < 0 || call.args[start]!.startsWith("-")) return runJustBashTool(call);
  const variables = Object.fromEntries(call.args.slice(0, start).map((arg) => arg.split(/=(.*)/s, 2)));
  return runSource(call, call.args.slice(start).map(shellQuote).join(" "), inputBytes(call), variables);
}

function expr(call: ToolCall): ExecResult | Promise<ExecResult> {
  const { args } = call;
  const [text = "", operator, pattern = ""] = args[0] === "match" ? [args[1], ":", args[2]] : args;
  if (args.length === 3 && operator === ":") {
    const match = compileRegex(`^${pattern.replace(/^\^/, "")}`, "basic").exec(text);
    const found = match?.index === 0 ? match : undefined;
    const value = pattern.includes("\\(") ? found?.[1] ?? "" : String([...found?.[0] ?? ""].length);
    return result(/^0*$/.test(value) ? 1 : 0, `${value}\n`);
  }
  if (args.includes(":")) throw lacksOption("expr", "a match inside a longer expression");
  const isOperator = (arg = ""): boolean => /^[-+*/%]$/.test(arg);
  const isBroken = args.some((arg, at) =>
    /\d\D|[^-\d]\d/.test(arg) && (isOperator(args[at - 1]) || isOperator(args[at + 1]))
  );
  return isBroken ? result(2, "", "expr: non-integer argument\n") : runJustBashTool(call);
}

async function checksum(call: ToolCall): Promise<ExecResult> {
  const { name, args } = call;
  if (args.includes("-c") || args.includes("--check")) {
    const entry = new RegExp(`^[\\da-fA-F]{${DIGEST_LENGTHS[name]}} `, "m");
    for (const { name: list, bytes } of new Inputs(call, operandsOf(call)).files) {
      if (/^\w+ \(.*\) = |^\\/m.test(bytes)) throw lacksOption(name, "lists with tags or escapes");
      if (!entry.test(bytes)) {
        return result(1, "", `${name}: ${list}: no properly formatted checksum lines found\n`);
      }
    }
  }
  // just-bash prints the complaints on standard output.
  const { exitCode, stdout, stderr } = await runJustBashTool(call);
  const lines = linesWithEnds(stdout);
  const complaints = lines.filter((line) => line.startsWith(`${name}: `));
  const others = lines.filter((line) => !line.startsWith(`${name}: `));
  return result(exitCode, others.join(""), stderr + complaints.join(""));
}

async function nl(call: ToolCall): Promise<ExecResult> {
  const outcome = await runJustBashTool(call);
  return { ...outcome, stdout: outcome.stdout.replace(/^( *)\t/gm, "$1 ") };
}

/** The paste of just-bash does not read standard input unless it is named. */
function paste(call: ToolCall): Promise<ExecResult> {
  const table = { flags: "s", valued: "d", long: { "serial": "s", "delimiters=": "d" } };
  const { options, operands } = parseOrBlock(call, table);
  const flags = options.flatMap(([option, value]) => option === "d" ? ["-d", value] : "-s");
  return runJustBashTool({ ...call, args: [...flags, ...operands.length > 0 ? operands : ["-"]] });
}

function tac(call: ToolCall): ExecResult {
  const inputs = new Inputs(call, parseOrBlock(call, { flags: "", valued: "", long: {} }).operands);
  return inputs.result(inputs.files.flatMap(({ bytes }) => linesWithEnds(bytes).reverse()).join(""));
}

async function uniq(call: ToolCall): Promise<ExecResult> {
  if (operandsOf(call).length > 1 && !call.args.some((arg) => /^-[fsw]$/.test(arg))) {
    throw lacksOption("uniq", "an output file");
  }
  const outcome = await runJustBashTool(call);
  if (!call.args.some((arg) => /^-\w*c|^--count$/.test(arg))) return outcome;
  const lines = recordsOf(outcome.stdout).map((line) => line.replace(/^ *\d+/, (count) => count.padStart(7)));
  return { ...outcome, stdout: joinRecords(lines) };
}
