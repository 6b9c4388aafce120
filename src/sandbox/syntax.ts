// Parses shell source with just-bash, and reads and builds the nodes of its syntax tree.
import { Bash } from "just-bash/browser";
import { lazy } from "../core/collections.ts";
import { messageOf } from "../core/errors.ts";

export type Script = ReturnType<Bash["transform"]>["ast"];
export type Statement = Script["statements"][number];
export type Pipeline = Statement["pipelines"][number];
export type ShellCommand = Pipeline["commands"][number];
export type SimpleCommand = Extract<ShellCommand, { type: "SimpleCommand" }>;
export type Word = SimpleCommand["args"][number];
export type Condition = Extract<ShellCommand, { type: "ConditionalCommand" }>["expression"];
type SyntaxNode = Statement | Pipeline | ShellCommand | Condition | Word | Word["parts"][number];
export type NodeOf<Type extends SyntaxNode["type"]> = Extract<SyntaxNode, { type: Type }>;

const parser = lazy(() => new Bash({ commands: [] }));

export function parseShell(source: string): Script {
  return parser().transform(source).ast;
}

export function syntaxProblem(source: string): string | undefined {
  try {
    const deferred = parseShell(source).statements.find((statement) => statement.deferredError)
      ?.deferredError;
    return deferred?.message;
  } catch (error) {
    return messageOf(error);
  }
}

export function nodesOf<Type extends SyntaxNode["type"]>(
  type: Type,
  node: object,
  found: NodeOf<Type>[] = [],
): NodeOf<Type>[] {
  if ("type" in node && node.type === type) found.push(node as NodeOf<Type>);
  for (const child of Object.values(node)) {
    if (typeof child === "object" && child !== null) nodesOf(type, child, found);
  }
  return found;
}

export function simpleCommands(node: object): SimpleCommand[] {
  return nodesOf("SimpleCommand", node);
}

/** A word's text, if it holds no expansion. */
export function literalText({ parts }: { parts: Word["parts"] }): string | undefined {
  let text = "";
  for (const part of parts) {
    const piece = part.type === "DoubleQuoted"
      ? literalText(part)
      : part.type === "Glob"
      ? part.pattern
      : part.type === "Literal" || part.type === "SingleQuoted" || part.type === "Escaped"
      ? part.value
      : undefined;
    if (piece === undefined) return undefined;
    text += piece;
  }
  return text;
}

export function wordOf(value: string): Word {
  return { type: "Word", parts: [{ type: "Literal", value }] };
}

/** The word `"$(tool args…)"`. */
export function outputOf(tool: string, args: Word[]): Word {
  const [outer, inner] = simpleCommands(parseShell(`: "$(${tool})"`));
  inner!.args = args;
  return outer!.args[0]!;
}

/** The first command of `source`. */
export function commandFrom(source: string): ShellCommand {
  return parseShell(source).statements[0]!.pipelines[0]!.commands[0]!;
}

/** Turns `node` into `replacement` in place, so that its parent need not be known. */
export function replaceNode(node: object, replacement: object): void {
  for (const key of Object.keys(node)) Reflect.deleteProperty(node, key);
  Object.assign(node, replacement);
}

/** "$" stands for a word that is known only at run time. */
export function commandLine({ name, args }: SimpleCommand): string {
  return name ? [name, ...args].map((word) => literalText(word) ?? "$").join(" ") : "";
}

export function pipelineOf(command: ShellCommand): Pipeline {
  return { type: "Pipeline", commands: [command], negated: false };
}

export function statementOf(node: ShellCommand | Pipeline): Statement {
  const pipeline = node.type === "Pipeline" ? node : pipelineOf(node);
  return { type: "Statement", pipelines: [pipeline], operators: [], background: false };
}

export function groupOf(pipeline: Pipeline): ShellCommand {
  return { type: "Group", body: [statementOf(pipeline)], redirections: [] };
}

/** The corrections add a `$(…)`, which in just-bash changes `$?`. So a command that reads that gets none. */
export function readsStatus(command: object): boolean {
  return nodesOf("ParameterExpansion", command).some(({ parameter }) =>
    /^(?:\?$|PIPESTATUS)/.test(parameter)
  );
}

/** Quotes a word, so that it is neither split nor taken for a pattern. */
export function quotedWord({ parts }: Word): Word {
  return {
    type: "Word",
    parts: parts.map((part) => {
      if (part.type === "Glob") return { type: "SingleQuoted", value: part.pattern };
      return /Quoted$|^Escaped$/.test(part.type) ? part : { type: "DoubleQuoted", parts: [part] };
    }),
  };
}
