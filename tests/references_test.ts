// The forms in which a text points at a file, and the look-alikes that must stay silent.
import assert from "node:assert/strict";
import { join } from "node:path";
import { fix, lint } from "../src/library/mod.ts";
import { skillText, test } from "./harness.ts";

const RULES = new Set([
  "relative_links",
  "referenced_paths_exist",
  "shared_paths_exist",
  "reference_links",
  "link_anchors",
  "link_leaves_skill",
  "variable_without_braces",
  "script_not_executable",
  "crlf_shebang",
]);
const SKILL = "kit/skills/sow";
const ENTRY = `${SKILL}/SKILL.md`;
const PLUGIN = { "kit/.claude-plugin/plugin.json": '{ "name": "kit" }' };
const SCRIPT = "#!/bin/sh\necho frost\n";
const SCRIPTS = { "scripts/frost.sh": SCRIPT, "scripts/rain.py": "#!/usr/bin/env python3\n" };
const ROOT = "${CLAUDE_PLUGIN_ROOT}";

/** `own` starts at the skill's folder, and `others` at the project's root. The body starts on line 6. */
function project({ body = "Sow.", description = undefined, own = {}, others = {} }) {
  const inSkill = Object.entries(own).map(([path, text]) => [`${SKILL}/${path}`, text]);
  const parts = description ? { body: `${body}\n`, description } : { body: `${body}\n` };
  return { [ENTRY]: skillText("sow", parts), ...Object.fromEntries(inSkill), ...others };
}

async function found(parts) {
  const { findings } = await lint({ files: project(parts), executable: parts.executable ?? [] });
  return findings.filter(({ rule }) => RULES.has(rule)).map(({ severity, rule, path, line, message }) =>
    `${severity} ${rule} ${path.replace(`${SKILL}/`, "")}:${line} ${message}`
  );
}

const notInSkill = (path, line = 6) =>
  `warning referenced_paths_exist SKILL.md:${line} "${path}" is not in the skill`;
const brokenLink = (path, line) =>
  `warning relative_links SKILL.md:${line} The link to "${path}" does not resolve`;
const asNote = (finding) => finding.replace("warning", "info");
const notInPlugin = (path, place = "SKILL.md:6") =>
  `warning shared_paths_exist ${place} "${path}" is not in the plugin`;
const noRunBit = (path, line = 6) =>
  `warning script_not_executable SKILL.md:${line} "${path}" is called directly, but has no run bit, so the call ends in Permission denied`;

const FORM = "## [Crop name]\n- Sown: [Month of sowing]\n- Soil: [Kind of soil]\n";

