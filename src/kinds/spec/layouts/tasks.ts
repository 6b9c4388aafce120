// The checkbox items of a task file, which all three layouts write in much the same way.
import type { Document } from "../../../text/document.ts";
import { squeeze } from "../../../text/strings.ts";
import type { ListedTask } from "../folder_spec.ts";
import { bareText, type Block, blocksOf } from "./blocks.ts";
import { withDistinctIds } from "./layout.ts";

export interface TaskWithBody extends ListedTask {
  /** Its own block, and those below it up to the next task or heading. */
  body: Block[];
  isTicked: boolean;
}

/** A star after the box marks a task as optional. `[P]` and `[1]` are no boxes. */
const BOX = String.raw`\[(?:[ xX]{0,2}|[^\p{L}\p{N}\]\n]\uFE0F?)\](?!\()(?:\\?\*(?!\*?[\p{L}\p{N}]))?`;
const OPENING_BOX = new RegExp(String.raw`^(?:- ?)?${BOX}\s*`, "u");
const ANY_BOX = new RegExp(String.raw`^([ \t#]*(?:(?:[-*+]|\d+[.)])[ \t]*)?)${BOX}`, "u");
const TASK_WORD = String
  .raw`(?:Task|Sub-?task|Tarea|Tarefa|Tâche|Aufgabe|タスク|任[务務]|작업|태스크|Задача)\s*`;
const ID = String
  .raw`[A-Z]{1,5}(?:-[A-Z]{1,8})?[-.]?\d+[A-Za-z]?(?:[.-]\d+[a-z]?)*(?:-[A-Za-z]{1,8}\d*)?|\d+[A-Za-z]?(?:\.(?:\d+[A-Za-z]?|[A-Za-z]\b))*`;
/** Before the id there may be an emoji, a strike-through or a bracket. */
const OPENING_ID = new RegExp(
  String.raw`^[^\p{L}\p{N}<>≤≥"'(#$]{0,6}(${TASK_WORD})?(${ID})(?=$|[\s:)\]~、]|\.(?!\d))`,
  "u",
);

/** Words that say that no task delivers what follows. */
export const NOT_DELIVERED = String
  .raw`not (?:yet )?(?:covered|implemented|addressed|delivered)|un(?:covered|implemented|addressed)|deferred|skipped|excluded|out[ -]of[ -]scope`;
const NAMES_REST = new RegExp(String.raw`^(?:${NOT_DELIVERED})\b[^\n:]{0,30}:`, "i");

/** If no box has an id, each is a task, and is numbered by its position. */
export function readTasks(document: Document | undefined): TaskWithBody[] {
  const blocks = blocksOf(document);
  const boxes = blocks.filter(hasBox);
  const ids = idsOf(blocks, boxes.length);
  const anyHasId = boxes.some((block) => ids.get(block) !== undefined);
  const tasks: TaskWithBody[] = [];
  let open: TaskWithBody | undefined;
  let position = 0;
  for (const block of blocks) {
    const id = ids.get(block);
    const isBox = hasBox(block);
    if (isBox) position++;
    const isStep = anyHasId && id === undefined && block.indent > (open?.body[0]?.indent ?? Infinity);
    if (isBox ? !isStep : id !== undefined && block.level > 0) {
      const { path, line } = block;
      open = {
        id: `task-${id ?? (anyHasId ? `#${position}` : position)}`,
        path,
        line,
        endLine: line,
        text: squeeze(block.text.replace(OPENING_BOX, "")),
        isCounted: isBox ? id !== undefined || !anyHasId : boxes.length === 0,
        body: [],
        isTicked: /^(?:- ?)?\[ ?[xX]/.test(block.text),
      };
      tasks.push(open);
    } else if (open && ends(open.body[0]!, block)) open = undefined;
    if (!open) continue;
    open.body.push(block);
    open.endLine = block.line + block.text.split("\n").length - 1;
  }
  return withDistinctIds(tasks);
}

function ends(task: Block, block: Block): boolean {
  if (block.level > 0) return block.level <= (task.level || 6);
  return isParagraphAfter(task, block) &&
    (/^(?:-{3,}|\*{3,})$/.test(block.text) || NAMES_REST.test(bareText(block.text)));
}

export function isParagraphAfter(task: Block, block: Block): boolean {
  return block !== task && task.level === 0 && block.marker === "" && block.indent <= task.indent;
}

function hasBox({ text }: Block): boolean {
  return OPENING_BOX.test(text);
}

/** A number with no stop after it may be a count, as in "3 tests pass", unless most boxes start so. */
function idsOf(blocks: readonly Block[], boxCount: number): Map<Block, string> {
  const found = blocks.flatMap((block) => {
    const id = hasBox(block)
      ? idOfBox(block)
      : block.level > 1
      ? idOfHeading(block, boxCount > 0)
      : undefined;
    return id === undefined ? [] : [[block, id] as const];
  });
  const mayBeCount = (block: Block): boolean => hasBox(block) && /^\d+\s/.test(openingOf(block));
  return new Map(found.length * 2 > boxCount ? found : found.filter(([block]) => !mayBeCount(block)));
}

function openingOf({ text }: Block): string {
  return bareText(text.replace(OPENING_BOX, "").slice(0, 80));
}

function idOfBox(block: Block): string | undefined {
  const [, word, id] = OPENING_ID.exec(openingOf(block)) ?? [];
  if (id !== undefined && (word !== undefined || isTaskId(id))) return id;
  return /^\d/.test(block.marker) ? block.marker : undefined;
}

/** In a file with boxes, a heading with a bare number is that of a chapter. */
function idOfHeading(block: Block, hasBoxes: boolean): string | undefined {
  const [, word, id] = OPENING_ID.exec(openingOf(block)) ?? [];
  const isTask = id !== undefined &&
    (word !== undefined || (isTaskId(id) && (!hasBoxes || id.startsWith("T"))));
  return isTask ? id : undefined;
}

/** A number, or a number after a prefix that no ordinary word has: `4.1`, `T012`, `B-3`, but not `S3` or `UTF-8`. */
function isTaskId(id: string): boolean {
  // A checklist at the end of the file may tick off the ids of the spec.
  if (/^(?:N?FR|RN?F|SC|AC|US|REQ|CHK)-?\d/.test(id)) return false;
  return /^(?:\d{1,3}(?![\dA-Z])|T[A-Z]{0,4}[-.]?\d|[A-Z]+-?\d+\.\d|[A-Z][-.]\d|[A-Z-]+\d{3}(?!\d))/.test(id);
}

/** The text with every box empty. Kiro also adds blank lines when it ticks one, so they do not count either. */
export function withoutProgress(text: string): string {
  return text.split("\n").map((line) => line.replace(ANY_BOX, "$1[ ]").trimEnd()).filter(Boolean).join("\n");
}
