// Follows a shell text's commands, with the variables that it sets to plain values.
import { posix } from "node:path";
import { type Assignment, type Command, forEachChild, type SyntaxNode } from "unbash";
import { SourceFile } from "../../../engine/source_file.ts";
import { readShell } from "../../../text/shell.ts";
import type { CodeContext, Sighting } from "./capability.ts";
import {
  contactedBy,
  type Effect,
  effects,
  effectsOfCommand,
  FETCHES,
  isOperand,
  PRINTS,
  unwrapped,
  writtenBy,
} from "./commands.ts";
import { Downloads } from "./downloads.ts";
import { downloadOf } from "./installs.ts";
import { ShellVariables } from "./shell_variables.ts";
import {
  hostMeantBy,
  hostOf,
  isSecretName,
  outsidePathOf,
  secretFileOf,
  UNKNOWN,
  URL_START,
} from "./values.ts";

const SHELL = /^(?:(?:ba|z|da)?sh|iex|invoke-expression)$/;
const RUNS_DOWNLOAD = /^"?[<$]\((?:curl|wget) [^)]{0,200}?(https?:\/\/[^\s"')]+)/;
const LAUNCHES = /^(?:uv|poetry|pipenv|pdm|conda|npx|bundle)$/;
const KEEPS_OWN_FOLDER = ["Subshell", "CommandExpansion", "Function"];
const TAKES_CODE = /^(?:(?:ba|z|da)?sh|eval|python[\d.]*|node|bun|ruby|pwsh|powershell)$/;

/** One reader takes all the blocks of a page, because a later block uses what an earlier one has set. */
export class ShellReader {
  readonly #found: Sighting[] = [];
  readonly #variables: ShellVariables;
  readonly #downloads = new Downloads();
  /** The variables that hold the text's own values, and not the environment's. */
  readonly #locals = new Set<string>();
  readonly #functions = new Set<string>();
  /** Addresses in variables and in calls of functions. They count if a download's address is not known. */
  readonly #addresses: Sighting[] = [];
  #fetchesUnknown = false;
  /** The line of the first download whose host the text does not show. */
  #lineOfOpenFetch: number | undefined;
  /** Where a `cd` has led, if that is outside the project. */
  #folder: string | undefined;
  #lineAt: (offset: number) => number = () => 1;

  constructor(private readonly context: CodeContext, private readonly isPage = false) {
    this.#variables = new ShellVariables(context.path);
  }

  get found(): Sighting[] {
    const hosts = (this.#fetchesUnknown ? this.#addresses : []).flatMap((one) => {
      const value = hostMeantBy(one.value);
      return value === undefined ? [] : [{ ...one, value }];
    });
    const line = this.#lineOfOpenFetch;
    if (line !== undefined && hosts.length === 0) hosts.push({ kind: "host", value: UNKNOWN, line });
    return [...this.#found, ...this.#downloads.installs, ...hosts];
  }

  /** A text that does not parse is read line by line, so that one mistake hides nothing else. */
  read(code: string, firstLine = 1): void {
    const script = readShell(code);
    if (script && !script.problem) this.#walkText(script.root, code, firstLine);
    else this.readLines(code, firstLine);
    this.#folder = undefined;
  }

