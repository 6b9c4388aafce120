// What each parser's inputs grow from.
import { join } from "node:path";
import { asCharacters, plainTar, tar, zip } from "../lib/archives.ts";
import { LAYOUT_FILES, PACKET, type ParserName, SPEC_FILES } from "../lib/parsers.ts";
import { CALLED_SCRIPTS, CONTEXT_PAGE, PLUGIN_FILES } from "../lib/plugin_parsers.ts";
import { filesBelow, ROOT } from "../lib/project.ts";
import {
  ARITHMETIC,
  AWK,
  DATE,
  JSON_TEXT,
  JSON_VALUES,
  MARKDOWN,
  REGEX,
  SED,
  SHELL,
  SPEC,
  TASK,
  YAML,
} from "./tokens.ts";

export interface Target {
  seeds: readonly string[];
  tokens: readonly string[];
}

const read = (path: string): string => Deno.readTextFileSync(join(ROOT, path));
const jsonLines = (...values: unknown[]): string =>
  values.map((value) => `${JSON.stringify(value)}\n`).join("");

const SKILLS = filesBelow("testdata").filter((path) =>
  path.endsWith("/SKILL.md") && Deno.lstatSync(join(ROOT, path)).isFile
).map(read);
const skills: Target = { seeds: SKILLS, tokens: [...MARKDOWN, ...YAML, ...SHELL] };
const commands: Target = {
  seeds: read("testdata/gate-examples.jsonl").trim().split("\n"),
  tokens: [...SHELL, ...MARKDOWN],
};
const patterns: Target = {
  seeds: [
    "^a(b|c)*[d-f]{1,3}$",
    "(?i)\\bfoo\\s+(?<n>\\d+)\\k<n>",
    "\\(a\\)\\{2\\}\\1[[:space:]]",
    "*.[!a-c]?",
    "a",
  ],
  tokens: REGEX,
};
const spec = (path: string): Target => ({
  seeds: [read(`testdata/${path}`)],
  tokens: [...SPEC, ...MARKDOWN],
});
const task = (...seeds: string[]): Target => ({ seeds, tokens: [...TASK, ...MARKDOWN] });
const yaml = (...seeds: string[]): Target => ({ seeds, tokens: [...YAML, ...JSON_VALUES] });
const json = (...seeds: string[]): Target => ({ seeds, tokens: JSON_TEXT });

const code = (seed: string): Target => ({ seeds: [seed], tokens: [...SHELL, ...MARKDOWN] });

const binary = (...seeds: Uint8Array[]): Target => ({
  seeds: seeds.map(asCharacters),
  tokens: ["\0", "\xff\xff\xff\xff", "PK\x01\x02", "PK\x03\x04", "PK\x05\x06", "../", "77777777777"],
});
/** The long path needs an extended header in a tar file. */
const PACKED = { "seeds/SKILL.md": "Sow the seeds.\n", [`seeds/${"a".repeat(120)}.sh`]: "date\n" };

const CHECKPOINTS = `version: 1
skill_id: seeds
preconditions:
  - { type: file_exists, target: "{a,b}.json" }
mechanical:
  # Predicts: nobody can install it
  - id: S-01
    type: regex
    target: "**/*.md"
    pattern: ^Install
    severity: warning
    desc: &why It says how
    tags: [docs]
  - id: S-02
    type: command
    pattern: test -f a
    desc: *why
  - id: S-03
    type: json_path
    target: a.json
    pattern: .name
llm_reviews:
  - id: S-10
    domain: repo-health
    rubric: references/rubric.md#order
    prompt: Is it tidy?
`;

const SETTINGS = `policy:
  extends: aas
  keys: [ticket]
  rules:
    - id: team
      key: team
      values: [garden, kitchen]
      severity: error
rules:
  missing_trigger: warning
ignore:
  - skills/archive
  - path: skills/vendor-*
    rules: [skill_md_line_count]
`;

const base = { packetHash: PACKET.packetHash, judge: "fuzz" };
const evidence = [{ path: "SKILL.md", startLine: 1, endLine: 1, quote: "Sort the seeds." }];
const ANSWERS = [
  {
    ...base,
    dimensions: { specificity: { level: 2, evidence, reason: "a", whyNotLower: "b", whyNotHigher: "c" } },
    summary: { positives: ["a"] },
  },
  {
    ...base,
    verdict: "PASS",
    reason_code: "ok",
    reason_text: "It fits.",
    step_or_field: null,
    confidence: 0.9,
    evidence,
  },
  {
    ...base,
    scores: { D1: { score: 0.9, evidence } },
    findings: [{ dimension: "D1", severity: "HIGH", summary: "a", evidence }],
  },
].map((answer) => JSON.stringify(answer, null, 1));

