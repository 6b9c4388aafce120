// The one parse of a file of labelled requests. There is no standard form, so a file is known by its keys.
import { isRecord } from "../../core/collections.ts";
import { decodeLossy, decodeText } from "../../text/decode.ts";
import { quoted } from "../../text/secrets.ts";
import { describeValue, type YamlPath } from "../../text/yaml.ts";
import { type DataFile, type FileProblem, readData } from "./data.ts";
import { LABELLED_LIST, unreadLabel, unreadLists } from "./unread_keys.ts";

/** Some text of the file, and its line. */
export interface Written {
  text: string;
  line: number;
}

export interface TriggerEntry {
  query: string;
  line: number;
  /** Undefined if only `expected` or nothing labels it. With neither, it is a task prompt. */
  shouldTrigger?: boolean;
  /** The skill that the label is about, if the entry names its own. */
  skill?: Written;
  /** The skill that should be picked. */
  expected?: Written;
  id?: Written;
  inputs: Written[];
}

export interface TriggerFile {
  path: string;
  /** The skill that the file says it is for. */
  skill?: Written;
  entries: TriggerEntry[];
  /** Why nothing of the file could be read. */
  syntaxProblem?: FileProblem;
  /** Each stands for one or more requests that were not read. */
  shapeProblems: FileProblem[];
}

const QUERY_KEYS = ["query", "prompt", "question", "q", "request", "user_prompt", "task", "input"];
const LABEL_KEYS = ["should_trigger", "shouldTrigger", "should_activate", "should_fire", "expect_activation"];
/** These have many other uses. They hold a label only if it speaks of triggering. */
const OPEN_KEYS = ["expect", "expected", "type", "label"];
const SKILL_KEYS = ["skill_name", "skill", "skillName"];
const TASK_KEYS = ["expected_output", "assertions", "expectations", "expected_behavior"];
const LIST_KEYS = [
  "evals",
  "evaluations",
  "cases",
  "queries",
  "tests",
  "test_cases",
  "scenarios",
  "prompts",
  "trigger_evals",
];
const LABEL_WORDS = /^(?:(true|yes|1|(?:should.)?trigger)|false|no|0|(?:should.not.|no[-_ ])trigger)$/i;
/** A text with none of these holds no labelled request, and is not parsed. */
const ANY_KEY = /should.?(?:not.?)?(?:trigger|activate|fire)|expect|assertions|positive/i;
/** A broken file with one of these was meant as a trigger file. */
const TELLING_KEY = /(?:should_trigger(?:_prompts)?|expected_skill)"?\s*:|^.*\bshould_trigger[,;]/;
const FORM_HINT = 'Write a list of {"query": "…", "should_trigger": true}';

/** Undefined if it is some other file. One that `isNamedSo` is a trigger file whatever it holds. */
export function parseTriggerFile(
  path: string,
  bytes: Uint8Array,
  isNamedSo: boolean,
  isSkill: (name: string) => boolean = () => false,
): TriggerFile | undefined {
  const decoded = decodeText(bytes);
  const text = decoded.ok ? decoded.text : decodeLossy(bytes);
  if (!isNamedSo && !ANY_KEY.test(text)) return undefined;
  const data = decoded.ok ? readData(path, text) : {
    line: decoded.line,
    message: `The file ${decoded.problem}`,
    hint: "Choose UTF-8 when you save it",
  };
  const file: TriggerFile = { path, entries: [], shapeProblems: [] };
  if ("message" in data) {
    return isNamedSo || TELLING_KEY.test(text) ? { ...file, syntaxProblem: data } : undefined;
  }
  // Some files hold a single entry, with no list around it.
  const isSingle = isNamedSo && isRecord(data.value) && hasAny(data.value, QUERY_KEYS);
  const lists = isSingle ? [{ path: [], items: [data.value] }] : listsIn(data, isNamedSo, isSkill);
  const unread = isSingle ? [] : unreadLists(data, lists.map(({ path }) => path));
  const namesSkill = isRecord(data.value) && hasAny(data.value, SKILL_KEYS);
  const isMeant = isNamedSo || (unread.length > 0 && namesSkill && TELLING_KEY.test(text));
  if (lists.length === 0 && !isMeant) return undefined;
  file.shapeProblems = unread;
  if (lists.length + unread.length === 0) {
    const message = text.trim() === "" ? "The file is empty" : "The file has no list of requests";
    file.shapeProblems.push({ line: 1, message, hint: FORM_HINT });
  }
  if (isRecord(data.value)) file.skill = firstText(data, data.value, [], SKILL_KEYS);
  for (const list of lists) {
    list.items.forEach((item, at) => {
      const entry = readEntry(data, list, item, isSingle ? [] : [...list.path, at]);
      if ("message" in entry) file.shapeProblems.push(entry);
      else file.entries.push(entry);
    });
  }
  return file;
}

