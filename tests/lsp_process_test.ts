// The language server as an editor starts it: a real process, on its standard streams.
import assert from "node:assert/strict";
import { LspClient } from "../scripts/lib/lsp_client.ts";
import { skillrev } from "../scripts/lib/project.ts";
import { skill, skillText, test } from "./harness.ts";

test("lsp lints a buffer, uses its sandbox, sees the disk change, and exits with 0", async (box) => {
  box.stage(skill("peas"));
  Deno.mkdirSync(box.path("skills/peas/references"));
  const [program, ...args] = [...skillrev(), "lsp", "--stdio"];
  const options = { cwd: box.root, env: box.env, clearEnv: true, stdin: "piped", stdout: "piped" } as const;
  const child = new Deno.Command(program, { args, ...options }).spawn();
  const client = LspClient.of(child);
  const [entry, checks] = ["SKILL.md", "checkpoints.yaml"].map((name) => box.path(`skills/peas/${name}`));
  const has = (rule) => (found) => found.some(({ code }) => code === rule);
  await client.start(box.root);

  await client.type(
    checks,
    "version: 1\nmechanical: [{ id: P-1, type: command, pattern: 'if (', desc: x }]\n",
  );
  await client.diagnostics(checks, has("invalid_shell"));
  await client.type(entry, skillText("peas", { body: "🌱 See [the crops](references/crops.md).\n" }));
  await client.diagnostics(entry, has("relative_links"));
  box.write({ "skills/peas/references/crops.md": "# Crops\n" });
  await client.diagnostics(entry, (found) => !has("relative_links")(found));

  await client.stop();
  assert.equal((await child.status).code, 0);
  await child.stdin.close().catch(() => {});
});

test("lsp ends when its input does", async (box) => {
  assert.deepEqual(await box.run(["lsp"], { stdin: "" }), { code: 0, stdout: "", stderr: "" });
});