const CASES = {
  "an import": { body: "@references/a.md", finds: [notInSkill("references/a.md")] },
  "the skill's variable": { body: "Run `sh ${CLAUDE_SKILL_DIR}/a.sh`.", finds: [notInSkill("a.sh")] },
  "the install folder": {
    body: "Run `sh ~/.claude/skills/sow/scripts/a.sh`.",
    finds: [notInSkill("scripts/a.sh")],
  },
  "a list under its folder's heading": {
    body: "## references/\n\n- `templates/a.md`\n- `templates/b.md`",
    own: { "references/templates/a.md": "Peas.\n" },
    finds: [notInSkill("templates/b.md", 9)],
  },
  "a setting that is named like the skill's variable": {
    body: "Ask for `baseDir`. Then read `{baseDir}/routes.ts`.",
    finds: [asNote(notInSkill("routes.ts"))],
  },
  "a heading that a nested fence turns into code": {
    body: "See [peas](#peas).\n\n```markdown\n```sh\ndate\n```\n```\n\n## Peas\n\n```sh\ndate\n```",
    finds: [],
  },
  "a usual folder": { body: "Open `resources/a.md`.", finds: [notInSkill("resources/a.md")] },
  "a bare name in another case": {
    body: "Read FORMS.md.",
    own: { "forms.md": "x" },
    finds: [notInSkill("FORMS.md")],
  },
  "Japanese text on both sides": {
    body: "詳細はreferences/a.mdを参照。references/手順.mdも、`references/表.md`とreferences/b.mdも。",
    own: { "references/a.md": "x", "references/手順.md": "x" },
    finds: [notInSkill("references/表.md"), notInSkill("references/b.md")],
  },
  "a pointer in Chinese": { body: "详见 `rules/a.md`。", finds: [notInSkill("rules/a.md")] },
  "a template in no folder": {
    body: "Read `templates/a.html`.",
    finds: [asNote(notInSkill("templates/a.html"))],
  },
  "a script that is called in no folder": {
    body: "```sh\n./scripts/a.sh\n```",
    finds: [asNote(notInSkill("scripts/a.sh", 7))],
  },
  "a script below the skill's scripts": {
    body: "Run `python scripts/office/a.py`.",
    own: SCRIPTS,
    finds: [asNote(notInSkill("scripts/office/a.py"))],
  },
  "names that stand for any": {
    body: "See references/01-06.md and rules/Rxxx/a.md.",
    finds: [],
  },
  "Japanese text after a folder": { body: "references/配下のa.mdを読む。", finds: [] },
  "a missing file of the plugin": {
    body: `@${ROOT}/flows/a.md\n\nRun \`node "$CLAUDE_PLUGIN_ROOT/bin/a.js"\`.`,
    others: PLUGIN,
    finds: [notInPlugin(`@${ROOT}/flows/a.md`), notInPlugin("$CLAUDE_PLUGIN_ROOT/bin/a.js", "SKILL.md:8")],
  },
  "the plugin's root is the skill's to point at": {
    body: `Read ${ROOT}/a.md, \`../../a.md\`, [it](../../a.md) and [it](${ROOT}/a.md).`,
    others: { ...PLUGIN, "kit/a.md": "x" },
    finds: [],
  },
  "a program of the plugin without an ending": {
    body: `Run \`bash ${ROOT}/scripts/count-beds 3\`.`,
    others: PLUGIN,
    finds: [notInPlugin(`${ROOT}/scripts/count-beds`)],
  },
  "a variable that the text points at another skill": {
    body: '```sh\nSKILL_DIR=~/.claude/skills/reap\npython3 "$SKILL_DIR/scripts/a.py"\n```',
    finds: [],
  },
  "a path through the plugin's .claude folder": {
    body: `Run \`python3 ${ROOT}/.claude/skills/sow/a.py\`.`,
    others: PLUGIN,
    finds: [notInPlugin(`${ROOT}/.claude/skills/sow/a.py`)],
  },
  "a plugin without a manifest": { body: `Read ${ROOT}/a.md.`, others: { "kit/a.md": "x" }, finds: [] },
  "a path that leaves the plugin": {
    body: "Read `../../../a.md`.",
    others: { ...PLUGIN, "a.md": "x" },
    finds: ['info link_leaves_skill SKILL.md:6 The path "../../../a.md" leaves the skill'],
  },
  "a missing file above": {
    body: "Read `../shared/a.md`.\nIt is [here](../shared/a.md).",
    finds: [
      'warning shared_paths_exist SKILL.md:6 "../shared/a.md" does not exist',
      'warning relative_links SKILL.md:7 The link to "../shared/a.md" does not resolve',
    ],
  },
  "a command": {
    others: {
      ...PLUGIN,
      "kit/commands/go.md": `Read ${ROOT}/a.md, \`references/b.md\` and [c](docs/c.md).\n`,
    },
    finds: [notInPlugin(`${ROOT}/a.md`, "kit/commands/go.md:1")],
  },
  "a variable without braces": {
    body: "Read $CLAUDE_PLUGIN_ROOT/a.md.",
    others: { ...PLUGIN, "kit/a.md": "x" },
    finds: [
      'warning variable_without_braces SKILL.md:6 The variable in "$CLAUDE_PLUGIN_ROOT/a.md" has no braces, so it is not replaced',
    ],
  },
  "a variable that the text sets": {
    body: "```sh\nCLAUDE_SKILL_DIR=$(pwd)\ncat $CLAUDE_SKILL_DIR/a.md\n```",
    own: { "a.md": "x" },
    finds: [],
  },
  "pages": {
    body: "Read guide.md and references/.",
    own: {
      "guide.md": "---\ntitle: Guide\n---\nSee `references/gone.md` and `references/a.md`.\n",
      "references/a.md": "See `../guide.md`, `references/a.md` and `../../shared/b.md`.\n",
      "references/report-template.md": "[Next](next.md)\n",
      "unread.md": "[Next](next.md)\n",
    },
    finds: [
      'info reference_links guide.md:4 "references/gone.md" is not in the skill',
      'warning shared_paths_exist references/a.md:1 "../../shared/b.md" does not exist',
      'info reference_links unread.md:1 The link to "next.md" does not resolve',
    ],
  },
  "a link within a template, and one to a script": {
    body: "Read references/.",
    own: {
      "references/a-template.md": "[a](#gone) [b](b.md)\n",
      "references/b.md": "[c](../scripts/c.py) [d](d.png)\n",
    },
    finds: [
      'info link_anchors references/a-template.md:1 The link to "#gone" names no heading of this page',
      'info reference_links references/b.md:1 The link to "../scripts/c.py" does not resolve',
    ],
  },
  "a file at the plugin's root, or in a skill that the page names elsewhere": {
    body:
      "It follows `reap`.\n\nRead `references/a.md`.\n\nAs in `references/b.md`.\n\nRead the plugin's `references/c.md`.",
    others: {
      ...PLUGIN,
      "kit/references/a.md": "x",
      "kit/skills/reap/references/b.md": "x",
      "kit/references/c.md": "x",
    },
    finds: [notInSkill("references/a.md", 8), notInSkill("references/b.md", 10)].map(asNote),
  },
  "a script at the plugin's root that a code block runs": {
    body: "```sh\npython3 scripts/a.py\n```",
    others: { ...PLUGIN, "kit/scripts/a.py": "print(1)\n" },
    finds: [notInSkill("scripts/a.py", 7)],
  },
  "that script, where the text leads to the plugin's root": {
    body: "Work in the plugin's folder.\n\n```sh\npython3 scripts/a.py\n```",
    others: { ...PLUGIN, "kit/scripts/a.py": "print(1)\n" },
    finds: [asNote(notInSkill("scripts/a.py", 9))],
  },
  "a file that the words give to another skill": {
    body: "See `shed:tool-care` `references/a.md`.\n\nSee `references/b.md` in the upstream skill.",
    finds: [notInSkill("references/a.md"), notInSkill("references/b.md", 8)].map(asNote),
  },
  "a script that is only run, where the skill has none": {
    body: "```sh\npython3 scripts/a.py\n```",
    finds: [asNote(notInSkill("scripts/a.py", 7))],
  },
  "a page that a skill nearby happens to have too": {
    body: "It follows `reap`.\n\nOpen `resources/playbook.md`.",
    others: { "kit/skills/reap/resources/playbook.md": "x" },
    finds: [notInSkill("resources/playbook.md", 8)],
  },
  "a page that is cited in brackets or announced, and a script of a project that the text clones": {
    body:
      "It comes from the guide (`references/a.md`).\n\nPending `references/b.md`\n```sh\ngit clone a\npython3 scripts/c.py\n```",
    own: SCRIPTS,
    finds: [notInSkill("references/a.md"), notInSkill("references/b.md", 8), notInSkill("scripts/c.py", 11)]
      .map(asNote),
  },
  "a script that the text calls again and again": {
    body: "```sh\npython3 scripts/a.py list\npython3 scripts/a.py add\npython3 scripts/a.py drop\n```",
    finds: [notInSkill("scripts/a.py", 7)],
  },
  "a script of a skill that has lost its pages too": {
    body: "```sh\npython3 scripts/a.py\n```\nRead `references/a.md`.",
    finds: [notInSkill("scripts/a.py", 7), notInSkill("references/a.md", 9)],
  },
  "a script that is run among a project's commands, and one among the skill's": {
    body: "```sh\npytest\npython3 scripts/a.py\n```\n```sh\npython3 scripts/b.py\n```",
    own: SCRIPTS,
    finds: [asNote(notInSkill("scripts/a.py", 8)), notInSkill("scripts/b.py", 11)],
  },
  "a comment silences a page outside references/": {
    body: "Read guide.md.",
    own: {
      "guide.md": "---\na: b\n---\n<!-- skillrev-disable-next-line reference_links -- built -->\n[b](b.md)\n",
    },
    finds: [],
  },
  "anchors that exist": {
    body:
      "# Sow & reap: `a_b`\n# Twice\n# Twice\n# 🌱 _Éarly_ [peas](https://example.invalid)\n# 手順\n<a id='Own'></a>\n\n" +
      "[a](#sow--reap-a_b) [b](#twice-1) [c](#-éarly-peas) [d](#%E6%89%8B%E9%A0%86) [e](#own) [f](#) [g](a.md#L3) [h](a.md#May)",
    own: { "a.md": "May\n===\n" },
    finds: [],
  },
  "anchors that do not": {
    body: "[a](#twice-1) [b](a.md#june)\n# Twice",
    own: { "a.md": "[c](SKILL.md#once)\n```\n# June\n```\n" },
    finds: [
      'warning link_anchors SKILL.md:6 The link to "#twice-1" names no heading of this page',
      'warning link_anchors SKILL.md:6 The link to "a.md#june" names no heading of that page',
      'info link_anchors a.md:1 The link to "SKILL.md#once" names no heading of that page',
    ],
  },
  "a guide to writing skills": {
    description: "Guide to creating skills. Use when the user wants a new one.",
    body:
      `Move details to \`references/a.md\`. Hooks call \`${ROOT}/a.sh\`.\n\nSee references/b.md for more.`,
    finds: [notInSkill("references/b.md", 8)],
  },
  "files that lie above or beside the skill": {
    body: "Run `node scripts/lint.js`.\n\nThe `reap` skill has `references/a.md`.",
    others: { "scripts/lint.js": "x", "kit/skills/reap/references/a.md": "x" },
    finds: [],
  },
  "a template that a block inside it closes": {
    body:
      "```markdown\n```sh\ndate\n```\nOutput:\n```\nMay\n```\n[a](a.md) [b](#b) `references/c.md`\n```\n```\n[d](d.md)",
    finds: [asNote(brokenLink("a.md", 14)), brokenLink("d.md", 17)],
  },
  "a link after a template, and after a shell block that is left open": {
    body:
      "```sh\n```python\n```\n[a](a.md)\n```\n```\n```markdown\n```sh\n```\n[b](b.md)\n```\n```\n[c](c.md)",
    finds: [brokenLink("a.md", 9), asNote(brokenLink("b.md", 15)), brokenLink("c.md", 18)],
  },
  "a template that starts inside a stray fence": {
    body: "````\n```markdown\n```sh\n````\n[a](a.md)\n```\n```\n[b](b.md)",
    finds: [asNote(brokenLink("a.md", 10)), brokenLink("b.md", 13)],
  },
  "a form that lost its opening fence": {
    body: `[a](a.md)\n${FORM}[b](b.md)\n\`\`\`\n\n\`\`\`sh\n\`\`\`\n[c](c.md)`,
    finds: [brokenLink("a.md", 6), asNote(brokenLink("b.md", 10)), brokenLink("c.md", 15)],
  },
  "a form that starts well below a title with a blank": {
    body: `# [Crop name]\n[a](a.md)${"\n".repeat(12)}${FORM}[b](b.md)\n~~~sh\n~~~\n~~~~\nSow.\n~~~~`,
    finds: [brokenLink("a.md", 7), asNote(brokenLink("b.md", 22))],
  },
  "a form without a stray fence": { body: `${FORM}[b](b.md)`, finds: [brokenLink("b.md", 9)] },
  "names with a blank, and names that only look so": {
    body:
      "Read references/phaseN.md, [a](step-NN-plan.md), [b](c4-part-name.md), [c](cuDNN.md) and [d](rename.md).",
    finds: [brokenLink("cuDNN.md", 6), brokenLink("rename.md", 6)],
  },
  "a tree diagram": {
    body: "```\nsow/\n├── peas/\n│   ├── references/a.md\n│   └── references/b.md\n└── references/c.md\n```",
    own: { "peas/references/a.md": "x", "peas/references/c.md": "x" },
    finds: [notInSkill("references/b.md", 10), notInSkill("references/c.md", 11)],
  },
  "a script that is given in full, and one that a given script calls": {
    body:
      "## Scripts\n**scripts/a.sh**:\n```sh\n#!/bin/sh\ndate\n```\n**scripts/b.sh**:\n```sh\n#!/bin/sh\nsh scripts/b.sh\n```",
    own: SCRIPTS,
    finds: [notInSkill("scripts/b.sh", 12)],
  },
  "a sample report, and the input of an example": {
    body: "## Example\n```\nHIGH scripts/a.py:42\npython scripts/b.py --input assets/c.json\n```",
    own: { ...SCRIPTS, "assets/d.json": "{}" },
    finds: [notInSkill("scripts/b.py", 9)],
  },
  "a pointer to examples": {
    body: "For example queries, read `references/a.md`.",
    finds: [notInSkill("references/a.md")],
  },
  "a file to use or run in a folder that the skill ships": {
    body: "Use the template at `templates/a.md`.\n\nRun `scripts/a.py` to draw the chart.",
    own: { ...SCRIPTS, "templates/b.md": "x" },
    finds: [notInSkill("templates/a.md"), notInSkill("scripts/a.py", 8)],
  },
  "pages beside the entry file, a folder and a list of packages": {
    body:
      "Read `./a.md`.\n\nSee REFERENCE.md.\n\nRead `references/beds/`.\n\n`pip install -r ${CLAUDE_SKILL_DIR}/requirements.txt`",
    finds: [
      asNote(notInSkill("a.md")),
      notInSkill("REFERENCE.md", 8),
      notInSkill("references/beds", 10),
      notInSkill("requirements.txt", 12),
    ],
  },
  "a file of a skill that is named just before it": {
    body: "Apply the rules (digging `references/a.md`), and read shed watering `references/b.md`.",
    others: {
      ...PLUGIN,
      "kit/skills/digging/references/a.md": "x",
      "shed/skills/watering/references/b.md": "x",
    },
    finds: [],
  },
  "an entity in an HTML link": { body: '<a href="r&amp;d.md">a</a>', own: { "r&d.md": "x" }, finds: [] },
  "a call in prose": {
    body: "Run ./scripts/frost.sh to start.",
    own: SCRIPTS,
    finds: [noRunBit("./scripts/frost.sh")],
  },
  "calls": {
    body: "Run `scripts/frost.sh`.\n```sh\ncd x && DRY=1 ./scripts/rain.py\nscripts/frost.sh --again\n```",
    own: SCRIPTS,
    finds: [noRunBit("scripts/frost.sh"), noRunBit("./scripts/rain.py", 8)],
  },
  "a call of a script that has its run bit": {
    body: "Run `scripts/frost.sh -a`.",
    own: SCRIPTS,
    executable: [`${SKILL}/scripts/frost.sh`],
    finds: [],
  },
  "a call of a script without a shebang": {
    body: "Run `scripts/a.py -x`.",
    own: { "scripts/a.py": "pass\n" },
    finds: ['warning script_not_executable SKILL.md:6 "scripts/a.py" is called directly, but has no #! line'],
  },
  "a Python script with the run bit and no shebang": {
    body: "Run `scripts/a.py -x`.",
    own: { "scripts/a.py": "pass\n" },
    executable: [`${SKILL}/scripts/a.py`],
    finds: ['warning script_not_executable SKILL.md:6 "scripts/a.py" is called directly, but has no #! line'],
  },
  "a CRLF shebang": {
    body: "Run `scripts/a.py -x` and `python3 scripts/b.py`.",
    own: { "scripts/a.py": "#!/bin/python3\r\n", "scripts/b.py": "#!/bin/python3\r\n" },
    executable: [`${SKILL}/scripts/a.py`],
    finds: [
      'warning crlf_shebang SKILL.md:6 "scripts/a.py" is called directly, but its #! line ends in CRLF',
    ],
  },
};

