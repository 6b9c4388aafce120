// An input is a pure function of its target, seed and index, so that any one can be made again alone.
import { createHash } from "node:crypto";
import { encodeUtf8 } from "../../src/text/decode.ts";
import type { ParserName } from "../lib/parsers.ts";
import { type Target, TARGETS } from "./targets.ts";
import { ANYWHERE, JSON_VALUES } from "./tokens.ts";

const LONGEST_INPUT = 60_000;
/** What follows a key in JSON or YAML, if it is a scalar. */
const VALUE = /(?<=":\s?)(?:"[^"\n]*"|[\w.]+)|(?<=\w: ).+/g;

class Dice {
  #state: number;

  constructor(key: string) {
    this.#state = createHash("sha256").update(key).digest().readUInt32LE() || 1;
  }

  below(bound: number): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return Math.floor((this.#state >>> 0) / 2 ** 32 * bound);
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)]!;
  }
}

export function inputFor(name: ParserName, seed: number, index: number): Uint8Array {
  const dice = new Dice(`${name} ${seed} ${index}`);
  let text = dice.pick(TARGETS[name].seeds);
  for (let left = 1 + dice.below(dice.pick([1, 3, 10])); left > 0; left--) {
    text = mutate(text, TARGETS[name], dice).slice(0, LONGEST_INPUT);
  }
  const bytes = encodeUtf8(text);
  if (dice.below(25) === 0) bytes[dice.below(bytes.length)] = dice.below(256);
  return bytes;
}

function mutate(text: string, { seeds, tokens }: Target, dice: Dice): string {
  const at = dice.below(text.length + 1);
  const token = (): string => dice.pick(dice.below(4) === 0 ? ANYWHERE : tokens);
  const put = (piece: string, start = at, length = 0): string =>
    text.slice(0, start) + piece + text.slice(start + length);
  const replaceOne = (pattern: RegExp, piece: string): string => {
    const match = dice.pick<RegExpExecArray | undefined>([...text.matchAll(pattern)]);
    return match ? put(piece, match.index, match[0].length) : put(piece);
  };
  return dice.pick<() => string>([
    () => put(token()),
    () => put(token() + token() + token()),
    () => put(token(), text.lastIndexOf("\n", at) + 1),
    () => put((token() + dice.pick(["", token()])).repeat(dice.pick([2, 3, 13, 40, 300, 5000]))),
    () => put("", at, dice.below(30)),
    () => text.slice(0, at),
    () => put(dice.pick(seeds).slice(dice.below(text.length)).slice(0, dice.below(200))),
    () => replaceOne(/\w+/g, token()),
    () => replaceOne(/^.*\n/gm, dice.pick(["", `${dice.pick(text.split("\n"))}\n`])),
    // These keep the syntax whole, and so reach the code behind it.
    () => replaceOne(VALUE, dice.pick(JSON_VALUES)),
    () => replaceOne(VALUE, JSON.stringify(token())),
  ])();
}
