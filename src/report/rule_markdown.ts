// A rule's page as the editor and a SARIF viewer show it.
import type { RuleInfo } from "../engine/rule.ts";
import { markdownText } from "./markdown.ts";
import { exampleBlocks } from "./rule_examples.ts";

export function ruleMarkdown(
  rule: Pick<RuleInfo, "id" | "category" | "summary" | "detail" | "examples">,
): string {
  const text = `${rule.summary.replace(/\.$/, "")}. ${rule.detail}`;
  // The words of a policy's rule come from the project, and must stay text.
  const isOwn = rule.category === "policy";
  return [
    `**skillrev** ${isOwn ? markdownText(rule.id) : `\`${rule.id}\``}`,
    isOwn ? markdownText(text) : text.replace(/[<*]/g, "\\$&"),
    ...exampleBlocks(rule, "###"),
  ].join("\n\n");
}
