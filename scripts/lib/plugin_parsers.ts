// The readers of a plugin's files, as `lint` runs them on a small plugin with one file replaced.
import { declaredInOtherSettings } from "../../src/kinds/skill/capabilities/declared.ts";
import { lint } from "../../src/library/mod.ts";
import { decodeLossy } from "../../src/text/decode.ts";

const ROOT = "${CLAUDE_PLUGIN_ROOT}";
const hookRunning = (command: string): object => ({ type: "command", command });

export const PLUGIN_FILES = {
  ".claude-plugin/plugin.json": '{ "name": "garden", "version": "1.0.0", "commands": ["./commands"] }',
  ".claude-plugin/marketplace.json": JSON.stringify({
    name: "club",
    owner: { name: "Club" },
    plugins: [{ name: "garden", source: "./", version: "1.0.0" }],
  }),
  "hooks/hooks.json": JSON.stringify({
    hooks: {
      PreToolUse: [{
        matcher: "Edit|Write",
        hooks: [`sh ${ROOT}/a.sh`, `sh ${ROOT}/guard.sh`, `python3 ${ROOT}/a.py`, `cd "${ROOT}" && node a.js`]
          .map(hookRunning),
      }],
    },
  }),
  "commands/sow.md":
    `---\ndescription: Sows.\n---\nRun \`sh ${ROOT}/a.sh\`, then /garden:sow, /Garden:sow or Skill(sow), with the arguments $1 and $2.\nNow: !\`ls $(pwd) | npx a\`\n`,
  ".codex/config.toml": 'notify = ["sh", "a.sh"]\n[mcp_servers.seeds]\ncommand = "sh"\nargs = ["a.sh"]\n',
  "opencode.jsonc": '// Seeds\n{ "mcp": { "seeds": { "command": ["sh", "a.sh"] } }, }\n',
  "a.sh": 'DENIED=("rm -rf /")\nsource "$(dirname "$0")/b.sh"\n[[ $1 == *"rm -rf ~"* ]] && exit 2\n',
  "guard.sh": '#!/bin/bash\ndeclare -A beds\necho \'{"decision": "deny"}\'\necho "Blocked" >&2\nexit 1\n',
  "agents/sower.md":
    "---\ndescription: Sows.\nskills: sow\n---\nUse AskUserQuestion, then use the garden:sow skill.\n",
  "a.py": 'from .b import c\nBLOCKED = ["rm -rf /"]\nif "rm -rf ~" in c:\n  print(c)\n',
  "a.js": '/**\n * Refuses rm -rf /\n */\nimport b from "./b.js";\nconst c = require("./c");\n',
};

export function pluginWith(path: keyof typeof PLUGIN_FILES): (bytes: Uint8Array) => Promise<unknown> {
  return (bytes) => lint({ files: { ...PLUGIN_FILES, [path]: bytes } });
}

/** As `lint` and `audit` read another client's settings. */
export function otherSettings(path: keyof typeof PLUGIN_FILES): (bytes: Uint8Array) => Promise<unknown> {
  return async (bytes) => [await pluginWith(path)(bytes), declaredInOtherSettings(path, decodeLossy(bytes))];
}

export const CALLED_SCRIPTS = {
  "SKILL.md":
    'Run `bash scripts/a.sh`.\n\n```sh\npython3 "$SKILL_DIR/scripts/a.py" sow --crop peas \\\n  --bed 3\n```\n',
  "scripts/a.py":
    'p = ArgumentParser()\ns = p.add_subparsers().add_parser("sow")\ns.add_argument("--crop")\np.parse_args()\n',
  "scripts/a.sh": 'set -e\nn=0\nd=$(dirname "$0")\nf() {\n  ((n++))\n}\nif f; then\n  "$d/b.sh"\nfi\n',
};

/** A skill whose text calls its scripts, with one file replaced. */
export function skillCalling(path: keyof typeof CALLED_SCRIPTS): (bytes: Uint8Array) => Promise<unknown> {
  return (bytes) => lint({ files: { ...CALLED_SCRIPTS, [path]: bytes } });
}

export const CONTEXT_PAGE = "@./notes.md\n\nRun `sh ../../scripts/a.sh`, or `sh .claude/scripts/a.sh`.\n";

/** As the context file of an extension, and as a skill that has scripts beside it and no plugin. */
export function contextPage(bytes: Uint8Array): Promise<unknown> {
  const files = {
    "garden/gemini-extension.json": '{ "name": "garden", "version": "1.0.0" }',
    "garden/GEMINI.md": bytes,
    "garden/notes.md": "@GEMINI.md\n",
    "beds/skills/sow/SKILL.md": bytes,
    "beds/scripts/a.sh": PLUGIN_FILES["a.sh"],
  };
  return lint({ files });
}