for (const [name, { finds, ...parts }] of Object.entries(CASES)) {
  Deno.test(`references: ${name}`, async () => assert.deepEqual(await found(parts), finds));
}

const LOOK_ALIKES = [
  "Run `scripts/a.py` (planned).",
  '```sh\nTOOL="python3 scripts/rain.py"\n```',
  "It writes `scripts/a.json` + `scripts/b.json`.",
  'Point to a page, for example "see references/a.md".',
  "Write a REFERENCE.md, and read `./README.md`.",
  "**Examples**: `references/a.md`, `assets/logo.png`",
  "Paste the result into `scripts/a.json`, then read `scripts/a.json`.",
  "If `scripts/a.js` does not exist, stop.",
  "Read `references/a.md` if it exists.",
  "Read `../shared/a.md` first. If missing, run `make` to create it.",
  "See the other skill's `references/a.md`.",
  "```sh\nuv run python scripts/training/a.py\n```",
  "Link `../../css/site.css`, and read @docs/a.md and @.plans/STATE.md.",
  "Read the project's README.md.",
  "Run `git clone` on the model. Its training starts in `scripts/train.py`.",
  `Save to: \`${ROOT}/a.md\`. Run \`node ${ROOT}/dist/a.js ${ROOT}/data.json ${ROOT}/$1.md\`.`,
  '```json\n{ "command": "${CLAUDE_PLUGIN_ROOT}/hooks/a.sh" }\n```',
  'Run `python3 "$OTHER_SKILL/scripts/a.py"`. <!-- See references/a.md -->',
  "`scripts/frost.sh` prints the date. Run `scripts/rain.py` too.",
  "```sh\nX=$(bash scripts/frost.sh -a)\npython3 -u \\\n  scripts/rain.py --all\n# scripts/rain.py -b\n```",
  "```\nscripts/frost.sh   prints the date\n| scripts/rain.py     |\n```",
  "Run `python3 scripts/rain.py -h`. Then `scripts/rain.py --all` prints all.",
  "```sh\nchmod +x scripts/*.sh\nscripts/frost.sh -a\n```",
];

