import { basename } from "node:path";
import { stringify } from "yaml";
import { UserError } from "../../../core/errors.ts";
import type { Severity } from "../../../engine/finding.ts";
import { runRule } from "../../../engine/rule.ts";
import { REPEATED_CHECK } from "../../../kinds/checkpoints/rules/authoring.ts";
import { withPlainSandbox } from "../../../sandbox/sandbox.ts";
import { lstat, readNamedFile } from "../../../store/files.ts";
import { hashJson } from "../../../store/hash.ts";
import { realPath } from "../../../store/result_folder.ts";
import { FileChanged, replaceUserFile } from "../../../store/user_file.ts";
import { decodeVerbatim, encodeUtf8 } from "../../../text/decode.ts";
import { squeeze } from "../../../text/strings.ts";
import type {
  Check,
  Checkpoint,
  CheckpointFile,
  ListName,
  MechanicalCheck,
} from "../../../kinds/checkpoints/checkpoint.ts";
import type { CheckedSkill } from "../discover.ts";
import { resolveExcludes } from "../excludes.ts";
import { MAX_CHECKPOINTS_BYTES, parseCheckpoints } from "../../../kinds/checkpoints/parse.ts";
import { CheckRunner } from "../run_check.ts";
import type { CheckpointVerdict } from "../verdict.ts";
import { skillPath, skillsAt } from "./find_skills.ts";
import { type CheckpointFinding, lintFile, withoutId } from "./lint.ts";

/** The blank lines that end a block after `|+` or `>+` belong to its value. */
const KEEPS_BLANK_LINES = /: +[|>]\d?\+/;

export interface AddOptions {
  desc: string;
  severity: Severity;
  /** A review has none, or `llm_review`. */
  type?: string;
  target?: string;
  pattern?: string;
  expected?: string;
  multiline?: boolean;
  endpoint?: string;
  jsonPath?: string;
  prompt?: string;
  rubric?: string;
  domain?: string;
  fixSkill?: string;
  predicts?: string;
  calibration?: string;
  /** Default: the prefix that most of the file's ids have. */
  prefix?: string;
  /** A project on which the check must fail, or it is not added. */
  against?: string;
}

export interface NewEntry {
  fields: Record<string, string | boolean | undefined>;
  predicts?: string;
  calibration?: string;
}

export interface Added {
  id: string;
  path: string;
  line: number;
  /** False if the check did not fail on the project that `--against` names. Nothing is written then. */
  written: boolean;
  proof?: CheckpointVerdict;
  findings: CheckpointFinding[];
}

/** The next number under the prefix that the file uses most, as wide as its other numbers. */
export function nextId({ id: skillId, file }: Pick<CheckedSkill, "id" | "file">, wanted?: string): string {
  const ids = file.checkpoints.flatMap(({ id }) => {
    const [, prefix, digits] = /^(.*?-)(\d+)[a-z]?(?:@\d+)?$/.exec(id) ?? [];
    return prefix && digits ? [{ prefix, digits }] : [];
  });
  const commonest = [...Map.groupBy(ids, ({ prefix }) => prefix)].sort((a, b) => b[1].length - a[1].length)[0]
    ?.[0];
  const prefix = wanted === undefined ? commonest ?? `${prefixFor(skillId)}-` : wanted.replace(/-?$/, "-");
  const numbers = ids.filter((id) => id.prefix === prefix).map(({ digits }) => digits);
  const width = numbers.length === 0 ? 2 : Math.min(...numbers.map((digits) => digits.length));
  return prefix + String(Math.max(0, ...numbers.map(Number)) + 1).padStart(width, "0");
}

export function prefixFor(skillId: string): string {
  const words = skillId.toUpperCase().match(/[A-Z]+/g) ?? ["CHECK"];
  return words.length > 1 ? words.slice(0, 3).map((word) => word[0]).join("") : words[0]!.slice(0, 2);
}

/** An entry as lines of a list, with its comments. */
export function entryLines({ fields, predicts, calibration }: NewEntry, indent: string): string[] {
  const comments = Object.entries({ Predicts: predicts, Calibration: calibration }).flatMap(([label, text]) =>
    text ? [`# ${label}: ${squeeze(text)}`] : []
  );
  return [...comments, ...stringify([fields], { lineWidth: 0 }).slice(0, -1).split("\n")].map((line) =>
    line && indent + line
  );
}

/** The entry that `options` describe, with its fields in the order in which they are written. */
function entryOf(options: AddOptions): NewEntry {
  const type = options.type === "llm_review" ? undefined : options.type;
  if (type === undefined && options.prompt === undefined && options.rubric === undefined) {
    throw new UserError("give --type, or for a review --prompt or --rubric");
  }
  const fields = {
    type,
    target: options.target,
    pattern: options.pattern,
    expected: options.expected,
    multiline: options.multiline,
    endpoint: options.endpoint,
    json_path: options.jsonPath,
    domain: options.domain,
    prompt: options.prompt,
    rubric: options.rubric,
    severity: options.severity,
    desc: options.desc,
    fix_skill: options.fixSkill,
  };
  return { fields, predicts: options.predicts, calibration: options.calibration };
}

