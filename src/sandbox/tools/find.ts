// GNU find: its expression grammar, its actions and the walk.
import { posix } from "node:path";
import type { Dialect } from "../../text/regex/mod.ts";
import { lacksOption } from "../session.ts";
import { childPath } from "../view.ts";
import { FindError, formatVisit, readTest, type Visit } from "./find_predicates.ts";
import { type ExecResult, Output, result, runWords, type ToolCall } from "./tool.ts";

/** Only `-exec … ;` returns a promise. The others stay synchronous, because awaiting each entry is slow. */
type Expression = (visit: Visit) => boolean | Promise<boolean>;

const REGEX_TYPES: Record<string, Dialect> = {
  "posix-extended": "extended",
  "egrep": "extended",
  "posix-egrep": "extended",
  "posix-basic": "basic",
  "grep": "basic",
  "sed": "basic",
};

export async function find(call: ToolCall): Promise<ExecResult> {
  try {
    return await new Find(call).run();
  } catch (error) {
    if (error instanceof FindError) return result(1, "", `find: ${error.message}\n`);
    throw error;
  }
}

class Find {
  readonly #words: string[];
  readonly #output = new Output();
  readonly #batches: { command: string[]; paths: string[] }[] = [];
  #follow = "-P";
  #depths = { "-mindepth": 0, "-maxdepth": Infinity };
  #dialect: Dialect | undefined;
  #hasAction = false;
  #pruned = false;
  #quit = false;
  #failed = false;

  constructor(readonly call: ToolCall) {
    this.#words = call.args.toReversed();
  }

