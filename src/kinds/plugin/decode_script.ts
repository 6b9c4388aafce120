import { decodeLossy, isBinary } from "../../text/decode.ts";
import { standInOf } from "../../text/stand_in.ts";

/** Undefined for a compiled program or a pointer. A stray byte must not hide a script, so it need not be valid UTF-8. */
export function decodeScript(bytes: Uint8Array): string | undefined {
  return isBinary(bytes) || standInOf(bytes) ? undefined : decodeLossy(bytes);
}
