import assert from "node:assert/strict";
import * as fc from "fast-check";
import { applyFixes } from "../src/engine/fixes.ts";
import { SourceFile } from "../src/engine/source_file.ts";
import { RULES } from "../src/kinds/registry.ts";
import { fix, lint } from "../src/library/mod.ts";

const PATH = "a/SKILL.md";
const WHEN = "Sorts seeds. Use when planning a sowing.";
const FILES = { "a/references/dates.md": "# Dates\n\n## May\n", "a/references/two words.md": "# Words\n" };
/** These two rules would change how the file is saved. */
const AS_SAVED = "rules: { byte_order_mark: off, bare_carriage_return: off }";
const LINKS = "See [one](references/dates.md) and [two](<references/two words.md>).";

/** `bad` is what the author wrote, and `good` what the fix makes of it. */
const FIXES = [
  {
    slot: "description",
    bad: "Sorts seeds: by month. Use when sowing.",
    good: '"Sorts seeds: by month. Use when sowing."',
  },
  { slot: "description", bad: 'Use when: asked to "sow".', good: `'Use when: asked to "sow".'` },
  {
    slot: "description",
    bad: `Use when: it's "cold" in C:\\x`,
    good: `"Use when: it's \\"cold\\" in C:\\\\x"`,
  },
  {
    slot: "description",
    bad: "Use when: sowing 🌱 seeds\n  in spring.",
    good: '"Use when: sowing 🌱 seeds\n  in spring."',
  },
  { slot: "description", bad: "Use when row #3 is empty.", good: '"Use when row #3 is empty."' },
  { slot: "description", bad: "[Use when sowing seeds]", good: '"[Use when sowing seeds]"' },
  { slot: "name", bad: "name:\u00A0a", good: "name: a" },
  { slot: "description", bad: "**Use when** sowing.", good: '"**Use when** sowing."' },
  { slot: "description", bad: `Use when${" a: b".repeat(60)}`, good: `"Use when${" a: b".repeat(60)}"` },
  { slot: "name", bad: "name: A", good: "name: a", unsafe: true },
  { slot: "license", bad: "licence: MIT", good: "license: MIT" },
  { slot: "license", bad: "license: [MIT, ISC]", good: 'license: "MIT, ISC"' },
  { slot: "license", bad: "license:\n  - MIT\n  - ISC", good: 'license: "MIT, ISC"' },
  { slot: "hint", bad: "argument-hint: [plant]", good: 'argument-hint: "[plant]"' },
  {
    slot: "metadata",
    bad: 'metadata:\n  year: 2020 # sown\n  version: "1.0.0"',
    good: 'metadata:\n  year: "2020" # sown\n  version: "1.0.0"',
  },
  {
    slot: "metadata",
    bad: 'metadata:\n  internal: true\n  draft: false\n  version: "1.0.0"',
    good: 'metadata:\n  internal: true\n  draft: "false"\n  version: "1.0.0"',
    unsafe: true,
  },
  { slot: "tools", bad: "allowed_tools: Read", good: "allowed-tools: Read", unsafe: true },
  {
    slot: "tools",
    bad: "allowed-tools: Read Websearch",
    good: "allowed-tools: Read WebSearch",
    unsafe: true,
  },
  { slot: "tools", bad: "allowed-tools: [Read, Grep]", good: 'allowed-tools: "Read Grep"', unsafe: true },
  { slot: "hooks", bad: "hoks: {}", good: "hooks: {}", unsafe: true },
  { slot: "body", bad: "Read [it](references/Dates.md#may).", good: "Read [it](references/dates.md#may)." },
  {
    slot: "body",
    bad: "> - 🌱 [a](References/dates.md), [b](References/dates.md)",
    good: "> - 🌱 [a](references/dates.md), [b](references/dates.md)",
  },
  { slot: "body", bad: "[a](references/Two%20Words.md)", good: "[a](references/two%20words.md)" },
  {
    slot: "body",
    bad: '[a][b]\n\n[b]: ./references/DATES.md "Dates"',
    good: '[a][b]\n\n[b]: ./references/dates.md "Dates"',
  },
  { slot: "body", bad: "Read [it](dates.md).", good: "Read [it](references/dates.md).", unsafe: true },
  { slot: "body", bad: "Read `references/Dates.md` first.", good: "Read `references/dates.md` first." },
  {
    slot: "body",
    bad: "```sh\ncat $SKILL_DIR/references/dates.md\n```",
    good: "```sh\ncat ${CLAUDE_SKILL_DIR}/references/dates.md\n```",
    unsafe: true,
  },
  { slot: "body", bad: "Sow\0 early.", good: "Sow early.", unsafe: true },
];

