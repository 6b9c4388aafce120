// Files that stay out of packets by their name, because redaction cannot tell every secret in them.
import { lastSegment } from "../core/paths.ts";

export const HOLDS_SECRETS = "a file that usually holds secrets";

const NAMES = [
  /^\.env(?:\.(?!example$|dist$|sample$).*)?$/,
  /^\.(?:npmrc|netrc|pypirc|pgpass|git-credentials)$/,
  /^(?:auth\.json|_netrc|id_\w+)$/,
  /\.(?:pem|key|p12|pfx)$/,
];

export function usuallyHoldsSecrets(path: string): boolean {
  return NAMES.some((name) => name.test(lastSegment(path)));
}
