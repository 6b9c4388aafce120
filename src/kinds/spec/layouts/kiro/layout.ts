// Kiro: `.kiro/specs/NAME/{requirements,design,tasks}.md`. Each task cites the criteria that it delivers.
import { childOf, lastSegment, parentOf } from "../../../../core/paths.ts";
import type { Citation, SpecParts } from "../../folder_spec.ts";
import { bareText, type Block, blocksOf, isBullet } from "../blocks.ts";
import { type Layout, TASK_FILE } from "../layout.ts";
import { StruckText } from "../struck.ts";
import { readTasks, type TaskWithBody } from "../tasks.ts";
import { citationReader } from "./citations.ts";
import { readRequirements } from "./requirements.ts";
import { CitationResolver } from "./resolve.ts";

type PlacedBlock = Block & { task?: string };

const FILES = ["requirements.md", "bugfix.md", "design.md", TASK_FILE];

export const KIRO: Layout = {
  name: "kiro",
  marks: ["requirements.md", "bugfix.md"],
  files: FILES,
  lookedFor: {
    items: 'a heading such as "### Requirement 1" over a numbered list, in requirements.md',
    tasks: 'items such as "- [ ] 1. Title"',
  },

  folderOf(path, exists): string | undefined {
    const folder = parentOf(path);
    if (!FILES.includes(lastSegment(path))) return undefined;
    if (/(?:^|\/)\.kiro\/specs\/./.test(folder)) return folder;
    // Other tools write the same files into a specs folder of their own.
    const has = (name: string): boolean => exists(childOf(folder, name));
    const isAlike = has("requirements.md") && has(TASK_FILE) && !has("spec.md");
    return isAlike && lastSegment(parentOf(folder)) === "specs" ? folder : undefined;
  },

  read(documents): SpecParts {
    const found = readRequirements(documents.get("requirements.md") ?? documents.get("bugfix.md"));
    const tasks = readTasks(documents.get(TASK_FILE));
    const blocks = withLabels(blocksOfTasks(tasks, blocksOf(documents.get(TASK_FILE))));
    const citedIn = citationReader(blocks, found.labels);
    const resolver = new CitationResolver(found);
    const { requirements, criteria, unread } = found;
    const struck = new StruckText(tasks, [...requirements, ...criteria]);
    const citations = blocks.flatMap(({ task, path, line, text }) =>
      struck.citations(task, text, (part) => resolver.resolve(citedIn(part)))
        .map((resolved): Citation => ({ ...resolved, task, path, line }))
    );
    return { requirements, stories: [], criteria, tasks, citations, unread };
  },
};

/** Gives each id in a list below `Requirements:` that label, so that it reads as a citation of its own. */
function withLabels(blocks: readonly PlacedBlock[]): PlacedBlock[] {
  let label: Block | undefined;
  return blocks.map((block) => {
    const isBelow = label !== undefined && (block.indent > label.indent || label.marker === "");
    const text = bareText(block.text.slice(0, 200));
    if (isBelow && isBullet(block) && /^R?\d+\.\d/.test(text)) {
      return { ...block, text: `${label!.text} ${block.text}` };
    }
    label = /^[\p{L} ]{2,30}:$/u.test(text) ? block : undefined;
    return block;
  });
}

/** A line in italics outside every task goes with the next task of its section. With none, it covers nothing. */
function blocksOfTasks(tasks: readonly TaskWithBody[], all: readonly Block[]): PlacedBlock[] {
  const taskAt = new Map(tasks.flatMap(({ id, body }) => body.map(({ line }) => [line, id])));
  const placed: PlacedBlock[] = [];
  let waiting: { block: PlacedBlock; level: number }[] = [];
  // The level of the last heading. Any heading ends what stands before the first.
  let level = 6;
  for (const block of all) {
    if (block.level > 0) {
      level = block.level;
      while ((waiting.at(-1)?.level ?? 0) >= level) waiting.pop();
    }
    const task = taskAt.get(block.line);
    if (task !== undefined) {
      for (const { block } of waiting) block.task = task;
      waiting = [];
      placed.push({ ...block, task });
    } else if (/^_[^\n]*_$/.test(block.text)) {
      placed.push({ ...block });
      // Under the file's title, a line is about no one section.
      waiting.push({ block: placed.at(-1)!, level: level === 1 ? 6 : level });
    }
  }
  return placed;
}
