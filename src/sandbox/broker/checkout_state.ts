// A copy of a commit is on no branch. Git would answer there for the copy, and not for the commit.
import type { GitPlan } from "./git_policy.ts";

/** An upstream, a reflog, a ref such as `ORIG_HEAD`, or a format that marks the current branch. */
const NAMES_STATE = /@\{|_HEAD\b|%\(HEAD\)|^--decorate|^--(?:format|pretty)=.*%(?:[dD]|\(decorate)/;

export function asksForBranch({ subcommand, args, operands }: GitPlan): boolean {
  const has = (option: RegExp): boolean => args.some((word) => option.test(word));
  const namesHead = operands.includes("HEAD") || operands.includes("@");
  if (has(NAMES_STATE)) return true;
  switch (subcommand) {
    case "branch":
      return !has(/^(?:-r|--remotes)$/);
    case "describe":
      return has(/^--all$/);
    case "rev-parse":
      return namesHead && has(/^--(?:abbrev-ref|symbolic-full-name)/);
    case "status":
      return has(/^-\w*b|^--branch$/) || !has(/^-\w*[sz]|^--(?:short|porcelain)/);
    case "symbolic-ref":
      return namesHead;
    default:
      return false;
  }
}
