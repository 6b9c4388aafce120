// The keys of a trigger file that look like a list of requests or a label, and are not read as one.
import { isRecord } from "../../core/collections.ts";
import { nearMiss } from "../../text/nearest.ts";
import { quoted } from "../../text/secrets.ts";
import { describeValue, type YamlPath } from "../../text/yaml.ts";
import type { DataFile, FileProblem } from "./data.ts";

export const LABELLED_LIST = /^(?:should_?(not_?)?trigger(?:_prompts|_queries)?|positives?|(negative)s?)$/i;

const LIST_NAMES = [
  ...["should_trigger", "should_not_trigger"].flatMap((name) => [name, `${name}_prompts`, `${name}_queries`]),
  "positive",
  "negative",
];
const LIKE_LIST =
  /^(?:(?:should|must).?(?:not.?)?|not?.?|non.?)(?:trigger|activate)|^(?:posi|nega)tive.?(?:cases|prompts|queries|triggers)$/i;
const LIKE_LABEL =
  /(?:trigger(?:s|ed)?|activat(?:e|es|ed|ion)|invoked?|fires?|negative)(?:.?(?:expected|skill))?$/i;
const NEGATED_KEY = /(?:^|[-_ ])not?[-_ ]|not.?(?:trigger|activate|invoke|fire)|negative/i;
const SAYS_NO = /^(?:should.?)?(?:no|not|non).?trigger$/i;

/** `read` are the paths of the lists that were read. */
export function unreadLists(data: DataFile, read: readonly YamlPath[]): FileProblem[] {
  const { value } = data;
  if (!isRecord(value)) return [];
  const known = new Set(read.map((path) => path.join("\0")));
  const holders = [[value, []], [value.trigger, ["trigger"]], [value.triggers, ["triggers"]]] as const;
  return holders.flatMap(([holder, above]) =>
    Object.entries(isRecord(holder) ? holder : {}).flatMap(([key, part]) => {
      const path = [...above, key];
      const problem = known.has(path.join("\0")) ? undefined : whyUnread(key, part);
      return problem ? [{ line: data.lineOf(path), ...problem }] : [];
    })
  );
}

function whyUnread(key: string, part: unknown): Omit<FileProblem, "line"> | undefined {
  // A number there counts the requests, and an empty key loses none.
  const isEmpty = part === null || part === "" ||
    (typeof part === "object" && Object.keys(part).length === 0);
  if (isEmpty || typeof part === "number") return undefined;
  if (LABELLED_LIST.test(key)) {
    if (Array.isArray(part)) return undefined;
    const message = `${quoted(key)} is ${describeValue(part)}, not a list of requests`;
    return { message, hint: "Write a list, also for one request" };
  }
  const meant = nearMiss(key, LIST_NAMES);
  if (typeof part !== "object" || !(meant || LIKE_LIST.test(key))) return undefined;
  const hint = meant ? `Write ${quoted(meant)}` : 'Write "should_trigger" or "should_not_trigger"';
  return { message: `${quoted(key)} is no known list of requests`, hint };
}

/** In an entry with no label, which would be taken to say yes: a key that is misspelt, or that says no. */
export function unreadLabel(item: Record<string, unknown>): string | undefined {
  return Object.keys(item).find((key) => {
    if (nearMiss(key, ["should_trigger"])) return true;
    const value = item[key];
    if (typeof value === "object") return false;
    const word = String(value).trim();
    if (SAYS_NO.test(word)) return true;
    return LIKE_LABEL.test(key) && (NEGATED_KEY.test(key) ? /^(?:true|yes)$/i : /^(?:false|no)$/i).test(word);
  });
}
