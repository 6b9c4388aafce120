import type { Problem } from "../../../engine/rule.ts";
import { quoted } from "../../../text/secrets.ts";
import { plural } from "../../../text/strings.ts";
import { examples } from "../example.ts";
import { textFiles } from "../text_files.ts";
import { ALL_ROLES, type SkillRule } from "./rule.ts";

const ONLY_A_PATH = /^(?:\.\.\/){1,20}[\w.@/-]{1,300}\n?$/;
/** A list of paths may well have one line. */
const HOLDS_PATHS = /(?:^|\/)\.[^/]*$|\.(?:txt|lst|pth)$/;

export const symlinkAsFile: SkillRule = {
  id: "symlink_as_file",
  kind: "skill",
  category: "portability",
  severity: "warning",
  roles: ALL_ROLES,
  summary: "No file is a symlink that has turned into plain text",
  detail:
    "Where it cannot make a symlink, as on Windows, Git writes a file that holds the link's target. Once that is copied or committed, " +
    "the agent reads a path in place of the page or the script. A skill gets one finding for all such files.",
  examples: examples({ files: { "scripts/plan.sh": "../../shared/plan.sh" } }, {
    files: { "scripts/plan.sh": "date\n" },
  }),
  *check(skill): Iterable<Problem> {
    const [first, ...others] = textFiles(skill).filter(({ path, text }) =>
      ONLY_A_PATH.test(text) && !HOLDS_PATHS.test(path)
    );
    if (!first) return;
    const also = others.length > 0 ? `, and so it is with ${plural(others.length, "other file")}` : "";
    yield {
      path: first.path,
      line: 1,
      message: `${
        quoted(first.path, 200)
      } holds only a path, as a symlink does that was saved as a file${also}`,
      hint: `Put the content of ${quoted(first.text.trim(), 200)} in its place`,
    };
  },
};