function skillWith({ name = "name: a", description = WHEN, body = "Sow.", ...keys }) {
  return ["---", name, `description: ${description}`, ...Object.values(keys), "---", "", body, "", LINKS, ""]
    .join("\n");
}

const fixedText = async (text, unsafe) =>
  (await fix({ files: { ...FILES, [PATH]: text, "skillrev.yaml": AS_SAVED }, unsafe })).files[PATH] ?? text;

Deno.test("each fix gives the text that the author meant, and an unsafe one only when asked", async () => {
  for (const { slot, bad, good, unsafe } of FIXES) {
    const [before, after] = [skillWith({ [slot]: bad }), skillWith({ [slot]: good })];
    assert.equal(await fixedText(before, true), after);
    assert.equal(await fixedText(before, false), unsafe ? before : after);
  }
});

const savedAs = fc.record({
  mark: fc.constantFrom("", "\uFEFF"),
  lineBreak: fc.constantFrom("\n", "\r\n", "\r"),
});
const save = (text, { mark, lineBreak }) => mark + text.replaceAll("\n", lineBreak);

Deno.test("any set of faults, however the file is saved, is mended with no other byte changed", () =>
  fc.assert(
    fc.asyncProperty(
      fc.uniqueArray(fc.constantFrom(...FIXES), { selector: ({ slot }) => slot, minLength: 1 }),
      savedAs,
      async (faults, form) => {
        const text = (side) =>
          save(skillWith(Object.fromEntries(faults.map((one) => [one.slot, one[side]]))), form);
        assert.equal(await fixedText(text("bad"), true), text("good"));
        assert.equal(await fixedText(text("good"), true), text("good"));
      },
    ),
    { seed: 1, numRuns: 60 },
  ));

const PIECES = [
  ": ",
  " #",
  '"',
  "'",
  "\\",
  "[",
  "]",
  "{",
  "- ",
  "\n  ",
  "\n",
  "\t",
  "\u00A0",
  "🌱",
  ",",
  "|",
  "12",
  "a b",
];
const scribble = fc.array(fc.constantFrom(...PIECES), { maxLength: 6 }).map((pieces) => pieces.join(""));
const examples = RULES.filter(({ kind, examples }) => kind === "skill" && examples).map(({ examples }) =>
  examples.bad
);
const faulty = fc.oneof(
  fc.constantFrom(...examples),
  fc.tuple(fc.constantFrom(...FIXES), fc.nat(), scribble).map(([{ slot, bad }, at, text]) => {
    const cut = [...bad].slice(0, at % (bad.length + 1)).join("");
    return { ...FILES, [PATH]: skillWith({ [slot]: cut + text + bad.slice(cut.length) }) };
  }),
);

Deno.test("a fix removes its finding, adds none that was not hidden, and leaves nothing for a second run", () =>
  fc.assert(
    fc.asyncProperty(faulty, savedAs, async (plain, form) => {
      const files = Object.fromEntries(Object.entries(plain).map(([path, text]) => [path, save(text, form)]));
      const { findings } = await lint({ files });
      const count = (some, id) => some.filter(({ rule }) => rule === id).length;
      for (const { rule, path: ownPath, message, fix } of findings.filter(({ fix }) => fix)) {
        const path = fix.path ?? ownPath;
        const { text, applied } = applyFixes(new SourceFile(path, files[path]), [fix]);
        assert.equal(applied.length, 1, message);
        const after = (await lint({ files: { ...files, [path]: text } })).findings;
        const stays = after.some((one) =>
          one.rule === rule && one.path === ownPath && one.message === message
        );
        assert.ok(!stays, `${message} stays`);
        // A value that could not be read, or lay under another key, was not examined before.
        const hadHidden = /^(?:frontmatter_|description_|name_field|allowed_tools|unknown_tool)/.test(rule);
        const added = after.filter((one) => count(after, one.rule) > count(findings, one.rule));
        assert.deepEqual(added.filter((one) => !hadHidden || one.rule === "frontmatter_valid"), []);
      }
      const once = await fix({ files, unsafe: true });
      assert.deepEqual((await fix({ files: { ...files, ...once.files }, unsafe: true })).files, {});
    }),
    { seed: 2, numRuns: 120 },
  ));

Deno.test("edits that overlap, or lie outside the file, are left out whole", () => {
  const edit = (column, endColumn, text, line = 1) => ({ line, column, endLine: line, endColumn, text });
  const fixes = [[edit(1, 3, "X")], [edit(2, 4, "Y"), edit(6, 7, "Y")], [edit(5, 6, "Z")], [
    edit(1, 1, "W", 9),
  ]];
  const { text, applied } = applyFixes(
    new SourceFile("", "abcdefg"),
    fixes.map((edits) => ({ safe: true, edits })),
  );
  assert.deepEqual({ text, applied: applied.length }, { text: "XcdZfg", applied: 2 });
});

