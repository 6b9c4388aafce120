import type { ClientId } from "../../../clients/ids.ts";
import { BROKEN_BY, COPILOT_NAME } from "../../../clients/load_faults.ts";
import type { Fix } from "../../../engine/finding.ts";
import { insert } from "../../../engine/fixes.ts";
import type { Problem } from "../../../engine/rule.ts";
import { stringField } from "../../../text/front_matter.ts";
import { nearMiss } from "../../../text/nearest.ts";
import { quoted } from "../../../text/secrets.ts";
import { codePointCount, sentence } from "../../../text/strings.ts";
import { describeValue } from "../../../text/yaml.ts";
import { examples } from "../example.ts";
import { isFolderName, type Skill } from "../skill.ts";
import { atValue, entryAt, fieldEntry, isTextList, quoteFix, rewriteFix } from "../yaml_entries.ts";
import { repairFrontMatter } from "../yaml_repair.ts";
import type { SkillRule } from "./rule.ts";

/** Each carries the whole repair, so a report would grow with the square of their number. */
const MOST_WITH_FIX = 20;
const FAULTS = {
  absent: "noFrontMatter",
  misplaced: "misplacedFrontMatter",
  colon: "unquotedColon",
  other: "invalidYaml",
} as const;

export const frontmatterValid: SkillRule = {
  id: "frontmatter_valid",
  kind: "skill",
  category: "spec",
  severity: "error",
  summary: "The front matter is a YAML mapping with unique keys",
  detail:
    "Clients skip a skill whose front matter they cannot parse. After such a mistake skillrev still reads " +
    "each key on its own, so the other checks stay meaningful.",
  examples: examples({ description: "Plans sowing. Use when: the user asks about seeds." }, {
    description: '"Plans sowing. Use when: the user asks about seeds."',
  }),
  *check(skill): Iterable<Problem> {
    const { problem: first, laterProblems = [] } = skill.frontMatter;
    if (!first) return;
    const fix = repairFrontMatter(skill);
    for (const [at, problem] of [first, ...laterProblems].entries()) {
      const entry = entryAt(skill.frontMatterLines, problem.line);
      const isMended = at === 0 ||
        (at < MOST_WITH_FIX && fix?.edits.some(({ line }) => line === problem.line));
      yield {
        ...entry?.written[0] ? entry.valueRange : { line: problem.line },
        message: sentence(problem.message),
        hint: problem.hint,
        clients: BROKEN_BY[FAULTS[problem.cause ?? "other"]],
        fix: isMended ? fix : undefined,
      };
    }
  },
};

export const nameField: SkillRule = {
  id: "name_field",
  kind: "skill",
  category: "spec",
  severity: "error",
  summary: "name has 1-64 lower-case letters, digits and single inner hyphens, and equals the folder name",
  detail: "Names are compared after NFKC normalisation. A skill at the root need not match a folder.",
  examples: examples({ name: "Sowing" }, {}),
  *check(skill): Iterable<Problem> {
    const example = `name: ${slug(skill.folderName ?? "") || "my-skill"}`;
    yield* checkString(skill, "name", {
      longest: 64,
      ifMissing: `Add ${example}`,
      add: addNameFix,
      breaks: { missing: BROKEN_BY.noName, notText: BROKEN_BY.nameNotText, tooLong: BROKEN_BY.longName },
    });
    const name = stringField(skill.frontMatter, "name")?.trim().normalize("NFKC");
    if (!name) return;
    const place = atValue(skill, "name");
    if (slug(name) !== name) {
      const message = `The name ${quoted(name)} may hold only ` +
        "lower-case letters, digits and single inner hyphens";
      const hint = `Use ${quoted(slug(name) || "my-skill")} for the name and the folder`;
      yield {
        ...place,
        message,
        hint,
        clients: [
          ...COPILOT_NAME.test(name) ? [] : BROKEN_BY.nameOutsideAscii,
          ...BROKEN_BY.nameAgainstSpecification,
        ],
        fix: isFolderName(skill, slug(name)) ? renameFix(skill, slug(name)) : undefined,
      };
    } else if (!isFolderName(skill, name)) {
      const message = `The name ${quoted(name)} differs from the folder name ${quoted(skill.folderName!)}, ` +
        "so clients that hold to the specification refuse the skill";
      yield {
        ...place,
        message,
        hint: skill.folderName === "skills"
          ? `Move the skill into skills/${name}/`
          : "Rename one to match the other",
        clients: BROKEN_BY.nameAgainstSpecification,
      };
    }
  },
};

export const descriptionField: SkillRule = {
  id: "description_field",
  kind: "skill",
  category: "spec",
  severity: "error",
  summary: "description is a string of 1-1024 characters",
  detail: "An agent picks a skill by its description alone. Lengths count code points.",
  examples: examples({ description: '""' }, {}),
  check: (skill) =>
    checkString(skill, "description", {
      longest: 1024,
      ifMissing: "Add a description that says what the skill does and when to use it",
      breaks: {
        missing: BROKEN_BY.noDescription,
        notText: BROKEN_BY.noDescription,
        tooLong: BROKEN_BY.longDescription,
      },
    }),
};

