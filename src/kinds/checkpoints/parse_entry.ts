// Parses one entry of a checkpoints file. Old spellings still work, and get a warning.
import { SEVERITIES, type Severity } from "../../engine/finding.ts";
import { nearMiss } from "../../text/nearest.ts";
import { quoted } from "../../text/secrets.ts";
import { squeeze } from "../../text/strings.ts";
import type { Check, Checkpoint, Remark, UnusableCheck } from "./checkpoint.ts";
import { EntryFields, type RawEntry, UnusableEntry } from "./entry_fields.ts";

export const CHECK_TYPES = [
  "file_exists",
  "file_not_exists",
  "contains",
  "not_contains",
  "regex",
  "regex_not",
  "json_path",
  "yaml_path",
  "toml_path",
  "command",
  "script",
  "gh_api",
] as const;

const QUERY_FORMATS = { json_path: "json", yaml_path: "yaml", toml_path: "toml" } as const;
const DESCRIPTIONS = ["desc", "name", "message"];
const CARRIED = ["scope", "tags", "provenance", "source", "verified", "learning_id", "note"];
const COMMON = ["id", "type", "severity", "desc", "fix_skill", "name", "message", ...CARRIED];

/** The fields that say what some type of check decides. */
const DECIDING = (
  "target path paths pattern value content command expected multiline match follow_uses org_provides " +
  "endpoint expect_contains json_path prompt rubric"
).split(" ");
/** Words by which an invented field, such as `ignore_case` or `expect_output`, sets a condition. */
const CONDITION_WORDS =
  /(?:^|[_-])(?:expect\w*|pattern|regex|target|glob|match|contain|case|negate|invert|not|exit|output|stdout|include)(?:e?s)?(?:$|[_-])/i;

/**
 * Unused fields that leave no doubt about what is meant. The format ranks the three places of a command, a
 * negated search demands every file anyway, and a check of existence reads no content.
 */
const HARMLESS: Partial<Record<Check["kind"], string[]>> = {
  command: ["command", "target"],
  search: ["match"],
  exists: ["pattern"],
};

export function parseEntry(raw: RawEntry): { checkpoint: Checkpoint; remarks: Remark[] } {
  const { fields, list, index } = raw;
  const entry = new EntryFields(raw, COMMON);
  const isReview = list === "llm_reviews" || "prompt" in fields || "rubric" in fields;
  const type = entry.text("type") ?? (isReview ? "llm_review" : "");
  if (list !== "preconditions" && !entry.text("id")) {
    entry.remark({ rule: "missing_field", message: "It has no id", hint: "Add one, such as WR-01" });
  }
  const desc = squeeze(DESCRIPTIONS.map((key) => entry.text(key)).find(Boolean) ?? "");
  const { line, endLine } = raw.spanOf(entry.path);
  const checkpoint: Checkpoint = {
    id: entry.id,
    type,
    severity: readSeverity(entry),
    desc,
    fixSkill: entry.text("fix_skill"),
    check: checkOrUnusable(entry, type, desc),
    carried: Object.fromEntries(CARRIED.flatMap((key) => key in fields ? [[key, fields[key]]] : [])),
    fields,
    list,
    index,
    line,
    endLine,
  };
  return { checkpoint, remarks: entry.remarks };
}

function checkOrUnusable(entry: EntryFields, type: string, desc: string): Check {
  try {
    const check = readCheck(entry, type, desc);
    const ignored = remarkOnUnusedFields(entry, type, check);
    const { list } = entry.raw;
    const home = check.kind === "review" ? "llm_reviews" : "mechanical";
    if (list !== home && list !== "preconditions") {
      const message = `An entry of type ${type} stands under ${list}`;
      entry.remark({ rule: "wrong_list", message, hint: `Move it to ${home}` });
    }
    return ignored ?? check;
  } catch (error) {
    if (!(error instanceof UnusableEntry)) throw error;
    entry.remark({ ...error.remark, severity: "error" });
    const reason = error.message.replace(/^./, (first) => first.toLowerCase());
    return { kind: "unusable", reason, hint: error.remark.hint };
  }
}

/** If one of the fields was meant to decide the result, the check must not run without it, and this says why. */
function remarkOnUnusedFields(entry: EntryFields, type: string, check: Check): UnusableCheck | undefined {
  // A judge reads a review's description, so in a review that field can change the result.
  const decidesNothing = check.kind === "review" ? CARRIED : [...CARRIED, ...DESCRIPTIONS];
  let unusable: UnusableCheck | undefined;
  for (const key of Object.keys(entry.raw.fields).filter((key) => !entry.used.has(key))) {
    const meant = nearMiss(key, entry.used);
    const message = `${quoted(key)} has no effect on the type ${type}`;
    const hint = meant ? `Did you mean "${meant}"?` : "Remove it";
    const decides = couldDecide(key, meant, check);
    if (decides) unusable ??= { kind: "unusable", reason: `the field ${message}`, hint };
    entry.remark({
      rule: "unknown_field",
      severity: decides ? "error" : undefined,
      key,
      message,
      hint,
      correction: entry.rename(key, meant, decidesNothing.includes(meant ?? "")),
    });
  }
  return unusable;
}

