import assert from "node:assert/strict";
import { BODY, brief, type Files, skillText, test } from "./harness.ts";

type Case = Parameters<typeof skillText>[1] & {
  text?: string;
  files?: Files;
  finds: string[];
  says?: RegExp;
};

const body = (text: string) => `${text}\n`;
const front = (yaml: string) => `---\n${yaml}\n---\n${BODY}`;
const WHEN = "description: Sorts seeds. Use when planning a sowing.";

/** The body starts on line 6. */
const CASES: Record<string, Case> = {
  "no-front-matter": {
    text: BODY,
    finds: ["error description_field:1", "error frontmatter_valid:1", "error name_field:1"],
  },
  "late-front-matter": { text: `\n${skillText("late-front-matter")}`, finds: ["error frontmatter_valid:1"] },
  "unclosed-front-matter": {
    text: `---\nname: unclosed-front-matter\n${WHEN}\n# Seeds\ntext`,
    finds: ["error frontmatter_valid:1"],
  },
  "spaced-delimiters": {
    text: skillText("spaced-delimiters").replaceAll("---", "---  "),
    finds: ["warning front_matter_delimiter:1"],
  },
  "old-mac-newlines": {
    text: skillText("old-mac-newlines").replaceAll("\n", "\r"),
    finds: ["warning bare_carriage_return:1"],
  },
  "repeated-key": { keys: "name: other", finds: ["error frontmatter_valid:4"], says: /"name" is repeated/ },
  "no-break-space": {
    text: skillText("no-break-space").replace("name: ", "name:\u00A0"),
    finds: ["error frontmatter_valid:2"],
    says: /no-break space/,
  },
  "other-name": {
    text: skillText("another"),
    finds: ["error name_field:2"],
    says: /differs from the folder/,
  },
  "double--hyphen": { finds: ["error name_field:2"], says: /"double-hyphen"/ },
  "Capital": { finds: ["error name_field:2"] },
  ["n".repeat(64)]: { finds: [] },
  ["n".repeat(65)]: { finds: ["error name_field:2"], says: /65/ },
  "7": { text: front(`name: 7\n${WHEN}`), finds: ["error name_field:2"], says: /a number/ },
  "empty-description": { description: '" "', finds: ["error description_field:3"] },
  "optional-fields": { keys: `license: MIT\ncompatibility: ${"x".repeat(500)}\nkind: rule`, finds: [] },
  "bad-optional-fields": {
    keys: `license:\ncompatibility: ${"x".repeat(501)}\nallowed-tools: 3`,
    finds: ["error license_field:4", "error compatibility_field:5", "error allowed_tools_field:6"],
  },
  "misspelt-tool": { keys: "allowed-tools: Read, Websearch mcp__x", finds: ["warning unknown_tool:4"] },
  "good-metadata": { keys: 'metadata:\n  version: "1.2.0-rc.1"', finds: [] },
  "bad-metadata": {
    keys: "metadata:\n  version: 1.0",
    finds: ["warning metadata_field:4", "info metadata_version:4"],
  },
  "near-miss": {
    keys: "allowed_tools: Read",
    finds: ["warning frontmatter_unknown_keys:4"],
    says: /"allowed-tools"/,
  },
  "proto-key": { keys: "__proto__: 1", finds: ["warning frontmatter_unknown_keys:4"] },
  "blank-body": { body: " \n", finds: ["error body_present:6"] },
  "lines-500": { body: "x\n".repeat(495), finds: [] },
  "lines-501": { body: "x\n".repeat(496), finds: ["warning skill_md_line_count:501"] },
  "many-tokens": { body: body("word ".repeat(4100)), finds: ["info body_token_count:5"] },
  "nul-byte": { body: body("a\0b"), finds: ["warning nul_byte:6"] },
  "must-be-used": { description: "Sorts seeds by month. MUST be used for sowing plans.", finds: [] },
  "always-use": { description: "Sorts seeds by month. ALWAYS use this skill for sowing plans.", finds: [] },
  "load-for": { description: "Sorts seeds by month. Load for any sowing plan.", finds: [] },
  "applies-to": { description: "Sorts seeds by month. Applies to sowing plans.", finds: [] },
  "when-doing": { description: "Advice on seeds when planning a bed.", finds: [] },
  "glued-trigger": { description: 'Sorts seeds by monthUse when "seed, sowing" is mentioned.', finds: [] },
  "when-nothing": {
    description: "Sorts seeds, and stops when nothing is left.",
    finds: ["info missing_trigger:3"],
  },
  "template-text": {
    description: "Replace with a description of the skill.",
    finds: ["warning placeholder_description:3", "info missing_trigger:3"],
  },
  "no-trigger": { description: "Sorts seeds by month.", finds: ["info missing_trigger:3"] },
  "other-language": { description: "Ordena las semillas por el mes de la siembra.", finds: [] },
  "real-comment": { description: "Sorts seeds. Use when sowing. # keep short", finds: [] },
  "template": {
    description: "One line on what this skill does.",
    finds: ["warning placeholder_description:3", "info missing_trigger:3"],
  },
  "late-trigger": { description: "To sort seeds by month, use this skill.", finds: [] },
  "inner-quote": {
    description: "'It's for sowing. Use when planning.'",
    finds: ["error frontmatter_valid:3"],
    says: /closing quote/,
  },
  "tab-indent": {
    keys: 'metadata:\n\tversion: "1.0.0"',
    finds: ["error frontmatter_valid:5"],
    says: /A tab/,
  },
  "markup": {
    description: "Sorts <seeds>. Use when stock > demand.",
    finds: ["warning description_markup:3"],
  },
  "stuffed": { description: `Use when ${"seeds ".repeat(8)}`, finds: ["warning keyword_stuffing:3"] },
  "file-for-folder": { files: { scripts: "x" }, finds: ["warning scripts_directory"] },
  "good-links": {
    body: body(
      "[a](references/a%20b.md#top) [b](<references/a b.md>) [c](notes.md?x) [d](references/) [e](#top)\n" +
        "[f](https://example.invalid/x) [g](${CLAUDE_SKILL_DIR}/notes.md) [h]({name}.md) [i](url)\n" +
        "`[j](gone.md)` <!-- [k](gone.md) -->\n\n    [l](gone.md)",
    ),
    files: { "references/a b.md": "x", "notes.md": "x" },
    finds: [],
  },
  "bad-links": {
    body: body('[a](Notes.md)\n![b](gone.png "title")\n<img src="lost.png">\n\n[c]: ../../../up.md'),
    files: { "notes.md": "x" },
    finds: [6, 7, 8, 10].map((line) => `warning relative_links:${line}`),
    says: /Case counts/,
  },
  "sibling-link": { body: body("[a](../good-links/notes.md)"), finds: ["info link_leaves_skill:6"] },
  "reference-link": {
    body: body("[a](references/a.md)"),
    files: { "references/a.md": "[b](b.md)", "references/lonely.md": "x" },
    finds: ["info reference_links:1", "info orphan_file"],
  },
  "own-paths": {
    body: body(
      "See `references/a.md`.\nRun `{baseDir}/scripts/b.sh`.\nUse the bundled assets/c.json.\n" +
        "```sh\npython3 scripts/d.py\n```",
    ),
    finds: [6, 7, 8, 10].map((line) => `warning referenced_paths_exist:${line}`),
  },
  "doubtful-paths": {
    body: body(
      "Run `python3 scripts/a.py`.\nThe site keeps its menu in `scripts/menu.js`.\n\n- `scripts/b.py` sorts.\n\n" +
        "A link to `../seeds/page.md` breaks.\nSee `../notes.md`.\nRun `python3 SCRIPTS/sort.py`.",
    ),
    files: { "scripts/sort.py": "x" },
    finds: [
      "warning referenced_paths_exist:6",
      "warning referenced_paths_exist:9",
      "warning shared_paths_exist:12",
      "info referenced_paths_exist:7",
      "info shared_paths_exist:11",
    ],
  },
  "doubtful-links": {
    body: body(
      'Save the plan to [plan.md](plan.md).\nDays [1,3](MON/WED).\nAsk `weeding`, and read its `references/a.md`.\nExample: "Sown in May [3](notes.md)"',
    ),
    finds: [
      "info relative_links:6",
      "info relative_links:7",
      "info referenced_paths_exist:8",
      "info relative_links:9",
    ],
  },
  "short-key": { keys: "mode: fast", finds: ["warning frontmatter_unknown_keys:4"], says: /Move it/ },
  "foreign-paths": {
    body: body(
      "Create `scripts/a.py`, then run `python3 scripts/a.py`.\nIn your project, read `references/b.md`.\n" +
        "Name it like `references/c.md`, or `references/<topic>.md`.\nSee https://example.invalid/references/d.md\n" +
        "The site serves src/assets/e.png and `./scripts/deploy.sh` ships it.\n```js\nload('assets/f.png')\n```",
    ),
    finds: [],
  },
};

test("rules", async (box, t) => {
  for (const [name, { text, files = {}, ...parts }] of Object.entries(CASES)) {
    const all = { "SKILL.md": text ?? skillText(name, parts), ...files };
    box.write(
      Object.fromEntries(Object.entries(all).map(([path, content]) => [`skills/${name}/${path}`, content])),
    );
  }
  const { records } = await box.stage().triage();
  for (const [name, { finds, says }] of Object.entries(CASES)) {
    await t.step(name, () => {
      const { findings, validation } = records[name];
      assert.deepEqual(brief(records[name]), finds);
      if (says) assert.match(`${findings[0].message} ${findings[0].hint}`, says);
      const statuses = Object.values(validation.checks);
      const count = (status: string) => statuses.filter((other) => other === status).length;
      assert.equal(statuses.length, 16);
      assert.equal(validation.score, (16 - count("error") - count("warning") / 2) / 16);
    });
  }
});
