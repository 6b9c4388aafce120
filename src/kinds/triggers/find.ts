// Which files could hold labelled requests, by their paths alone. `lint` loads this at every run, so it imports no parser.
import { type Entry, MODE } from "../../project/snapshot.ts";

/** Where a skill's requests usually lie, and their simplest form. */
export const TRIGGER_FILE = "evals/trigger-evals.json";
export const TRIGGER_FILE_FORM = '[{"query": "…", "should_trigger": true}]';

const DATA_FILE = /\.(?:jsonl?|ya?ml|csv)$/i;
const TELLING_PATH = /eval|trigger/i;
/** Files in these are the inputs or the results of a test, or belong to a tool. */
const OTHER_FOLDER =
  /(?:^|\/)(?:node_modules|\.github\/workflows|_*fixtures?_*|testdata|iteration-\d+|evals?\/(?:.*\/)?(?:files|results|runs))\//i;
/** A skill about testing skills shows its reader such a file. */
const SAMPLE =
  /^(?:assets|references|templates|examples)\/(?:.*[/._-])?(?:example|sample|template)s?[._-][^/]+$/i;
const TRIGGER_NAME = new RegExp(
  [
    "(?:^|/)(?:evals\\.json|eval[-_]queries\\.\\w+)$",
    "(?:^|[/._-])triggers?[-_]?(?:evals?|queries|tests?|cases|fixtures)\\.\\w+$",
    "\\.prompts\\.csv$",
    "(?:^|/)evals?/triggers\\.\\w+$",
    "(?:^|/)evals/(?:cases|triggers)/[^/]+\\.json$",
  ].join("|"),
  "i",
);

/** Those whose path speaks of evals or triggers, and those that `isAlsoWanted` picks. Their shape decides. */
export function triggerCandidates(
  entries: readonly Entry[],
  isAlsoWanted: (path: string) => boolean = () => false,
): Entry[] {
  return entries.filter(({ path, mode }) =>
    DATA_FILE.test(path) && mode !== MODE.folder && (TELLING_PATH.test(path) || isAlsoWanted(path))
  );
}

/** The files behind it are not listed under its name. */
export function isLinkedEvalFolder({ path, mode }: Entry): boolean {
  return (mode === MODE.symlink || mode === MODE.gitlink) && /(?:^|\/)evals?$/i.test(path);
}

/** `path` starts at the skill that holds the file, or else at the root. */
export function isTestMaterial(path: string): boolean {
  return OTHER_FOLDER.test(path) || SAMPLE.test(path);
}

/** Whether its name alone makes it a trigger file, so that it must be reported if it cannot be read. */
export function hasTriggerName(path: string): boolean {
  return TRIGGER_NAME.test(path);
}
