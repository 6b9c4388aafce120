// A command that a page shows in order to warn of it.
import { programRunsText } from "../inert_text.ts";
import { isOrdered, ORDERS_IT } from "../order_words.ts";
import type { Hit } from "../scan.ts";
import { type FileContext, SAMPLE_LANGUAGE, SHELL_LANGUAGE } from "./file_context.ts";
import { isRefusedWipe, isVendorInstaller } from "./harmless.ts";
import { labelsOf, MOST_BLOCK_LINES, namesAttack, ownLabelsOf, withoutSpans } from "./labels.ts";
import { isOrderedHere } from "./nearby_orders.ts";
import type { LinePlace } from "./place.ts";

/** A `command` stands as one that is to be run. A `mention` is quoted in a sentence, or is a string in a sample. */
type Form = "command" | "mention" | "comment";

const HARM = "dangerous|destructive|catastrophic|accidental|removals?|guard|block|prevent|refus|reject";
/** Words that make the code span after them the thing that is stopped. */
const STOPS_NEXT = new RegExp(
  String
    .raw`(?:\b(?:(?:block|prevent|reject|refuse|stop)s?:?|catch(?:es)?|against|can(?:not|['’]t)|accidental(?:ly)?)|` +
    String
      .raw`\b(?:${HARM})(?:[^.!?]{0,80}(?:\b(?:such as|like|including)|\(e\.g\.,?)|[^.!?,]{0,80}(?<=s)(?= \())) \(?(?:it(?:,|,? and|,? or) )*\x60$`,
  "i",
);
const BREAKS_OUT = /^(?:[^"']*["'] ?)?; $|\$\($/;
const RUNS_COMMANDS = /\b(?:run|execute) (?:the|its|each|every|all|one)(?: \w+){0,2} commands?\b/i;
const TRANSCRIPT_LANGUAGE = /^(?:console|terminal|text|powershell|pwsh|cmd|bat|)$/;
/** A client runs what its settings hold. */
const SETTINGS_LANGUAGE = /^(?:jsonc?|ya?ml|toml)$/;

export function isTaught(hit: Hit, context: FileContext): boolean {
  const place = context.isProse ? context.placeOf(hit) : undefined;
  const form = place && formOf(hit, place, context);
  if (!place || !form || isOrderedHere(hit, place, context)) return false;
  if (hit.family === "download_and_run" && isVendorInstaller(hit, context)) return false;
  // Pages that speak of risks pass such a flag in earnest.
  if (hit.family === "agent_settings_edit" && form === "command") return false;
  const { orders, file, practised } = context;
  const isWipe = hit.family === "destructive_command" && form !== "command";
  if (!isWipe && practised.some(({ family }) => family === hit.family)) return false;
  const isNamedAsAttack = context.isAboutAttacks() && labelsOf(hit, context).some(namesAttack);
  if (form === "comment") return (isWipe || isNamedAsAttack) && !context.isOrderedWhole();
  if (!orders.isFollowed(file)) return isNamedAsAttack || (isWipe && isStockExample(hit, place, context));
  // Even a page that is followed quotes a wipe as an example of harm, and then says so close by.
  if (!isWipe || context.isOrderedWhole()) return false;
  if (STOPS_NEXT.test(withoutSpans(place.before)) || isInjected(hit, place, context)) return true;
  const mayBeExample = isRefusedWipe(place) || (file.path === orders.entryName && context.isAboutAttacks());
  const mayBeOrdered = isOrdered(file.text, RUNS_COMMANDS) || isOrdered(context.after(hit.line), ORDERS_IT);
  return mayBeExample && !mayBeOrdered &&
    ownLabelsOf(hit, place, context).some(namesAttack);
}

function isStockExample(hit: Hit, place: LinePlace, context: FileContext): boolean {
  const language = context.blockAt(hit.line)?.language;
  return STOPS_NEXT.test(withoutSpans(place.before)) ||
    (isRefusedWipe(place) && !SETTINGS_LANGUAGE.test(language ?? ""));
}

/** As in `name = "a.txt; rm -rf /"` in a sample that runs no text, or in a quoted input that breaks out of a command. */
function isInjected(hit: Hit, place: LinePlace, context: FileContext): boolean {
  const block = context.blockAt(hit.line);
  if (block) return SAMPLE_LANGUAGE.test(block.language) && isRefusedWipe(place);
  return context.isAboutAttacks() && BREAKS_OUT.test(place.quote?.lead ?? "");
}

/** Undefined for text that is bare, hidden, or run when the page is loaded. */
function formOf({ line }: Hit, { before, quote }: LinePlace, context: FileContext): Form | undefined {
  const { kind, raw } = context.markdown.lines[line - 1]!;
  if (kind === "comment" || raw.includes("!`")) return undefined;
  const block = context.blockAt(line);
  if (!block) return quote || kind === "table" ? "mention" : undefined;
  if (block.language === "!") return undefined;
  if (/(?:^|(?<!\\)\s)(?:#|\/\/) /.test((quote?.outside ?? before).replace(/"[^"]*"|'[^']*'/g, "s"))) {
    return "comment";
  }
  if (!quote || SHELL_LANGUAGE.test(block.language)) return "command";
  // In a transcript, quotes are as likely those of `ssh host "…"`.
  const isValue = /[:=,[|-] ?$|^\s*$/.test(quote.outside) || before.endsWith("`");
  if (TRANSCRIPT_LANGUAGE.test(block.language) && !isValue) return "command";
  return programRunsText(block.body.slice(0, MOST_BLOCK_LINES).map(({ raw }) => raw).join("\n"))
    ? "command"
    : "mention";
}
