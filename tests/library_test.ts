import assert from "node:assert/strict";
import { fix, lint } from "../src/library/mod.ts";
import { brief, FAKE_TOKEN, skillText } from "./harness.ts";

const lintOne = (parts, more = {}) => lint({ files: { "a/SKILL.md": skillText("a", parts), ...more } });
const silencing = (words) => `<!-- skillrev-disable-next-line ${words} -->`;

Deno.test("a finding has its range and its fix", async () => {
  assert.deepEqual(
    await lintOne({ body: "See [it](Notes.md).\n" }, { "./a\\notes.md": new Uint8Array([120]) }),
    {
      findings: [{
        rule: "relative_links",
        category: "links",
        severity: "warning",
        path: "a/SKILL.md",
        line: 6,
        column: 10,
        endLine: 6,
        endColumn: 18,
        message: 'The link to "Notes.md" does not resolve',
        hint: 'Case counts: the file is "notes.md"',
        fix: { safe: true, edits: [{ line: 6, column: 10, endLine: 6, endColumn: 18, text: "notes.md" }] },
      }],
      silenced: [],
      unchecked: [],
    },
  );
});

const owner = {
  id: "has_owner",
  *check({ frontMatter }) {
    if (frontMatter.license) return;
    const edits = [{ line: 2, column: 1, endLine: 2, endColumn: 1, text: "license: MIT\n" }];
    yield { message: "No licence", line: 1, fix: { safe: true, edits } };
  },
};

Deno.test("a caller's rule sees the skill, and its findings obey the settings and can be fixed", async () => {
  const files = { "a/SKILL.md": skillText("a", { body: "Sow.\n" }), "a/notes.md": "x\r\n" };
  let seen;
  const look = ({ read, ...skill }) => (seen = { ...skill, notes: read("notes.md"), absent: read("b") }, []);
  await lint({ files, rules: [{ id: "look", check: look }] });
  assert.deepEqual({ ...seen, frontMatter: seen.frontMatter.name }, {
    folder: "a",
    text: files["a/SKILL.md"],
    frontMatter: { value: "a", line: 2 },
    body: { text: "\nSow.", line: 5 },
    paths: ["SKILL.md", "notes.md"],
    notes: "x\n",
    absent: undefined,
  });
  assert.deepEqual(brief(await lint({ files, rules: [owner] })), ["warning has_owner:1"]);
  const strict = { ...files, "skillrev.yaml": "rules: { has_owner: error }" };
  assert.deepEqual(brief(await lint({ files: strict, rules: [owner] })), ["error has_owner:1"]);
  assert.deepEqual(await fix({ files, rules: [owner] }), {
    files: { "a/SKILL.md": files["a/SKILL.md"].replace("name:", "license: MIT\nname:") },
    findings: [],
    silenced: [],
    unchecked: [],
  });
});

Deno.test("a caller's mistake is thrown, and never looks like a clean skill", async () => {
  const files = { "a/SKILL.md": skillText("a") };
  const mistakes = [
    [undefined, /files must be an object/],
    [{ files: { "README.md": "" } }, /no skill is among the files/],
    [{ files: { "../a/SKILL.md": "" } }, /not a path inside the project/],
    [{ files: { ...files, "./a/SKILL.md": "" } }, /twice/],
    [{ files: { "a/SKILL.md": 7 } }, /neither a string/],
    [{ files: { ...files, "skillrev.yaml": "rulez: {}" } }, /skillrev.yaml:1: rulez/],
    [{ files, rules: [{ ...owner, id: "name_field" }] }, /already the id of a rule/],
    [{ files, rules: [{ id: "x", check: () => assert.fail("broken") }] }, /"x" failed on a: broken/],
    [{ files, rules: [{ id: "x", check: () => Promise.resolve([{ message: "m" }]) }] }, /cannot be async/],
    [{ files, rules: [{ id: "x", check: () => ({ message: "m" }) }] }, /a list of problems/],
    [{ files, rules: [{ ...owner, severity: "fatal" }] }, /the severities are/],
  ];
  for (const [options, message] of mistakes) await assert.rejects(lint(options), message);
});

Deno.test("checkpoints are linted too, and their shell text is named as unchecked", async () => {
  const entry = "{ id: A-1, type: command, pattern: 'true', desc: Runs, severity: info, owner: x }";
  const result = await lintOne({}, {
    "a/checkpoints.yaml": `version: 1\nskill_id: a\nmechanical:\n  - ${entry}\n`,
  });
  assert.deepEqual({ rules: result.findings.map(({ rule }) => rule), unchecked: result.unchecked }, {
    rules: ["unknown_field"],
    unchecked: ["a/checkpoints.yaml: 1 shell command could not be examined without the sandbox"],
  });
});

Deno.test("a comment silences one rule on the next line, and only with a reason", async () => {
  const reason = "the build makes it";
  const cases = [
    {
      body: `${silencing(`relative_links -- ${reason}`)}\n\n[a](a.md)\n[b](b.md)`,
      finds: ["warning relative_links:9"],
      silences: [8],
    },
    {
      body: `${silencing("relative_links")}\n[a](a.md)`,
      finds: ["warning silence_comment:6", "warning relative_links:7"],
    },
    {
      body: `${silencing("relative_link -- x")}\n[a](a.md)`,
      finds: ["warning silence_comment:6", "warning relative_links:7"],
    },
    {
      body: `${silencing("nul_byte -- x")}\n[a](a.md)`,
      finds: ["info silence_comment:6", "warning relative_links:7"],
    },
    {
      body: `<!-- skillrev-disable relative_links -->\n[a](a.md)`,
      finds: ["warning silence_comment:6", "warning relative_links:7"],
    },
    {
      body: `${silencing("hardcoded_secret -- a test")}\n${FAKE_TOKEN}`,
      finds: ["warning silence_comment:6", "error hardcoded_secret:7"],
    },
    { body: `\`\`\`\n${silencing("some_rule -- an example")}\n\`\`\``, finds: [] },
    {
      keys: `# skillrev-disable-next-line frontmatter_unknown_keys -- ${reason}\nodd: 1`,
      finds: [],
      silences: [5],
    },
    {
      keys: "# skillrev-disable-next-line unreadable_skill -- x\na: &b 1\nc: *b",
      finds: ["error unreadable_skill:5"],
    },
  ];
  for (const { finds, silences = [], ...parts } of cases) {
    const result = await lintOne(parts);
    assert.deepEqual(
      { finds: brief(result), silenced: result.silenced.map(({ line, reason }) => ({ line, reason })) },
      { finds, silenced: silences.map((line) => ({ line, reason })) },
    );
  }
});