/** Appends one entry to the skill `name`, under the next free id, and changes no other byte. */
export async function addCheckpoint(cwd: string, name: string, options: AddOptions): Promise<Added> {
  const [skill, ...others] = await skillsAt(cwd, [skillPath(name)]);
  if (!skill || others.some(({ file }) => !file.isUnread)) {
    throw new UserError(`${name} holds several skills`, "Name one");
  }
  const entry = entryOf(options);
  requireWhole(skill);
  while (true) {
    const bytes = readNamedFile(skill.path, MAX_CHECKPOINTS_BYTES);
    const current = { ...skill, file: parseCheckpoints(bytes) };
    requireWhole(current);
    const fields = { id: nextId(current, options.prefix), ...entry.fields };
    try {
      return await checkAndAppend(current, bytes, { ...entry, fields }, cwd, options.against);
    } catch (error) {
      // Another process changed the file meanwhile, so the loop picks the id and validates the entry again.
      if (!(error instanceof FileChanged)) throw error;
    }
  }
}

function requireWhole({ path, file }: CheckedSkill<Check>): void {
  if (file.broken && !file.isEmpty) {
    throw new UserError(`${path}:${file.broken.line}: ${file.broken.message}`, "Mend it first");
  }
}

async function checkAndAppend(
  skill: CheckedSkill<Check>,
  bytes: Uint8Array,
  entry: NewEntry,
  cwd: string,
  against: string | undefined,
): Promise<Added> {
  const { path, file } = skill;
  const project = realPath(against ?? cwd);
  if (!lstat(project)?.isDirectory) throw new UserError(`${against} is not a folder`);
  const list: ListName = entry.fields.type === undefined ? "llm_reviews" : "mechanical";
  if (against !== undefined && list === "llm_reviews") {
    throw new UserError("--against cannot prove a review", "Leave it out");
  }
  const before = decodeVerbatim(bytes);
  const attempt = (
    calibration: string | undefined,
  ): { text: string; after: CheckpointFile; added: Checkpoint } => {
    const text = appended(before, file, list, { ...entry, calibration });
    const after = parseCheckpoints(encodeUtf8(text));
    const added = after.checkpoints.findLast((checkpoint) => checkpoint.list === list);
    const meaning = (all: readonly Checkpoint[]): string =>
      hashJson(all.map(({ id, desc, severity, check }) => [id, desc, severity, check]));
    const kept = [...after.preconditions, ...after.checkpoints.filter((other) => other !== added)];
    if (!added || meaning(kept) !== meaning([...file.preconditions, ...file.checkpoints])) {
      const isFlowList = new RegExp(`^${list}:\\s*\\[`, "m").test(before);
      throw new UserError(
        `${path} has a layout to which nothing can be appended safely`,
        isFlowList ? `Write ${list} as a block list` : "Add the entry by hand",
      );
    }
    return { text, after, added };
  };

  const { after, added } = attempt(entry.calibration);
  return await withPlainSandbox(project, async (sandbox) => {
    const remarks = after.remarks.filter(({ line }) => line >= added.line && line <= added.endLine);
    const findings = [
      ...await lintFile(sandbox, skill, { ...after, preconditions: [], checkpoints: [added], remarks }),
      ...runRule(REPEATED_CHECK, after, added, { folder: "", file: path }),
    ];
    const error = findings.find(({ severity }) => severity === "error");
    if (error) throw new UserError(`the checkpoint is not valid: ${withoutId(error).message}`, error.hint);
    const proof = against === undefined
      ? undefined
      : await new CheckRunner(sandbox, skill, resolveExcludes({}, {}).excludes).run(
        added.check as MechanicalCheck,
      );
    const written = proof === undefined || proof.status === "fail";
    const final = attempt(entry.calibration ?? (proof && `fires on ${basename(project)}`));
    if (written) replaceUserFile(path, bytes, encodeUtf8(final.text));
    return {
      id: added.id,
      path,
      line: final.added.line,
      written,
      proof,
      findings,
    };
  });
}

function appended(text: string, file: CheckpointFile, list: ListName, entry: NewEntry): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const lines = text.split(/(?<=\n)/);
  const siblings = file.checkpoints.filter((checkpoint) => checkpoint.list === list);
  const model = siblings.at(-1) ?? file.checkpoints.at(-1);
  const indent = (model && /^( *)- /.exec(lines[model.line - 1]!)?.[1]) ?? "  ";
  const header = lines.findIndex((line) => line.startsWith(`${list}:`));
  const added = entryLines(entry, indent);
  let at = siblings.at(-1)?.endLine ?? header + 1;
  if (header < 0) {
    at = lines.length;
    added.unshift("", `${list}:`);
  } else if (siblings.length === 0) {
    lines[header] = lines[header]!.replace(/^(\w+:) *(?:\[ *\]|null|~)/, "$1");
  } else if (!lines.slice(model!.line - 1, at).some((line) => KEEPS_BLANK_LINES.test(line))) {
    while (lines[at - 1]!.trim() === "") at--;
    const [previous, last] = siblings.slice(-2);
    if (!last || lines.slice(previous!.line, last.line).some((line) => line.trim() === "")) added.unshift("");
  }
  const opening = at > 0 && !lines[at - 1]!.endsWith("\n") ? newline : "";
  return lines.slice(0, at).join("") + opening + added.join(newline) + newline + lines.slice(at).join("");
}
