// The worker is a process, because `Worker.terminate()` does not stop a thread that never yields.
import { createInterface } from "node:readline";
import { type ChildProcess, spawn } from "node:child_process";
import process from "node:process";
import { fileURLToPath } from "node:url";

/** Kills its worker when that stays silent for too long, and starts it anew for the next request. */
export class Watchdog<Request, Reply> {
  #worker: { child: ChildProcess; replies: AsyncIterator<string> } | undefined;

  /** The module calls `serve`. */
  constructor(readonly module: URL) {}

  /** Undefined if the deadline passed, or the worker died. */
  async ask(request: Request, deadlineMs: number): Promise<Reply | undefined> {
    if (!this.#worker) {
      const child = spawn(Deno.execPath(), ["run", "-A", "--quiet", fileURLToPath(this.module)], {
        stdio: ["pipe", "pipe", "inherit"],
      });
      this.#worker = { child, replies: createInterface(child.stdout)[Symbol.asyncIterator]() };
      if ((await this.#worker.replies.next()).done) throw new Error(`${this.module} did not start`);
    }
    const { child, replies } = this.#worker;
    child.stdin!.write(`${JSON.stringify(request)}\n`);
    const timer = setTimeout(() => this.stop(), deadlineMs);
    const { done, value } = await replies.next();
    clearTimeout(timer);
    if (!done) return JSON.parse(value) as Reply;
    this.stop();
    return undefined;
  }

  stop(): void {
    this.#worker?.child.kill("SIGKILL");
    this.#worker = undefined;
  }
}

/** The worker's side: one line when it has loaded, and then one for each request. */
export async function serve<Request, Reply>(answer: (request: Request) => Promise<Reply>): Promise<void> {
  console.log("loaded");
  for await (const line of createInterface(process.stdin)) {
    console.log(JSON.stringify(await answer(JSON.parse(line))));
  }
}
