// Holds the scripts that lie beside a plugin's skills to the rules for a skill's own.
import { lazy, unique } from "../../core/collections.ts";
import { below, childOf, isWithin, lastSegment, parentOf } from "../../core/paths.ts";
import type { Finding } from "../../engine/finding.ts";
import { crlfFix } from "../../engine/fixes.ts";
import { toFinding } from "../../engine/rule.ts";
import { MODE, type Snapshot } from "../../project/snapshot.ts";
import { isNamedAsMedia, isNamedAsRecord } from "../../security/files.ts";
import { encodeUtf8, normalizeNewlines } from "../../text/decode.ts";
import { quoted } from "../../text/secrets.ts";
import { shellOf } from "../../text/shell.ts";
import {
  followImports,
  importProblem,
  type ImportScope,
  type MissingImport,
} from "../skill/imports/missing.ts";
import { crlfShebang, NO_RUN_BIT, scriptNotExecutable } from "../skill/rules/called_scripts.ts";
import { scriptImport } from "../skill/rules/script_import.ts";
import { lineEndingProblem, shellLineEndings } from "../skill/rules/shell_scripts.ts";
import { callsDirectly, isRunBy, runsScript } from "../skill/imports/runs.ts";
import type { ConfigContext } from "./config.ts";
import { linkedScripts, runBehindLinks } from "./linked_scripts.ts";
import { isInSkill, type Pages, readOwnScripts, readPages } from "./own_scripts.ts";
import { readScripts } from "./read.ts";
import type { ScriptOwner } from "./script_owners.ts";
import { rootAround, textFindings, unscanned } from "./script_texts.ts";

const ORIGIN = { folder: "", file: "" };
/** Of the files that an import may mean. The rarer, such as `*.so`, are ignored in many projects. */
const LIKELY_SPELLINGS = 3;

export async function scriptFindings(
  snapshot: Snapshot,
  context: ConfigContext,
  owner: ScriptOwner,
): Promise<Finding[]> {
  const pages = lazy(() => readPages(snapshot, context, owner.root));
  const own = owner.isPlugin ? await readOwnScripts(snapshot, context, owner.root, pages) : [];
  return [
    ...await lineEndingFindings(context, owner, own, pages),
    ...await runBitFindings(context, owner, own, pages),
    ...await importFindings(snapshot, context, owner, own, pages),
    ...await findingsInText(snapshot, context, owner, own, pages),
  ];
}

async function runBitFindings(
  { scripts }: ConfigContext,
  { root }: ScriptOwner,
  own: readonly string[],
  pages: Pages,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const path of own) {
    const { mode, text } = scripts.get(path)!;
    if (mode !== MODE.file || !text.startsWith("#!")) continue;
    const fromRoot = `PLUGIN_ROOT}/${below(root, path)}`;
    const calling = (await pages()).filter((page) =>
      page.includes(fromRoot) && callsDirectly(page, below(root, path))
    );
    if (calling.every((page) => page.includes("chmod"))) continue;
    findings.push(toFinding(scriptNotExecutable, {
      path,
      line: 1,
      message: `${quoted(below(root, path), 200)} is called directly, but ${NO_RUN_BIT.fault}`,
      hint: NO_RUN_BIT.hint,
      // A hook may start to run.
      fix: { safe: false, edits: [], file: "make-executable", path },
    }, ORIGIN));
  }
  return findings;
}

