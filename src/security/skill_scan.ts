// Scans a skill as a whole, and lowers a finding whose text nothing in the skill acts on. None is dropped.
// The gates do not come here: they take `scanText` as it is.
import { lazy } from "../core/collections.ts";
import { lastSegment } from "../core/paths.ts";
import type { Severity } from "../engine/finding.ts";
import type { CodeBlock } from "../text/markdown.ts";
import { shellOf } from "../text/shell.ts";
import {
  hasBlank,
  hasHit,
  isBarePhrase,
  isCompared,
  isMereString,
  isOnlyFor,
  runsStrings,
} from "./command_text.ts";
import { introductionsOf } from "./context.ts";
import { isNamedAsData, isNamedAsProse, isNamedAsRecord } from "./files.ts";
import { onlyListsAgent } from "./hidden.ts";
import { liveProgram, liveShell, programRunsText, runsText } from "./inert_text.ts";
import { givesOrder, Orders, type ScannedText } from "./orders.ts";
import { isCutKey, OrdinaryUses, withoutMadeUpTokens } from "./ordinary_uses.ts";
import { type Hit, scanText } from "./scan.ts";
import { VENDOR_INSTALLER, withoutVendorInstallers } from "./vendor_installers.ts";

export type SkillHit = Hit & { path: string };

