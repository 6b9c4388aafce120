// Writes a verdict's lessons into the library. A failure here is only a warning, and the verdict still holds.
import { isRecord, unique } from "../../../core/collections.ts";
import { UserError } from "../../../core/errors.ts";
import { lastSegment, parentOf } from "../../../core/paths.ts";
import { markdownProse, markdownTable } from "../../../report/markdown.ts";
import type { OpenFolder } from "../../../store/open_folder.ts";
import { normalizeNewlines } from "../../../text/decode.ts";
import { rowText } from "../../../text/document.ts";
import { type FrontMatter, stringField } from "../../../text/front_matter.ts";
import { valueText } from "../../../text/json.ts";
import { keywordsOf } from "../../../text/keywords.ts";
import { linesWithEndings, withLinesAdded } from "../../../text/lines.ts";
import { redact } from "../../../text/secrets.ts";
import { segmentName, segmentsOf } from "../decide/adaptation.ts";
import type { LifecycleVerdict } from "../decide/verdict.ts";
import { slugOf } from "../task/history.ts";
import { withLock } from "../task/lock.ts";
import type { Task } from "../task/task.ts";
import { frontMatterOf, withCheckedField } from "./fields.ts";
import { CHANGELOG, EXPERIENCES, notesIn, REFERENCES } from "./library.ts";

export interface VerdictLessons {
  checkpoint: string;
  verdict: LifecycleVerdict;
  lessons: readonly string[];
  /** From the library's folder. */
  misleading: readonly string[];
  reasoning: string | undefined;
}

const THINKING = ".memory/.thinking/raw";
/** Tasks that end together write to the same folder, each for a moment. */
const LOCK_WAIT_MS = 1000;
const CATEGORIES = [[EXPERIENCES, "experience"], [REFERENCES, "reference"], [THINKING, "thinking"]] as const;

/** A note's new text, from its present one. Undefined leaves it as it is. */
type Edit = [path: string, rewrite: (text: string | undefined) => string | undefined];

export async function addLibraryNotes(
  library: OpenFolder,
  task: Task,
  learned: VerdictLessons,
): Promise<string[]> {
  const warnings: string[] = [];
  const tolerating = async (action: () => Promise<void>): Promise<void> => {
    try {
      await action();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      warnings.push(`The library was not updated: ${error.message}`);
    }
  };
  await tolerating(async () => {
    for (const edit of editsFor(library, task, learned)) {
      await tolerating(() => applyEdit(library, task, edit));
    }
  });
  return unique(warnings);
}

function* editsFor(library: OpenFolder, task: Task, learned: VerdictLessons): Generator<Edit> {
  const { checkpoint, verdict, lessons, misleading, reasoning } = learned;
  const heading = `\n## ${task.day} · ${task.name} · ${checkpoint} ${verdict}\n\n`;
  // These come first, so that this verdict's lessons do not join a note that it invalidates.
  for (const path of verdict === "REPLAN" ? unique(misleading) : []) {
    yield [path, (text) => {
      if (text === undefined) return undefined;
      if (path.startsWith(EXPERIENCES)) return withNoteField(path, text, "quality_status", "invalidated");
      const count = Number(valueText(frontMatterOf(text).fields.get("failure_count")?.value));
      if (!Number.isSafeInteger(count)) {
        throw new UserError(`the failure_count of ${path} is no whole number`);
      }
      return withNoteField(path, text, "failure_count", String(count + 1));
    }];
  }
  if (verdict !== "CONTINUE" && lessons.length > 0) {
    const topic = slugOf(task.name, "task");
    const header = `---\nsemantic_name: "${topic}"\ntype: "${
      typeOf(task)
    }"\nsources:\n  - notebook: "${task.name}"\n---\n`;
    const added = heading + lessons.map((lesson) => `- ${markdownProse(lesson)}\n`).join("");
    const path = lessonsPath(library, `${EXPERIENCES}/${typeOf(task)}/${topic}`);
    yield [
      path,
      (text = header) => withEntry(withNoteField(path, text, "quality_status", "provisional"), added),
    ];
  }
  if (verdict === "ACCEPT") {
    for (const path of notesIn(library, EXPERIENCES)) {
      yield [path, (text = "") => {
        const front = frontMatterOf(text);
        const isOurs = stringField(front, "quality_status") === "provisional" &&
          notebooksOf(front).includes(task.name);
        return isOurs ? withNoteField(path, text, "quality_status", "verified") : undefined;
      }];
    }
  }
  if (reasoning) {
    yield [
      `${THINKING}/${task.name}-check-${task.day}.md`,
      (text = "") => withEntry(text, `${heading}${markdownProse(reasoning)}\n`),
    ];
  }
}

