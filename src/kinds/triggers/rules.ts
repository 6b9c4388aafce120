// Rules for the files of labelled requests that authors keep beside their skills.
import { ancestorsOf, resolveFrom } from "../../core/paths.ts";
import type { ExampleFiles, Problem, Rule, RuleInfo } from "../../engine/rule.ts";
import type { Tree } from "../../project/tree.ts";
import { nearMiss } from "../../text/nearest.ts";
import { quoted } from "../../text/secrets.ts";
import { plural, squeeze } from "../../text/strings.ts";
import { exampleSkill } from "../skill/example.ts";
import type { LabelledRequest, NamedSkill, OwnedFile } from "./owners.ts";

export interface TriggerContext {
  tree: Tree;
  skills: readonly NamedSkill[];
  /** False if only some folders were listed, so that a skill may exist and not be known. */
  knowsAllSkills: boolean;
  /** The first request that has this one's words and skill, and the other label. */
  oppositeOf(request: LabelledRequest): LabelledRequest | undefined;
}

type TriggerRule = Rule<OwnedFile, TriggerContext>;

const OF_TRIGGERS = { kind: "triggers", category: "triggers" } as const;
const SOW = '{"query": "When do I sow peas?", "should_trigger": true}';
const PRUNE = '{"query": "Prune my roses", "should_trigger": false}';
/** Comparing a name with every skill's is slow, so only the first few get a suggestion. */
const MOST_SUGGESTIONS = 20;

function withRequests(...entries: string[]): ExampleFiles {
  return exampleSkill({ files: { "evals/trigger-evals.json": `[\n  ${entries.join(",\n  ")}\n]\n` } });
}

function withTasks(skill: string, entries: string[], files: ExampleFiles = {}): ExampleFiles {
  const text = `{"skill_name": "${skill}", "evals": [\n  ${entries.join(",\n  ")}\n]}\n`;
  return exampleSkill({ files: { "evals/evals.json": text, ...files } });
}

const PEAS = '{"id": 1, "prompt": "Plan my peas"}';
const WITH_INPUT = '{"id": 1, "prompt": "Plan these beds", "files": ["evals/files/beds.txt"]}';

const evalSyntax: TriggerRule = {
  id: "eval_syntax",
  ...OF_TRIGGERS,
  severity: "error",
  summary: "A file of evals or trigger tests is valid JSON, YAML or CSV",
  detail: "None of the requests in a broken or cut-off file can be run.",
  examples: { bad: withRequests(SOW, '{"query": "Prune my'), good: withRequests(SOW, PRUNE) },
  check: ({ syntaxProblem }) => syntaxProblem ? [syntaxProblem] : [],
};

const evalShape: TriggerRule = {
  id: "eval_shape",
  ...OF_TRIGGERS,
  severity: "warning",
  summary: "Each entry of a trigger file has a request and a label",
  detail: "An entry that lacks one is not run. A task prompt in evals.json needs no label. " +
    "A file under cases/ with no request at all may be another harness's, so there it is a note.",
  examples: { bad: withRequests(SOW, '{"query": "Prune my roses"}'), good: withRequests(SOW, PRUNE) },
  check: ({ path, entries, shapeProblems }) =>
    entries.length === 0 && /(?:^|\/)cases\//.test(path)
      ? shapeProblems.map((problem) => ({ ...problem, severity: "info" }))
      : shapeProblems,
};

const evalUnknownSkill: TriggerRule = {
  id: "eval_unknown_skill",
  ...OF_TRIGGERS,
  severity: "warning",
  summary: "A trigger file names only skills that the project has",
  detail:
    "After a skill is renamed or removed, its old name tests nothing. Each name is reported once in a file. " +
    "A request that is meant for quite another skill, which may be installed from elsewhere, is a note.",
  examples: { bad: withTasks("sewing", [PEAS]), good: withTasks("sowing", [PEAS]) },
  *check({ unknown, unowned, owner, skill }, { skills, knowsAllSkills }): Iterable<Problem> {
    if (!knowsAllSkills) return;
    const seen = new Set<string>();
    for (const { text, line } of unknown) {
      if (seen.has(text)) continue;
      seen.add(text);
      const meant = seen.size <= MOST_SUGGESTIONS && nearMiss(text, skills.map(({ name }) => name));
      const hint = meant ? `Did you mean ${quoted(meant)}?` : "Give the name that the skill has now";
      const isNeighbour = owner !== undefined && text !== skill?.text && !meant &&
        !text.includes(owner.name) &&
        !owner.name.includes(text);
      yield {
        line,
        severity: isNeighbour ? "info" : "warning",
        message: `No skill is named ${quoted(text)}`,
        hint,
      };
    }
    if (unknown.length > 0 || unowned.length === 0) return;
    yield {
      line: unowned[0],
      message: `No skill goes with ${plural(unowned.length, "request")} of this file`,
      hint: "Move the file into its skill's evals folder, or name it after the skill",
    };
  },
};

