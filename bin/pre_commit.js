#!/usr/bin/env node
// @ts-check
// The hook for pre-commit, which passes the hook's `args` and then the files to check.
import { spawnSync } from "node:child_process";
import process from "node:process";
import { launch, refuse } from "./launch.js";

/**
 * @param {string[]} args
 * @returns {Set<string>}
 */
function gitPaths(...args) {
  const { status, stdout, stderr, error } = spawnSync("git", [...args, "-z"], {
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (status !== 0) refuse(`git ${args[0]} failed: ${error?.message ?? stderr.trim()}`);
  return new Set(stdout.split("\0").filter(Boolean));
}

const args = process.argv.slice(2);
const tracked = gitPaths("ls-files");
const staged = gitPaths("diff", "--cached", "--name-only", "--no-renames", "--no-ext-diff");
const files = args.filter((arg) => tracked.has(arg));
const flags = args.filter((arg) => !tracked.has(arg));

const hasHead = spawnSync("git", ["rev-parse", "--quiet", "--verify", "HEAD"]).status === 0;
// `pre-commit run --all-files` names files that are not staged, and must not pass because nothing changed.
const onlyChanged = hasHead && files.every((file) => staged.has(file));

// To `triage`, a repository without skills is a mistake. To a hook it is not.
if ([...tracked].some((path) => /(?:^|\/)skill\.md$/i.test(path))) {
  launch(["triage", "--fail-on=error", ...onlyChanged ? ["--changed=HEAD"] : [], ...flags]);
}
