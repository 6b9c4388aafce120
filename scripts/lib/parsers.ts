// Every parser of the project as a function of bytes, for the fuzzer and the benchmark of limits.
import { join } from "node:path";
import { parseCheckpoints } from "../../src/kinds/checkpoints/parse.ts";
import { readCode, readPage } from "../../src/kinds/skill/capabilities/code.ts";
import { declaredInJson } from "../../src/kinds/skill/capabilities/declared.ts";
import { inPackageScripts } from "../../src/kinds/skill/capabilities/package_scripts.ts";
import { archiveSnapshot } from "../../src/project/archive.ts";
import { apmLock, skillsLock } from "../../src/workflows/audit/locks.ts";
import { contextAnswerSchema } from "../../src/workflows/check/answer.ts";
import { readRule } from "../../src/workflows/check/library/rules.ts";
import { readCriteria } from "../../src/workflows/check/task/criteria.ts";
import { readCycles } from "../../src/workflows/check/task/cycles.ts";
import * as task from "../../src/workflows/check/task/documents.ts";
import { namedFiles } from "../../src/workflows/check/task/named_files.ts";
import { readAdaptation } from "../../src/workflows/check/task/profile.ts";
import { readResults, unshownCriteria } from "../../src/workflows/check/task/results.ts";
import { readStatus } from "../../src/workflows/check/task/status_file.ts";
import { runFolderGate } from "../../src/kinds/spec/folder_gate.ts";
import { FolderTrace } from "../../src/kinds/spec/folder_trace.ts";
import { findSpecFolders } from "../../src/kinds/spec/layouts/find.ts";
import { loadFolderSpec } from "../../src/kinds/spec/layouts/load.ts";
import { withoutProgress } from "../../src/kinds/spec/layouts/tasks.ts";
import { runGate } from "../../src/kinds/spec/gate.ts";
import { Trace } from "../../src/kinds/spec/trace.ts";
import { readSpec } from "../../src/kinds/spec/docs_layout/load.ts";
import { readSourceRef } from "../../src/kinds/spec/docs_layout/sources.ts";
import { specFilesOf } from "../../src/kinds/spec/in_memory.ts";
import { Ranker } from "../../src/kinds/catalog/ranking/ranker.ts";
import { lintTriggerFiles } from "../../src/kinds/triggers/lint.ts";
import { SkillNames, withOwners } from "../../src/kinds/triggers/owners.ts";
import { parseTriggerFile } from "../../src/kinds/triggers/parse.ts";
import { UserError } from "../../src/core/errors.ts";
import { type AnswerRules, checkReply } from "../../src/judgment/answer.ts";
import { makePacket, sourceOf } from "../../src/judgment/packet.ts";
import { ANSWER_RULES } from "../../src/catalog/reviews/answer.ts";
import { parseSettings } from "../../src/settings/load.ts";
import { parseBaseline } from "../../src/catalog/baseline_file.ts";
import { updatedBaseline } from "../../src/catalog/baseline_update.ts";
import { fix } from "../../src/library/mod.ts";
import { Blocked } from "../../src/sandbox/protocol.ts";
import { calculate } from "../../src/sandbox/tools/arithmetic.ts";
import { correctedProgram } from "../../src/sandbox/tools/awk_program.ts";
import { timeOf } from "../../src/sandbox/tools/date.ts";
import { SedScript } from "../../src/sandbox/tools/sed_script.ts";
import { FOR_PLANS } from "../../src/security/gates.ts";
import { scanText } from "../../src/security/scan.ts";
import { scanSkill } from "../../src/security/skill_scan.ts";
import { OpenFolder } from "../../src/store/open_folder.ts";
import { decodeLossy, encodeUtf8, normalizeNewlines } from "../../src/text/decode.ts";
import { type Document, readDocument } from "../../src/text/document.ts";
import { readFrontMatter } from "../../src/text/front_matter.ts";
import { readMarkdown } from "../../src/text/markdown.ts";
import { linksOf } from "../../src/text/markdown_inline.ts";
import { compileRegex, describePatternError, type Dialect, wildcardRegex } from "../../src/text/regex/mod.ts";
import { redact } from "../../src/text/secrets.ts";
import { splitLines } from "../../src/text/strings.ts";
import { trustRules } from "../../src/workflows/trust/answer.ts";
import { readSkillText } from "../../src/workflows/trust/header.ts";
import { importsIn } from "../../src/workflows/trust/imports.ts";
import { calibrate, countersOf } from "../../src/workflows/trust/ladder.ts";
import { parseLedger } from "../../src/workflows/trust/ledger.ts";
import { callText } from "../../src/workflows/trust/tool_calls.ts";
import { parseTranscript } from "../../src/workflows/trust/transcript.ts";
import { asBytes, gzip, tar } from "./archives.ts";
import { contextPage, otherSettings, pluginWith, skillCalling } from "./plugin_parsers.ts";
import { ROOT } from "./project.ts";
import { reviewAlone } from "./rating.ts";

