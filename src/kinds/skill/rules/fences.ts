import { lazy } from "../../../core/collections.ts";
import type { Fix } from "../../../engine/finding.ts";
import { insert } from "../../../engine/fixes.ts";
import type { Problem } from "../../../engine/rule.ts";
import { rangeInLine } from "../../../engine/source_file.ts";
import { isNamedAsRecord } from "../../../security/files.ts";
import { type Line, type Markdown, readMarkdown } from "../../../text/markdown.ts";
import { innerFence, meantFences, nestedBlocks } from "../../../text/markdown_fences.ts";
import { quoted } from "../../../text/secrets.ts";
import { splitLines } from "../../../text/strings.ts";
import { examples } from "../example.ts";
import { perSkill } from "../skill.ts";
import { isUnnamedPage, textFiles } from "../text_files.ts";
import { ALL_ROLES, type SkillRule } from "./rule.ts";

/** The entry file, and the pages whose fences do not simply pair up. */
const pagesToRead = perSkill((skill): { path: string; markdown: Markdown }[] => [
  { path: skill.entryName, markdown: skill.body },
  ...textFiles(skill)
    .filter(({ path, text }) =>
      path !== skill.entryName && path.endsWith(".md") && !fencesPairUp(text) && !isNamedAsRecord(path)
    )
    .map(({ path, text }) => ({ path, markdown: readMarkdown(splitLines(text)) })),
]);

/** Much cheaper than a parse, and true of most pages: every second fence ends its line. */
function fencesPairUp(text: string): boolean {
  let isOpen = false;
  for (let at = text.indexOf("```"); at >= 0; at = text.indexOf("```", at + 3)) {
    if (isOpen && (text[at + 3] ?? "\n") !== "\n") return false;
    isOpen = !isOpen;
  }
  return !isOpen && !text.includes("~~~");
}

export const unclosedFence: SkillRule = {
  id: "unclosed_fence",
  kind: "skill",
  category: "spec",
  severity: "warning",
  roles: ALL_ROLES,
  summary: "Every code fence is closed",
  detail: "The rest of the file reads as code, and its links and headings go unchecked. " +
    "A stray fence on the last line is a note, as is one that ends a page with code alone, one in a page that nothing leads to, and one that `nested_fence` explains.",
  examples: examples({ body: "```sh\ndate\n\nThen count back." }, {
    body: "```sh\ndate\n```\n\nThen count back.",
  }),
  *check(skill): Iterable<Problem> {
    for (const { path, markdown: { codeBlocks } } of pagesToRead(skill)) {
      const block = codeBlocks.at(-1);
      if (!block || block.closed) continue;
      const isLast = block.body.every(({ content }) => content === "");
      const nests = codeBlocks.find((other) => other.closed && innerFence(other));
      // With no blank line in it, the block swallows no paragraph or heading.
      const code = block.body.map(({ content }) => content).join("\n").trim();
      const isOneParagraph = path !== skill.entryName && !code.includes("\n\n");
      const endsAsCode = /(?:\n *[}\])]+;?|;)$/.test(code.slice(-80)) && !/^#{2,6} /m.test(code);
      const endsPage = block.language !== "" && (isOneParagraph || endsAsCode);
      yield {
        path,
        line: block.line,
        severity: isLast || endsPage || nests || isUnnamedPage(skill, path) ? "info" : undefined,
        message: isLast
          ? "This code fence is never closed, and nothing follows it"
          : "This code fence is never closed, so the rest of the file reads as code",
        hint: nests
          ? `The block on line ${nests.line} holds another fence: give the outer one more marks than the inner`
          : `Add a closing ${block.fence.slice(0, 12)} line, or delete this one if it is a stray`,
      };
    }
  },
};

export const nestedFence: SkillRule = {
  id: "nested_fence",
  kind: "skill",
  category: "spec",
  severity: "warning",
  roles: ALL_ROLES,
  summary: "No code block is closed by a block inside it",
  detail:
    "Fences of the same length do not nest: the end of the inner block ends the outer one, and from there on code " +
    "and prose swap places. The fix lengthens the outer fence. It is unsafe, because where that block ends is a guess, and there is none if a fence of the page has no partner or the block would leave its list item. " +
    "It is a note in a page that nothing leads to, and after a first finding on a page whose fences do not pair up, since that may be its cause.",
  examples: examples({ body: "```markdown\nRun:\n```sh\ndate\n```\nThen count back.\n```" }, {
    body: "````markdown\nRun:\n```sh\ndate\n```\nThen count back.\n````",
  }),
  *check(skill): Iterable<Problem> {
    for (const { path, markdown } of pagesToRead(skill)) {
      const { lines, codeBlocks } = markdown;
      // Until there, a block is only the result of a fault that is already reported.
      let reportedUntil = 0;
      let isOutOfStep = false;
      const isUnread = lazy(() => isUnnamedPage(skill, path));
      const nested = lazy(() => nestedBlocks(markdown));
      for (const block of codeBlocks) {
        const inner = block.closed && block.line > reportedUntil ? innerFence(block) : undefined;
        if (!inner) continue;
        const end = block.body.at(-1)!.number + 1;
        if (lines[end - lines[0]!.number]?.kind !== "fence") continue;
        const meant = meantFences(markdown, block);
        reportedUntil = meant?.at(-1)?.number ?? end;
        yield {
          path,
          severity: isOutOfStep || isUnread() ? "info" : undefined,
          ...rangeInLine(inner.number, inner.raw.indexOf(block.fence), inner.raw.trimEnd().length),
          message: `${quoted(inner.content)} is inside the block of line ${block.line}, ` +
            `so its closing fence on line ${end} ends that block, and code and prose swap places`,
          hint:
            `Give the fence on line ${block.line} and its partner one more mark, or close that block first`,
          fix: meant && nested().has(block.line) && staysIndented(markdown, meant)
            ? lengthened(meant, block.fence)
            : undefined,
        };
        isOutOfStep ||= !nested().has(block.line);
      }
    }
  },
};

/** A line that is indented less than the opening fence ends its list item, and no block reaches past that. */
function staysIndented({ lines }: Markdown, fences: readonly Line[]): boolean {
  const indentOf = ({ raw, content }: Line): number => raw.indexOf(content);
  const [first, last] = [fences[0]!, fences.at(-1)!];
  const start = first.number - lines[0]!.number;
  return lines.slice(start, start + last.number - first.number + 1)
    .every((line) => line.content === "" || indentOf(line) >= indentOf(first));
}

function lengthened(fences: readonly Line[], fence: string): Fix {
  const lengthOf = ({ content }: Line): number => /^(?:`+|~+)/.exec(content)![0].length;
  const length = Math.max(...fences.map(lengthOf)) + 1;
  const edits = [fences[0]!, fences.at(-1)!].map((line) =>
    insert(line.number, line.raw.indexOf(fence) + 1, fence[0]!.repeat(length - lengthOf(line)))
  );
  return { safe: false, edits };
}
