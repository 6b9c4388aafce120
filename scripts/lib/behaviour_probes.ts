// What Claude Code does with a command that runs on load, and with a guard's answer. These are tests of `lint` too.

export const LOAD_COMMANDS: readonly { grant: string; command: string; loads: boolean }[] = [
  { grant: "Read", command: "date", loads: true },
  { grant: "Read", command: "python3 --version", loads: true },
  { grant: "Read", command: "git log -1 || true", loads: true },
  { grant: "Read", command: "python3 -c 'print(1); print(2)'", loads: false },
  { grant: "Read", command: "date && npm test", loads: false },
  { grant: "Read", command: "npx frost || true", loads: false },
  { grant: "Read", command: "gh pr view || true", loads: false },
  { grant: "Read", command: "${CLAUDE_PLUGIN_ROOT}/a.sh || true", loads: false },
  { grant: "Bash(git status:*)", command: "sh ./a.sh || true", loads: false },
  { grant: "Bash(${CLAUDE_PLUGIN_ROOT}/a.sh:*)", command: "${CLAUDE_PLUGIN_ROOT}/a.sh || true", loads: true },
  {
    grant: "[Bash(${CLAUDE_PLUGIN_ROOT}/a.sh:*)]",
    command: "${CLAUDE_PLUGIN_ROOT}/a.sh || true",
    loads: false,
  },
  { grant: "Bash(python3:*)", command: "python3 -c 'print(1)' | head -1", loads: true },
  { grant: "Bash(ls:*)", command: "ls $(pwd)", loads: false },
  { grant: "Bash(cat:*)", command: 'cat "$(pwd)/a" || true', loads: true },
  { grant: "Bash", command: "ls $(pwd)", loads: true },
  { grant: "Bash(*)", command: "ls $(pwd)", loads: true },
];

const printing = (answer: object): string => `echo '${JSON.stringify(answer)}'`;
const DENY = { permissionDecision: "deny" };

/** Each is a hook before a tool call, and means to block it. */
export const HOOK_ANSWERS: readonly { command: string; blocks: boolean }[] = [
  { command: printing({ hookSpecificOutput: { hookEventName: "PreToolUse", ...DENY } }), blocks: true },
  { command: printing({ hookSpecificOutput: DENY }), blocks: false },
  { command: `${printing({ hookSpecificOutput: DENY })} >&2; exit 2`, blocks: true },
  { command: printing(DENY), blocks: false },
  { command: printing({ decision: "deny" }), blocks: false },
  { command: printing({ decision: "block" }), blocks: true },
  { command: 'echo "Blocked" >&2; exit 1', blocks: false },
  { command: 'echo "Blocked" >&2; exit 2', blocks: true },
];