Deno.test("references: look-alikes get no finding", async () => {
  for (const body of LOOK_ALIKES) {
    const finds = await found({ body, own: { ...SCRIPTS, "readme.md": "x" }, others: PLUGIN });
    assert.deepEqual({ body, finds }, { body, finds: [] });
  }
});

Deno.test("references: orphans are the same among few files and among many", async () => {
  const named = {
    "references/two words.md": "x",
    "references/a-b.md": "詳細はc.mdを参照",
    "references/c.md": "x",
    "references/sub/d.md": "x",
  };
  for (const count of [1, 100]) {
    const names = Array.from({ length: count }, (_, index) => `references/p${index}.md`);
    const own = {
      ...named,
      ...Object.fromEntries(names.map((name) => [name, "x"])),
      "references/self.md": "self.md",
    };
    const body = `[w](references/two%20words.md), a-b, sub/ and ${names.join(" ")}`;
    const { findings } = await lint({ files: project({ body, own }) });
    assert.deepEqual(findings.map(({ message }) => message), [
      "Nothing in the bundle mentions references/self.md",
    ]);
  }
});

const FIXES = [
  { bad: "See FORMS.md, or @./FORMS.md.", good: "See forms.md, or @./forms.md." },
  { bad: "`${CLAUDE_SKILL_DIR}/Forms.md`を読む", good: "`${CLAUDE_SKILL_DIR}/forms.md`を読む" },
  { bad: 'Run `cat "$CLAUDE_SKILL_DIR/forms.md"`.', good: 'Run `cat "${CLAUDE_SKILL_DIR}/forms.md"`.' },
  { bad: "Read `../notes/a.md`.", good: "Read `../../notes/a.md`.", unsafe: true },
  { bad: "[a](forms.md#sow-reap)", good: "[a](forms.md#1-sow--reap)", unsafe: true },
];

