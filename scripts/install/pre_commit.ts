import assert from "node:assert/strict";
import { join } from "node:path";
import { scratchFolder } from "../lib/data.ts";
import { capture, must } from "../lib/project.ts";
import { BAD_SKILL, goodSkill } from "../lib/smoke.ts";
import { writeFiles } from "../lib/trees.ts";
import type { Environment } from "./machine.ts";

const LINKING_SKILL = `${goodSkill("good")}\nSee [the months](references/months.md).\n`;

/** `try-repo` installs the hook anew for each run, so all cases but the first use one installed hook. */
export async function verifyPreCommit(source: string, env: Environment): Promise<void> {
  const cwd = scratchFolder();
  const options = { cwd, env, clearEnv: true };
  const git = (...args: string[]): Promise<string> => must(["git", ...args], options);
  const stage = (files: Record<string, string>): Promise<string> => {
    writeFiles(cwd, files);
    return git("add", "--all");
  };
  const expect = async (verdict: RegExp, ...command: string[]): Promise<void> => {
    const { stdout, stderr } = await capture(command, options);
    assert.match(stdout + stderr, verdict);
  };
  const commit = ["git", "commit", "--all", "--message=change"];
  const passes = /^skillrev\.+Passed$/m;
  const failsOn = (skill: string): RegExp => new RegExp(`Failed\\n.*- exit code: 1\\n.*\\b${skill}\\b`, "s");

  // The first commit, which has no HEAD to compare with.
  await git("init", "--quiet");
  await stage({ "skills/bad/SKILL.md": BAD_SKILL });
  await expect(failsOn("bad"), "pre-commit", "try-repo", source, "skillrev");

  const rev = (await git("-C", source, "rev-parse", "HEAD")).trim();
  const hooks = [{ id: "skillrev" }];
  await git("rm", "-rf", "skills");
  await stage({ ".pre-commit-config.yaml": JSON.stringify({ repos: [{ repo: source, rev, hooks }] }) });
  await must(["pre-commit", "install"], options);
  await expect(passes, "pre-commit", "run");
  await stage({ "skills/good/SKILL.md": LINKING_SKILL, "skills/good/references/months.md": "# Months\n" });
  await expect(passes, ...commit);

  await stage({ "skills/bad/SKILL.md": BAD_SKILL });
  await expect(failsOn("bad"), ...commit);
  await git("commit", "--no-verify", "--message=bad");

  // A fault that is already committed stops `--all-files`, but no other commit.
  await expect(failsOn("bad"), "pre-commit", "run", "--all-files");
  await stage({ "README.md": "# Garden\n" });
  await expect(passes, ...commit);

  // A skill's other files: added, and deleted without `git add`.
  await stage({ "skills/bad/notes.txt": "A note\n" });
  await expect(failsOn("bad"), ...commit);
  await git("reset", "--hard");
  const strict = [{ id: "skillrev", args: ["--fail-on=warning"] }];
  await stage({
    ".pre-commit-config.yaml": JSON.stringify({ repos: [{ repo: source, rev, hooks: strict }] }),
  });
  await expect(passes, ...commit);
  Deno.removeSync(join(cwd, "skills/good/references/months.md"));
  await expect(failsOn("good"), ...commit);
  await git("reset", "--hard");

  // Deleting a skill, and then the last one.
  for (const skill of ["bad", "good"]) {
    await git("rm", "-r", `skills/${skill}`);
    await expect(passes, ...commit);
  }
}
