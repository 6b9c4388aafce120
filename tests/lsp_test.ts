// The language server, in this process, against what `lint` reports for the same files.
import assert from "node:assert/strict";
import { TextDocument } from "vscode-languageserver-textdocument";
import { LspClient, uriOf } from "../scripts/lib/lsp_client.ts";
import { serve } from "../src/lsp/server.ts";
import { FAKE_TOKEN, type Sandbox, skill, skillText, test } from "./harness.ts";

const PEAS = "skills/peas/SKILL.md";
const SEVERITIES = [undefined, "error", "warning", "info"];
const brief = (found) =>
  found.map(({ severity, code, range }) => `${SEVERITIES[severity]} ${code}:${range.start.line + 1}`).sort();

class Editor {
  readonly client = new LspClient((bytes) => this.send(bytes));
  send;

  constructor(readonly box: Sandbox) {}

  type(path, text = this.box.read(path)) {
    return this.client.type(this.box.path(path), text);
  }

  /** Waits until the file has exactly these, as "severity rule:line". */
  shows(path, expected) {
    return this.client.diagnostics(
      this.box.path(path),
      (found) => `${brief(found)}` === `${expected.toSorted()}`,
    );
  }

  ask(method, path, params): Promise<ReturnType<typeof JSON.parse>> {
    const textDocument = { uri: uriOf(this.box.path(path)) };
    return this.client.connection.sendRequest(`textDocument/${method}`, { textDocument, ...params });
  }

  actions(path, line, only?) {
    const start = { line, character: 0 };
    return this.ask("codeAction", path, { range: { start, end: start }, context: { diagnostics: [], only } });
  }
}

function editorTest(
  name,
  body: (box: Sandbox, editor: Editor) => unknown,
  hasWorkspace = true,
  capabilities = {},
) {
  test(name, async (box) => {
    const editor = new Editor(box);
    const input = new ReadableStream({
      start: (stream) => void (editor.send = (bytes) => stream.enqueue(bytes)),
    });
    const served = serve(input, (text) => editor.client.incoming.write(text), 10);
    await editor.client.start(hasWorkspace ? box.root : undefined, capabilities);
    try {
      await body(box, editor);
    } finally {
      await editor.client.stop();
      assert.equal(await served, true);
    }
  });
}

const applied = (text, { edit }) =>
  TextDocument.applyEdits(TextDocument.create("", "", 0, text), Object.values(edit.changes).flat());

editorTest(
  "unsaved files of every kind get the findings that lint gives once they are saved",
  async (box, editor) => {
    box.stage({ ...skill("peas"), ...skill("beans"), "skillrev.yaml": "rules:\n  relative_links: error\n" });
    const files = {
      [PEAS]: skillText("beans", { body: "See [a](references/a.md), [b](b.md), and run `scripts/go.sh`.\n" }),
      "skills/peas/references/a.md": "See [more](more.md).\n",
      "skills/peas/scripts/go.sh": `#!/bin/sh\nTOKEN=${FAKE_TOKEN}\n`,
      "skills/peas/checkpoints.yaml":
        "version: 1\nskill_id: peas\nmechanical: [{ id: PE-01, type: exists, desc: x }]\n",
      "skills/peas/evals/evals.json": '{"evals": [}',
      ".claude-plugin/plugin.json": '{"name": "garden",}',
      "hooks/hooks.json": '{"hooks": {"PreTooluse": []}}',
      "commands/sow.md": "---\ndescription: Sows\nallowed-tools: Bash\n---\nSee [it](../gone.md).\n",
      "agents/weeder.md": "---\nname: weeder\n---\nWeed.\n",
    };
    const { json } = await box.write(files).json(["lint", "--no-cache"]);
    box.git("clean", "-fdq");
    box.git("checkout", "-q", ".");

    for (const [path, text] of Object.entries(files)) await editor.type(path, text);
    for (const path of Object.keys(files)) {
      const expected = json.findings.filter((finding) => finding.path === path);
      assert.notEqual(expected.length, 0, path);
      const found = await editor.shows(
        path,
        expected.map((one) => `${one.severity} ${one.rule}:${one.line ?? 1}`),
      );
      assert.ok(!JSON.stringify(found).includes(FAKE_TOKEN));
    }
    assert.ok(json.findings.some(({ rule, path }) => rule === "duplicate_name" && path === PEAS));
  },
);