Deno.test("a description with sample dialogues that are not indented becomes a block", async () => {
  const dialogue = '<example>\nContext: spring\nuser: "Sow: peas"\n</example>';
  const agent = (description) =>
    `---\nname: sower\ndescription: ${description}\nmodel: inherit\n---\n\nSow.\n`;
  const path = ".claude/agents/sower.md";
  const { files, findings } = await fix({ files: { [path]: agent(`Sows. Examples:\n\n${dialogue}`) } });
  assert.deepEqual({ text: files[path], findings }, {
    text: agent(`|-\n  Sows. Examples:\n\n${dialogue.replace(/^/gm, "  ")}`),
    findings: [],
  });
});

Deno.test("a key that is indented by mistake is not quoted into the value above it", async () => {
  const fixFor = async (key) => {
    const text = `---\nname: a\ndescription: ${WHEN}\nlicense: MIT\n ${key}: true\n---\nSow.\n`;
    const { findings } = await lint({ files: { [PATH]: text } });
    return findings.find(({ severity }) => severity === "error").fix;
  };
  assert.equal(await fixFor("disable-model-invocation"), undefined);
  assert.equal((await fixFor("see")).safe, false);
});

Deno.test("many values that lack quotes are all mended, though only the first findings carry the fix", async () => {
  const keys = Array.from({ length: 50 }, (_, at) => `k${at}: a: b\n`).join("");
  const files = { "a/SKILL.md": `---\nname: a\n${keys}---\nSow.\n` };
  const { findings } = await lint({ files });
  assert.equal(findings.filter(({ rule, fix }) => rule === "frontmatter_valid" && fix).length, 20);
  assert.equal((await fix({ files })).files["a/SKILL.md"].match(/: "a: b"/g).length, 50);
});

Deno.test("a generator's stamp is moved below the front matter only when asked", async () => {
  const isMoved = async (comment) =>
    PATH in (await fix({ files: { ...FILES, [PATH]: `<!-- ${comment} -->\n${skillWith({})}` } })).files;
  assert.deepEqual([await isMoved("By the garden club"), await isMoved("Generated, do not edit")], [
    true,
    false,
  ]);
});

Deno.test("a template's fence is lengthened around its bare blocks, and not where a fence has no partner", async () => {
  const inner = "\n# Plan\n```json\n{}\n```\n```\nsow peas\n```\nEnd.\n";
  const fixed = async (body) =>
    (await fix({ files: { ...FILES, [PATH]: skillWith({ body }) }, unsafe: true })).files;
  assert.deepEqual(await fixed("```markdown" + inner + "```"), {
    [PATH]: skillWith({ body: "````markdown" + inner + "````" }),
  });
  assert.deepEqual(await fixed("```markdown" + inner + "```\n\nSow.\n\n```"), {});
});

Deno.test("no fix spoils a text that only looks like a fault", async () => {
  const bodies = [
    '```sh\nfor skill_dir in made/*/; do\n  cp "$skill_dir/skill.md" .\ndone\n```',
    '```sh\nskill_dir=$1\ncat "$skill_dir/skill.md"\n```',
    "Never write `$CLAUDE_SKILL_DIR/references/dates.md`, which fails.",
    "See 8.1 [General](#81-general).\n\n## 4.2.1 General",
  ];
  for (const body of bodies) assert.equal(await fixedText(skillWith({ body }), true), skillWith({ body }));
  const quoting = skillWith({ body: "`$CLAUDE_SKILL_DIR/references/dates.md` came out empty." });
  assert.equal(await fixedText(quoting, false), quoting);
});

Deno.test("a path to the plugin's root loses its ./", async () => {
  const path = "skills/a/SKILL.md";
  const calling = (start) =>
    `---\nname: a\ndescription: ${WHEN}\n---\nRun the bundled \`${start}/scripts/sow.sh\`.\n`;
  const files = {
    ".claude-plugin/plugin.json": '{"name": "p"}',
    "scripts/sow.sh": "date\n",
    [path]: calling("."),
  };
  assert.equal((await fix({ files, unsafe: true })).files[path], calling("${CLAUDE_PLUGIN_ROOT}"));
});

Deno.test("a form that ends with a blank is lengthened up to its own end", async () => {
  const page = (fence) =>
    skillWith({
      body:
        `${fence}markdown\nCode:\n\`\`\`sh\nls\n\`\`\`\nResult:\n${fence}\n\n## Next\n\n\`\`\`md\nIdea:\n\`\`\`\n\n\`\`\`\nls\n\`\`\``,
    });
  assert.equal(await fixedText(page("```"), true), page("````"));
});
