// The line of shell that a hook runs.
import { snippet } from "../../text/secrets.ts";
import { readShell } from "../../text/shell.ts";
import type { RunText } from "./commands.ts";

/** With `args`, a hook is started without a shell. */
export function isShellCommand({ key, holder }: RunText): boolean {
  return key === "command" && holder.args === undefined && holder.shell !== "powershell";
}

export function syntaxFault(run: RunText): { message: string; hint: string } | undefined {
  const problem = isShellCommand(run) ? readShell(run.text)?.problem : undefined;
  return problem && {
    message: `The hook's command does not parse: ${snippet(problem.message, 120)}`,
    hint: "Move it into a script, where it needs less quoting, and check that with bash -n",
  };
}