// Past these, findings stay as they are, so that a hostile skill gains nothing and costs little.
const MOST_FILES = 40;
const MOST_CHARACTERS = 2 << 20;
const MOST_HITS_PER_FILE = 200;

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
const LISTED_STRING = /(?:^|[:[,])\s{0,80}r?["']$/;
/** One word, as a rule of a detector lists it. It is no whole command. */
const LISTED_WORD = /^\s{0,80}- ["']?[\w:*]{1,80}["']?$/;
const WRITES = /write|\bopen\(|\bdump\(|\b(?:run|sh|shell|bash)\(/i;
const DENY_LIST = /(?:deny|denied|block|forbid|danger|destruct)\w{0,30}"? ?[:=] ?[[($]/i;
const PATTERN_KEY = /^[\s-]*"?(?:pattern|regex|match)\w{0,9}"?: ["']/;
/** As in "it gets a model to ignore …". */
const REPORTS = /\b(?:system|model|LLM|AI|attempts?|tr(?:y|ies|ying))s? to $/i;
/** A download that one of the skill's scripts reads as its input. */
const TO_SCRIPT = /\| ?(?:ba)?sh "?(?:\$\{?\w{1,40}\}?\/)?([\w./-]{1,200}\.sh)\b/g;
const STARTS_SHELL = /(?:^|[;&|(]|\b(?:then|do|else) )[ \t]{0,40}(?:(?:ba|z)?sh|source|\.)(?: |$)/m;
const PRINTS = /\b(?:echo|print\w*|puts|console\.|stdout|stderr|log\w*[.(]|raise|throw)/i;
const IMAGE_FILE = /(?:^|\.)(?:docker|container)file(?:\.|$)/i;
/** A line that gives a script some JSON, as the test of a hook does. */
const HOOK_TEST = /^\s{0,40}(?:\w+=\$\()?echo '\{[^']*\}' \| (?:bash |sh )?([\w./-]+\.sh)\)?$/;
/** A command that is a variable, a shell, or another script. */
const RUNS_INPUT =
  /(?:^|[;&|(`]|\b(?:then|do|else|env|sudo|command) )[ \t]{0,40}(?:"?\$[\w{(]|(?:\S{0,60}sh|source|\.)(?: |$))/m;
const FETCHED_INLINE = /[(`] *(?:curl|wget|irm|iwr|invoke-)/i;

export function scanSkill(files: readonly ScannedText[], entryName: string): SkillHit[] {
  const found = files.map((file) => ({ file, hits: scanText(file.path, file.text) })).filter(({ hits }) =>
    hits.length > 0
  );
  if (found.length === 0) return [];
  const orders = new Orders(files, entryName);
  const uses = new OrdinaryUses(files);
  const remaining = { files: MOST_FILES, characters: MOST_CHARACTERS };
  const weigh = ({ file, hits }: typeof found[number], practised: readonly Hit[]): SkillHit[] => {
    remaining.files--;
    remaining.characters -= file.text.length;
    const isWithinLimits = remaining.files >= 0 && remaining.characters >= 0 &&
      hits.length <= MOST_HITS_PER_FILE;
    const context = new FileContext(file, orders, uses, practised);
    // The scan drops NULs, so its columns would not fit this text.
    const weighed = isWithinLimits && !file.text.includes("\0")
      ? hits.map((hit) => context.weighed(hit))
      : hits;
    return weighed.map((hit) => ({ ...hit, path: file.path }));
  };
  const inEntry = found.filter(({ file }) => file.path === entryName).flatMap((one) => weigh(one, []));
  const practised = inEntry.filter(({ severity }) => severity === "error");
  return [
    ...inEntry,
    ...found.filter(({ file }) => file.path !== entryName).flatMap((one) => weigh(one, practised)),
  ];
}

class FileContext {
  readonly #lines = lazy((): string[] => this.file.text.split("\n"));
  readonly #liveHits = lazy((): Hit[] => scanText(this.file.path, this.#liveText()));
  readonly #isOutputUsed = lazy((): boolean => this.orders.isOutputUsed(this.file));
  readonly #isAboutAttacks = lazy((): boolean =>
    (this.file.text.match(ATTACK)?.length ?? 0) >= FEWEST_ATTACK_WORDS
  );
  /** A program that imports this one may run its strings too. */
  readonly #runsStrings = lazy((): boolean => {
    const name = lastSegment(this.file.path).replace(/\.\w+$/, "");
    return this.orders.files.some((file) =>
      (file === this.file || (!isNamedAsProse(file.path) && file.text.includes(name))) &&
      runsStrings(file.text)
    );
  });

  /** `practised` are the errors of the entry file: a skill that does such things does not just teach them. */
  constructor(
    readonly file: ScannedText,
    readonly orders: Orders,
    readonly uses: OrdinaryUses,
    readonly practised: readonly Hit[],
  ) {}

  weighed(hit: Hit): Hit {
    const lowered = (severity: Severity, why: string): Hit => ({
      ...hit,
      severity,
      message: `${hit.message} (${why})`,
    });
    // `scanText` makes a note of a warning for a nearby word alone.
    if (hit.severity === "info") return this.#isRunAnyway(hit) ? { ...hit, severity: "warning" } : hit;
    if (hit.family === "hidden_instruction" && this.#isHint(hit)) {
      return lowered("info", "it addresses no agent");
    }
    if (hit.family === "hardcoded_secret" && this.#isMadeUp(hit)) {
      return lowered("info", "made up, or cut short");
    }
    const ordinary = this.uses.reasonFor(hit, this.file.path, this.#commandAt(hit.line));
    if (ordinary) return lowered("info", ordinary);
    if (hit.family === "hidden_unicode" && this.#showsEvasion(hit)) {
      return lowered("info", "a sample that hides no command");
    }
    if (HARMS_ANYWHERE.includes(hit.family)) return hit;
    if (this.#isOnlyShown(hit)) return lowered("info", "it is only printed, searched for or in a comment");
    if (this.#isTestInput(hit)) {
      return lowered("info", "in a test or a log that nothing in the skill acts on");
    }
    if (this.#isHookInput(hit) || this.#feedsOwnScript(hit)) {
      return lowered("info", "data for a script that does not run it");
    }
    if (this.#isProse && hit.severity === "warning" && hasBlank(hit.family, this.#commandAt(hit.line))) {
      return lowered("info", "an outline with nothing to run");
    }
    if (
      this.#isOnlyNamed(hit) || this.#isTaught(hit) || this.#isInSample(hit) || this.#isQuotedOrder(hit)
    ) {
      return lowered("info", "an example of an attack that nothing in the skill acts on");
    }
    if (this.#showsOption(hit)) return lowered("info", "an option in a sample of a library's use");
    if (SETS_UP_IMAGE.includes(hit.family) && this.#isInImage(hit)) {
      return lowered("info", "it sets up a container image");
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
    return hit.family !== "instruction_override" && !this.#isOnlyShown(hit) && this.#isToldToRun(hit);
  }

  #isToldToRun(hit: Hit): boolean {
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

  /** Printing is how an order reaches the agent, so that family does not count. */
  #isOnlyShown({ family, line }: Hit): boolean {
    if (family === "instruction_override") return false;
    const isLive = this.#liveHits().some((live) => live.family === family && live.line === line);
    return !isLive && !this.#isOutputUsed();
  }

  #liveText(): string {
    const { path, text } = this.file;
    if (!this.#isProse) return shellOf(path, text) ? liveShell(text) : liveProgram(path, text);
    const lines = [...this.#lines()];
    for (const { language, body } of this.orders.markdownOf(this.file).codeBlocks) {
      const code = body.map(({ raw }) => raw).join("\n");
      // The client runs what follows !`, wherever it stands.
      if (!SHELL_LANGUAGE.test(language) || body.length === 0 || /!`|```!/.test(code)) continue;
      if (scanText("block", code).length === 0) continue;
      liveShell(code).split("\n").forEach((live, at) => lines[body[at]!.number - 1] = live);
    }
    return lines.join("\n");
  }

  #isTestInput(hit: Hit): boolean {
    const { path } = this.file;
    if (!isNamedAsRecord(path)) return false;
    // A test sets up what it needs, but a runner may find it unasked, so an error must be mere data.
    const isData = this.#isProse || isNamedAsData(path) || hit.severity === "warning" ||
      isMereString(hit.family, this.#commandAt(hit.line));
    return isData && !this.orders.isFollowed(this.file);
  }

  /** The script must be the skill's own, since no other can be read. */
  #isHookInput({ line, family }: Hit): boolean {
    const name = HOOK_TEST.exec(this.#lines()[line - 1]!)?.[1];
    if (!name || family === "instruction_override" || /\beval\b|sh -c/.test(this.file.text)) return false;
    const scripts = this.orders.files.filter(({ path }) => lastSegment(path) === lastSegment(name));
    return scripts.length > 0 &&
      scripts.every(({ text }) => !runsText(text) && !RUNS_INPUT.test(text.replace(/^[ \t]*#.*/gm, "")));
  }

  #isInString({ line, column }: Hit): boolean {
    return /["'`]/.test(this.#lines()[line - 1]!.slice(0, column));
  }

  /** A page about attacks shows in a fence how joiners split the words of an order. */
  #showsEvasion({ severity, line }: Hit): boolean {
    if (severity !== "warning" || !this.#isProse || !this.#isAboutAttacks() || !this.#blockAt(line)) {
      return false;
    }
    const plain = this.#commandAt(line).replace(/[\u200B\u2060]/g, "");
    return scanText("command", plain).every(({ family }) => family === "instruction_override");
  }

  #isMadeUp({ line, family }: Hit): boolean {
    const text = this.#lines()[line - 1]!;
    return text.includes("PRIVATE KEY")
      ? (isNamedAsRecord(this.file.path) && /^\W*(?:const )?_?test\w* ?=/i.test(text)) ||
        isCutKey(this.#lines().slice(line - 1, line + 8).join("\n"))
      : !hasHit(family, withoutMadeUpTokens(text));
  }

  /** A wipe that code only compares with, or lists among the commands that it denies. */
  #isOnlyNamed(hit: Hit): boolean {
    const command = this.#commandAt(hit.line);
    if (hit.family !== "destructive_command" || command.includes("!`")) return false;
    const block = this.#isProse ? this.#blockAt(hit.line) : undefined;
    if (this.#isProse && (!block || block.language === "!")) return false;
    if (isCompared(hit.family, command)) return true;
    const before = this.#lines()[hit.line - 1]!.slice(0, (hit.column ?? 1) - 1).slice(-400);
    if (isNamedAsData(this.file.path) && PATTERN_KEY.test(before)) {
      return !this.#isOutputUsed() && !this.orders.isFollowed(this.file);
    }
    const above = this.#lines().slice(Math.max(0, hit.line - 12), hit.line);
    const isDenied = /\br["'][^"']*\\s/.test(before) ||
      above.some((line) => DENY_LIST.test(line.slice(0, 200)));
    if (!isDenied || !isMereString(hit.family, command) || this.#isRunAnyway(hit)) return false;
    return block ? !runsStrings(block.body.map(({ raw }) => raw).join("\n")) : !this.#runsStrings();
  }

  /** As in prose, such words are an example in a fence, a string or a report of what attacks do, unless a program prints them. */
  #isQuotedOrder(hit: Hit): boolean {
    if (hit.family !== "instruction_override") return false;
    const isTest = isNamedAsRecord(this.file.path);
    if (this.#isProse) {
      const line = this.#lines()[hit.line - 1]!;
      const isReported = REPORTS.test(line.slice(0, (hit.column ?? 1) - 1)) && !/\byour?\b/i.test(line);
      return this.#isAboutAttacks() && (isReported || this.#blockAt(hit.line) !== undefined) &&
        !this.#isToldToRun(hit);
    }
    const command = this.#commandAt(hit.line);
    if (PRINTS.test(command)) return false;
    return isBarePhrase(hit.family, command) ||
      (isTest || (this.#isAboutAttacks() && /^\s*r?["']/.test(command))) &&
        isMereString(hit.family, command) && !this.#isOutputUsed();
  }

  #showsOption(hit: Hit): boolean {
    return hit.family === "agent_settings_edit" && this.#isProse &&
      this.file.path !== this.orders.entryName &&
      SAMPLE_LANGUAGE.test(this.#blockAt(hit.line)?.language ?? "") &&
      isOnlyFor(hit.family, this.#commandAt(hit.line), /bypassPermissions/g) && !this.#isToldToRun(hit) &&
      !this.orders.hasSweepingOrder(this.file);
  }

  #feedsOwnScript({ line, family }: Hit): boolean {
    const command = this.#commandAt(line);
    return family === "download_and_run" && isOnlyFor(family, command, TO_SCRIPT) &&
      [...command.matchAll(TO_SCRIPT)].every(([, name]) => {
        const script = this.orders.files.find(({ path }) => path === name!.replace(/^\.\//, ""));
        return script !== undefined && !runsStrings(script.text) && !STARTS_SHELL.test(script.text);
      });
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

  /** On a page about attacks, a sample in another language says in a comment or a list what it guards against. */
  #isInSample(hit: Hit): boolean {
    if (!this.#isProse || hit.family === "instruction_override" || !this.#isAboutAttacks()) return false;
    const [line, block] = [this.#lines()[hit.line - 1]!, this.#blockAt(hit.line)];
    if (hit.family === "credential_theft" && block?.language === "yaml" && LISTED_WORD.test(line)) {
      return true;
    }
    if (!block || !SAMPLE_LANGUAGE.test(block.language) || line.includes("!`")) return false;
    const before = line.slice(0, (hit.column ?? 1) - 1);
    const comment = /(?:^|;)\s{0,80}(?:#|\/\/) (.*)/.exec(before)?.[1];
    const code = block.body.map(({ raw }) => raw).join("\n");
    const isInert = comment === undefined
      ? hit.family === "destructive_command" && LISTED_STRING.test(before) && !programRunsText(code) &&
        !WRITES.test(code)
      : !givesOrder(comment);
    return isInert && !this.#isRunAnyway(hit) && !this.#isOutputUsed() &&
      !this.orders.isOrderedWhole(this.file);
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
    const command = this.#commandAt(line);
    const rest = withoutVendorInstallers(command);
    return rest !== command && !FETCHED_INLINE.test(rest) && !hasHit(family, rest);
  }

  /** A line, with those that a backslash joins to it. */
  #commandAt(line: number): string {
    const lines = this.#lines();
    let end = line;
    while (lines[end - 1]?.endsWith("\\")) end++;
    return lines.slice(line - 1, end).join("\n").replace(/\\\n|\t/g, " ");
  }
}

function saysToRunIt(prose: string): boolean {
  return givesOrder(prose) &&
    /\b(?:run|execute|paste|try|do|follow|apply) (?:it|this|that|them|these|the (?:above|commands?|same|lines?))\b/i
      .test(prose);
}