Deno.test("findings past the limit leave one that stands for them", async () => {
  const body = Array.from({ length: 10_003 }, (_, n) => `[a](${n}.md)\n`).join("");
  const { findings } = await lintOne({ body });
  const { severity, message } = findings.find(({ rule }) => rule === "too_many_findings");
  assert.deepEqual({ count: findings.length, severity }, { count: 10_001, severity: "warning" });
  assert.match(message, /^\d+ more findings were dropped$/);
});

Deno.test("a file that was not scanned stays unchecked when its finding is dropped", async () => {
  const body = Array.from({ length: 10_003 }, (_, n) => `[a](${n}.md)\n`).join("");
  const { unchecked } = await lintOne({ body }, { "a/z.md": new Uint8Array(100) });
  assert.match(unchecked.join(), /more findings were dropped/);
});

Deno.test("a fix leaves a lone CR in a script alone", async () => {
  const fixed = async (script) => {
    const files = {
      "a/SKILL.md": skillText("a", { body: "Run `scripts/a.py -x`.\n" }),
      "a/scripts/a.py": script,
    };
    return (await fix({ files })).files;
  };
  assert.deepEqual(await fixed("#!/bin/python3\r\npass\r\n"), { "a/scripts/a.py": "#!/bin/python3\npass\n" });
  assert.deepEqual(await fixed('#!/bin/python3\r\nprint("""\r""")\r\n'), {});
});

Deno.test("mending an agent's opening is unsafe if a grant then takes effect", async () => {
  const path = ".claude/agents/a.md";
  const fixed = async (above, key, unsafe = false) => {
    const files = { [path]: `${above}---\nname: a\ndescription: Sows.\n${key}\n---\nSow.\n` };
    return (await fix({ files, unsafe })).files[path];
  };
  assert.equal(
    await fixed("<!-- MIT -->\n", "model: a"),
    "---\nname: a\ndescription: Sows.\nmodel: a\n---\n<!-- MIT -->\nSow.\n",
  );
  for (const above of ["\n", "<!-- MIT -->\n"]) {
    assert.equal(await fixed(above, "permissionMode: acceptEdits"), undefined);
    assert.match(await fixed(above, "permissionMode: acceptEdits", true), /^---\n/);
  }
});

Deno.test("a misnamed skill or checkpoints file is named as unchecked", async () => {
  const { unchecked } = await lintOne({}, { "a/checkpoints.yml": "", "b/SKILL.md.txt": skillText("b") });
  assert.deepEqual(unchecked.map((line) => line.split(" ")[0]), ["b/SKILL.md.txt", "a/checkpoints.yml"]);
});

Deno.test("a manual's page about skills is no skill", async () => {
  assert.deepEqual((await lintOne({}, { "docs/skill.md": "# The skill command\n" })).findings, []);
});

Deno.test("a path may start with ./, and a mistaken argument is named", async () => {
  const body = "Run `./scripts/a.sh -x`, and read [it](A.md).\n";
  const files = {
    "./a/SKILL.md": skillText("a", { body }),
    "./a/scripts/a.sh": "#!/bin/sh\n",
    "./a/a.md": "a",
  };
  const fixed = await fix({ files, executable: ["./a/scripts/a.sh"] });
  assert.deepEqual({ keys: Object.keys(fixed.files), findings: fixed.findings }, {
    keys: ["./a/SKILL.md"],
    findings: [],
  });

  const granting = { "a/SKILL.md": skillText("a", { keys: "allowed_tools: Read" }) };
  assert.deepEqual((await fix({ files: granting, unsafe: "false" })).files, {});
  const rule = { id: "mine", check: () => [{ message: "No", fix: { safe: true, edits: [{ line: 1 }] } }] };
  await assert.rejects(lint({ files: new Map(Object.entries(files)) }), /no Map/);
  await assert.rejects(lint({ files, rules: rule }), /must be a list/);
  await assert.rejects(lint({ files, rules: [rule] }), /"mine" failed.*each with a text/);
});

Deno.test("a caller's fix to a file outside its skill is refused", async () => {
  const check = () => [{ message: "Listed nowhere", fix: { safe: true, path: "INDEX.md", edits: [] } }];
  const files = { "a/SKILL.md": "---\nname: a\n---\n", "INDEX.md": "" };
  await assert.rejects(fix({ files, rules: [{ id: "listed", check }] }), /only the skill's own files/);
});

Deno.test("a fix that never ends its finding is refused, and piles up no edits", async () => {
  const edits = [{ line: 2, column: 1, endLine: 2, endColumn: 1, text: "# again\n" }];
  const check = () => [{ message: "No licence", line: 1, fix: { safe: true, edits } }];
  const files = { "a/SKILL.md": skillText("a") };
  await assert.rejects(fix({ files, rules: [{ id: "endless", check }] }), /endless does not end its finding/);
});