interface RequestList {
  path: YamlPath;
  items: unknown[];
  /** The label of all its items, if its key gives one. */
  label?: boolean;
  /** Whether an item without a label is a mistake, and no task prompt. */
  needsLabels?: boolean;
  /** The key under which its items name the skill that should be picked. Default: `expected_skill`. */
  expectedKey?: string;
  /** The skill that all its items are about. */
  skill?: Written;
}

function listsIn(data: DataFile, isNamedSo: boolean, isSkill: (name: string) => boolean): RequestList[] {
  const { value } = data;
  const plain = (items: unknown, path: YamlPath): RequestList[] => {
    if (!Array.isArray(items)) return [];
    const requests = items.filter(isRecord).filter((item) => hasAny(item, QUERY_KEYS));
    // A harness writes its results in the form of its input.
    if (!isNamedSo && requests.some((item) => hasAny(item, ["trigger_rate", "pass", "passed"]))) return [];
    const hasTasks = requests.some((item) => hasAny(item, TASK_KEYS));
    const expectedKey = keyOfSkillNames(requests, isSkill);
    const hasLabels = expectedKey !== undefined || requests.some((item) => labelKey(item) !== undefined);
    const isOfEvals = path[0] === "evals" || path[0] === "scenarios";
    if (!isNamedSo && !hasLabels && !(hasTasks && isOfEvals)) return [];
    return [{
      path,
      items,
      expectedKey,
      needsLabels: !hasTasks && !isOfEvals && (hasLabels || requests.some(isQuery)),
    }];
  };
  if (!isRecord(value)) return plain(value, []);
  const labelled = [
    ...labelledLists(value, []),
    ...["trigger", "triggers"].flatMap((key) => labelledLists(value[key], [key])),
  ];
  // Word lists and test data have "positive" and "negative" too.
  const isMeant = isNamedSo || hasAny(value, SKILL_KEYS) ||
    labelled.some(({ path }) => /trigger/i.test(path.join()));
  const skills: unknown[] = isNamedSo && Array.isArray(value.skills) ? value.skills : [];
  const ofSkills = skills.flatMap((one, at) => {
    const skill = isRecord(one) ? firstText(data, one, ["skills", at], ["name", ...SKILL_KEYS]) : undefined;
    return labelledLists(one, ["skills", at]).map((list) => ({ ...list, skill }));
  });
  return [...isMeant ? labelled : [], ...ofSkills, ...LIST_KEYS.flatMap((key) => plain(value[key], [key]))];
}

function keyOfSkillNames(
  requests: readonly Record<string, unknown>[],
  isSkill: (name: string) => boolean,
): string | undefined {
  if (requests.some((item) => "expected_skill" in item)) return "expected_skill";
  const namesSkill = (text: unknown): boolean =>
    typeof text === "string" && /^[\w:-]+$/.test(text) && isSkill(text);
  return ["expected", "expect"].find((key) =>
    requests.filter((item) => namesSkill(item[key])).length * 2 > requests.length
  );
}