for (
  const [name, saved] of Object.entries({
    LF: (text) => text,
    CRLF: (text) => text.replaceAll("\n", "\r\n"),
  })
) {
  editorTest(
    `with ${name}, columns count UTF-16, a fix clears its finding, and hover explains`,
    async (box, editor) => {
      const text = (target) => saved(skillText("peas", { body: `🌱 See [crops](${target}).\n` }));
      box.stage({ ...skill("peas"), "skills/peas/crops.md": "# Crops\n" });
      await editor.type(PEAS, text("Crops.md"));
      const [{ range }] = await editor.shows(PEAS, ["warning relative_links:6"]);
      assert.deepEqual(range, { start: { line: 5, character: 15 }, end: { line: 5, character: 23 } });

      const { contents } = await editor.ask("hover", PEAS, { position: range.start });
      assert.match(contents.value, /`relative_links`\n\nMarkdown links[^]*### Not reported/);
      assert.equal(await editor.ask("hover", PEAS, { position: { line: 5, character: 0 } }), null);

      const [fix, all] = await editor.actions(PEAS, 5);
      assert.deepEqual({ kind: fix.kind, isPreferred: fix.isPreferred }, {
        kind: "quickfix",
        isPreferred: true,
      });
      assert.deepEqual(await editor.actions(PEAS, 0, ["source.fixAll"]), [all]);
      for (const action of [fix, all]) assert.equal(applied(text("Crops.md"), action), text("crops.md"));
      await editor.type(PEAS, text("crops.md"));
      await editor.shows(PEAS, []);
    },
  );
}

editorTest("an unsafe fix says so, is not preferred, and is not among all fixes", async (box, editor) => {
  box.stage(skill("peas", { body: "Read /home/jmorris/notes/seeds.txt first.\n" }));
  await editor.type(PEAS);
  await editor.client.diagnostics(box.path(PEAS), (found) => found.length > 0);
  const [action, ...others] = await editor.actions(PEAS, 5);
  assert.match(action.title, /^Unsafe fix/);
  assert.deepEqual({ isPreferred: action.isPreferred, others }, { isPreferred: false, others: [] });
});

editorTest("a byte order mark or an encoding that the editor hides is reported", async (box, editor) => {
  const { json } = await box.stage({ [PEAS]: `\uFEFF${skillText("peas")}` }).json(["lint"]);
  await editor.type(PEAS, skillText("peas"));
  await editor.shows(PEAS, [`${json.findings[0].severity} byte_order_mark:1`]);
  box.write({ [PEAS]: Uint8Array.of(0xe9, 10) });
  await editor.shows(PEAS, ["error unreadable_skill:1"]);
  box.write(skill("peas"));
  await editor.shows(PEAS, []);
});

editorTest("files that come, go and move are noticed, and closing drops a buffer", async (box, editor) => {
  const page = "skills/peas/references/a.md";
  box.stage(skill("peas", { body: "See [a](references/a.md).\n" }));
  await editor.type(PEAS);
  await editor.shows(PEAS, ["warning relative_links:6"]);
  await editor.type(page, "# A\n");
  await editor.shows(PEAS, []);
  await editor.client.close(box.path(page));
  await editor.shows(PEAS, ["warning relative_links:6"]);
  box.write({ [page]: "# A\n" });
  await editor.shows(PEAS, []);
  Deno.renameSync(box.path("skills/peas"), box.path("skills/moved"));
  await editor.client.diagnostics(
    box.path(PEAS),
    (found) => found.some(({ code }) => code === "relative_links"),
  );
});

editorTest(
  "broken settings are shown on their line, and no skill looks clean meanwhile",
  async (box, editor) => {
    box.stage({ ...skill("peas", { body: "See [a](a.md).\n" }), "README.md": "# Hi\n" });
    for (const path of [PEAS, "README.md"]) await editor.type(path);
    await editor.type("skillrev.yaml", "rules:\n  relative_link: off\n");
    await editor.shows("skillrev.yaml", ["error settings:2"]);
    const [{ message }] = await editor.shows(PEAS, ["warning not_checked:1"]);
    assert.match(message, /^Not checked: skillrev.yaml:2: .*did you mean "relative_links"/);
    await editor.shows("README.md", []);
    await editor.type("skillrev.yaml", "rules:\n  relative_links: error\n");
    await editor.shows(PEAS, ["error relative_links:6"]);
  },
);

editorTest("a file that is not read says why, and one that Git ignores stays out", async (box, editor) => {
  box.stage({
    ...skill("peas"),
    "skills/peas/references/link.md": { symlink: "/nowhere" },
    "skills/kale/SKILL.md.txt": skillText("kale"),
    ...skill("leeks", { description: "Weeds beds. Use when weeds grow.", body: "Pull them up.\n" }),
    "skills/leeks/.env": `TOKEN=${FAKE_TOKEN}\n`,
    ".gitignore": ".env\n",
  });
  for (const path of [PEAS, "skills/kale/SKILL.md.txt", "skills/leeks/.env"]) await editor.type(path);
  await editor.shows(PEAS, ["warning not_checked:1"]);
  await editor.shows("skills/kale/SKILL.md.txt", ["warning not_checked:1"]);
  await editor.shows("skills/leeks/.env", []);
});

editorTest("a skill outside any project is linted, whatever else the editor sends", async (box, editor) => {
  const path = "my skills é/peas/SKILL.md";
  editor.send(new TextEncoder().encode("Content-Length: 5\r\n\r\n{oops"));
  await editor.client.notify("didOpen", { textDocument: { uri: "untitled:1", version: 1, text: "x" } });
  await editor.client.notify("didChange", {});
  assert.equal(await editor.ask("hover", "never-opened.md", { position: { line: 9, character: 9 } }), null);
  await editor.type(path, skillText("peas", { body: "See [a](a.md).\n" }));
  await editor.shows(path, ["warning relative_links:6"]);
  assert.ok(!box.exists(path));
}, false);

editorTest(
  "a skill that Git ignores is linted with its other files while it is open",
  async (box, editor) => {
    const path = ".claude/skills/kale/SKILL.md";
    box.stage({
      ".gitignore": ".claude/\n",
      [path]: skillText("kale", { body: "See [a](a.md).\n\nSee [b](b.md).\n" }),
      ".claude/skills/kale/a.md": "# A\n",
    });
    await editor.type(path);
    await editor.shows(path, ["warning relative_links:8"]);
  },
);

editorTest("a byte order mark that the editor sends takes a column", async (box, editor) => {
  box.stage({ ...skill("peas"), ".claude-plugin/plugin.json": "{}" });
  const text = '\uFEFF{"name": "garden",}';
  await editor.type(".claude-plugin/plugin.json", text);
  const hasComma = (found) =>
    found.some(({ range }) => text.slice(range.start.character, range.end.character) === ",");
  await editor.client.diagnostics(box.path(".claude-plugin/plugin.json"), hasComma);
});

editorTest(
  "an edit names the text's version, if the editor can refuse a stale one",
  async (box, editor) => {
    box.stage(skill("peas"));
    await editor.type(PEAS, skillText("peas", { description: "Sows: peas. Use when sowing." }));
    await editor.client.diagnostics(box.path(PEAS), (found) => found.length > 0);
    const [{ edit }] = await editor.actions(PEAS, 2);
    assert.deepEqual(Object.keys(edit), ["documentChanges"]);
    assert.equal(typeof edit.documentChanges[0].textDocument.version, "number");
  },
  true,
  { workspace: { workspaceEdit: { documentChanges: true } } },
);
