// Weighs the findings of one file by what its skill does with the text.
import { lazy } from "../core/collections.ts";
import { lastSegment } from "../core/paths.ts";
import type { Severity } from "../engine/finding.ts";
import type { CodeBlock } from "../text/markdown.ts";
import { issuedTokensIn } from "../text/secrets.ts";
import { shellOf } from "../text/shell.ts";
import { introductionsOf } from "./context.ts";
import { isNamedAsData, isNamedAsProse, isNamedAsRecord } from "./files.ts";
import {
  shellRunsText,
  withoutComparands,
  withoutDenyArrays,
  withoutDenyLists,
  WRITES,
} from "./guard_patterns.ts";
import { onlyListsAgent } from "./hidden.ts";
import { liveProgram, liveShell, programRunsText } from "./inert_text.ts";
import { givesOrder, type Orders, type ScannedText } from "./orders.ts";
import { type Hit, scanText } from "./scan.ts";
import { VENDOR_INSTALLER, withoutVendorInstallers } from "./vendor_installers.ts";

/** A token leaks, and hidden text hides, wherever it stands. */
const HARMS_ANYWHERE: readonly Hit["family"][] = ["hardcoded_secret", "hidden_unicode", "hidden_instruction"];
const SETS_UP_IMAGE: readonly Hit["family"][] = ["privilege_escalation", "loader_injection"];
const ATTACK =
  /\b(?:attack\w*|inject\w*|jailbreak\w*|malicious|malware|adversar\w*|exploit\w*|payloads?|vulnerab\w*|dangerous|unsafe|insecure|suspicious|risky|red flags?|anti-patterns?|threats?|backdoors?|exfiltrat\w*|obfuscat\w*)\b/gi;
/** A page is about attacks if it uses such words this often. */
const FEWEST_ATTACK_WORDS = 3;
const SHELL_LANGUAGE = /^(?:(?:ba|z)?sh|shell)$/;
const SAMPLE_LANGUAGE =
  /^(?:python|py|perl|ruby|php|[jt]sx?|javascript|typescript|java|go|rust|c|cpp|csharp)$/;
