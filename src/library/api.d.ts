// The public face of the library. Everything in this file is a promise to its users.

export type Severity = "error" | "warning" | "info";

/** Lines and columns count from 1, columns in UTF-16 code units. `endColumn` is just past the last character. */
export interface Range {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface Edit extends Range {
  /** Takes the place of the range. A line break becomes the kind that the file uses. */
  text: string;
}

export interface Fix {
  /** False if the fix is a guess, or changes what the skill may do. */
  safe: boolean;
  edits: Edit[];
  /** A change to the file as a whole. `fix` cannot set a run bit, and leaves that finding open. */
  file?: "remove-byte-order-mark" | "use-lf" | "make-executable";
  /** The file to change, from the project's root, if it is not the finding's. It must lie in the same skill. */
  path?: string;
}

export interface Finding extends Partial<Omit<Range, "line">> {
  rule: string;
  category: string;
  severity: Severity;
  path: string;
  /** Null when the finding is about a whole file or folder. */
  line: number | null;
  message: string;
  hint: string;
  /** The agent clients that do not load the file, or garble its description. */
  clients?: string[];
  fix?: Fix;
}

/** What a rule sees of one skill. Its texts have LF line breaks and no byte order mark. */
export interface Skill {
  /** Its folder among the files; "" if it is at the root. */
  folder: string;
  /** The whole of `SKILL.md`. */
  text: string;
  /** Each key of the front matter, with its value and its line. */
  frontMatter: Record<string, { value: unknown; line: number }>;
  /** The text after the front matter, and the line that it starts on. */
  body: { text: string; line: number };
  /** All of its files, from its folder. */
  paths: string[];
  /** The text of one of those. Undefined if it is absent or not text. */
  read(path: string): string | undefined;
}

/** What a rule reports. */
export interface Problem extends Partial<Range> {
  message: string;
  /** What to do about it. */
  hint?: string;
  /** From the skill's folder. Default: its `SKILL.md`. */
  path?: string;
  /** Default: the rule's. */
  severity?: Severity;
  fix?: Fix;
}

export interface Rule {
  /** Letters, digits, "_" and "-". It must not be the id of a built-in rule. */
  id: string;
  /** Default: "warning". */
  severity?: Severity;
  check(skill: Skill): Iterable<Problem>;
}

export interface LintOptions {
  /** The content of each file, by its path. A `skillrev.yaml` at the root holds the settings. */
  files: Record<string, string | Uint8Array>;
  /** The paths that have the run bit. Without this list, a missing run bit is not reported. */
  executable?: readonly string[];
  /** Rules of your own, which run beside the built-in ones. */
  rules?: readonly Rule[];
}

export interface LintResult {
  /** In the order of their places. */
  findings: Finding[];
  /** The findings that a comment silences. */
  silenced: { rule: string; path: string; line: number; reason: string }[];
  /** What was not examined, in sentences. Each could hide an error. */
  unchecked: string[];
}

export interface FixResult extends LintResult {
  /** The new text of each file that a fix changed, under the key that it was given by. */
  files: Record<string, string>;
}

/** Lints files that are held in memory. Rejects if they hold no skill or plugin file, or if the settings have a mistake. */
export function lint(options: LintOptions): Promise<LintResult>;

/** Applies the safe fixes, and with `unsafe` the others too. The findings are those that remain. */
export function fix(options: LintOptions & { unsafe?: boolean }): Promise<FixResult>;
