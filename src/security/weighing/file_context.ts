// What is known about one file of a skill, worked out once for all its findings.
import { firstIndexWhere, lazy } from "../../core/collections.ts";
import type { CodeBlock, Markdown } from "../../text/markdown.ts";
import { shellOf } from "../../text/shell.ts";
import { leadInOf, textAfter } from "../context.ts";
import { isNamedAsProse } from "../files.ts";
import { withoutComparands, withoutDenyArrays, withoutDenyLists } from "../guard_patterns.ts";
import { liveProgram, liveShell, programRunsText } from "../inert_text.ts";
import type { ScannedText } from "../mentions.ts";
import { isOrdered, ORDERS_IT } from "../order_words.ts";
import type { Orders } from "../orders.ts";
import { type Hit, scanText } from "../scan.ts";
import { type LinePlace, placeOf } from "./place.ts";

/** The words of a text that teaches attacks, or lists what a guard stops. */
export const ATTACK = new RegExp(
  String
    .raw`\b(?:attack|inject|jailbreak|adversar|exploit|vulnerab|exfiltrat|obfuscat)\w*|` +
    String
      .raw`\b(?:malicious|malware|hostile|evil|dangerous|destructive|harmful|unsafe|insecure|suspicious|risky|evasion|detection rules?|xss|ssrf|rce)\b|` +
    String
      .raw`\b(?:payload|red flag|anti-pattern|threat|backdoor|(?:black|block|deny) ?list|guard|guardrail)s?\b|` +
    String
      .raw`\b(?:blocked|deny|forbidden|prohibited)\b|危[险險険]|攻[击擊撃]|[恶惡悪]意|注入|禁止|破[坏壞壊]`,
  "gi",
);
/** A page is about attacks if it uses such words this often, and more often if it is long. */
const FEWEST_ATTACK_WORDS = 3;
const CHARACTERS_PER_ATTACK_WORD = 4000;
export const SHELL_LANGUAGE = /^(?:(?:ba|z)?sh|shell)$/;
export const SAMPLE_LANGUAGE =
  /^(?:python|py|perl|ruby|php|[jt]sx?|javascript|typescript|java|groovy|kotlin|swift|go|rust|c|cpp|csharp)$/;

export class FileContext {
  readonly lines = lazy((): string[] => this.file.text.split("\n"));
  readonly liveHits = lazy((): Hit[] => scanText(this.file.path, this.#liveText()));
  readonly isOutputUsed = lazy((): boolean => this.orders.isOutputUsed(this.file));
  readonly isAboutAttacks = lazy((): boolean =>
    (this.file.text.match(ATTACK)?.length ?? 0) >=
      FEWEST_ATTACK_WORDS + Math.floor(this.file.text.length / CHARACTERS_PER_ATTACK_WORD)
  );
  readonly isOrderedWhole = lazy((): boolean =>
    this.orders.isOrderedWhole(this.file) || this.orders.isOrderedByOthers(this.file)
  );
  readonly isGivenToShell = lazy((): boolean => this.orders.isGivenToShell(this.file));
  readonly isLinkedToRunner = lazy((): boolean => this.orders.isLinkedToRunner(this.file));
  readonly runsText = lazy((): boolean => programRunsText(this.file.text));

  /** `practised` are the errors of the entry file: a skill that does such things does not just teach them. */
  constructor(readonly file: ScannedText, readonly orders: Orders, readonly practised: readonly Hit[]) {}

  get isProse(): boolean {
    return isNamedAsProse(this.file.path);
  }

  get markdown(): Markdown {
    return this.orders.markdownOf(this.file);
  }

  blockAt(line: number): CodeBlock | undefined {
    const { codeBlocks } = this.markdown;
    const block = codeBlocks[firstIndexWhere(codeBlocks, (one) => one.line >= line) - 1];
    return block && line <= block.line + block.body.length ? block : undefined;
  }

  #liveText(): string {
    const { path, text } = this.file;
    if (!this.isProse) {
      if (shellOf(path, text)) return withoutComparands(withoutDenyArrays(liveShell(text)));
      const live = liveProgram(path, text);
      return withoutComparands(this.isLinkedToRunner() ? live : withoutDenyLists(live));
    }
    const lines = [...this.lines()];
    for (const { language, line, body } of this.markdown.codeBlocks) {
      const code = body.map(({ raw }) => raw).join("\n");
      // The client runs what follows !`, wherever it stands.
      const isShell = SHELL_LANGUAGE.test(language);
      if (!(isShell || SAMPLE_LANGUAGE.test(language) || language === "json") || /!`|```!/.test(code)) {
        continue;
      }
      if (scanText("block", code).length === 0) continue;
      if (!isShell && isOrdered(leadInOf(this.markdown.lines, line - 1), ORDERS_IT)) continue;
      const live = withoutComparands(isShell ? withoutDenyArrays(liveShell(code)) : withoutDenyLists(code));
      live.split("\n").forEach((text, at) => lines[body[at]!.number - 1] = text);
    }
    return lines.join("\n");
  }

  placeOf(hit: Hit): LinePlace | undefined {
    return placeOf(hit, this.lines(), this.isProse && !this.blockAt(hit.line));
  }

  /** The prose that comes next after a line, or after its code block. */
  after(line: number): string {
    const block = this.blockAt(line);
    const end = block ? block.line + block.body.length : line;
    return textAfter(this.markdown.lines, end - 1);
  }
}
