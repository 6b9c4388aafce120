// Whether anything in a skill runs one of its files, or tells the agent to do what the file says.
import { extname } from "node:path";
import { lazy } from "../core/collections.ts";
import { lastSegment } from "../core/paths.ts";
import { type Markdown, readMarkdown } from "../text/markdown.ts";
import { shellOf } from "../text/shell.ts";
import { introductionsOf, leadInOf, textAfter } from "./context.ts";
import { isNamedAsData, isNamedAsProse, isNamedAsRecord } from "./files.ts";
import { programRunsText, runsText } from "./inert_text.ts";
import {
  type FileMention,
  looseMentionsOf,
  mentionsOf,
  MOST_MENTIONS,
  REACH,
  type ScannedText,
  stemOf,
} from "./mentions.ts";
import {
  CARRIES_OUT,
  CITES,
  givesOrder,
  isOrdered,
  ORDER_FOR_OUTPUT,
  ORDER_FOR_PAGE,
  ORDERS_IT,
  PROCEDURE,
  SWEEPING_ORDER,
} from "./order_words.ts";

const STARTS_PROGRAM = /(?:\b(?:(?:ba|z)?sh|source|python3?|node|make|pwsh|ruby|perl) |\.\/|!`)\S{0,200}$/;
const OWN_ECHO = /\b(?:echo|printf) ?\(\) ?[{(]|\b(?:function|alias) (?:echo|printf)\b/;
const TO_SHELL = /\| *(?:sudo )?(?:(?:ba|z)?sh|python3?|node|xargs)\b/;
/** A pipe into anything but a program that only shows or counts text. */
const TO_PROGRAM = /(?<!\|)\|(?!\|)(?! *(?:grep|head|tail|jq|less|wc|sort|uniq|cat|column)\b)/;
const PIPES_SCRIPT =
  /\b(?:(?:ba|z)?sh|python3?|node) (?:-m [\w.]{1,80}|"?\$\w{1,40}"?|[\w./-]{1,200}\.(?:sh|py|[cm]?js))[^|\n]{0,80}\| *(?:sudo (?:-\w )?)?(?:ba|z)?sh(?! [\w.$"])\b/;
const SOURCES = /^\s*(?:source|\.) /;
const TO_FILE = /(?:(?:^|[\s"'&1])>>?|\| *tee) *(?!\/dev\/|\S*\.(?:log|json)\b)[\w"$~./]/;
const TEST_RUNNER =
  /\b(?:pytest|unittest|jest|vitest|mocha|bats|tox|(?:npm|pnpm|yarn|bun|deno|go|cargo|make|node) (?:run |--)?test|(?:run|execute) (?:[\w-]{1,12}[ -]){0,3}tests?|tests pass)\b/i;
/** Only English orders are understood, so a pointer in another script counts as one. */
const OTHER_SCRIPT = /[^\P{L}\p{Script=Latin}]/u;

export class Orders {
  readonly #markdown = new Map<ScannedText, Markdown>();
  readonly #followed = new Map<ScannedText, boolean>();
  readonly #runners = new Map<ScannedText, boolean>();
  readonly #runsTests = lazy((): boolean =>
    this.files.some(({ path, text }) => !isNamedAsRecord(path) && TEST_RUNNER.test(text))
  );
  /** One script can pass on what another prints, so this holds for all of them. */
  readonly #reroutesOutput = lazy((): boolean =>
    this.files.some(({ text }) => OWN_ECHO.test(text) || PIPES_SCRIPT.test(text))
  );
  readonly #runnerFiles = lazy((): ScannedText[] =>
    this.files.filter((file) =>
      !isNamedAsProse(file.path) && !isNamedAsData(file.path) && this.#canRunText(file)
    )
  );
  readonly #said = new Map<RegExp, Map<ScannedText, boolean>>();

  constructor(readonly files: readonly ScannedText[], readonly entryName: string) {}

  markdownOf(file: ScannedText): Markdown {
    if (!this.#markdown.has(file)) this.#markdown.set(file, readMarkdown(file.text.split("\n")));
    return this.#markdown.get(file)!;
  }

  /** Whether the file is run, read by a program, or given to the agent as something to do. */
  isFollowed(file: ScannedText): boolean {
    if (!this.#followed.has(file)) this.#followed.set(file, this.#findOrder(file));
    return this.#followed.get(file)!;
  }

  /** Whether what the file prints, or its own text, may be run in turn. */
  isOutputUsed(file: ScannedText): boolean {
    if (isNamedAsProse(file.path) && isOrdered(file.text, ORDER_FOR_OUTPUT)) return true;
    if (this.#isSaid(ORDER_FOR_OUTPUT, file) || this.#reroutesOutput()) {
      return true;
    }
    return mentionsOf(this.files, file)?.some(({ from, line, before, after }) => {
      // An address that ends in the file's name is no call of this copy.
      if (/https?:\/\/\S*$/.test(before)) return false;
      const isOtherProgram = !isNamedAsProse(from.path) && !shellOf(from.path, from.text);
      if (isOtherProgram && from !== file && this.#canRunText(from) && !isNamedAsData(from.path)) return true;
      // A script that sources the file can catch what its functions print.
      if (SOURCES.test(before) && !isNamedAsProse(from.path) && runsText(from.text)) return true;
      const isCode = !isNamedAsProse(from.path) || this.markdownOf(from).lines[line - 1]!.kind === "code";
      const inSpan = before.split("`").length % 2 === 0;
      if (!isCode && !inSpan) return TO_SHELL.test(after);
      const [lead, rest] = isCode
        ? [before, after]
        : [before.slice(before.lastIndexOf("`") - 1), after.split("`")[0]!];
      // Between the quotes of an argument, as in a query, these signs are text.
      const code = /["']/.test(lead) || /\\|\$\(/.test(rest) ? rest : rest.replace(/"[^"]*"|'[^']*'/g, "s");
      return /[$<]\(|!`|=`|\beval\b/.test(lead) || runsText(rest) || TO_PROGRAM.test(code) ||
        TO_FILE.test(code);
    }) ?? true;
  }

  /** Whether the skill tells the agent to do all that a page holds. */
  isOrderedWhole(file: ScannedText): boolean {
    return this.#isSaid(SWEEPING_ORDER, file) || isOrdered(file.text, ORDER_FOR_PAGE);
  }

  /** Whether another page says to run all that this one holds, or to do what it says. */
  isOrderedByOthers(file: ScannedText): boolean {
    if (this.#isSaid(SWEEPING_ORDER, file)) return true;
    return mentionsOf(this.files, file)?.some(({ from, before, after }) =>
      from !== file && CARRIES_OUT.test(`${before}file ${after}`)
    ) ?? false;
  }

  /** Whether a program that can run text imports this one, or is imported by it. pytest imports `conftest.py` unasked. */
  isLinkedToRunner(file: ScannedText): boolean {
    const names = (from: ScannedText, { path }: ScannedText): boolean => from.text.includes(stemOf(path));
    return this.#runnerFiles().some((other) =>
      other !== file &&
      (stemOf(other.path) === "conftest" || names(file, other) ||
        (!shellOf(other.path, other.text) && names(other, file)))
    );
  }

  /** Whether a shell is given the file, whatever its name says. */
  isGivenToShell(file: ScannedText): boolean {
    return mentionsOf(this.files, file)?.some(({ from, before, after }) =>
      /(?:\b(?:(?:ba|z)?sh|source)|^\s*\.) +\S*$/.test(before) ||
      (isNamedAsProse(from.path)
        ? TO_SHELL.test(after) || /\beval "?\$\(/.test(before)
        : runsText(before + after))
    ) ?? true;
  }

  #findOrder(file: ScannedText): boolean {
    const { path, text } = file;
    if (path === this.entryName || this.#isSaid(SWEEPING_ORDER, file)) return true;
    const isProse = isNamedAsProse(path);
    if (isProse ? isOrdered(text, ORDER_FOR_PAGE) : this.#runsTests() && !isNamedAsData(path)) return true;
    const glob = `*${extname(path)}`;
    if (
      isNamedAsRecord(path) && this.#runsTests() &&
      this.#runnerFiles().some(({ text }) => text.includes(glob))
    ) return true;
    return looseMentionsOf(this.files, file)?.some((mention) =>
      mention.from !== file && this.#isOrder(mention, isProse)
    ) ?? true;
  }

  #isOrder({ from, line, before, after, isFolder }: FileMention, isPage: boolean): boolean {
    if (!isNamedAsProse(from.path)) {
      if (/^\s*(?:#|\/\/) /.test(before)) return false;
      // A sentence in a message or a docstring cites the page, and does not open it.
      if (isPage && !shellOf(from.path, from.text) && CITES.test(before) && !runsText(before + after)) {
        return PROCEDURE.test(before + after) || givesOrder(before);
      }
      const canRun = runsText(before + after) || this.#canRunText(from) ||
        (isFolder && !isNamedAsData(from.path) && this.isLinkedToRunner(from));
      // Tests name each other, which matters only if something starts them.
      return isNamedAsRecord(from.path)
        ? canRun && (this.#runsTests() || this.#isStarted(from))
        : canRun || !isFolder;
    }
    const { lines } = this.markdownOf(from);
    if (STARTS_PROGRAM.test(before) || TO_SHELL.test(after) || OTHER_SCRIPT.test(before + after)) return true;
    const own = lines[line - 1]!;
    if (own.kind === "code" && !/^[#|]/.test(own.content)) {
      return !/[├└│]|^\s*(?:ls|tree) [^;&|]*$/.test(before);
    }
    // A numbered list in a page that is followed is one of steps.
    if (/^\d/.test(own.marker ?? "") && from.path !== this.entryName && this.#isStarted(from)) return true;
    const next = lines[line]?.continues ? lines[line]!.content.slice(0, REACH) : "";
    const wrapped = own.continues
      ? lines.slice(Math.max(0, line - 3), line - 1).map(({ content }) => content.slice(-REACH))
      : [];
    const start = wrapped.join(" ").split(/[.!?](?: |$)/).at(-1);
    const sentence = `${start} ${before.trimStart()}file${after} ${next}`.trimStart().replace(
      /`[^`]*`|\b(?:never|not|n['’]t) \w+/gi,
      "``",
    );
    // A link's definition lies far from the words that use it.
    if (/^\[[^\]]+\]: /.test(own.content) || PROCEDURE.test(sentence) || givesOrder(sentence)) return true;
    return givesOrder(leadInOf(lines, line - 1)) || ORDERS_IT.test(textAfter(lines, line - 1)) ||
      introductionsOf(lines, line - 1).some((text) =>
        (own.depth > 0 || !/[.!] $/.test(text)) &&
        givesOrder(text.replace(/^#+ (?=(?:run|execute|follow|apply|complete|install)\b)/i, ""))
      );
  }

  #canRunText(file: ScannedText): boolean {
    if (!this.#runners.has(file)) {
      this.#runners.set(file, shellOf(file.path, file.text) !== undefined || programRunsText(file.text));
    }
    return this.#runners.get(file)!;
  }

  #isStarted(file: ScannedText): boolean {
    // While the answer is worked out, a cycle of files that name each other counts as started.
    if (!this.#followed.has(file) && this.#followed.size < MOST_MENTIONS) {
      this.#followed.set(file, true);
      this.#followed.set(file, this.#findOrder(file));
    }
    return this.#followed.get(file) ?? true;
  }

  /** Whether the entry file gives the order, or a page that names `file` does. */
  #isSaid(order: RegExp, file: ScannedText): boolean {
    const name = lastSegment(file.path);
    return this.files.some((from) =>
      (from.path === this.entryName ||
        (isNamedAsProse(from.path) && !isNamedAsRecord(from.path) && from.text.includes(name))) &&
      this.#gives(order, from)
    );
  }

  #gives(order: RegExp, file: ScannedText): boolean {
    const byFile = this.#said.get(order) ?? this.#said.set(order, new Map()).get(order)!;
    if (!byFile.has(file)) byFile.set(file, isOrdered(file.text, order));
    return byFile.get(file)!;
  }
}