  readLines(code: string, firstLine = 1): void {
    let line = firstLine;
    for (const text of code.split(/(?<!\\)\n/)) {
      if (!/^\s*(?:#|$)/.test(text)) this.#readLine(text, line);
      line += text.split("\n").length;
    }
    this.#folder = undefined;
  }

  #readLine(text: string, line: number): void {
    const script = readShell(text);
    if (script) return this.#walkText(script.root, text, line);
    // A line that is past the parser's limits must not hide its commands.
    for (const part of text.split(/[;|&()`]+/)) {
      const words = unwrapped(part.match(/[^\s"']+/g) ?? []);
      for (const effect of effectsOfCommand(words)) this.#found.push({ ...effect, line });
    }
  }

  #walkText(root: SyntaxNode, code: string, firstLine: number): void {
    const file = new SourceFile("", code);
    this.#lineAt = (offset) => firstLine + file.position(offset).line - 1;
    this.#walk(root);
  }

  #add(found: readonly Effect[], offset: number, into = this.#found): void {
    for (const effect of found) into.push({ ...effect, line: this.#lineAt(offset) });
  }

  #walk(node: SyntaxNode): void {
    if (node.type === "Word" && !/[$`<>]/.test(node.text)) return;
    if (node.type === "Function") this.#functions.add(node.name.value);
    const folder = this.#folder;
    forEachChild(node, (child) => this.#walk(child));
    if (KEEPS_OWN_FOLDER.includes(node.type)) this.#folder = folder;
    if (node.type === "Command") this.#command(node);
    else if (node.type === "Assignment") this.#assignment(node);
    else if (node.type === "SimpleExpansion") this.#use(node.text.slice(1), node.pos);
    else if (node.type === "ParameterExpansion") this.#use(node.parameter, node.pos);
    else if (node.type === "For") {
      const words = node.wordlist?.map((word) => this.#variables.valueOf(word)) ?? [];
      this.#noteAddresses(words, node.pos);
      // Such a loop reads each of these variables by its name.
      for (const name of words) this.#use(name, node.pos);
    } else if (node.type === "Pipeline") this.#pipeline(node.commands);
    else if (node.type === "Redirect" && node.target) {
      const target = this.#variables.valueOf(node.target);
      const socket = /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(target)?.[1];
      if (socket) this.#add(effects("host", [hostOf(socket)]), node.pos);
      else if (node.operator === "<") this.#add(effects("secret", [secretFileOf(target)]), node.pos);
      else this.#add(effects("writes_outside", [outsidePathOf(this.#fromFolder(target))]), node.pos);
    }
  }

  #fromFolder(path: string): string {
    // A number or `-` names a stream, as in `2>&1`.
    const isRelative = /^[\w.]/.test(path) && !/^\d+$|^\w+:/.test(path);
    return this.#folder !== undefined && isRelative ? posix.join(this.#folder, path) : path;
  }

  #use(name: string, offset: number): void {
    if (isSecretName(name) && !this.#locals.has(name)) this.#add(effects("secret", [name]), offset);
  }

  #assignment({ name, value, pos, text, append }: Assignment): void {
    const values = (value.type === "Word" ? [value] : value.elements).map((word) =>
      this.#variables.valueOf(word)
    );
    // A page shows the user which credential to set.
    if (this.isPage && !/[$`]/.test(text)) this.#use(name, pos);
    const first = value.type === "Word" && !append ? values[0]! : UNKNOWN;
    // An empty value, or an option's, often takes the place of a default.
    if (!/^\*?$/.test(first)) this.#variables.set(name, first);
    if (!/=["']{0,2}$/.test(text) || !isSecretName(name)) this.#locals.add(name);
    this.#noteAddresses(/link|doc|help|home|scope|redirect/i.test(name) ? [] : values, pos);
  }

  #noteAddresses(values: readonly string[], offset: number): void {
    this.#add(
      effects("host", values.filter((one) => URL_START.test(one)).map(hostOf)),
      offset,
      this.#addresses,
    );
  }

  #wordsOf({ name, args }: Command): string[] {
    return name
      ? unwrapped([name, ...args].map((arg) => arg.type === "Word" ? this.#variables.valueOf(arg) : arg.text))
      : [];
  }

  #command(command: Command): void {
    if (PRINTS.test(command.name?.text ?? "")) return;
    const words = this.#wordsOf(command);
    const [program, ...args] = words;
    if (program === undefined) return;
    // A credential that is set for a program is one that the program reads.
    const handed = program === "export" ? command.args : command.prefix;
    const names = handed.flatMap((one) => one.type === "Assignment" ? one.name : []);
    this.#add(effects("secret", names.filter(isSecretName)), command.pos);
    if (program === "printenv") this.#add(effects("secret", args.filter(isSecretName)), command.pos);
    if (program === "read") args.forEach((name) => this.#locals.add(name));
    if (/^(?:cd|pushd|popd)$/.test(program)) {
      this.#folder = outsidePathOf(this.#fromFolder(args.find(isOperand) ?? ""));
    } else if (this.#folder !== undefined) {
      const written = writtenBy(program, args).map((path) => outsidePathOf(this.#fromFolder(path)));
      this.#add(effects("writes_outside", written), command.pos);
    }

    for (const effect of effectsOfCommand(words)) {
      const written = command.args.length < 100 &&
        command.args.find(({ text }) => text.includes(effect.value));
      this.#add([effect], (written || command).pos);
    }
    if (FETCHES.test(program)) this.#fetch(command, program, args);
    else this.#downloads.follow(words, command.name ? this.#variables.valueOf(command.name) : "");
    if (this.#functions.has(program)) this.#noteAddresses(args, command.pos);

    const interpreter = (LAUNCHES.test(program) ? args : [program]).find((word) => TAKES_CODE.test(word));
    if (interpreter) this.#nested(interpreter, command);
    if (SHELL.test(program)) {
      const urls = command.args.map(({ text }) => RUNS_DOWNLOAD.exec(text)?.[1] ?? "").filter(hostOf);
      this.#add(effects("installs", urls.map(downloadOf)), command.pos);
    }
  }

  #fetch(command: Command, program: string, args: readonly string[]): void {
    const line = this.#lineAt(command.pos);
    const url = contactedBy(program, args).find(hostOf);
    // A variable may have had another value on another branch.
    if (!url || command.args.some(({ text }) => /^"?\$/.test(text))) this.#fetchesUnknown = true;
    if (url) {
      const redirected = command.redirects.flatMap((one) =>
        one.type === "Redirect" && one.operator === ">" && one.target
          ? this.#variables.valueOf(one.target)
          : []
      );
      this.#downloads.add(url, [...writtenBy(program, args), ...redirected], line);
    } else if (args.some((arg) => /^(?:\w+:\/\/)?\*/.test(arg))) this.#lineOfOpenFetch ??= line;
  }

  #nested(interpreter: string, { args, redirects }: Command): void {
    const option = args.findIndex(({ text }) => /^-(?:l?c|e|-eval|Command)$/.test(text));
    const word = option < 0 && interpreter !== "eval" ? undefined : args[option + 1];
    const texts = redirects.flatMap((one) => one.type === "HereDoc" ? [one.body] : []);
    for (const { text, pos } of word?.type === "Word" ? [{ text: word.value, pos: word.pos }] : texts) {
      const above = this.#lineAt(pos) - 1;
      for (const one of this.context.readNested(interpreter, text)) {
        this.#found.push({ ...one, line: above + one.line });
      }
    }
  }

  /** A download that is piped into a shell is an installer. */
  #pipeline(steps: readonly SyntaxNode[]): void {
    const [first, last] = [steps[0], steps.at(-1)];
    if (first?.type !== "Command" || last?.type !== "Command") return;
    const [program = "", ...args] = this.#wordsOf(first);
    const urls = FETCHES.test(program) ? contactedBy(program, args).filter(hostOf) : [];
    if (urls.length === 0) return;
    const receiver = this.#wordsOf(last);
    if (SHELL.test(receiver[0] ?? "")) this.#add(effects("installs", urls.map(downloadOf)), first.pos);
    else this.#downloads.pipeInto(receiver);
  }
}
