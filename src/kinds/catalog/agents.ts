// Finds agents that Claude Code knows by one name, and so loads only one of.
import { groupBy } from "../../core/collections.ts";
import { silence } from "../../engine/comments.ts";
import { type FindingSettings, settingsFilter } from "../../engine/finding_settings.ts";
import { toFinding } from "../../engine/rule.ts";
import { quoted } from "../../text/secrets.ts";
import type { AgentName } from "./agent_name.ts";
import { duplicateName } from "./rules.ts";

export function lintAgents(
  agents: readonly AgentName[],
  settings: FindingSettings,
): ReturnType<typeof silence> {
  const filter = settingsFilter(settings);
  const groups = groupBy(agents, ({ namespace, name }) => `${namespace}\0${name}`);
  const found = [...groups.values()].filter(({ length }) => length > 1).flatMap((namesakes) =>
    namesakes.flatMap(({ path, name, line }, at) => {
      const other = namesakes[at === 0 ? 1 : 0]!.path;
      const message = `${quoted(name)} is also the name of ${other}, so only one of these agents is loaded`;
      const problem = { line, message, hint: "Rename one, or remove the copy", subject: other };
      return filter(path, toFinding(duplicateName, problem, { folder: "", file: path })) ?? [];
    })
  );
  return silence(found, agents.flatMap(({ comments }) => comments));
}
