// The tools that take a path apart or resolve it.
import { posix } from "node:path";
import { lacksOption } from "../session.ts";
import { absolute } from "../view.ts";
import { joinRecords } from "./inputs.ts";
import { runJustBashTool } from "./just_bash.ts";
import { type ExecResult, parseOrBlock, result, type ToolCall } from "./tool.ts";

export function basename(call: ToolCall): ExecResult | Promise<ExecResult> {
  const { args } = call;
  if (args.length > 2 && !args.some((arg) => arg.startsWith("-"))) {
    return result(1, "", `basename: extra operand '${args[2]}'\n`);
  }
  return args[0] === "/" ? result(0, "/\n") : runJustBashTool(call);
}

export function dirname(call: ToolCall): ExecResult {
  const { operands } = parseOrBlock(call, { flags: "", valued: "", long: {} });
  if (operands.length === 0) return result(1, "", "dirname: missing operand\n");
  return result(0, joinRecords(operands.map((path) => posix.dirname(path).replace(/(?<=.)\/+$/, ""))));
}

export function readlink(call: ToolCall): ExecResult | Promise<ExecResult> {
  const [option, path, ...others] = call.args;
  if (option !== "-f" || path === undefined || others.length > 0) return runJustBashTool(call);
  const resolved = resolvedPath(call, path);
  return resolved === undefined ? result(1) : result(0, `${resolved}\n`);
}

export function realpath(call: ToolCall): ExecResult {
  const { args } = call;
  const option = args.find((arg) => arg.startsWith("-"));
  if (option) throw lacksOption("realpath", option);
  const paths = args.map((arg) => resolvedPath(call, arg));
  return result(paths.includes(undefined) ? 1 : 0, paths.map((path) => path ? `${path}\n` : "").join(""));
}

/** All but the last name of the path must exist, as for `realpath`. */
function resolvedPath({ session, shell }: ToolCall, path: string): string | undefined {
  const found = session.find(shell.cwd, path)?.path;
  if (found !== undefined || path === "") return found;
  const missing = session.view.find(absolute(shell.cwd, path), true);
  return missing && "path" in missing ? missing.path : undefined;
}
