import type { Problem } from "../../../engine/rule.ts";
import { quoted } from "../../../text/secrets.ts";
import { examples } from "../example.ts";
import { ALL_ROLES, type SkillRule } from "./rule.ts";

const REFUSED_BY_WINDOWS = /[<>:"|?*]|[. ](?:\/|$)|(?:^|\/)(?:con|prn|aux|nul|com[1-9]|lpt[1-9])(?:[./]|$)/i;

export const windowsFileName: SkillRule = {
  id: "windows_file_name",
  kind: "skill",
  category: "portability",
  severity: "warning",
  roles: ALL_ROLES,
  summary: "Every file has a name that Windows allows",
  detail:
    "Git for Windows refuses to check out a repository with such a name, so nothing in it can be installed there. " +
    "A skill gets one finding.",
  examples: examples({ files: { "assets/peas:march.csv": "1\n" } }, {
    files: { "assets/peas-march.csv": "1\n" },
  }),
  *check({ folderName, paths }): Iterable<Problem> {
    const refused = [folderName ?? "", ...paths].find((path) => REFUSED_BY_WINDOWS.test(path));
    if (refused === undefined) return;
    yield {
      line: 1,
      message: `Windows allows no file named ${quoted(refused, 200)}, so a clone fails there`,
      hint: 'Rename it, without < > : " | ? *, a final dot or space, or a name such as aux',
    };
  },
};
