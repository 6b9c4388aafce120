// Makes `read` and `mapfile` decode UTF-8.
import { literalText, nodesOf, parseShell, replaceNode, type SimpleCommand, statementOf } from "../syntax.ts";
import { DECODE } from "../tools/inserted_commands.ts";
import { type OptionTable, parseOptions, UnknownOption } from "../tools/tool.ts";

const READ_OPTIONS: OptionTable = { flags: "ers", valued: "adinNptu", long: {} };

/** just-bash leaves each byte that it reads as a character, so a name such as café.txt would not be found. */
export function decodeAfterRead(command: SimpleCommand, isTested: boolean): void {
  const name = command.name && literalText(command.name);
  if (name !== "read" && name !== "mapfile" && name !== "readarray") return;
  const { options, operands } = readArguments(name, command) ?? { options: [], operands: ["$"] };
  const array = name === "read" ? new Map(options).get("a") : operands[0] ?? "MAPFILE";
  const names = array ? [array] : operands.length > 0 ? operands : ["REPLY"];
  if (!names.every((variable) => /^[A-Za-z_]\w*$/.test(variable))) return;
  const values = array ? `-a ${array} "\${${array}[@]}"` : names.join(" ");
  // Where the script tests the status, `&& :` keeps `set -e` from ending it.
  const onFailure = `${DECODE} $? ${values}${isTested ? " && :" : ""}`;
  // Most lines are ASCII, and a test for that is much faster than a call.
  const text = array ? `\${${array}[*]}` : names.map((variable) => `$${variable}`).join("");
  const onSuccess = `[[ "${text}" != *[^[:ascii:]]* ]] || ${DECODE} 0 ${values}`;
  const [both] = nodesOf("If", parseShell(`if :; then ${onSuccess}; else ${onFailure}; fi`));
  both!.clauses[0]!.condition = [statementOf({ ...command })];
  replaceNode(command, both!);
}

function readArguments(name: string, { args }: SimpleCommand): ReturnType<typeof parseOptions> | undefined {
  const table = name === "read" ? READ_OPTIONS : { flags: "t", valued: "dnOsuCc", long: {} };
  try {
    return parseOptions(args.map((word) => literalText(word) ?? "$"), table);
  } catch (error) {
    if (error instanceof UnknownOption) return undefined;
    throw error;
  }
}
