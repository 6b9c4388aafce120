// One skill's result as bytes: a worker makes it, and the cache and the result files take it as it is. The record
// is most of it, and is decoded only where it is needed.
import type { FrozenSkill } from "../kinds/skill/freeze.ts";
import type { PathKind, Tree } from "../project/tree.ts";
import { decodeLossy, encodeUtf8 } from "../text/decode.ts";

/** A checksum, the probes, the outline and the record, with tabs between them, which JSON never holds, and a line break. */
export type Packed = Uint8Array;

/** Every path that the rules looked for, with what they found there. Links can leave a skill. */
export type Probes = [path: string, kind: PathKind][];

export interface PackedReply {
  packed: Packed;
  cacheable: boolean;
}

export interface Unpacked<Outline> {
  outline: Outline;
  /** One line of JSON, with its line break. */
  record: Uint8Array;
  probes(): Probes;
}

export const TAB = 9;
const NEWLINE = 10;
const CHECKSUM_LENGTH = 8;

/** Packs what `examine` gives for a skill, together with the paths that it looked for. */
export function packing<Outline>(
  tree: Tree,
  examine: (skill: FrozenSkill, tree: Tree) => { outline: Outline; record: string },
): (skill: FrozenSkill) => PackedReply {
  return (skill) => {
    const probes = new Map<string, PathKind>();
    const { outline, record } = examine(skill, (path) => {
      const kind = tree(path);
      probes.set(path, kind);
      return kind;
    });
    return { packed: pack([...probes], outline, record), cacheable: !skill.transient };
  };
}

export function pack(probes: Probes, outline: unknown, record: string): Packed {
  const packed = encodeUtf8(
    `${" ".repeat(CHECKSUM_LENGTH)}\t${JSON.stringify(probes)}\t${JSON.stringify(outline)}\t${record}\n`,
  );
  const checksum = checksumOf(packed);
  for (let at = 0; at < CHECKSUM_LENGTH; at++) packed[at] = checksum.charCodeAt(at);
  return packed;
}

export function isIntact(packed: Packed): boolean {
  return packed.length > CHECKSUM_LENGTH &&
    String.fromCharCode(...packed.subarray(0, CHECKSUM_LENGTH)) === checksumOf(packed);
}

/** In hexadecimal. Only against damage; SHA-256 would take a fifth of a cached run. */
function checksumOf(packed: Packed): string {
  const wordsEnd = Math.max(CHECKSUM_LENGTH, packed.length & ~3);
  let hash = hashWords(packed, wordsEnd);
  for (let at = wordsEnd; at < packed.length; at++) hash = mix(hash, packed[at]!);
  return (hash >>> 0).toString(16).padStart(CHECKSUM_LENGTH, "0");
}

/** A function of its own, because V8 drops a loop's fast code at whatever follows it and has not run yet. */
function hashWords({ buffer, byteOffset, length }: Packed, end: number): number {
  const view = new DataView(buffer, byteOffset, length);
  let hash = length;
  for (let at = CHECKSUM_LENGTH; at < end; at += 4) hash = mix(hash, view.getInt32(at, true));
  return hash;
}

function mix(hash: number, value: number): number {
  return Math.imul(hash ^ value, 0x9e3779b1) ^ hash >>> 15;
}

export function probesOf(packed: Packed): Probes {
  const end = packed.indexOf(TAB, CHECKSUM_LENGTH + 1);
  return end === CHECKSUM_LENGTH + "\t[]".length
    ? []
    : JSON.parse(decodeLossy(packed.subarray(CHECKSUM_LENGTH + 1, end)));
}

export function unpack<Outline>(packed: Packed): Unpacked<Outline> {
  const start = packed.indexOf(TAB, CHECKSUM_LENGTH + 1) + 1;
  const end = packed.indexOf(TAB, start);
  return {
    outline: JSON.parse(decodeLossy(packed.subarray(start, end))) as Outline,
    record: packed.subarray(end + 1),
    probes: () => probesOf(packed),
  };
}

/** Each with its line break. A last line that has none is torn, and left out. */
export function linesOf(bytes: Uint8Array): Uint8Array[] {
  const lines: Uint8Array[] = [];
  for (let start = 0, end; (end = bytes.indexOf(NEWLINE, start) + 1) > 0; start = end) {
    lines.push(bytes.subarray(start, end));
  }
  return lines;
}