type Parser = (bytes: Uint8Array) => unknown;

const textOf = (bytes: Uint8Array): string => normalizeNewlines(decodeLossy(bytes));
const documentOf = (bytes: Uint8Array): Document => readDocument("input.md", bytes, textOf(bytes));

/** The files of the example spec, in testdata/. */
export const SPEC_FILES = {
  outcomes: "spec/.docs/intake/dawn-switch.md",
  prd: "spec/.docs/specs/dawn-switch.md",
  stories: "spec/.docs/stories/dawn-switch.md",
  adr: "spec/.docs/decisions/adr-relay.md",
  plan: "spec/.docs/plans/dawn-switch.md",
  mapping: "spec/.docs/coherence/dawn-switch.md",
};
type SpecPart = keyof typeof SPEC_FILES;

const pathOf = (part: SpecPart): string => SPEC_FILES[part].slice("spec/".length);

const EXAMPLE_SPEC = Object.fromEntries(
  Object.entries(SPEC_FILES).map(([part, path]) => [
    pathOf(part as SpecPart),
    Deno.readTextFileSync(join(ROOT, "testdata", path)),
  ]),
);

/** The whole gate, on the example spec with one file replaced. */
function specWith(part: SpecPart): Parser {
  return (bytes): unknown => {
    const spec = readSpec(specFilesOf({ ...EXAMPLE_SPEC, [pathOf(part)]: textOf(bytes) }), "dawn-switch");
    if (spec.documents.outcomes) readSourceRef(spec.documents.outcomes);
    return runGate(new Trace(spec), "current");
  };
}

function triggersIn(name: string): Parser {
  const names = new SkillNames([{ name: "seeds", folder: "seeds" }]);
  return (bytes): unknown => {
    const file = withOwners(parseTriggerFile(`seeds/evals/${name}`, bytes, true)!, names);
    const project = { tree: (): "absent" => "absent", skills: names.skills, knowsAllSkills: true };
    return lintTriggerFiles([file], project, { severities: {}, ignores: [] });
  };
}

/** The files of the examples of the other layouts, in testdata/. */
export const LAYOUT_FILES = {
  "kiro-requirements": "layouts/.kiro/specs/login/requirements.md",
  "kiro-tasks": "layouts/.kiro/specs/login/tasks.md",
  "spec-kit-spec": "layouts/specs/001-export/spec.md",
  "spec-kit-tasks": "layouts/specs/001-export/tasks.md",
  "openspec-delta": "layouts/openspec/changes/add-dark-mode/specs/theme/spec.md",
  "openspec-tasks": "layouts/openspec/changes/add-dark-mode/tasks.md",
};

/** The whole gate, on one of those examples with one file replaced. */
function layoutWith(part: keyof typeof LAYOUT_FILES): Parser {
  const paths = Object.values(LAYOUT_FILES);
  const replaced = LAYOUT_FILES[part];
  const folder = findSpecFolders(paths).find(({ folder }) => replaced.startsWith(folder))!;
  const files = Object.fromEntries(
    paths.map((path) => [path, Deno.readTextFileSync(join(ROOT, "testdata", path))]),
  );
  return (bytes): unknown => {
    const spec = loadFolderSpec(specFilesOf({ ...files, [replaced]: textOf(bytes) }), folder);
    return [runFolderGate(new FolderTrace(spec)), withoutProgress(textOf(bytes))];
  };
}

function regexIn(dialect: Dialect): Parser {
  return (bytes): unknown => {
    const whole = ([undefined, "word", "line"] as const)[bytes.length % 3];
    return compileRegex(decodeLossy(bytes), dialect, {
      whole,
      ignoreCase: bytes.length % 2 === 0,
      multiline: bytes.length % 5 === 0,
    });
  };
}

