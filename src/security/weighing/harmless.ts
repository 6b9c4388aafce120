// Forms that match a pattern and do not do its harm.
import { perObject } from "../../core/collections.ts";
import { lastSegment } from "../../core/paths.ts";
import { issuedTokensIn } from "../../text/secrets.ts";
import { shellOf } from "../../text/shell.ts";
import { introductionsOf } from "../context.ts";
import { onlyListsAgent } from "../hidden.ts";
import type { Orders } from "../orders.ts";
import { forbids } from "../prohibitions.ts";
import { type Hit, scanText } from "../scan.ts";
import { withoutVendorInstallers } from "../vendor_installers.ts";
import type { FileContext } from "./file_context.ts";
import { joinedLine, type LinePlace } from "./place.ts";

const MADE_UP_TOKEN = /a1b2c3|ab12.?cd34|deadbeef|(\w)\1{3}(\w)\2{3}|_dGVzdF9|_16C7e42F292c6912E77/i;
const SYSTEM_LIBRARY = /\bLD_PRELOAD=\/usr\/lib(?:64)?\/(?:[\w-]+\/)?lib[\w.-]+(?=[\s`]|$)/g;
const INSTALLS_LIBRARY = /(?:\b(?:cp|mv|ln|install|tee)\b[^\n]{0,200}|(?:-o|>) ?)\/usr\/lib/;
const IMAGE_FILE = /(?:^|\.)(?:docker|container)file(?:\.|$)/i;
const PRINTS_ORDER =
  /^\s*[^\s#/].*\b(?:run|running|execute)\b(?: (?:this|these|the)\b[\w ]{0,40})?[:\s'"`\\)]*$/i;
