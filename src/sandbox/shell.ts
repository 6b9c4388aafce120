// Runs one command check in just-bash. Where a tool of just-bash differs from the real one, ours replaces it.
import { Bash, type Command, type CommandName, getCommandNames } from "just-bash/browser";
import { messageOf } from "../core/errors.ts";
import { normalizeNewlines } from "../text/decode.ts";
import { compileRegex, describePatternError, searchLines } from "../text/regex/mod.ts";
import { snippet } from "../text/secrets.ts";
import { head } from "../text/strings.ts";
import { Blocked, type ShellReport, type ShellTask } from "./protocol.ts";
import { Router } from "./routing.ts";
import { shellLacks, type ShellSession } from "./session.ts";
import { shellFileSystem } from "./shell_fs.ts";
import { commandLine, type Script, simpleCommands, syntaxProblem } from "./syntax.ts";
import { awk } from "./tools/awk.ts";
import { cut } from "./tools/cut.ts";
import { date } from "./tools/date.ts";
import { echo, printf } from "./tools/echo_printf.ts";
import { find } from "./tools/find.ts";
import { grep } from "./tools/grep.ts";
import { headOrTail } from "./tools/head_tail.ts";
import { jq } from "./tools/jq.ts";
import { runJustBashTool } from "./tools/just_bash.ts";
import { WRAPPED_TOOLS } from "./tools/just_bash_wrappers.ts";
import { od } from "./tools/od.ts";
import { gh, git, runOutside } from "./tools/outside.ts";
import { basename, dirname, readlink, realpath } from "./tools/paths.ts";
import { nestedShell } from "./tools/scripts.ts";
import { sed } from "./tools/sed.ts";
import { sort } from "./tools/sort.ts";
import { ls, stat } from "./tools/stat_ls.ts";
import { type ExecResult, result, type Tool, type ToolCall } from "./tools/tool.ts";
import { tr } from "./tools/tr.ts";
import { xargs } from "./tools/xargs.ts";
import { TEMPORARY_FOLDER } from "./view.ts";

/**
 * These tools of just-bash report made-up facts about the machine, or differ too much from the real ones. A
 * check that needs one must be allowed to run the real program.
 */
const NOT_BUILT_IN = [
  "rg",
  "file",
  "html-to-markdown",
  "hostname",
  "whoami",
  "tree",
  "du",
  "gzip",
  "gunzip",
  "zcat",
];
const JUST_BASH_TOOLS = getCommandNames().filter((name) => !NOT_BUILT_IN.includes(name)) as CommandName[];

const OWN_TOOLS: Record<string, Tool> = {
  ...WRAPPED_TOOLS,
  awk,
  cut,
  date,
  head: headOrTail,
  tail: headOrTail,
  ls,
  od,
  sed,
  sort,
  stat,
  tr,
  grep,
  egrep: grep,
  fgrep: grep,
  find,
  xargs,
  jq,
  git,
  gh,
  bash: nestedShell,
  sh: nestedShell,
  trap,
  basename,
  dirname,
  readlink,
  realpath,
  echo,
  printf,
};

const MAX_BYTES = 32 << 20;
/** Commands and loops are limited by time and not by count, so that a check on a large project can finish. */
const UNLIMITED = 1e9;
const LIMITS = {
  maxOutputSize: MAX_BYTES,
  maxStringLength: MAX_BYTES,
  maxCommandCount: UNLIMITED,
  maxLoopIterations: UNLIMITED,
  maxAwkIterations: UNLIMITED,
  maxSedIterations: UNLIMITED,
  maxWorkUnits: UNLIMITED,
};
/** These go down a whole tree, and must not follow symlinks on the way. */
const WALKS_TREE = /^shopt .*globstar|^ls .*-(?:\w*R|-recursive)/;
const LONGEST_KEPT_OUTPUT = 256_000;

