import { systemReason } from "../../core/errors.ts";
import { Blocked } from "../protocol.ts";

/** One step of copying `what` to the temporary folder. A full disk blocks that check, and leaves the others to run. */
export function copying<T>(what: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    if (error instanceof Blocked) throw error;
    throw new Blocked(
      `${what} cannot be copied to the temporary folder: ${systemReason(error)}`,
      "Make room there, or name another in TMPDIR",
    );
  }
}
