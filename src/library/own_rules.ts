// Turns a caller's rules into the engine's. A caller's mistake is thrown, so that it never looks like a clean skill.
import { lazy } from "../core/collections.ts";
import { messageOf, UserError } from "../core/errors.ts";
import { isWithin } from "../core/paths.ts";
import { SEVERITIES } from "../engine/finding.ts";
import type { Problem } from "../engine/rule.ts";
import { RULES } from "../kinds/registry.ts";
import type { SkillRule } from "../kinds/skill/rules/rule.ts";
import { perSkill } from "../kinds/skill/skill.ts";
import { textOf } from "../text/decode.ts";
import type * as api from "./api.d.ts";

export function ownRules(rules: readonly api.Rule[]): SkillRule[] {
  if (!Array.isArray(rules as unknown)) throw new UserError("rules must be a list");
  const taken = new Set(RULES.filter(({ category }) => category !== "policy").map(({ id }) => id));
  return rules.map((rule) => {
    const { id, severity = "warning" } = rule;
    if (typeof id !== "string" || !/^[\w-]+$/.test(id) || typeof rule.check !== "function") {
      throw new UserError("a rule needs an id of letters, digits, _ and -, and a check function");
    }
    if (taken.has(id)) throw new UserError(`"${id}" is already the id of a rule`);
    taken.add(id);
    return {
      id,
      kind: "skill",
      category: "custom",
      severity,
      summary: id,
      detail: "",
      check(skill): Problem[] {
        try {
          return Array.from(
            problemsIn(rule.check(viewOf(skill))),
            (problem) => checked({ severity, ...problem }, skill.folder),
          );
        } catch (error) {
          throw new UserError(`the rule "${id}" failed on ${skill.folder || "."}: ${messageOf(error)}`);
        }
      },
    };
  });
}

/** `Array.from` would take a promise, or one bare problem, for an empty list. */
function problemsIn(result: Iterable<api.Problem> | undefined): Iterable<api.Problem> {
  if (result === undefined) return [];
  if (Symbol.iterator in Object(result)) return result;
  throw new Error("check must return or yield a list of problems, and cannot be async");
}

function checked({ hint = "", ...problem }: api.Problem, folder: string): Problem {
  if (typeof problem.message !== "string") throw new Error("a problem needs a message");
  if (problem.severity !== undefined && !SEVERITIES.includes(problem.severity)) {
    throw new Error(`the severities are ${SEVERITIES.join(", ")}`);
  }
  if (problem.fix && !problem.fix.edits?.every(({ text }) => typeof text === "string")) {
    throw new Error("a fix needs a list of edits, each with a text");
  }
  if (problem.fix?.path !== undefined && !isWithin(folder, problem.fix.path)) {
    throw new Error("a fix can change only the skill's own files");
  }
  return { ...problem, hint };
}

const viewOf = perSkill(({ folder, text, frontMatter, bodyText, paths, scanned }): api.Skill => {
  const files = lazy(() => new Map(scanned.map(({ path, bytes }) => [path, bytes])));
  const fields = Array.from(
    frontMatter.fields,
    ([key, { value, line }]) => [key, structuredClone({ value, line })],
  );
  return {
    folder,
    text,
    frontMatter: Object.fromEntries(fields),
    body: { text: bodyText, line: frontMatter.lineCount + 1 },
    paths: paths.toSorted(),
    read(path): string | undefined {
      const bytes = files().get(path);
      return bytes && textOf(bytes);
    },
  };
});
