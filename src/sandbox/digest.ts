// Tells one failure from another by all of its text, of which a report shows only a redacted start.
import { sha256 } from "../store/hash.ts";
import { redact } from "../text/secrets.ts";
import { squeeze } from "../text/strings.ts";

/** Sixteen bits tell two secrets apart, and are too few to confirm a guess of one. */
const DIGITS_FOR_SECRET = 4;

/** Spacing does not count. `inPrivateKey` is for a line that only the lines around it show to be a secret. */
export function failureDigest(text: string, inPrivateKey: boolean): string {
  const digest = sha256(squeeze(text));
  const holdsSecret = inPrivateKey || redact(text) !== text;
  return holdsSecret ? digest.slice(0, DIGITS_FOR_SECRET) : digest;
}
