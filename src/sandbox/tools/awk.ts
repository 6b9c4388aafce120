// awk's command line. The program runs in just-bash, after `awk_program.ts` has corrected it.
import { lacksOption } from "../session.ts";
import { correctedProgram } from "./awk_program.ts";
import { Inputs } from "./inputs.ts";
import { runJustBashTool } from "./just_bash.ts";
import { type ExecResult, parseOrBlock, type ToolCall } from "./tool.ts";

const TROUBLE = 2;
/** just-bash ignores these after -v, so the program sets them. */
const SEPARATOR = /^(FS|OFS|ORS|RS|OFMT|SUBSEP|IGNORECASE|FPAT|FIELDWIDTHS|CONVFMT)=(.*)/s;

export async function awk(call: ToolCall): Promise<ExecResult> {
  const { session, shell } = call;
  const { options, operands } = parseOrBlock(call, { flags: "", valued: "Fvf", long: {}, inOrder: true });
  const scripts = options.filter(([option]) => option === "f").map(([, path]) => {
    const node = session.find(shell.cwd, path)?.node;
    if (!node) throw lacksOption("awk", `a program in ${path}`);
    return node.text();
  });
  const program = scripts.length > 0 ? scripts.join("\n") : operands.shift() ?? "";
  const assignments = options.filter(([option]) => option !== "f").map(([option, value]) =>
    option === "F" ? `FS=${value}` : value
  );
  const start = assignments.flatMap((assignment) => {
    const [, name, value = ""] = SEPARATOR.exec(assignment) ?? [];
    const text = value.replace(
      /\\.|["\n\\]/gs,
      (sign) => sign.length > 1 ? sign : JSON.stringify(sign).slice(1, -1),
    );
    return name ? `BEGIN { ${name} = "${text}" }\n` : [];
  });
  const variables = assignments.filter((assignment) => !SEPARATOR.test(assignment));

  const files = operands.length === 1 && ["-", "/dev/stdin"].includes(operands[0]!) ? [] : operands;
  const odd = files.find((name) =>
    /^(?:\w+=|-$|\/dev\/stdin$)/.test(name) || session.find(shell.cwd, name)?.node.kind === "folder"
  );
  if (odd !== undefined) throw lacksOption("awk", `the operand ${odd}, which is no plain file`);
  const usesFields = /NF|\$(?!0)/.test(program);
  const hasReturns = usesFields && new Inputs(call, files).files.some(({ bytes }) => bytes.includes("\r"));
  const corrected = correctedProgram(start.join("") + program, variables, hasReturns);
  const args = [...variables.flatMap((variable) => ["-v", variable]), corrected.source, ...files];
  const outcome = await runJustBashTool({ ...call, args }).catch((error) => {
    throw corrected.explain(error);
  });
  return outcome.stderr.includes("No such file") ? { ...outcome, exitCode: TROUBLE } : outcome;
}
