// spec-kit: `specs/NNN-name/{spec,plan,tasks}.md`. A task has the tag of its story, and seldom names a requirement.
import { childOf, lastSegment, parentOf } from "../../../../core/paths.ts";
import type { Citation, SpecParts, TracedItem } from "../../folder_spec.ts";
import { bareText, blocksOf, unpadded } from "../blocks.ts";
import { type Layout, linkCounter, TASK_FILE } from "../layout.ts";
import { StruckText } from "../struck.ts";
import { isParagraphAfter, readTasks } from "../tasks.ts";
import { missedRequirements, readRequirements, requirementCitations } from "./requirements.ts";
import { readStories } from "./stories.ts";

const FILES = ["spec.md", "plan.md", TASK_FILE];
const NUMBERED_FOLDER = /(?:^|\/)specs\/(?:[^/]+\/)?\d{3,}-[^/]+$/;
const TAG = /\[((?:[^[\]\n]{0,20}[,/ ])?(?:US|HU|Story)[- ]?\d[^[\]\n]{0,60})\]/g;
const TAGGED =
  /(?:US|HU|Story|(?<=\d[a-z]?\s?[,/+&]))[- ]?(\d{1,3}(?:\.\d+)?[a-zA-Z]?)(?![\da-z])(?:\s?(?:[-–~]|\.\.)\s?(?:US-?)?(\d{1,2})\b)?/g;

export const SPEC_KIT: Layout = {
  name: "spec-kit",
  marks: ["spec.md"],
  files: FILES,
  sharesRequirements: true,
  lookedFor: {
    items: 'a heading such as "### User Story 1", or an item such as "- **FR-001**:", in spec.md',
    tasks: 'items such as "- [ ] T001 [US1] Title"',
  },

  folderOf(path, exists): string | undefined {
    const folder = parentOf(path);
    if (!FILES.includes(lastSegment(path)) || /(?:^|\/)(?:\.kiro|openspec)\//.test(path)) return undefined;
    if (NUMBERED_FOLDER.test(folder)) return folder;
    const has = (name: string): boolean => exists(childOf(folder, name));
    const isAlike = has("spec.md") && (has("plan.md") || has(TASK_FILE));
    return isAlike && /(?:^|\/)specs\/[^/]+(?:\/[^/]+)?$/.test(folder) ? folder : undefined;
  },

  read(documents): SpecParts {
    const blocks = blocksOf(documents.get("spec.md"));
    const requirements = readRequirements(blocks);
    const { stories, criteria, unread } = readStories(documents.get("spec.md"), blocks);
    const tasks = readTasks(documents.get(TASK_FILE));
    const taskAt = new Map(tasks.flatMap((task) => task.body.map(({ line }) => [line, task])));
    const requirementsIn = requirementCitations(requirements);
    const storiesIn = storyCitations(stories);
    const struck = new StruckText(tasks, [...requirements, ...stories]);
    const citations = blocksOf(documents.get(TASK_FILE)).flatMap((block) => {
      const { path, line, text } = block;
      const task = taskAt.get(line);
      // Outside a task, a tag is the legend's example or a remark.
      const hasTags = task !== undefined && !isParagraphAfter(task.body[0]!, block);
      const read = (
        part: string,
      ): Pick<Citation, "name" | "items">[] => [...hasTags ? storiesIn(part) : [], ...requirementsIn(part)];
      return struck.citations(task?.id, text, read).map((cited): Citation => ({
        ...cited,
        task: task?.id,
        path,
        line,
      }));
    });
    return {
      requirements,
      stories,
      criteria,
      tasks,
      citations,
      unread: [...unread, ...missedRequirements(blocks, requirements)],
    };
  },
};

/** Reads `[US1]`, `[US1/2/3]`, `[US1, US2]` and `[US1-US3]`. With no numbered story, a tag can name nothing. */
function storyCitations(
  stories: readonly TracedItem[],
): (text: string) => Pick<Citation, "name" | "items">[] {
  const count = linkCounter();
  const byName = Map.groupBy(stories, ({ name }) => name);
  const find = (name: string): TracedItem[] =>
    byName.get(name) ?? byName.get(name.replace(/(?:\.\d+|[a-z])$/, "")) ?? [];
  return (text) => {
    const tags = stories.length === 0 ? [] : [...bareText(text).matchAll(TAG)];
    return tags.flatMap(([, tag]) => [...tag!.matchAll(TAGGED)])
      .flatMap(([, first, last]) => numbersFrom(unpadded(first!).toLowerCase(), last))
      .map((number) => count({ name: `US${number}`, items: find(`US${number}`).map(({ id }) => id) }));
  };
}

function numbersFrom(first: string, last: string | undefined): string[] {
  const length = Number(last) - Number(first) + 1;
  return length > 1 ? Array.from({ length }, (_, at) => String(Number(first) + at)) : [first];
}