function labelledLists(value: unknown, path: YamlPath): RequestList[] {
  return Object.entries(isRecord(value) ? value : {}).flatMap(([key, items]) => {
    const match = LABELLED_LIST.exec(key);
    return match && Array.isArray(items)
      ? [{ path: [...path, key], items, label: !match[1] && !match[2] }]
      : [];
  });
}

function readEntry(
  data: DataFile,
  list: RequestList,
  item: unknown,
  path: YamlPath,
): TriggerEntry | FileProblem {
  const problem = (message: string, hint: string, ...key: string[]): FileProblem => ({
    line: data.lineOf([...path, ...key]),
    message,
    hint,
  });
  if (typeof item === "string" && item.trim() !== "" && list.label !== undefined) {
    return { query: item, line: data.lineOf(path), shouldTrigger: list.label, skill: list.skill, inputs: [] };
  }
  if (!isRecord(item)) {
    return problem(`The entry is ${describeValue(item)}, not a request with a label`, FORM_HINT);
  }
  const query = firstText(data, item, path, QUERY_KEYS);
  if (!query) return problem("The entry has no request", 'Put its text in "query" or "prompt"');

  // Among requests that are labelled, a plain "no" is a label too.
  const key = labelKey(item) ?? (list.needsLabels && item.expect === "no" ? "expect" : undefined);
  const written = key === undefined ? undefined : labelOf(item[key]);
  if (key !== undefined && written === undefined) {
    return problem(`${quoted(key)} is neither true nor false`, "Write true or false", key);
  }
  const { expectedKey = "expected_skill" } = list;
  const expectsNone = expectedKey in item && /^(?:null|none|)$/i.test(textOrNull(item[expectedKey]));
  const shouldTrigger = written ?? list.label ?? (expectsNone ? false : undefined);
  const expected = expectsNone ? undefined : firstText(data, item, path, [
    expectedKey,
    ...shouldTrigger === false ? ["owner", "near_miss_of"] : [],
  ]);
  if (shouldTrigger === undefined && !expected) {
    const unread = unreadLabel(item);
    if (unread) {
      return problem(`${quoted(unread)} is no label`, 'Write "should_trigger": true or false', unread);
    }
    if (list.needsLabels) return problem("The request has no label", 'Add "should_trigger": true or false');
  }
  const { id, files } = item;
  return {
    query: query.text,
    line: query.line,
    shouldTrigger,
    skill: list.skill ?? firstText(data, item, path, SKILL_KEYS),
    expected,
    id: typeof id === "string" || typeof id === "number"
      ? { text: String(id), line: data.lineOf([...path, "id"]) }
      : undefined,
    inputs: (Array.isArray(files) ? files : []).flatMap((text, at) =>
      typeof text === "string" ? [{ text, line: data.lineOf([...path, "files", at]) }] : []
    ),
  };
}

function labelKey(item: Record<string, unknown>): string | undefined {
  const isLabel = (key: string): boolean => {
    const form = key === "expect" ? /^(?:no[-_ ]|should.(?:not.)?)?trigger$/i : /^should.(?:not.)?trigger$/i;
    return form.test(textOrNull(item[key]));
  };
  return LABEL_KEYS.find((key) => key in item) ?? OPEN_KEYS.find(isLabel);
}

function labelOf(value: unknown): boolean | undefined {
  const match = LABEL_WORDS.exec(textOrNull(value).trim());
  return match ? match[1] !== undefined : undefined;
}

function textOrNull(value: unknown): string {
  return typeof value === "object" && value !== null ? "?" : String(value);
}

function isQuery(item: Record<string, unknown>): boolean {
  return "query" in item;
}

function hasAny(item: Record<string, unknown>, keys: readonly string[]): boolean {
  return keys.some((key) => key in item);
}

function firstText(
  data: DataFile,
  item: Record<string, unknown>,
  path: YamlPath,
  keys: readonly string[],
): Written | undefined {
  for (const key of keys) {
    const text = item[key];
    if (typeof text === "string" && text.trim() !== "") return { text, line: data.lineOf([...path, key]) };
  }
  return undefined;
}