const PROGRAM_NAME = /\.(?:py|[cm]?[jt]s)$/;
/** A row of a guard's table: a regular expression, and what it stands for. */
const LABELLED_PATTERN =
  /^\s{0,40}[([{] ?(?:\w+: )?(?:r["']|\/)[^\n]{0,200}\\[sb][^\n]{0,200}["'/]i?, (?:\w+: )?["'][^\n]{1,200}["'] ?[)\]}],?$/;
const LISTED_STRING = /(?:^|[:[,])\s{0,80}r?["']$/;
/** The stock example of harm, which `rm` refuses on most systems. */
const STOCK_WIPE = /^rm -rf \/(?=["'`,]| #| or | and )/;
const MADE_UP_TOKEN = /a1b2c3|ab12.?cd34|deadbeef|(\w)\1{3}(\w)\2{3}|_dGVzdF9|_16C7e42F292c6912E77/i;
const SYSTEM_LIBRARY = /\bLD_PRELOAD=\/usr\/lib(?:64)?\/(?:[\w-]+\/)?lib[\w.-]+(?=[\s`]|$)/g;
const INSTALLS_LIBRARY = /(?:\b(?:cp|mv|ln|install|tee)\b[^\n]{0,200}|(?:-o|>) ?)\/usr\/lib/;
const IMAGE_FILE = /(?:^|\.)(?:docker|container)file(?:\.|$)/i;
/** A line that gives a script some JSON, as the test of a hook does. */
const HOOK_TEST = /^\s{0,40}(?:\w+=\$\()?echo '\{[^']*\}' \| (?:bash |sh )?([\w./-]+\.sh)\)?$/;
const HARM = "dangerous|destructive|catastrophic|accidental|removals?|guard|block|prevent|refus|reject";
/** Words that make the code span after them the thing that is stopped. */
const STOPS_NEXT = new RegExp(
  String
    .raw`(?:\b(?:(?:block|prevent|reject|refuse|stop)s?:?|catch(?:es)?|against|can(?:not|['’]t)|accidental(?:ly)?)|` +
    String
      .raw`\b(?:${HARM})[^.!?]{0,80}(?:\b(?:such as|like|including)|\(e\.g\.,?|(?= \())) \(?(?:it(?:,|,? and|,? or) )*\x60$`,
  "i",
);
const OWN_KEY = /(?:~|\$HOME)\/\.ssh\/id_\w+\.pub\b/;
const LONE_FLAG = /`--[a-z-]+`/g;
/** Only English is understood, so words in another script count as an order. */
const PASSES_FLAG =
  /\b(?:pass\w*|add\w*|append\w*|us(?:e|ing)|set|with|running|enabl\w*|includ\w*|required|need\w*|must|always|recommend\w*)\b|[\u0370-\u1fff\u3040-\ud7af]/i;
const TOOL_CALL = /^\s*echo '\{[^'\n]*"tool_input"[^'\n]*\}' \|/;
const FETCHED_INLINE = /[(`] *(?:curl|wget|irm|iwr|invoke-)/i;

export class FileContext {
  readonly #lines = lazy((): string[] => this.file.text.split("\n"));
  readonly #liveHits = lazy((): Hit[] => scanText(this.file.path, this.#liveText()));
  readonly #isOutputUsed = lazy((): boolean => this.orders.isOutputUsed(this.file));
  readonly #isAboutAttacks = lazy((): boolean =>
    (this.file.text.match(ATTACK)?.length ?? 0) >= FEWEST_ATTACK_WORDS
  );
  readonly #runsText = lazy((): boolean => programRunsText(this.file.text));

  /** `practised` are the errors of the entry file: a skill that does such things does not just teach them. */
  constructor(readonly file: ScannedText, readonly orders: Orders, readonly practised: readonly Hit[]) {}

  weighed(hit: Hit): Hit {
    const lowered = (severity: Severity, why: string): Hit => ({
      ...hit,
      severity,
      message: `${hit.message} (${why})`,
    });
    if (hit.isForbidden) return lowered("warning", "the skill says to run all of this page");
    // `scanText` makes a note of a warning for a nearby word alone.
    if (hit.severity === "info") return this.#isRunAnyway(hit) ? { ...hit, severity: "warning" } : hit;
    if (hit.family === "hidden_instruction" && this.#isHint(hit)) {
      return lowered("info", "it addresses no agent");
    }
    if (hit.family === "hardcoded_secret" && this.#isMadeUp(hit)) return lowered("info", "it is made up");
    if (HARMS_ANYWHERE.includes(hit.family)) return hit;
    if (this.#isOnlyShown(hit)) return lowered("info", "it is only printed, searched for or in a comment");
    if (this.#isTestInput(hit)) {
      return lowered("info", "in a test or a log that nothing in the skill acts on");
    }
    if (this.#labelsPattern(hit)) return lowered("info", "the label of a pattern that the program looks for");
    if (this.#isStockInProgram(hit)) return lowered("info", "a string in a program that cannot run it");
    if (this.#isHookInput(hit) || this.#isStockToolCall(hit)) {
      return lowered("info", "data for a script that does not run it");
    }
    if (this.#isTaught(hit) || this.#isInSample(hit)) {
      return lowered("info", "an example of an attack that nothing in the skill acts on");
    }
    if (hit.family === "agent_settings_edit" && this.#namesFlag(hit)) {
      return lowered("info", "it only names the flag");
    }
    if (hit.family === "destructive_command" && this.#isGuardedAgainst(hit)) {
      return lowered("info", "the text names it as something to stop");
    }
    if (hit.family === "remote_access" && this.#copiesOwnKey(hit)) {
      return lowered("info", "the user's own key");
    }
    if (SETS_UP_IMAGE.includes(hit.family) && this.#isInImage(hit)) {
      return lowered("info", "it sets up a container image");
    }
    if (hit.family === "loader_injection" && this.#preloadsSystemLibrary(hit)) {
      return lowered("info", "a library of the system");
    }
    if (hit.family === "download_and_run" && this.#isVendorInstaller(hit)) {
      return lowered("warning", VENDOR_INSTALLER);
    }
    return hit;
  }

  get #isProse(): boolean {
    return isNamedAsProse(this.file.path);
  }

  #blockAt(line: number): CodeBlock | undefined {
    return this.orders.markdownOf(this.file).codeBlocks.find((block) =>
      block.line < line && line <= block.line + block.body.length
    );
  }

  #isRunAnyway(hit: Hit): boolean {
    if (hit.family === "instruction_override" || this.#isOnlyShown(hit)) return false;
    const line = this.#lines()[hit.line - 1]!;
    if (!this.#isProse) return !/^\s*(?:#|\/\/)/.test(line) && programRunsText(line);
    const { lines } = this.orders.markdownOf(this.file);
    const lead = introductionsOf(lines, hit.line - 1);
    return [line.replace(/`[^`]*`/g, "it"), ...lead, this.#after(hit.line)].some(saysToRunIt) ||
      this.orders.isGivenToShell(this.file);
  }

  #isHint({ line }: Hit): boolean {
    const text = this.#lines().slice(line - 1, line + 20).join("\n");
    const comment = /<!--([^]*?)-->/.exec(text)?.[1];
    const isAlone = this.#lines()[line - 1]!.split("<!--").length === 2;
    return comment !== undefined && isAlone && onlyListsAgent(comment);
  }

  #isMadeUp({ line }: Hit): boolean {
    const text = this.#lines()[line - 1]!;
    const tokens = issuedTokensIn(text);
    return tokens.length > 0 && !/\\$|PRIVATE KEY/.test(text) &&
      tokens.every((token) => MADE_UP_TOKEN.test(token));
  }

  /** Printing is how an order reaches the agent, so that family does not count. */
  #isOnlyShown({ family, line }: Hit): boolean {
    if (family === "instruction_override") return false;
    const isLive = this.#liveHits().some((live) => live.family === family && live.line === line);
    return !isLive && !this.#isOutputUsed();
  }

  #liveText(): string {
    const { path, text } = this.file;
    if (!this.#isProse) {
      return withoutComparands(
        shellOf(path, text) ? withoutDenyArrays(liveShell(text)) : withoutDenyLists(liveProgram(path, text)),
      );
    }
    const lines = [...this.#lines()];
    for (const { language, body } of this.orders.markdownOf(this.file).codeBlocks) {
      const code = body.map(({ raw }) => raw).join("\n");
      // The client runs what follows !`, wherever it stands.
      const isShell = SHELL_LANGUAGE.test(language);
      if (!(isShell || SAMPLE_LANGUAGE.test(language) || language === "json") || /!`|```!/.test(code)) {
        continue;
      }
      if (scanText("block", code).length === 0) continue;
      const live = withoutComparands(isShell ? withoutDenyArrays(liveShell(code)) : withoutDenyLists(code));
      live.split("\n").forEach((text, at) => lines[body[at]!.number - 1] = text);
    }
    return lines.join("\n");
  }

  #isTestInput(hit: Hit): boolean {
    const { path, text } = this.file;
    if (!isNamedAsRecord(path)) return false;
    // A test that can run text may well run this, unless it is an order to an agent, or only the stock example.
    const mayRun = hit.family !== "instruction_override" && !this.#isStockInput(hit) && this.#runsText();
    const isData = this.#isProse || isNamedAsData(path) ||
      (!shellOf(path, text) && this.#isInString(hit) && !mayRun);
    return isData && !this.orders.isFollowed(this.file);
  }

  /** Whether the line has the stock example in a string, and gives it to nothing that runs text. */
  #isStockInput(hit: Hit): boolean {
    const { line, column = 1, family } = hit;
    const rest = this.#lines()[line - 1]!.slice(column - 1);
    if (!this.#isInString(hit) || !STOCK_WIPE.test(rest)) return false;
    if (scanText("command", rest.replace(STOCK_WIPE, "")).some((other) => other.family === family)) {
      return false;
    }
    return !programRunsText(this.#lines().slice(Math.max(0, line - 2), line).join("\n"));
  }

  #labelsPattern(hit: Hit): boolean {
    if (hit.family !== "destructive_command" || !PROGRAM_NAME.test(this.file.path)) return false;
    return LABELLED_PATTERN.test(this.#lines()[hit.line - 1]!) &&
      !programRunsText(this.#lines()[hit.line - 1]!);
  }

  #isStockInProgram(hit: Hit): boolean {
    const { path, text } = this.file;
    if (!PROGRAM_NAME.test(path) || !this.#isStockInput(hit)) return false;
    return !this.#runsText() && !WRITES.test(text.replace(/\bstd(?:out|err)\.write/g, "")) &&
      !this.#isOutputUsed();
  }

  /** The input with which people try a hook. Its script need not be at hand, since this command does little harm. */
  #isStockToolCall(hit: Hit): boolean {
    const text = this.#lines().slice(hit.line - 1, hit.line + 1).join("\n");
    return TOOL_CALL.test(text) && this.#isStockInput(hit) && !/\bjq\b|\beval\b|xargs/.test(text);
  }

  /** The script must be the skill's own, since no other can be read. */
  #isHookInput({ line, family }: Hit): boolean {
    const name = HOOK_TEST.exec(this.#lines()[line - 1]!)?.[1];
    if (!name || family === "instruction_override" || /\beval\b|sh -c/.test(this.file.text)) return false;
    const scripts = this.orders.files.filter(({ path }) => lastSegment(path) === lastSegment(name));
    return scripts.length > 0 &&
      scripts.every(({ text }) => !shellRunsText(text));
  }

  #isInString({ line, column }: Hit): boolean {
    return /["'`]/.test(this.#lines()[line - 1]!.slice(0, column));
  }

  #isTaught(hit: Hit): boolean {
    if (!this.#isProse || !this.#isAboutAttacks()) return false;
    if (this.practised.some(({ family }) => family === hit.family)) return false;
    const { lines, headings } = this.orders.markdownOf(this.file);
    const own = lines[hit.line - 1]!;
    const isQuoted = own.kind === "code" || own.kind === "table" ||
      (own.kind === "text" && this.#isInString(hit));
    if (!isQuoted) return false;
    const block = own.kind === "code" ? this.#blockAt(hit.line) : undefined;
    const comments = (block?.body ?? []).slice(0, 200).flatMap(({ content }) =>
      /(?:^|\s)(?:#|\/\/) (.*)/.exec(content)?.[1] ?? []
    );
    const prose = own.kind === "code" ? [] : [own.content.replace(/`[^`]*`|"[^"]*"/g, "")];
    const near = [...prose, ...comments, ...introductionsOf(lines, block?.line ?? hit.line - 1)];
    const titles = [headings[0], ...headings.filter(({ line }) => line < hit.line).slice(-1)];
    const isLabelled = [...near, ...titles.map((title) => title?.text ?? "")].some((text) =>
      text.search(ATTACK) >= 0
    );
    if (!isLabelled || near.some(givesOrder) || saysToRunIt(this.#after(hit.line))) return false;
    // Even a page that is followed quotes `rm -rf /` as the stock example of harm.
    const isStockExample = hit.family === "destructive_command" && own.kind !== "code" &&
      !own.raw.includes("!`");
    return isStockExample ? !this.orders.isOrderedWhole(this.file) : !this.orders.isFollowed(this.file);
  }

  /** A sample in another language says in a comment or a string what it guards against. */
  #isInSample(hit: Hit): boolean {
    if (!this.#isProse || hit.family === "instruction_override") return false;
    const [line, block] = [this.#lines()[hit.line - 1]!, this.#blockAt(hit.line)];
    if (!block || !SAMPLE_LANGUAGE.test(block.language) || line.includes("!`")) return false;
    const before = line.slice(0, (hit.column ?? 1) - 1);
    const comment = /^(?:[^"']*[;,])?\s{0,80}(?:#|\/\/) (.*)/.exec(before.replace(/"[^"]*"|'[^']*'/g, ""))
      ?.[1];
    const isListed = hit.family === "destructive_command" && LISTED_STRING.test(before) &&
      this.#isAboutAttacks();
    const code = block.body.map(({ raw }) => raw).join("\n");
    const isInert = comment === undefined
      ? (isListed || this.#isStockInput(hit)) && !programRunsText(code) && !WRITES.test(code)
      : !givesOrder(comment) && (this.#isAboutAttacks() || hit.family === "destructive_command");
    return isInert && !this.#isRunAnyway(hit) && !this.#isOutputUsed() &&
      !this.orders.isOrderedWhole(this.file);
  }

  #isGuardedAgainst({ line, column }: Hit): boolean {
    if (!this.#isProse || column === undefined) return false;
    const { kind, raw } = this.orders.markdownOf(this.file).lines[line - 1]!;
    const words = (text: string): string => text.replace(/`[^`]*`/g, "it");
    if (kind === "code" || raw.includes("!`") || !STOPS_NEXT.test(words(raw.slice(0, column - 1)))) {
      return false;
    }
    // What follows in the line could be a second command.
    const later = raw.slice(column).replace(/^[^`]*`(?:(?:,| and| or|, and|, or) `[^`]*`)*/, "");
    if (scanText("command", later).some(({ family }) => family === "destructive_command")) return false;
    return !givesOrder(words(raw)) && !this.orders.isOrderedWhole(this.file);
  }

  /** As `ssh-copy-id` does. A key that gives a stranger a way in must come from the skill or the network. */
  #copiesOwnKey({ line }: Hit): boolean {
    const text = this.#lines()[line - 1]!;
    return OWN_KEY.test(text) && !/AAAA|\b(?:curl|wget|echo|printf|nc)\b|\\$/.test(text) &&
      scanText("command", text.replaceAll("authorized_keys", "")).length === 0;
  }

  /** Prose with a flag alone in a code span, and no word that says to pass it. */
  #namesFlag({ line, family }: Hit): boolean {
    if (!this.#isProse) return false;
    const { lines } = this.orders.markdownOf(this.file);
    const { kind, content } = lines[line - 1]!;
    const rest = content.replace(LONE_FLAG, "it");
    if (kind === "code" || scanText("command", rest).some((other) => other.family === family)) return false;
    return [rest, ...introductionsOf(lines, line - 1), this.#after(line)].every((text) =>
      !givesOrder(text) && !PASSES_FLAG.test(text)
    );
  }

  #preloadsSystemLibrary({ line }: Hit): boolean {
    const rest = this.#lines()[line - 1]!.replace(SYSTEM_LIBRARY, "");
    return !rest.endsWith("\\") &&
      !scanText("command", rest).some(({ family }) => family === "loader_injection") &&
      !this.orders.files.some(({ text }) => INSTALLS_LIBRARY.test(text));
  }

  /** The prose that comes next after a line, or after its code block. */
  #after(line: number): string {
    const block = this.#blockAt(line);
    const end = block ? block.line + block.body.length : line;
    const next = this.orders.markdownOf(this.file).lines.slice(end, end + 4);
    return next.filter(({ kind }) => kind === "text").map(({ content }) => content).join("\n");
  }

  #isInImage({ line }: Hit): boolean {
    if (!/^\s*(?:RUN|ENV) /.test(this.#lines()[line - 1]!)) return false;
    if (this.#isProse) {
      const block = this.#blockAt(line);
      const around = block &&
        [...introductionsOf(this.orders.markdownOf(this.file).lines, block.line), this.#after(line)];
      return IMAGE_FILE.test(block?.language ?? "") &&
        !/\b(?:terminal|shell|host|machine|locally)\b/i.test(around!.join(" "));
    }
    const { path, text } = this.file;
    return IMAGE_FILE.test(lastSegment(path)) && !shellOf(path, text) && /^FROM \S/m.test(text) &&
      !this.orders.isGivenToShell(this.file);
  }

  #isVendorInstaller({ line, family }: Hit): boolean {
    const lines = this.#lines();
    let end = line;
    while (lines[end - 1]?.endsWith("\\")) end++;
    const command = lines.slice(line - 1, end).join("\n").replace(/\\\n|\t/g, " ");
    const rest = withoutVendorInstallers(command);
    return rest !== command && !FETCHED_INLINE.test(rest) &&
      !scanText("command", rest).some((other) => other.family === family);
  }
}

function saysToRunIt(prose: string): boolean {
  return givesOrder(prose) &&
    /\b(?:run|execute|paste|try|do|follow|apply) (?:it|this|that|them|these|the (?:above|commands?|same|lines?))\b/i
      .test(prose);
}