export async function runShell(session: ShellSession, { script, expected }: ShellTask): Promise<ShellReport> {
  const source = normalizeNewlines(script);
  const problem = syntaxProblem(source);
  if (problem !== undefined) {
    throw new Blocked(`the command cannot be parsed: ${snippet(problem, 160)}`, "Mend the checkpoint");
  }
  const wanted = expected === undefined ? undefined : compileRegex(expected, "pcre");
  const { exitCode: code, stdout, stderr } = await openShell(session)
    .exec(source, { rawScript: true, signal: session.stop.signal })
    .catch((error) => result(126, "", messageOf(error)));
  const obstacle = session.obstacle ?? failureOfShell(code, stderr) ?? missedUnsetVariable(code, stderr);
  if (obstacle) throw new Blocked(obstacle.reason, obstacle.hint);
  return {
    code,
    stdout: head(stdout, LONGEST_KEPT_OUTPUT),
    stderr: head(stderr, LONGEST_KEPT_OUTPUT),
    isCut: Math.max(stdout.length, stderr.length) > LONGEST_KEPT_OUTPUT,
    foundNoFile: session.foundNoFile,
    matchesExpected: wanted && searchLines(wanted, normalizeNewlines(stdout) || "\n") !== undefined,
    // Those that void a pass come first, so that the cut never drops them all.
    mistakes: session.mistakes.toSorted((a, b) => Number(b.invalidatesPass) - Number(a.invalidatesPass))
      .slice(0, 20),
  };
}

/** Status 126 or 127 with an error message means that the shell failed, and not the command. */
function failureOfShell(code: number, stderr: string): Blocked | undefined {
  if ((code !== 126 && code !== 127) || stderr.trim() === "") return undefined;
  const errorText = snippet(stderr.trim().split("\n").at(-1)!.replace(/, increase .*/, ""), 160);
  return new Blocked(`the shell gave up: ${errorText}`, "Make the command do or print less");
}

/** Under `set -u` an unset variable ends Bash, but inside a block or a function just-bash carries on. */
function missedUnsetVariable(code: number, stderr: string): Blocked | undefined {
  const name = /^(?:bash: conditional expression: )?(\w+): unbound variable$/m.exec(stderr)?.[1];
  return code === 0 && name ? shellLacks(`the error of set -u for ${snippet(name)}`) : undefined;
}

function openShell(session: ShellSession): Bash {
  const { allowed, variables } = session.context;
  let walksTree = false;
  const router = new Router((script) => {
    walksTree ||= simpleCommands(script).some((command) => WALKS_TREE.test(commandLine(command)));
  });
  const tools = new Map<string, Tool>([
    ...JUST_BASH_TOOLS.map((name) => [name, runJustBashTool] as const),
    ...Object.entries({ ...OWN_TOOLS, ...router.tools }),
    ...allowed.filter((name) => !name.includes("/")).map((name) =>
      [name, (call: ToolCall) => runOutside(call)] as const
    ),
  ]);
  // The sandbox cannot tell whether a program is installed, so asking for one blocks the check, as running it
  // does.
  const hasProgram = (name: string): boolean => {
    if (tools.has(name)) return true;
    session.block(
      new Blocked(
        `it needs the program ${snippet(name)}`,
        `Pass --allow-run ${snippet(name)} if you trust it`,
      ),
    );
    return false;
  };
  const bash = new Bash({
    commands: JUST_BASH_TOOLS,
    fs: shellFileSystem(session, hasProgram, () => !walksTree),
    cwd: session.view.project,
    env: { HOME: "/home/check", TMPDIR: TEMPORARY_FOLDER, ...variables },
    executionLimits: LIMITS,
    defenseInDepth: false,
    customCommands: [...tools].map(([name, tool]) => commandOf(name, tool, session)),
  });
  bash.registerTransformPlugin({
    name: "route",
    transform({ ast }): { ast: Script } {
      session.watch(() => router.route(ast));
      return { ast };
    },
  });
  // `command -v` looks in this private table and never at the file system. A test checks that the pinned
  // version of just-bash still does so.
  const { commands } = bash as unknown as { commands: Map<string, unknown> };
  commands.has = hasProgram;
  return bash;
}

function commandOf(name: string, tool: Tool, session: ShellSession): Command {
  return {
    name,
    async execute(args, shell): Promise<ExecResult> {
      try {
        return await tool({ name, args, shell, session });
      } catch (error) {
        const reason = describePatternError(error) ??
          `${name} gave up: ${snippet(messageOf(error).replace(/, increase .*/, ""), 160)}`;
        session.block(error instanceof Blocked ? error : new Blocked(reason, "Simplify the command"));
        return result(126);
      }
    },
  };
}

/** Scripts use `trap` to remove their temporary files. That can be ignored, since the sandbox discards them. */
function trap({ args: [handler = ""] }: ToolCall): ExecResult {
  if (/^(?:-|rm [^;&|\n]*|)$/.test(handler)) return result(0);
  throw new Blocked(
    "the built-in shell lacks trap, except to remove files",
    "Do without it, or pass --allow-run bash",
  );
}