/** A script in a skill is that skill's to report. One that nothing runs may be the repository's own tool, or a test. */
async function findingsInText(
  snapshot: Snapshot,
  context: ConfigContext,
  { root, hooked }: ScriptOwner,
  own: readonly string[],
  pages: Pages,
): Promise<Finding[]> {
  const unhooked = own.filter((path) => !hooked.has(path) && !isNamedAsRecord(below(root, path)));
  const texts = unhooked.length === 0 ? [] : await pages();
  const isRun = (path: string): boolean => isRunBy(texts, below(root, path));
  const linked = await linkedScripts(snapshot, context, { root, hooked }, pages);
  await readScripts(snapshot, context, linked);
  const started = [...hooked, ...unhooked.filter(isRun), ...linked].filter((path) =>
    context.scripts.has(path)
  );
  const code = started.map((path) => context.scripts.get(path)!.text.replace(/^[ \t]*(?:#|\/\/).*/gm, ""));
  const called = unhooked.filter((path) => code.some((text) => text.includes(`/${lastSegment(path)}`)));
  const scope = { root, pluginRoot: root, tree: context.tree };
  const reached = [];
  for (const path of unique([...started, ...called])) {
    // What a linked script loads lies beside its target, wherever that is.
    const limit = linked.includes(path) ? rootAround(root, path) : root;
    const found = await follow(snapshot, context, { ...scope, root: limit }, path);
    reached.push(...[...found.reached].filter((one) => isWithin(limit, one)));
  }
  const paths = unique(reached).filter((path) => context.scripts.has(path) && !isInSkill(context, path));
  const outside = await runBehindLinks(snapshot, context, { root, hooked }, pages);
  return [
    ...outside.map((path) =>
      unscanned(path, "it lies behind a symlink that leaves the project, or in a submodule")
    ),
    ...paths.flatMap((path) => {
      const { text, isUnread } = context.scripts.get(path)!;
      if (!isUnread) return textFindings(context.tree, root, path, text);
      return isNamedAsMedia(path) ? [] : unscanned(path);
    }),
  ];
}

async function lineEndingFindings(
  context: ConfigContext,
  { root, reported }: ScriptOwner,
  own: readonly string[],
  pages: Pages,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const path of own.filter((path) => !reported.has(path))) {
    const { mode, text } = context.scripts.get(path)!;
    if (!text.includes("\r\n")) continue;
    const bytes = encodeUtf8(text);
    if (shellOf(path, text)) {
      // A hook may start to run, so the fix is unsafe.
      const problem = { ...lineEndingProblem(path, text)!, fix: crlfFix(bytes, false) };
      findings.push(toFinding(shellLineEndings, problem, ORIGIN));
      continue;
    }
    if (!/^#![^\n]*\r\n/.test(text)) continue;
    // Claude Code puts a plugin's bin/ on the PATH.
    const isOnPath = mode === MODE.executable && parentOf(path) === childOf(root, "bin");
    if (!isOnPath && !(await pages()).some((page) => callsDirectly(page, below(root, path)))) continue;
    findings.push(toFinding(crlfShebang, {
      path,
      line: 1,
      message: `${quoted(below(root, path), 200)} is called directly, but its #! line ends in CRLF`,
      hint: "Save the script with LF line endings, and keep them with eol=lf in .gitattributes",
      fix: crlfFix(bytes, false),
    }, ORIGIN));
  }
  return findings;
}

async function importFindings(
  snapshot: Snapshot,
  context: ConfigContext,
  { root, hooked }: ScriptOwner,
  own: readonly string[],
  pages: Pages,
): Promise<Finding[]> {
  const scope = { root, pluginRoot: root, tree: context.tree };
  const failures = new Map<string, MissingImport>();
  for (const path of new Set([...hooked, ...own])) {
    const found = (await follow(snapshot, context, scope, path)).failures;
    if (found.length === 0) continue;
    if (!hooked.has(path) && !(await pages()).some((page) => runsScript(page, below(root, path)))) continue;
    for (const one of found) failures.set(`${one.script.path}:${one.missing.offset}`, one);
  }
  return [...failures.values()].map((one) => toFinding(scriptImport, importProblem(one, ""), ORIGIN));
}

/** The scripts that `entry` loads, itself included, and the imports among them that fail. */
async function follow(
  snapshot: Snapshot,
  context: ConfigContext,
  scope: ImportScope,
  entry: string,
): Promise<{ reached: Set<string>; failures: MissingImport[] }> {
  const failures: MissingImport[] = [];
  const reached = new Set([entry]);
  for (const path of reached) {
    await readScripts(snapshot, context, [path]);
    const text = normalizeNewlines(context.scripts.get(path)?.text ?? "");
    const found = followImports({ path, text }, entry, scope);
    failures.push(...found.failures);
    for (const next of found.loaded) reached.add(next);
  }
  const isIgnored = ({ missing }: MissingImport): boolean =>
    missing.candidates.slice(0, LIKELY_SPELLINGS).some(context.isIgnoredByGit);
  return { reached, failures: failures.filter((one) => !isIgnored(one)) };
}