function couldDecide(key: string, meant: string | undefined, check: Check): boolean {
  if (HARMLESS[check.kind]?.includes(key)) return false;
  // Without its type, a check under llm_reviews would be taken for a review.
  if (meant !== undefined) return meant === "type" || DECIDING.includes(meant);
  return nearMiss(key, DECIDING) !== undefined ||
    CONDITION_WORDS.test(key.replace(/(?<=[a-z])(?=[A-Z])/g, "_"));
}

function readCheck(entry: EntryFields, type: string, desc: string): Check {
  const target = (): string => entry.withoutBlockEnd(entry.required("target", "path"));
  const pattern = (): string => entry.withoutBlockEnd(entry.required("pattern", "value", "content"));
  const matchesAll = (): boolean => entry.choice("match", ["any", "all"]) === "all";
  switch (type) {
    case "file_exists":
      return {
        kind: "exists",
        targets: [target()],
        negated: false,
        orgProvides: entry.withoutBlockEnd(entry.optional("org_provides")),
      };
    case "file_not_exists":
      return { kind: "exists", targets: [target()], negated: true };
    case "file_exists_any":
      return readExistsAny(entry);
    case "contains":
    case "not_contains":
    case "regex":
    case "regex_not": {
      const negated = type.includes("not");
      const options = {
        multiline: entry.flag("multiline"),
        followUses: entry.flag("follow_uses"),
        all: !negated && matchesAll(),
      };
      const literal = type.includes("contains");
      return { kind: "search", target: target(), pattern: pattern(), literal, negated, ...options };
    }
    case "json_path":
    case "yaml_path":
    case "toml_path": {
      const format = QUERY_FORMATS[type];
      return { kind: "query", target: target(), format, expression: pattern(), all: matchesAll() };
    }
    case "command":
    case "script":
      return {
        kind: "command",
        script: entry.required("pattern", "command", "target"),
        expected: entry.withoutBlockEnd(entry.condition("expected")),
      };
    case "gh_api":
      return {
        kind: "github",
        endpoint: entry.withoutBlockEnd(entry.required("endpoint")),
        contains: entry.list("expect_contains"),
        expression: entry.condition("json_path"),
      };
    case "llm_review":
      return readReview(entry, desc);
    case "":
      throw entry.missing("type", `Add one of ${CHECK_TYPES.join(", ")}`);
  }
  const meant = nearMiss(type, CHECK_TYPES);
  throw new UnusableEntry({
    rule: "unknown_type",
    key: "type",
    message: `The type ${quoted(type)} is unknown`,
    hint: meant ? `Did you mean ${meant}?` : `Use one of ${CHECK_TYPES.join(", ")}`,
    correction: meant ? { path: [...entry.path, "type"], from: type, value: meant, safe: false } : undefined,
  });
}

function readExistsAny(entry: EntryFields): Check {
  entry.remark({
    rule: "old_spelling",
    key: "type",
    message: "file_exists_any is an old spelling",
    hint: 'Use file_exists with target: "{a,b}"',
  });
  const targets = entry.list("paths");
  if (targets.length === 0) throw entry.missing("paths", "List them under paths");
  return { kind: "exists", targets, negated: false };
}

function readReview(entry: EntryFields, desc: string): Check {
  if (entry.raw.list === "preconditions") {
    const message = "A review cannot be a precondition";
    throw new UnusableEntry({ rule: "wrong_list", message, hint: "Use a mechanical check" });
  }
  const rubric = entry.withoutBlockEnd(entry.optional("rubric"));
  const prompt = entry.optional("prompt") ?? (rubric === undefined ? desc : undefined);
  if (prompt === "") {
    const message = "The review has no prompt, rubric or desc";
    throw new UnusableEntry({ rule: "missing_field", message, hint: "Say what to judge" });
  }
  const domain = entry.optional("domain") ?? "general";
  return { kind: "review", domain, prompt, rubric, target: entry.withoutBlockEnd(entry.optional("target")) };
}

function readSeverity(entry: EntryFields): Severity {
  const written = entry.text("severity") ?? "error";
  const severity = SEVERITIES.find((known) => known === written.toLowerCase());
  if (severity) return severity;
  entry.remark({
    rule: "unknown_severity",
    key: "severity",
    message: `The severity ${quoted(written)} is unknown, and counts as error`,
    hint: "Use error, warning or info",
  });
  return "error";
}