export const compatibilityField: SkillRule = {
  id: "compatibility_field",
  kind: "skill",
  category: "spec",
  severity: "error",
  summary: "compatibility, if present, is a string of 1-500 characters",
  detail: "It tells a reader in prose what the skill needs from its environment.",
  examples: examples({ keys: "compatibility: [git, jq]" }, { keys: 'compatibility: "git, jq"' }),
  check: (skill) => checkString(skill, "compatibility", { longest: 500 }),
};

export const licenseField: SkillRule = {
  id: "license_field",
  kind: "skill",
  category: "spec",
  severity: "error",
  summary: "license, if present, is a non-empty string",
  detail: "It holds the name of a licence, or of a licence file in the skill.",
  examples: examples({ keys: "license:" }, { keys: "license: MIT" }),
  check: (skill) => checkString(skill, "license", { longest: Infinity }),
};

export const nonAsciiName: SkillRule = {
  id: "non_ascii_name",
  kind: "skill",
  category: "portability",
  severity: "warning",
  summary: "name holds only ASCII",
  detail: "Letters of any script are valid, but some clients accept only a-z, digits and hyphens.",
  examples: examples({ folder: "säen" }, {}),
  *check(skill): Iterable<Problem> {
    const name = stringField(skill.frontMatter, "name");
    if (name === undefined || !/[^\0-\x7f]/.test(name)) return;
    yield {
      ...atValue(skill, "name"),
      message: `The name ${quoted(name)} holds letters outside ASCII, which some clients refuse`,
      hint: "Use a-z, digits and hyphens if the skill must load everywhere",
      clients: BROKEN_BY.nameOutsideAscii,
    };
  },
};

/** A key is required when there is advice for its absence. */
function* checkString(
  skill: Skill,
  key: string,
  { longest, ifMissing, add, breaks }: {
    longest: number;
    ifMissing?: string;
    add?: (skill: Skill) => Fix | undefined;
    breaks?: Record<"missing" | "notText" | "tooLong", readonly ClientId[]>;
  },
): Iterable<Problem> {
  const field = skill.frontMatter.fields.get(key);
  if (!field) {
    if (ifMissing) {
      yield {
        line: 1,
        message: `${key} is missing`,
        subject: "missing",
        hint: ifMissing,
        fix: add?.(skill),
        clients: breaks?.missing,
      };
    }
    return;
  }
  const { value } = field;
  if (value === null || (typeof value === "string" && value.trim() === "")) {
    yield {
      ...atValue(skill, key),
      message: `${key} is empty`,
      subject: "empty",
      hint: ifMissing ?? "Fill it in, or remove the key",
      clients: breaks?.missing,
    };
  } else if (typeof value !== "string") {
    yield {
      ...atValue(skill, key),
      fix: textFix(skill, key, value),
      message: `${key} is ${describeValue(value)}, not a string`,
      subject: "not a string",
      hint: "Write it as one text in quotes",
      clients: breaks?.notText,
    };
  } else {
    const length = codePointCount(value.trim());
    if (length <= longest) return;
    const message = `${key} is too long: ${length} characters, and the limit is ${longest}`;
    yield {
      ...atValue(skill, key),
      message,
      subject: "too long",
      hint: `Shorten it by ${length - longest}`,
      clients: breaks?.tooLong,
    };
  }
}

/** Brackets in a name or description are the author's own words. Elsewhere they are a list. */
function textFix(skill: Skill, key: string, value: unknown): Fix | undefined {
  const entry = fieldEntry(skill, key);
  const isProse = key === "name" || key === "description";
  if (!isTextList(value) || (isProse && entry?.written[0])) return quoteFix(entry, value);
  return rewriteFix(entry, value, value.join(isProse ? " " : ", "), true);
}

/** Unsafe, because users call a skill by its name. */
function renameFix(skill: Skill, name: string): Fix | undefined {
  if (name === "") return undefined;
  return rewriteFix(fieldEntry(skill, "name"), skill.frontMatter.fields.get("name")?.value, name, false);
}

/** Clients that accept a skill with no name take the folder's, so writing that out changes nothing. */
function addNameFix(skill: Skill): Fix | undefined {
  const { frontMatter, folderName = "" } = skill;
  const keys = [...frontMatter.fields.keys()];
  const isUsable = /^[a-z]+(?:-[a-z\d]+)*$/.test(folderName) && !/^(?:true|false|null)$/.test(folderName);
  if (frontMatter.problem || !isUsable || nearMiss("name", keys)) return undefined;
  if (fieldEntry(skill, keys[0] ?? "")?.indent !== 0) return undefined;
  return { safe: true, edits: [insert(2, 1, `name: ${folderName}\n`)] };
}

function slug(name: string): string {
  // The usual case spares the Unicode classes, which are slow to compile.
  if (/^[a-z\d-]*$/.test(name)) return name.split("-").filter(Boolean).join("-");
  return name.normalize("NFKC").toLowerCase().split(/[^\p{L}\p{M}\p{Nd}]+/u).filter(Boolean).join("-");
}