/** A note has one status, so lessons that joined an invalidated one would bring it back. */
function lessonsPath(library: OpenFolder, stem: string): string {
  const isInvalidated = (path: string): boolean =>
    stringField(frontMatterOf(library.verbatim(path) ?? ""), "quality_status") === "invalidated";
  let path = `${stem}-eval.md`;
  for (let number = 2; isInvalidated(path); number++) path = `${stem}_${number}-eval.md`;
  return path;
}

/** An answer is imported again after a kill, and must not add its entry twice. */
function withEntry(text: string, entry: string): string {
  return normalizeNewlines(text).includes(entry) ? text : withLinesAdded(text, entry);
}

async function applyEdit(library: OpenFolder, task: Task, [path, rewrite]: Edit): Promise<void> {
  // Most notes are left alone, and need no lock.
  if (rewrite(library.verbatim(path)) === undefined) return;
  await withLock(library, parentOf(path), () => {
    const isNew = library.info(path) === undefined;
    library.edit(path, (text) => rewrite(text) ?? text ?? "");
    const topic = redact(lastSegment(path)).replace(/(?:-eval)?\.md$/, "").replace(/[^\w.-]/g, "-");
    updateIndex(library, path, [
      topic,
      typeOf(task),
      [...keywordsOf(`${topic.replaceAll("-", " ")} ${task.status.title}`)].slice(0, 8).join(", "),
      lastSegment(path),
    ]);
    const category = CATEGORIES.find(([folder]) => path.startsWith(folder))![1];
    const epoch = Math.floor(task.now.getTime() / 1000);
    const cells = [epoch, isNew ? "add" : "update", category, topic, path.replace(/[\n|]/g, "?"), task.name];
    library.append(CHANGELOG, `${cells.join(" | ")}\n`);
  }, LOCK_WAIT_MS);
}

/** An existing row is kept, because another tool may have written it. */
function updateIndex(library: OpenFolder, path: string, cells: string[]): void {
  const header = `${markdownTable(["Topic", "Type", "Keywords", "Path"], []).join("\n")}\n`;
  library.edit(`${parentOf(path)}/.index.md`, (text = header) => {
    if (text.split(/[|/()[\]`\n]/).some((part) => part.trim() === lastSegment(path))) return text;
    // The row joins the last table, whatever follows that.
    const lines = linesWithEndings(text);
    const end = lines.findLastIndex((line) => line.startsWith("|")) + 1 || lines.length;
    return withLinesAdded(lines.slice(0, end).join(""), `${rowText(cells)}\n`) + lines.slice(end).join("");
  });
}

/** In front matter that cannot be read, a field's lines cannot be told from the note's. */
function withNoteField(path: string, text: string, key: string, value: string): string {
  const { problem, lineCount } = frontMatterOf(text);
  if (problem && lineCount > 0) throw new UserError(`${path}:${problem.line}: ${problem.message}`);
  return withCheckedField(path, text, key, value);
}

function typeOf({ status }: Task): string {
  return segmentName(segmentsOf(status.type)[0] ?? "general");
}

function notebooksOf({ fields }: FrontMatter): unknown[] {
  return [fields.get("sources")?.value, fields.get("notebook")?.value].flat().map((source) =>
    isRecord(source) ? source.notebook : source
  );
}