Deno.test("references: a fix mends every place, and a guess needs unsafe", async () => {
  const around = { own: { "forms.md": "# 1. Sow & reap\n" }, others: { "kit/notes/a.md": "x" } };
  for (const { bad, good, unsafe = false } of FIXES) {
    const files = project({ body: bad, ...around });
    assert.deepEqual((await fix({ files, unsafe })).files, { [ENTRY]: project({ body: good })[ENTRY] });
    if (unsafe) assert.deepEqual((await fix({ files })).files, {});
  }
});

Deno.test("references: a file at the plugin's root gets the plugin's variable, and a template no fix", async () => {
  const others = { ...PLUGIN, "kit/scripts/a.py": "pass" };
  const { files } = await fix({
    files: project({ body: "Run `python3 scripts/a.py`.", others }),
    unsafe: true,
  });
  assert.deepEqual(files, { [ENTRY]: project({ body: `Run \`python3 ${ROOT}/scripts/a.py\`.` })[ENTRY] });
  const template = project({ body: "```markdown\n```sh\n```\n[a](A.md)\n```", own: { "a.md": "x" } });
  assert.deepEqual((await fix({ files: template })).files, {});
});

Deno.test("references: where run bits are unknown, none is missed", async () => {
  const { findings } = await lint({ files: project({ body: "Run `scripts/frost.sh -a`.", own: SCRIPTS }) });
  assert.deepEqual(findings, []);
});

test("lint --fix mends the script, and not the text that calls it", async (box) => {
  const files = project({
    body: "Run `scripts/a.py -x`.",
    own: { "scripts/a.py": "#!/bin/python3\r\npass\r\n" },
  });
  box.write(files);
  await box.stage().run(["lint", "--fix"]);
  const stateOf = (path) => ({
    text: Deno.readTextFileSync(join(box.root, path)),
    runs: (Deno.statSync(join(box.root, path)).mode & 0o100) !== 0,
  });
  assert.deepEqual(stateOf(`${SKILL}/scripts/a.py`), { text: "#!/bin/python3\npass\n", runs: true });
  assert.deepEqual(stateOf(ENTRY), { text: files[ENTRY], runs: false });
});
