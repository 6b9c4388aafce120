// Grants or refuses the worker's requests to run real programs. Every field of a request is untrusted.
import { pathInside } from "../../core/paths.ts";
import { lstat } from "../../store/files.ts";
import { realPath } from "../../store/result_folder.ts";
import { snippet } from "../../text/secrets.ts";
import { Blocked, type ProgramReply, type ProgramRequest, type TaskContext } from "../protocol.ts";
import { toRealPaths } from "./allowance.ts";
import { asksForBranch } from "./checkout_state.ts";
import { runReadOnlyGit } from "./git.ts";
import { planGit } from "./git_policy.ts";
import type { GitHub } from "./github.ts";
import { runAllowed } from "./program.ts";

export interface BrokerState {
  project: string;
  github: GitHub;
  gitEnv?: Record<string, string> | null;
  context: TaskContext;
  signal: AbortSignal;
  /** The name of each program that runs outside the sandbox is added to this list. */
  unconfined: string[];
}

const PASSED_VARIABLES = /^(?:LC_[A-Z]+|LANG|TZ|CI|NO_COLOR|XDEBUG_MODE)$/;

export async function answerRequest(request: ProgramRequest, state: BrokerState): Promise<ProgramReply> {
  const { project, context: { mounts, allowed }, signal } = state;
  try {
    if (request.program === "gh") return await state.github.runForCheck(request.args, signal);
    const cwd = realPath(toRealPaths(request.cwd, mounts));
    if (pathInside(project, cwd) === undefined || !lstat(cwd)?.isDirectory) {
      throw new Blocked(
        `${snippet(request.program)} can run only in a real folder of the project`,
        "Do not cd out of it",
      );
    }
    if (request.program === "git") {
      if (state.gitEnv === null) throw new Blocked("it needs Git", "Run it in a checkout");
      if (state.gitEnv && asksForBranch(planGit(request.args))) {
        throw new Blocked("it asks Git for the branch, which a copy lacks", "Run it in a checkout");
      }
      return await runReadOnlyGit(project, cwd, request.args, signal, state.gitEnv);
    }
    if (!allowed.includes(request.program)) {
      throw new Blocked(
        `it needs the program ${snippet(request.program)}`,
        "Name it with --allow-run if you trust it",
      );
    }
    const program = toRealPaths(request.program, mounts);
    const env = Object.fromEntries(
      Object.entries(request.env).filter(([name]) => PASSED_VARIABLES.test(name)),
    );
    const args = request.args.map((arg) => toRealPaths(arg, mounts));
    const onStart = (): number =>
      state.unconfined.push(program.includes("/") ? pathInside(project, program) ?? program : program);
    return await runAllowed({ program, args, cwd, env, input: request.input, signal }, onStart);
  } catch (error) {
    if (error instanceof Blocked) return { blocked: { reason: error.reason, hint: error.hint } };
    throw error;
  }
}