const finding = { path: "a/SKILL.md", rule: "missing_trigger", severity: "info", message: "Line 3 has none" };
const event = (event_type: string, detail: unknown): unknown => ({
  schemaVersion: 1,
  skill_name: "seeds",
  event_type,
  timestamp: 1,
  detail,
});

export const TARGETS: Record<ParserName, Target> = {
  "front-matter": yaml(...SKILLS),
  "skill": skills,
  "skill-fixes": skills,
  "triggers-json": json(
    read("testdata/triggers/skills/sowing/evals/trigger-evals.json"),
    '{"skill_name": "seeds", "evals": [{"id": 1, "prompt": "a", "files": ["b"], "expected_skill": null}]}',
    '{"trigger": {"positive": ["a"], "negative": [{"prompt": "b", "owner": "c"}]}}',
  ),
  "triggers-yaml": yaml(
    "skill: seeds\nshould_trigger_prompts:\n  - prompt: a\nshould_not_trigger_prompts: [b]\n",
  ),
  "triggers-csv": json('id,should_trigger,prompt\n1,true,"a, ""b"""\n2,false,c\n'),
  "ranker": skills,
  "plugin-manifest": json(PLUGIN_FILES[".claude-plugin/plugin.json"]),
  "plugin-marketplace": json(PLUGIN_FILES[".claude-plugin/marketplace.json"]),
  "plugin-hooks": json(PLUGIN_FILES["hooks/hooks.json"]),
  "plugin-guard": code(PLUGIN_FILES["guard.sh"]),
  "plugin-agent": code(PLUGIN_FILES["agents/sower.md"]),
  "plugin-command": code(PLUGIN_FILES["commands/sow.md"]),
  "settings-toml": code(PLUGIN_FILES[".codex/config.toml"]),
  "settings-jsonc": json(PLUGIN_FILES["opencode.jsonc"]),
  "context-page": code(CONTEXT_PAGE),
  "plugin-shell": code(PLUGIN_FILES["a.sh"]),
  "plugin-python": code(PLUGIN_FILES["a.py"]),
  "plugin-javascript": code(PLUGIN_FILES["a.js"]),
  "calls-page": code(CALLED_SCRIPTS["SKILL.md"]),
  "calls-python": code(CALLED_SCRIPTS["scripts/a.py"]),
  "calls-shell": code(CALLED_SCRIPTS["scripts/a.sh"]),
  "scan-script": commands,
  "scan-skill": commands,
  "scan-plan": commands,
  "capabilities-shell": commands,
  "capabilities-program": commands,
  "capabilities-page": skills,
  "redact": commands,
  "markdown": { seeds: SKILLS, tokens: MARKDOWN },
  "checkpoints": yaml(CHECKPOINTS),
  "regex-pcre": patterns,
  "regex-extended": patterns,
  "regex-basic": patterns,
  "regex-fixed": patterns,
  "regex-wildcard": patterns,
  "sandbox-sed": {
    seeds: ["/^---$/,/^---$/{//!p}", ":a;N;$!ba;s/\\(a\\)\\n/\\u\\1/2g", "1~2y/ab/cd/;$a\\\nend"],
    tokens: [...SED, ...REGEX],
  },
  "sandbox-awk": {
    seeds: [
      'BEGIN { FS = "|" } $0 ~ "^" v { n = split($2, a, /,/); seen[$1] } END { exit n / length(a) == 0 }',
      'function f(s) { return int(s) } /a+/ && $NF != "1" { printf "%d\\n", f($1) }',
    ],
    tokens: [...AWK, ...REGEX],
  },
  "sandbox-arithmetic": {
    seeds: ["(a + 0x1f) * 2 ** 3 % 7", "a > 0 && 10#08 / b ? -1 : ~2 << 3"],
    tokens: ARITHMETIC,
  },
  "sandbox-date": {
    seeds: [
      "2020-03-31T10:00:00+02:00 30 days ago",
      "Tue, 5 Jan 2021 10:00:00 GMT",
      "@1600000000",
      "last week",
    ],
    tokens: DATE,
  },
  "spec-outcomes": spec(SPEC_FILES.outcomes),
  "spec-prd": spec(SPEC_FILES.prd),
  "spec-stories": spec(SPEC_FILES.stories),
  "spec-adr": spec(SPEC_FILES.adr),
  "spec-plan": spec(SPEC_FILES.plan),
  "spec-mapping": spec(SPEC_FILES.mapping),
  "kiro-requirements": spec(LAYOUT_FILES["kiro-requirements"]),
  "kiro-tasks": spec(LAYOUT_FILES["kiro-tasks"]),
  "spec-kit-spec": spec(LAYOUT_FILES["spec-kit-spec"]),
  "spec-kit-tasks": spec(LAYOUT_FILES["spec-kit-tasks"]),
  "openspec-delta": spec(LAYOUT_FILES["openspec-delta"]),
  "answer": json(...ANSWERS, `Here it is:\n\`\`\`json\n${ANSWERS[1]}\n\`\`\`\n`),
  "settings": yaml(SETTINGS),
  "baseline": json(
    jsonLines({ schemaVersion: 1, findings: [finding] }),
    jsonLines({ schemaVersion: 1, findings: [] }, { schemaVersion: 1, findings: [finding] }),
  ),
  "baseline-update": json(jsonLines({ schemaVersion: 1, findings: [finding, { ...finding, rule: "a" }] })),
  "task-status": json(jsonLines({
    title: "Limit",
    type: "software|ml",
    status: "planning",
    completed_steps: 1,
    depends_on: ["a", { module: "b", min_status: "review" }],
    stage: { current: 2, history: [{ stage: 1, commit: "abc", convergence: 0.5 }] },
  })),
  "task-plan": task(
    "# Plan\n\n1. Count.\n   Covers: R1, R2 (not R3)\n<!--\n2. Log.\n-->\n",
    "### Step 1\n\n| Step | Covers |\n|---|---|\n| 1 | R1 |\n",
  ),
  "task-baseline": task(
    "| # | Requirement | Weight |\n|---|---|---|\n| R1 | Refuse | 3 |\n| R2 | Log | 1 |\n",
  ),
  "task-profile": task("## Audit Adaptation\n\n- **Security**: keys ↑ threshold: 0.6\n- D4: speed ↓↓\n"),
  "task-notes": task(
    "## Stage 1: a [ACTIVE]\n**Current convergence:** 0.5\nRed (2) → Green (2)\n| R# | Current |\n|---|---|\n| R1 | 0.5 |\n",
  ),
  "task-results": task(
    "- [x] Refuses calls\n- C2 Logs them: FAIL\n\n| Test | Result |\n|---|---|\n| Counts | ✅ |\n\nResult: PASS\n",
  ),
  "library-rule": yaml('id: a\npattern: "\\bfoo\\s+"\ncase_insensitive: true\nenabled: true\n'),
  "trust-header": yaml(
    "---\nname: seeds\ndescription: Use when: sowing\nkind: rule\n---\n\nSort them.\n",
    ...SKILLS.slice(0, 2),
  ),
  "skills-lock": json(jsonLines({
    version: 1,
    skills: { sowing: { source: "skills", sourceType: "local", computedHash: "0".repeat(64) } },
  })),
  "apm-lock": yaml(
    "dependencies:\n- deployed_files: [skills/sowing]\n  deployed_file_hashes:\n    skills/sowing/SKILL.md: sha256:0\n",
  ),
  "archive": binary(
    await zip(PACKED),
    await zip(PACKED, { level: 0, zip64: true }),
    await tar(Object.entries(PACKED)),
  ),
  "archive-tar": binary(await plainTar(Object.entries(PACKED))),
  "archive-paths": {
    seeds: [Object.keys(PACKED).join("\n")],
    tokens: ["/", "\\", "..", "./", "C:", ".git/", "__MACOSX/"],
  },
  "capabilities-json": json(
    jsonLines({ hooks: { Stop: [{ matcher: "a", hooks: [{ command: "curl https://a.dev" }] }] } }),
    jsonLines({ mcpServers: { a: { command: "npx", args: ["b"], env: { A: "${A_KEY}" } } } }),
    jsonLines({ scripts: { postinstall: "npm run a", a: "curl https://a.dev" } }),
  ),
  "trust-transcript": json(jsonLines(
    {
      type: "user",
      uuid: "a",
      timestamp: "2026-01-02",
      message: { role: "user", content: "Sort the seeds" },
    },
    { type: "attachment", attachment: { type: "queued_command", prompt: "By month" } },
    {
      message: {
        role: "assistant",
        content: [{ type: "tool_use", id: "1", name: "Bash", input: { command: "ls", a: [1] } }],
      },
    },
    { type: "user", content: [{ type: "tool_result", tool_use_id: "1", content: [{ text: "a" }] }] },
  )),
  "trust-imports": task("See @docs/a.md, `@b` and **@c\\ d.md#top**.\n\n```\n@e\n```\n"),
  "trust-ledger": json(
    jsonLines(
      event("proposed", { hint: "a" }),
      event("verified", { verdict: "PASS", confidence: 0.9 }),
      event("used", null),
      event("rejected", { reason: "a", reason_code: "other" }),
    ),
  ),
};