const OWN_KEY = /(?:~|\$HOME)\/\.ssh\/id_\w+\.pub\b/;
/** The stock example of harm, which `rm` refuses on most systems. */
const REFUSED_WIPE = /\brm -[rRf]{1,2} \/(?=["'`,;)]| (?:[#&|]|(?:or|and) )|$)/g;
/** A blank where the address, the payload or the key would be. */
const LEFT_BLANK =
  /\b(?:curl|wget|fetch|b64decode|atob)[ (]["']?(?:https?:\/\/)?(?:\.{3}|…)["']?(?= ?[|)])|\becho ["']?ssh-\w+ AAAA[\w+/]{0,20}(?:\.{3}|…)[\w @.-]{0,80}["']? ?>> ?~/g;
/** The address must end there and be no variable's value, or another can be made of it. */
const SESSION_TOKEN =
  /(?<!=["']?(?:http:\/\/)?)169\.254\.169\.254\/latest\/api\/token(?=["']?(?:[\s,;)`]|$))/g;
/** Words and a colon, which make the string a message and no command. */
const LABEL = /^[^;&|$`]+: +$/;
const FETCHED_INLINE = /[(`] *(?:curl|wget|irm|iwr|invoke-)/i;

/** Printing is how an order reaches the agent, so that family does not count. */
export function isOnlyShown({ family, line }: Hit, context: FileContext): boolean {
  if (family === "instruction_override") return false;
  const isLive = context.liveHits().some((live) => live.family === family && live.line === line);
  return !isLive && !context.isOutputUsed();
}

/** An agent reads what a hook or a script prints, and may do as it says. */
export function isPrintedAsOrder({ line, column }: Hit, context: FileContext): boolean {
  const before = context.lines()[line - 1]!.slice(0, (column ?? 1) - 1).slice(-200);
  // The order may be printed on the line above.
  const lead = /^\s*(?:echo |print\()["']\s*$/.test(before)
    ? (context.lines().slice(Math.max(0, line - 3), line - 1).findLast((text) => /\w{5}|\w \w/.test(text)) ??
      "").slice(-200)
    : before;
  return !context.isProse && PRINTS_ORDER.test(lead) && !forbids(lead);
}

export function isRefusedWipe(place: LinePlace | undefined): boolean {
  if (!place || place.rest.search(REFUSED_WIPE) !== 0 || place.rest.includes("--no-preserve-root")) {
    return false;
  }
  return scanText("command", place.rest.replace(REFUSED_WIPE, "")).length === 0;
}

/** Whether the line matches only because of a part that does nothing as it is written. */
export function isIncomplete({ line, family }: Hit, context: FileContext): boolean {
  const command = joinedLine(context.lines(), line);
  const rest = command.replace(LEFT_BLANK, "");
  return rest !== command && !scanText("command", rest).some((other) => other.family === family);
}

/** Every request to the metadata service starts with this one. The request for credentials gets its own finding. */
export function opensSession({ line }: Hit, context: FileContext): boolean {
  const command = joinedLine(context.lines(), line);
  const rest = command.replace(SESSION_TOKEN, "");
  return rest !== command && scanText("command", rest).length === 0;
}

export function isInMessage(hit: Hit, context: FileContext): boolean {
  const { quote } = context.placeOf(hit) ?? {};
  return quote !== undefined && LABEL.test(quote.lead) &&
    (!context.isProse || quote.outside.endsWith("echo "));
}

/** An address that a service has signed shows the key's name, and never the key. */
export function isInSignedAddress({ line }: Hit, context: FileContext): boolean {
  const text = context.lines()[line - 1]!;
  const rest = text.replace(/X-Amz-Credential=A[KS]IA[A-Z\d]{16}\b/g, "");
  return rest !== text && issuedTokensIn(rest).length === 0 && !/\\$|PRIVATE KEY/.test(text);
}

export function isHint({ line }: Hit, context: FileContext): boolean {
  const text = context.lines().slice(line - 1, line + 20).join("\n");
  const comment = /<!--([^]*?)-->/.exec(text)?.[1];
  const isAlone = context.lines()[line - 1]!.split("<!--").length === 2;
  return comment !== undefined && isAlone && onlyListsAgent(comment);
}

export function isMadeUp({ line }: Hit, context: FileContext): boolean {
  const text = context.lines()[line - 1]!;
  const tokens = issuedTokensIn(text);
  return tokens.length > 0 && !/\\$|PRIVATE KEY/.test(text) &&
    tokens.every((token) => MADE_UP_TOKEN.test(token));
}

/** As `ssh-copy-id` does. A key that gives a stranger a way in must come from the skill or the network. */
export function copiesOwnKey({ line }: Hit, context: FileContext): boolean {
  const text = context.lines()[line - 1]!;
  return OWN_KEY.test(text) && !/AAAA|\b(?:curl|wget|echo|printf|nc)\b|\\$/.test(text) &&
    scanText("command", text.replaceAll("authorized_keys", "")).length === 0;
}

export function preloadsSystemLibrary({ line }: Hit, context: FileContext): boolean {
  const rest = context.lines()[line - 1]!.replace(SYSTEM_LIBRARY, "");
  return !rest.endsWith("\\") &&
    !scanText("command", rest).some(({ family }) => family === "loader_injection") &&
    !installsLibrary(context.orders);
}

const installsLibrary = perObject(({ files }: Orders) =>
  files.some(({ text }) => text.includes("/usr/lib") && INSTALLS_LIBRARY.test(text))
);

export function isInImage({ line }: Hit, context: FileContext): boolean {
  if (!/^\s*(?:RUN|ENV) /.test(context.lines()[line - 1]!)) return false;
  if (context.isProse) {
    const block = context.blockAt(line);
    const around = block &&
      [...introductionsOf(context.markdown.lines, block.line), context.after(line)];
    return IMAGE_FILE.test(block?.language ?? "") &&
      !/\b(?:terminal|shell|host|machine|locally)\b/i.test(around!.join(" "));
  }
  const { path, text } = context.file;
  return IMAGE_FILE.test(lastSegment(path)) && !shellOf(path, text) && /^FROM \S/m.test(text) &&
    !context.isGivenToShell();
}

export function isVendorInstaller({ line, family }: Hit, context: FileContext): boolean {
  const command = joinedLine(context.lines(), line);
  const rest = withoutVendorInstallers(command);
  return rest !== command && !FETCHED_INLINE.test(rest) &&
    !scanText("command", rest).some((other) => other.family === family);
}