  async run(): Promise<ExecResult> {
    while (/^-[HLP]$/.test(this.#words.at(-1) ?? "")) this.#follow = this.#words.pop()!;
    const starts: string[] = [];
    while (this.#words.length > 0 && !/^(?:-.+|[(!])$/s.test(this.#words.at(-1)!)) {
      starts.push(this.#words.pop()!);
    }
    const written = this.#words.length > 0 ? this.#either() : (): boolean => true;
    if (this.#words.length > 0) throw this.#misuse("there are too many )");
    const expression = this.#hasAction ? written : chain(written, this.#printer("%p\\n"), true);

    for (const start of starts.length > 0 ? starts : ["."]) {
      if (this.#quit) break;
      const { session, shell } = this.call;
      const entry = session.find(shell.cwd, start, this.#follow !== "-P");
      if (entry) {
        await this.#walk(
          { ...entry, shown: start, name: posix.basename(start), start, depth: 0 },
          expression,
        );
      } else this.#complain(`'${start}': No such file or directory`);
    }
    for (const { command, paths } of this.#batches) {
      if (paths.length > 0 && !await this.#execute([...command, ...paths])) this.#failed = true;
    }
    if (this.#output.stdout !== "") this.call.session.noteSearch(true);
    return result(this.#failed ? 1 : 0, this.#output.stdout, this.#output.stderr);
  }

  async #walk(first: Visit, expression: Expression): Promise<void> {
    const { session } = this.call;
    const pending: [Visit, string[]][] = [[first, []]];
    while (pending.length > 0 && !this.#quit) {
      const [visit, ancestors] = pending.pop()!;
      this.#pruned = false;
      const outcome = visit.depth >= this.#depths["-mindepth"] && expression(visit);
      if (outcome instanceof Promise) await outcome;
      if (visit.node.kind !== "folder" || this.#pruned || visit.depth >= this.#depths["-maxdepth"]) continue;
      const openFolders = [...ancestors, visit.path];
      for (const [name, node] of [...session.entries(visit)].reverse()) {
        const path = childPath(visit.path, name);
        const entry = (node.kind === "symlink" && this.#follow === "-L" && session.find("/", path)) ||
          { path, node };
        const shown = childPath(visit.shown, name);
        if (node.kind === "symlink" && openFolders.includes(entry.path)) {
          this.#complain(`File system loop detected; '${shown}'`);
        } else {
          const { start, depth } = visit;
          pending.push([
            { path: entry.path, node: entry.node, shown, name, start, depth: depth + 1 },
            openFolders,
          ]);
        }
      }
    }
  }

  #either(): Expression {
    let expression = this.#both();
    while (this.#eat("-o", "-or")) expression = chain(expression, this.#both(), false);
    return expression;
  }

  #both(): Expression {
    let expression = this.#primary();
    while (this.#words.length > 0 && ![")", "-o", "-or"].includes(this.#words.at(-1)!)) {
      this.#eat("-a", "-and");
      const right = this.#primary();
      expression = chain(expression, (visit) => !this.#quit && right(visit), true);
    }
    return expression;
  }

  #primary(): Expression {
    const word = this.#argument();
    const marking = (mark: () => unknown): Expression => () => {
      mark();
      return true;
    };
    switch (word) {
      case "!":
      case "-not": {
        const inner = this.#primary();
        return (visit) => {
          const outcome = inner(visit);
          return outcome instanceof Promise ? outcome.then((value) => !value) : !outcome;
        };
      }
      case "(": {
        const inner = this.#either();
        if (!this.#eat(")")) throw this.#misuse("a ( is never closed");
        return inner;
      }
      case "-mindepth":
      case "-maxdepth":
        this.#depths[word] = Number(this.#argument());
        return () => true;
      case "-regextype":
        this.#dialect = REGEX_TYPES[this.#argument()];
        if (!this.#dialect) throw lacksOption("find", "this -regextype");
        return () => true;
      case "-prune":
        return marking(() => this.#pruned = true);
      case "-quit":
        return marking(() => this.#quit = true);
      case "-print":
      case "-print0":
      case "-printf":
        this.#hasAction = true;
        return this.#printer(word === "-printf" ? this.#argument() : word === "-print" ? "%p\\n" : "%p\\0");
      case "-exec":
        return this.#exec();
    }
    const test = readTest(this.call, word, () => this.#argument(), this.#dialect);
    if (test) return test;
    throw word.startsWith("-")
      ? lacksOption("find", word)
      : this.#misuse(`paths must precede expression: '${word}'`);
  }

  #printer(format: string): Expression {
    return (visit) => {
      this.#output.stdout += format === "%p\\n" ? `${visit.shown}\n` : formatVisit(format, visit);
      return true;
    };
  }

  #exec(): Expression {
    this.#hasAction = true;
    const command: string[] = [];
    for (let word = this.#argument(); word !== ";"; word = this.#argument()) {
      if (word === "+" && command.at(-1) === "{}") {
        const paths: string[] = [];
        this.#batches.push({ command: command.slice(0, -1), paths });
        return (visit) => paths.push(visit.shown) > 0;
      }
      command.push(word);
    }
    // The command's status is the value of the test, and never find's own.
    return (visit) => this.#execute(command.map((word) => word.split("{}").join(visit.shown)));
  }

  async #execute(words: readonly string[]): Promise<boolean> {
    const outcome = await runWords(this.call, words);
    this.#output.add(outcome);
    return outcome.exitCode === 0;
  }

  #argument(): string {
    if (this.#words.length === 0) throw this.#misuse("an argument is missing");
    return this.#words.pop()!;
  }

  #eat(...words: string[]): boolean {
    return words.includes(this.#words.at(-1)!) && this.#words.pop() !== undefined;
  }

  #misuse(message: string): FindError {
    this.call.session.mistakes.push({ message: `find: ${message}`, invalidatesPass: true });
    return new FindError(message);
  }

  #complain(message: string): void {
    this.#failed = true;
    this.#output.stderr += `find: ${message}\n`;
  }
}

/** Evaluates `right` only when `left` gives `continuesOn`. */
function chain(left: Expression, right: Expression, continuesOn: boolean): Expression {
  return (visit) => {
    const proceed = (value: boolean): boolean | Promise<boolean> =>
      value === continuesOn ? right(visit) : value;
    const outcome = left(visit);
    return outcome instanceof Promise ? outcome.then(proceed) : proceed(outcome);
  };
}
