// Handles the options and files of GNU sed. The sed of just-bash ends ranges early and reads regexes in another dialect.
import { latin1AsStrictText, latin1AsText, textAsLatin1 } from "../latin1.ts";
import { lacksOption } from "../session.ts";
import { Inputs, recordsOf } from "./inputs.ts";
import { SedRun, type SedSettings } from "./sed_run.ts";
import { SedScript } from "./sed_script.ts";
import { type ExecResult, type OptionTable, parseOrBlock, result, type ToolCall, usesBytes } from "./tool.ts";

const OPTIONS: OptionTable = {
  flags: "nErsiuz",
  valued: "ef",
  long: {
    "expression=": "e",
    "file=": "f",
    "in-place": "i",
    "null-data": "z",
    "quiet": "n",
    "regexp-extended": "E",
    "separate": "s",
    "silent": "n",
  },
};
const TROUBLE = 2;

export async function sed(call: ToolCall): Promise<ExecResult> {
  const backup = call.args.find((arg) => arg.startsWith("-i."));
  const args = call.args.map((arg) => arg === backup ? "-i" : arg);
  const { options, operands } = parseOrBlock({ ...call, args }, OPTIONS);
  const flags = options.map(([option]) => option).join("");
  const hasOptionScript = /[ef]/.test(flags);
  if (!hasOptionScript && operands.length === 0) return result(1, "", "sed: no script is given\n");
  const inputs = new Inputs(call, operands.slice(hasOptionScript ? 0 : 1));
  // Text that is not UTF-8 would not come out as it went in.
  const inBytes = usesBytes(call) ||
    inputs.files.some(({ bytes }) => latin1AsStrictText(bytes) === undefined);
  const decode = (bytes: string): string => inBytes ? bytes : latin1AsText(bytes);
  const encode = (text: string): string => inBytes ? text : textAsLatin1(text);
  const readFile = (path: string): string => decode(new Inputs(call, [path]).files[0]?.bytes ?? "");

  const pieces = options.filter(([option]) => option === "e" || option === "f").map(([option, value]) => {
    const piece = option === "e" ? decode(textAsLatin1(value)) : readFile(value);
    if (option === "f" && piece === "") throw lacksOption("sed", `a script in ${value}`);
    return piece;
  });
  const source = hasOptionScript ? pieces.join("\n") : decode(textAsLatin1(operands[0] ?? ""));
  const { commands } = new SedScript(source, /[Er]/.test(flags), inBytes);
  const end = flags.includes("z") ? "\0" : "\n";
  const quiet = flags.includes("n") || /^#n(?:\n|$)/.test(source);
  const settings: SedSettings = { commands, quiet, end, readFile };

  const groups = /[is]/.test(flags) ? inputs.files.map((file) => [file]) : [inputs.files];
  const { fs, cwd } = call.shell;
  let stdout = "";
  for (const files of groups) {
    const lines = files.flatMap(({ bytes }) => recordsOf(decode(bytes), end));
    const run = new SedRun(settings, lines, !files.findLast(({ bytes }) => bytes)?.bytes.endsWith(end));
    const output = encode(run.output);
    const path = fs.resolvePath(cwd, files[0]?.name ?? "");
    if (backup) await fs.cp(path, path + backup.slice("-i".length));
    if (flags.includes("i")) await fs.writeFile(path, output, "binary");
    else stdout += output;
    if (run.status) return { ...inputs.result(stdout), exitCode: run.status };
    if (run.status === 0) break;
  }
  return inputs.result(stdout, TROUBLE);
}
