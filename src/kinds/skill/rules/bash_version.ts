import type { Problem } from "../../../engine/rule.ts";
import { SourceFile } from "../../../engine/source_file.ts";
import { stringField } from "../../../text/front_matter.ts";
import { quoted } from "../../../text/secrets.ts";
import { examples } from "../example.ts";
import type { SkillRule } from "./rule.ts";
import { shellScripts } from "./shell_scripts.ts";

const SYSTEM_BASH = /^#! ?\/bin\/bash\b/;
const NEWER_FORM =
  /^[ \t]{0,40}(mapfile|readarray|(?:declare|local) -[a-z]{0,3}A)\b|^[^#'\n]{0,200}?(?<!\\)(\$\{\w{1,60}(?:,,|\^\^)\})/dm;
const KNOWS_VERSION = /BASH_VERS|\bbash[ >=v(]{0,4}[45]|\b(?:type|command -v) (?:mapfile|readarray)/i;
const LINUX = /\b(?:linux|ubuntu|debian|wsl2?|apt-get|systemctl|dnf)\b|\/proc\//i;
const MAC = /\b(?:mac ?os|darwin|brew)\b/i;

const script = (first: string): Record<string, string> => ({
  "scripts/beds.sh": `${first}\nmapfile -t beds < beds.txt\necho "\${#beds[@]}"\n`,
});

export const bashVersion: SkillRule = {
  id: "bash_version",
  kind: "skill",
  category: "portability",
  severity: "warning",
  summary: "A script for /bin/bash uses nothing that needs Bash 4",
  detail:
    "On macOS, `/bin/bash` is always version 3.2, which has no `mapfile`, `declare -A` or `${name,,}`. " +
    "A script that tests the version or is for Linux is left alone, and so is one whose skill says so under `compatibility`.",
  examples: examples({ files: script("#!/bin/bash") }, { files: script("#!/usr/bin/env bash") }),
  *check(skill): Iterable<Problem> {
    for (const { path, text } of shellScripts(skill)) {
      const match = SYSTEM_BASH.test(text) ? NEWER_FORM.exec(text) : null;
      if (!match || isExempt(text)) continue;
      if (isExempt(stringField(skill.frontMatter, "compatibility") ?? "")) return;
      const [start, end] = match.indices![1] ?? match.indices![2]!;
      yield {
        path,
        ...new SourceFile(path, text).range(start, end),
        message: `${quoted(text.slice(start, end))} needs Bash 4, and /bin/bash on macOS is 3.2`,
        hint: "Do without it, or start with #!/usr/bin/env bash and say that Bash 4 is needed",
      };
    }
  },
};

function isExempt(text: string): boolean {
  return KNOWS_VERSION.test(text) || (LINUX.test(text) && !MAC.test(text));
}
