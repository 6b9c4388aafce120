// GNU tr, which works on bytes.
import { wildcardRegex } from "../../text/regex/mod.ts";
import { textAsLatin1 } from "../latin1.ts";
import { lacksOption } from "../session.ts";
import { CONTROL_ESCAPES } from "./escapes.ts";
import {
  bytesResult,
  type ExecResult,
  inputBytes,
  type OptionTable,
  parseOrBlock,
  result,
  type ToolCall,
} from "./tool.ts";

const OPTIONS: OptionTable = {
  flags: "cCds",
  valued: "",
  long: { "complement": "c", "delete": "d", "squeeze-repeats": "s" },
  inOrder: true,
};
const BYTES = Array.from({ length: 256 }, (_, code) => String.fromCharCode(code));
const MEMBER = String.raw`\\[0-7]{1,3}|\\[^]|[^]`;
const PIECE = new RegExp(String.raw`(\[:\w+:\])|(\[=.=\]|\[\\?.\*\d*\])|(${MEMBER})(?:-(${MEMBER}))?`, "g");

export function tr(call: ToolCall): ExecResult {
  const { options, operands } = parseOrBlock(call, OPTIONS);
  const flags = options.map(([option]) => option.toLowerCase());
  const deletes = flags.includes("d");
  const squeezes = flags.includes("s");
  const counts = deletes ? [squeezes ? 2 : 1] : squeezes ? [1, 2] : [2];
  const [listed, second] = operands.map(membersOf);
  if (!listed || !counts.includes(operands.length) || operands.some(hasReversedRange)) {
    return result(1, "", "tr: the sets do not fit the options, or a range is reversed\n");
  }
  if (!deletes && second?.length === 0 && listed.length > 0) {
    return result(1, "", "tr: the second set is empty\n");
  }
  const first = flags.includes("c") ? BYTES.filter((byte) => !listed.includes(byte)) : listed;
  const replacements = new Map(
    first.map((byte, at) => [byte, deletes ? "" : second?.[at] ?? second?.at(-1) ?? byte]),
  );
  const squeezed = new Set(squeezes ? second ?? first : []);
  const replaced = inputBytes(call).replace(/[^]/g, (byte) => replacements.get(byte) ?? byte);
  if (!squeezes) return bytesResult(0, replaced);
  return bytesResult(
    0,
    replaced.replace(/([^])\1+/g, (run, byte: string) => squeezed.has(byte) ? byte : run),
  );
}

function membersOf(set: string): string[] {
  return [...textAsLatin1(set).matchAll(PIECE)].flatMap(([, name, unsupported, from = "", to = from]) => {
    if (unsupported) throw lacksOption("tr", unsupported);
    if (!name) return BYTES.slice(codeOf(from), codeOf(to) + 1);
    const regex = wildcardRegex(`[${name}]`);
    return BYTES.slice(0, 128).filter((byte) => regex.test(byte));
  });
}

function hasReversedRange(set: string): boolean {
  return [...textAsLatin1(set).matchAll(PIECE)].some(([, , , from, to]) => to && codeOf(to) < codeOf(from!));
}

function codeOf(member: string): number {
  if (member.length === 1) return member.charCodeAt(0);
  const escaped = member.slice(1);
  return /^[0-7]/.test(escaped) ? parseInt(escaped, 8) : (CONTROL_ESCAPES[escaped] ?? escaped).charCodeAt(0);
}
