// The files of its own that a script loads as soon as it starts.
import { lastSegment, parentOf, resolveFrom } from "../../../core/paths.ts";
import { shellOf } from "../../../text/shell.ts";
import type { Import, ScriptText } from "./import.ts";
import { isShellCode, shellImports } from "./shell.ts";

const JAVASCRIPT = /\.[cm]?[jt]s$/;
const ENDINGS = ["", ".js", ".ts", ".mjs", ".cjs", ".mts", ".cts", ".jsx", ".tsx", ".json", ".node", ".d.ts"];
// Only lines that are not indented count: the others may lie in a `try`, a branch or a function that is never called.
const JAVASCRIPT_IMPORT =
  /^(?:(?:import|export) (?!type )[\w\s{},*$]{1,2000}?\bfrom |import |(?:(?:const|let|var) [\w\s{},:$]{1,2000}= ?)?require\()(["'])(\.\.?\/[^"'\n?#!]+)\1/gm;
const PYTHON_IMPORT = /^(?:from (\.*)([\w.]+) import|import ([\w.]+))/gm;

/** By its name it may be in a language whose imports are read. */
export function isScriptPath(path: string): boolean {
  return /\.(?:[cm]?[jt]s|py|(?:ba|z)?sh)$/.test(path) || !lastSegment(path).includes(".");
}

/** A quick test, which few scripts pass. */
export function mayLoadOwnFile({ path, text }: ScriptText): boolean {
  if (!isScriptPath(path)) return false;
  if (JAVASCRIPT.test(path)) return text.includes("./");
  const cues = path.endsWith(".py") ? ["from ."] : ["source ", ". ", "from ."];
  return cues.some((cue) => text.startsWith(cue) || text.includes(`\n${cue}`)) ||
    /^#!.*(?:node|bun)|dirname/.test(text);
}

/** `entry` is the script that was started, and `pluginRoot` the folder that a client's variable stands for. */
export function importsOf(script: ScriptText, entry: string, pluginRoot: string | undefined): Import[] {
  const language = languageOf(script);
  if (language === "javascript") return javascriptImports(script);
  if (language === "python") return pythonImports(script, entry);
  return language === "shell" ? shellImports(script, entry, pluginRoot) : [];
}

/** Whether the import is code that always runs, and no part of a comment or a string. It costs more than finding it. */
export function alwaysRuns(script: ScriptText, { offset }: Import): boolean {
  const language = languageOf(script);
  const before = script.text.slice(0, offset);
  if (language === "shell") return isShellCode(script.text, offset);
  const isOpen = (quote: RegExp): boolean => (before.match(quote)?.length ?? 0) % 2 === 1;
  if (language === "python") return !isOpen(/"""/g) && !isOpen(/'''/g);
  const isInComment = before.lastIndexOf("/*") > before.lastIndexOf("*/");
  return !isInComment && !isOpen(/(?<!\\)`/g);
}

function languageOf({ path, text }: ScriptText): "javascript" | "python" | "shell" | undefined {
  if (JAVASCRIPT.test(path)) return "javascript";
  if (path.endsWith(".py")) return "python";
  if (shellOf(path, text)) return "shell";
  const program = /^#!.{0,100}\b(node|bun|python)/.exec(text)?.[1];
  return program === undefined ? undefined : program === "python" ? "python" : "javascript";
}

function javascriptImports({ path, text }: ScriptText): Import[] {
  if (!text.includes("./")) return [];
  return Array.from(text.matchAll(JAVASCRIPT_IMPORT)).flatMap(({ 0: all, 2: written = "", index }) => {
    const target = resolveFrom(parentOf(path), written);
    if (target === undefined) return [];
    // TypeScript names a file by what it is compiled to.
    const stems = JAVASCRIPT.test(target) || target.endsWith(".jsx")
      ? [target, target.slice(0, target.lastIndexOf("."))]
      : [target];
    const candidates = [...stems, `${target}/index`].flatMap((stem) =>
      ENDINGS.map((ending) => stem + ending)
    );
    return { written, offset: index + all.length - written.length - 1, candidates };
  });
}

function pythonImports({ path, text }: ScriptText, entry: string): Import[] {
  return Array.from(text.matchAll(PYTHON_IMPORT)).flatMap((match): Import[] => {
    const dots = match[1] ?? "";
    const name = match[2] ?? match[3]!;
    const start = dots === "" ? parentOf(entry) : resolveFrom(parentOf(path), "../".repeat(dots.length - 1));
    const target = start === undefined ? undefined : resolveFrom(start, name.replaceAll(".", "/"));
    if (target === undefined || name.startsWith(".")) return [];
    const found: Import = {
      written: dots + name,
      offset: match.index + match[0].indexOf(" ") + 1,
      candidates: [".py", "/__init__.py", "", ".pyx", ".pyi", ".so"].map((ending) => target + ending),
    };
    // A build writes `_version.py` and `*_pb2.py`, and compiles modules such as `_native`.
    const isBuilt = /^_|_pb2/.test(lastSegment(target));
    return [dots === "" || isBuilt ? { ...found, isOptional: true } : found];
  });
}
