import { resolve } from "node:path";
import { capture, fail } from "../lib/project.ts";

const OFFLINE = "--offline";

/** Runs the script again with no network, and returns only in that run. Gives the client that its first argument names. */
export async function clientWithoutNetwork(): Promise<string> {
  if (!Deno.args[0]) fail("Give the path of a copy of claude.");
  const claude = resolve(Deno.args[0]);
  if (Deno.args[1] !== OFFLINE) {
    const again = [Deno.execPath(), "run", "--quiet", "-A", Deno.mainModule, claude, OFFLINE];
    const { code, stdout, stderr } = await capture(
      ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...again],
    );
    console.log(`${stdout}${stderr}`.trimEnd());
    Deno.exit(code);
  }
  if (Deno.networkInterfaces().some(({ name }) => name !== "lo")) fail("The network is still in reach.");
  return claude;
}
