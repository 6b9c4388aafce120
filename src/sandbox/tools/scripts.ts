// Running shell scripts, and files named by their path. A script that is not there blocks the check.
import { posix } from "node:path";
import { shellQuote } from "../../text/strings.ts";
import { Blocked } from "../protocol.ts";
import { lacksOption } from "../session.ts";
import { syntaxProblem } from "../syntax.ts";
import { absolute } from "../view.ts";
import { runOutside } from "./outside.ts";
import {
  type ExecResult,
  inputBytes,
  inputText,
  result,
  runSource,
  runWords,
  type ToolCall,
} from "./tool.ts";

/** The variable that stands for `BASH_SOURCE`. */
export const SCRIPT_NAME = "__script";
const SHELL_SHEBANG = /^#![ \t]*(?:\S*\/env +)?(?:\S*\/)?(?:ba|da)?sh\b(.*)/;
const SYSTEM_PROGRAM = /^(?:\/usr(?:\/local)?)?\/bin\/([^/]+)$/;

export function readScript({ session, shell }: ToolCall, path: string): string {
  const node = session.find(shell.cwd, path)?.node;
  if (node?.kind === "file") return node.text();
  const skill = session.context.variables.CLAUDE_PLUGIN_ROOT!;
  const hint = path.startsWith("/")
    ? "Install the whole skill"
    : "Add it to the project; a skill's own script is ${CLAUDE_SKILL_DIR}/" + path.replace(/^\.\//, "");
  throw new Blocked(`the script ${path.replace(`${skill}/`, "")} is not there`, hint);
}

/** `bash` and `sh`. */
export function nestedShell(call: ToolCall): ExecResult | Promise<ExecResult> {
  const rest = [...call.args];
  const settings: string[] = [];
  let letters = "";
  while (/^-./.test(rest[0] ?? "")) {
    const option = rest.shift()!;
    if (option === "--") break;
    if (!/^-[ceunxo]+$/.test(option)) throw lacksOption(call.name, option);
    letters += option;
    settings.push(...option.match(/[eux]/g)?.map((letter) => `-${letter}`) ?? []);
    if (option.includes("o")) settings.push("-o", shellQuote(rest.shift() ?? ""));
  }
  const operand = rest.shift();
  const source = operand === undefined
    ? inputText(call)
    : letters.includes("c")
    ? operand
    : readScript(call, operand);
  const problem = syntaxProblem(source);
  if (letters.includes("n")) {
    return problem === undefined ? result(0) : result(2, "", `${call.name}: ${problem}\n`);
  }
  const name = (letters.includes("c") ? rest.shift() : operand) ?? call.name;
  if (problem !== undefined) {
    throw new Blocked(`${name} cannot be parsed: ${problem}`, `Mend it, or pass --allow-run ${call.name}`);
  }
  const setup = `${settings.length > 0 ? `set ${settings.join(" ")}; ` : ""}set -- ${
    rest.map(shellQuote).join(" ")
  }; `;
  const input = operand === undefined ? "" : inputBytes(call);
  const naming = operand === undefined || letters.includes("c") ? "" : `${SCRIPT_NAME}=${shellQuote(name)}; `;
  return runSource(call, setup + naming + source, input, { "0": name });
}

/** A command whose name is a path. */
export function launch(call: ToolCall): ExecResult | Promise<ExecResult> {
  const [path = "", ...args] = call.args;
  const { session, shell } = call;
  const full = posix.normalize(absolute(shell.cwd, path));
  if (path.includes("/") && session.context.allowed.includes(full)) {
    return runOutside({ ...call, name: full, args });
  }
  const name = path.includes("/") ? SYSTEM_PROGRAM.exec(path)?.[1] : path;
  if (name !== undefined) return runWords(call, [name, ...args], inputBytes(call));

  const source = readScript(call, path);
  if ((session.find(shell.cwd, path)!.node.info().mode & 0o111) === 0) {
    throw new Blocked(`the script ${path} is not executable`, "Run chmod +x on it, or start it with bash");
  }
  const shebang = SHELL_SHEBANG.exec(source);
  if (shebang || !/^#!|\0/.test(source.slice(0, 1000))) {
    return nestedShell({
      ...call,
      name: "bash",
      args: [...shebang?.[1]?.match(/\S+/g) ?? [], path, ...args],
    });
  }
  throw new Blocked(
    `it needs the program ${path}`,
    `Pass --allow-run ${session.view.shorten(full)} if you trust it`,
  );
}