const evalRepeatedId: TriggerRule = {
  id: "eval_repeated_id",
  ...OF_TRIGGERS,
  severity: "warning",
  summary: "No two entries of a trigger file have the same id",
  detail: "A harness keeps its results by id, so one entry's result replaces the other's.",
  examples: {
    bad: withTasks("sowing", [PEAS, '{"id": 1, "prompt": "Plan my kale"}']),
    good: withTasks("sowing", [PEAS, '{"id": 2, "prompt": "Plan my kale"}']),
  },
  *check({ entries }): Iterable<Problem> {
    const lines = new Map<string, number>();
    for (const { id, skill } of entries) {
      if (!id) continue;
      const key = `${skill?.text}\0${id.text}`;
      const first = lines.get(key);
      if (first === undefined) lines.set(key, id.line);
      else {
        const message = `The id ${quoted(id.text)} is also on line ${first}`;
        yield { line: id.line, message, hint: "Give each entry its own id" };
      }
    }
  },
};

const evalBothLabels: TriggerRule = {
  id: "eval_both_labels",
  ...OF_TRIGGERS,
  severity: "error",
  summary: "No request both should and should not trigger one skill",
  detail:
    "One of the two tests always fails. Case and spacing do not count, and the two may be in different files.",
  examples: { bad: withRequests(SOW, SOW.replace("true", "false")), good: withRequests(SOW, PRUNE) },
  *check({ requests }, { oppositeOf }): Iterable<Problem> {
    for (const request of requests) {
      const other = oppositeOf(request);
      if (!other) continue;
      const place = other.path === request.path ? `line ${other.line}` : `${other.path}:${other.line}`;
      yield {
        line: request.line,
        message: `${quoted(squeeze(request.query))} has the opposite label on ${place}`,
        hint: "Keep the label that you mean",
      };
    }
  },
};

const evalMissingInput: TriggerRule = {
  id: "eval_missing_input",
  ...OF_TRIGGERS,
  severity: "warning",
  summary: "The files that an eval lists exist",
  detail:
    "A path may start at the skill, at the eval file's folder or any above it, or at a files or fixtures " +
    "folder in one of those. Patterns and addresses are not checked. A path outside such a folder may describe the imagined project, so it is a note.",
  examples: {
    bad: withTasks("sowing", [WITH_INPUT]),
    good: withTasks("sowing", [WITH_INPUT], { "evals/files/beds.txt": "north bed\n" }),
  },
  *check({ path, owner, entries }, { tree }): Iterable<Problem> {
    const folders = [...owner ? [owner.folder] : [], ...ancestorsOf(path)];
    for (const { text, line } of entries.flatMap(({ inputs }) => inputs)) {
      if (/[*{<$\n]|^[/~]|^\w+:/.test(text)) continue;
      const places = folders.flatMap((folder) =>
        ["", "files/", "fixtures/"].flatMap((prefix) => resolveFrom(folder, prefix + text) ?? [])
      );
      if (places.some((place) => tree(place) !== "absent")) continue;
      yield {
        line,
        severity: /(?:^|\/)(?:evals?|files|fixtures?|inputs?)\//.test(text) ? "warning" : "info",
        message: `The input ${quoted(text)} does not exist`,
        hint: "Add the file, or mend its path",
      };
    }
  },
};

export const TRIGGER_FILE_RULES: readonly TriggerRule[] = [
  evalSyntax,
  evalShape,
  evalUnknownSkill,
  evalRepeatedId,
  evalBothLabels,
  evalMissingInput,
];

function withRival(description: string): ExampleFiles {
  const request = '[{"query": "Which week do peas go in the ground?", "should_trigger": true}]\n';
  return {
    ...exampleSkill({ description, files: { "evals/trigger-evals.json": request } }),
    ...exampleSkill({
      folder: "frames",
      description: "Builds frames. Use when peas need support.",
      body: "Tie five canes into a tent.",
    }),
  };
}

const RIVALS = {
  bad: withRival("Plans dates. Use when the user has seeds."),
  good: withRival("Plans dates. Use when the user asks in which week peas or other seeds go in the ground."),
};

export const triggerAtRisk: RuleInfo = {
  id: "trigger_at_risk",
  kind: "requests",
  category: "triggers",
  severity: "warning",
  summary: "The words of a labelled request lead to the skill that its label names",
  detail:
    "The ranker compares words, and a model understands more, so this is a risk and no verdict. For a task " +
    "prompt it is a note. Under --changed, only what the change made worse is reported.",
  examples: RIVALS,
};

export const triggerMiss: RuleInfo = {
  id: "trigger_miss",
  kind: "requests",
  category: "triggers",
  severity: "error",
  summary: "A judge that sees only the listing picks as each label says",
  detail: "It needs a judge's answer for the present listing. For a task prompt it is a warning.",
  examples: RIVALS,
};

export const TRIGGER_RULES: readonly RuleInfo[] = [...TRIGGER_FILE_RULES, triggerAtRisk, triggerMiss];
