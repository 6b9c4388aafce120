// Runs a tool of just-bash, and blocks the check if the tool says that it lacks something.
import { snippet } from "../../text/secrets.ts";
import { lacksOption } from "../session.ts";
import { bytesResult, type ExecResult, type ToolCall } from "./tool.ts";

const LIMIT_REACHED = /executionLimits|limit exceeded|(?:size|depth|deadline) exceeded|exceeded [^\n]*limit/;
const UNSUPPORTED_FEATURE =
  /(?:unrecognized|invalid|unknown) option.*|invalid date format.*|.*(?:not supported|unsupported|not implemented).*/i;

export async function runJustBashTool({ name, args, shell }: ToolCall): Promise<ExecResult> {
  const outcome = await shell.origCommand!(args);
  const own = outcome.stderr.split("\n").filter((line) =>
    line.startsWith(`${name}: `) && !/No such file|directory|can't read/.test(line)
  );
  const gap = own.find((line) =>
    UNSUPPORTED_FEATURE.test(line) || LIMIT_REACHED.test(line) || name === "awk"
  );
  if (outcome.exitCode !== 0 && gap !== undefined) {
    throw lacksOption(name, `what this needs (${snippet(gap.slice(name.length + 2))})`);
  }
  const isBytes = outcome.stdoutKind === "bytes" || outcome.stdoutEncoding === "binary";
  return isBytes ? bytesResult(outcome.exitCode, outcome.stdout, outcome.stderr) : outcome;
}