const QUOTED = "Sort the seeds.\nThen sow them.\n";
export const PACKET = makePacket({
  kind: "semantic",
  subject: { name: "seeds" },
  task: "",
  rubric: "",
  questions: [],
  sources: [sourceOf("SKILL.md", encodeUtf8(QUOTED), QUOTED)],
  omitted: [],
  answerSchema: {},
});
const ANSWER_KINDS: AnswerRules<unknown>[] = [ANSWER_RULES, trustRules("procedure"), {
  schema: contextAnswerSchema,
}];

/** A folder in which every file has the same content. */
class FolderOf extends OpenFolder {
  constructor(readonly content: Uint8Array) {
    super(ROOT);
  }

  override bytes(): Uint8Array {
    return this.content;
  }
}

/** Throws if the second run finds more to mend. */
async function fixTwice(bytes: Uint8Array): Promise<void> {
  const files = { "seeds/SKILL.md": bytes, "seeds/references/a.md": "" };
  const once = await fix({ files, unsafe: true });
  const twice = await fix({ files: { ...files, ...once.files }, unsafe: true });
  if (Object.keys(twice.files).length > 0) {
    throw new Error("the second run of the fixes changes the file again");
  }
}

/** The skill that a lock is asked about. */
const LOCK_BASE = join(ROOT, "testdata/triggers");
const LOCKED = join(LOCK_BASE, "skills/sowing");

/** A sound archive that has an empty file for each line. */
async function archiveOfPaths(bytes: Uint8Array): Promise<unknown> {
  const paths = splitLines(textOf(bytes)).filter(Boolean);
  return await archiveSnapshot(await tar(paths.map((path) => [path, ""])), "a.tgz");
}

