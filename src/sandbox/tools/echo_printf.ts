// The echo and printf of just-bash, with escapes for bytes above 127.
import { textAsLatin1 } from "../latin1.ts";
import { withHighBytes, withHighBytesDecoded } from "./escapes.ts";
import { runJustBashTool } from "./just_bash.ts";
import { bytesResult, type ExecResult, type ToolCall } from "./tool.ts";

export function echo(call: ToolCall): Promise<ExecResult> {
  return printEscaped(call, () => /^-n?e/.test(call.args[0] ?? ""));
}

export function printf(call: ToolCall): Promise<ExecResult> {
  const { args } = call;
  if (args[0] === "-v") {
    return runJustBashTool({ ...call, args: args.with(2, withHighBytesDecoded("printf", args[2] ?? "")) });
  }
  const format = args[0] === "--" ? 1 : 0;
  return printEscaped(call, (at) => at === format || (at > format && args[format]!.includes("%b")));
}

/** just-bash prints the escape for a byte above 127 as a character, or not at all. */
async function printEscaped(call: ToolCall, hasEscapes: (at: number) => boolean): Promise<ExecResult> {
  if (!call.args.some((arg, at) => hasEscapes(at) && withHighBytes(arg) !== arg)) {
    return await runJustBashTool(call);
  }
  const args = call.args.map(textAsLatin1).map((arg, at) => hasEscapes(at) ? withHighBytes(arg) : arg);
  const { exitCode, stdout, stderr } = await runJustBashTool({ ...call, args });
  return bytesResult(exitCode, stdout, stderr);
}