export const PARSERS = {
  "front-matter": (bytes): unknown => readFrontMatter(splitLines(textOf(bytes))),
  "skill": reviewAlone,
  "skill-fixes": fixTwice,
  "plugin-manifest": pluginWith(".claude-plugin/plugin.json"),
  "plugin-marketplace": pluginWith(".claude-plugin/marketplace.json"),
  "plugin-hooks": pluginWith("hooks/hooks.json"),
  "plugin-guard": pluginWith("guard.sh"),
  "plugin-agent": pluginWith("agents/sower.md"),
  "plugin-command": pluginWith("commands/sow.md"),
  "settings-toml": otherSettings(".codex/config.toml"),
  "settings-jsonc": otherSettings("opencode.jsonc"),
  "context-page": contextPage,
  "plugin-shell": pluginWith("a.sh"),
  "plugin-python": pluginWith("a.py"),
  "plugin-javascript": pluginWith("a.js"),
  "calls-page": skillCalling("SKILL.md"),
  "calls-python": skillCalling("scripts/a.py"),
  "calls-shell": skillCalling("scripts/a.sh"),
  "scan-script": (bytes): unknown => scanText("run.sh", textOf(bytes)),
  "capabilities-shell": (
    bytes,
  ): unknown => [readCode(textOf(bytes), "shell"), readCode(textOf(bytes), "powershell")],
  "capabilities-program": (
    bytes,
  ): unknown => [readCode(textOf(bytes), "python"), readCode(textOf(bytes), "javascript")],
  "capabilities-page": (bytes): unknown => readPage(readMarkdown(splitLines(textOf(bytes)))),
  "capabilities-json": (
    bytes,
  ): unknown => [declaredInJson(".mcp.json", textOf(bytes)), ...inPackageScripts(textOf(bytes), [])],
  "scan-skill": (bytes): unknown =>
    scanSkill(
      ["SKILL.md", "references/attacks.md", "tests/a.sh", "tests/test_a.py"].map((path) => ({
        path,
        text: textOf(bytes),
      })),
      "SKILL.md",
    ),
  "scan-plan": (bytes): unknown => scanText("plan.md", textOf(bytes), FOR_PLANS),
  "redact": (bytes): unknown => redact(decodeLossy(bytes)),
  "markdown": (bytes): unknown => linksOf(readMarkdown(splitLines(textOf(bytes)))),
  "checkpoints": parseCheckpoints,
  "triggers-json": triggersIn("evals.json"),
  "triggers-yaml": triggersIn("trigger_tests.yaml"),
  "triggers-csv": triggersIn("seeds.prompts.csv"),
  "ranker": (bytes): unknown => new Ranker([{ name: "seeds", text: textOf(bytes) }]).best(textOf(bytes), 1),
  "regex-pcre": regexIn("pcre"),
  "regex-extended": regexIn("extended"),
  "regex-basic": regexIn("basic"),
  "regex-fixed": regexIn("fixed"),
  "regex-wildcard": (bytes): unknown => wildcardRegex(decodeLossy(bytes), bytes.length % 2 === 0),
  "sandbox-sed": (bytes): unknown => new SedScript(decodeLossy(bytes), bytes.length % 2 === 0, false),
  "sandbox-awk": (bytes): unknown => correctedProgram(decodeLossy(bytes), [], bytes.length % 2 === 0),
  "sandbox-arithmetic": (bytes): unknown =>
    calculate(decodeLossy(bytes), (name) => name === "a" ? "b + 1" : "2"),
  "sandbox-date": (bytes): unknown => timeOf(decodeLossy(bytes), "UTC")?.toISOString(),
  "spec-outcomes": specWith("outcomes"),
  "spec-prd": specWith("prd"),
  "spec-stories": specWith("stories"),
  "spec-adr": specWith("adr"),
  "spec-plan": specWith("plan"),
  "spec-mapping": specWith("mapping"),
  "kiro-requirements": layoutWith("kiro-requirements"),
  "kiro-tasks": layoutWith("kiro-tasks"),
  "spec-kit-spec": layoutWith("spec-kit-spec"),
  "spec-kit-tasks": layoutWith("spec-kit-tasks"),
  "openspec-delta": layoutWith("openspec-delta"),
  "answer": (bytes): unknown => ANSWER_KINDS.map((rules) => checkReply(PACKET, bytes, rules)),
  "settings": (bytes): unknown => parseSettings(bytes, "skillrev.yaml", true),
  "baseline": (bytes): unknown => parseBaseline("baseline.json", decodeLossy(bytes)),
  "baseline-update": (bytes): unknown =>
    updatedBaseline("baseline.json", bytes, [], { scopes: [""], read: [], left: [], rules: ["a"] }),
  "task-status": (bytes): unknown => readStatus(new FolderOf(bytes)),
  "task-plan": (
    bytes,
  ): unknown => [task.readPlan(documentOf(bytes)), namedFiles(textOf(bytes), ["src/a.js"])],
  "task-baseline": (bytes): unknown => task.readBaseline(documentOf(bytes)),
  "task-profile": (bytes): unknown => readAdaptation(documentOf(bytes)),
  "task-notes": (bytes): unknown => {
    const document = documentOf(bytes);
    return [task.readAnchor(document), readCycles(document), task.stageName(document, 1)];
  },
  "task-results": (bytes): unknown => {
    const document = documentOf(bytes);
    const criteria = readCriteria(document);
    return unshownCriteria(criteria, readResults(document, criteria));
  },
  "library-rule": (bytes): unknown => readRule("rule.yaml", textOf(bytes)),
  "skills-lock": (bytes): unknown => skillsLock(textOf(bytes), LOCK_BASE)(LOCKED, LOCKED),
  "apm-lock": (bytes): unknown => apmLock(textOf(bytes), LOCK_BASE)(LOCKED, LOCKED),
  "archive": (bytes): unknown => archiveSnapshot(asBytes(decodeLossy(bytes)), "a.zip"),
  "archive-tar": (bytes): unknown => archiveSnapshot(gzip(asBytes(decodeLossy(bytes))), "a.tgz"),
  "archive-paths": archiveOfPaths,
  "trust-header": (bytes): unknown => readSkillText(bytes, "seeds"),
  "trust-transcript": (bytes): unknown =>
    parseTranscript(decodeLossy(bytes), true).tasks.flatMap(({ calls }) => calls.map(callText)),
  "trust-imports": (bytes): unknown => importsIn(textOf(bytes)),
  "trust-ledger": (bytes): unknown => {
    const { events } = parseLedger(decodeLossy(bytes));
    return [countersOf(events), calibrate(events)];
  },
} satisfies Record<string, Parser>;

export type ParserName = keyof typeof PARSERS;

/** What the parser threw, unless that was its own refusal. */
export async function crashOf(name: ParserName, bytes: Uint8Array): Promise<string | undefined> {
  try {
    await PARSERS[name](bytes);
    return undefined;
  } catch (error) {
    if (error instanceof UserError || error instanceof Blocked) return undefined;
    if (/^(?:regex|sandbox)-/.test(name) && describePatternError(error)) return undefined;
    return String(error instanceof Error ? error.stack : error).split("\n").slice(0, 4).map((line) =>
      line.slice(0, 200)
    ).join("\n");
  }
}
