import assert from "node:assert/strict";
import * as fc from "fast-check";
import { describePatternError } from "../../text/regex/mod.ts";
import { Blocked } from "../protocol.ts";
import { calculate } from "./arithmetic.ts";
import { correctedProgram } from "./awk_program.ts";
import { awkTokens } from "./awk_tokens.ts";
import { timeOf } from "./date.ts";
import { SedRun } from "./sed_run.ts";
import { SedScript } from "./sed_script.ts";

const RUNS = { seed: 1, numRuns: 300 };
const DAY = 86_400_000;

function joined(pieces: string): fc.Arbitrary<string> {
  return fc.array(fc.constantFrom(...pieces.split("¦")), { maxLength: 12 }).map((chosen) => chosen.join(""));
}

function readsOrRefuses(texts: fc.Arbitrary<string>, read: (text: string) => unknown): void {
  const holds = (text: string): void => {
    try {
      read(text);
    } catch (error) {
      if (!(error instanceof Blocked) && !describePatternError(error)) throw error;
    }
  };
  fc.assert(fc.property(texts, holds), RUNS);
}

function sed(script: string, lines: string[]): string {
  const { commands } = new SedScript(script, false, false);
  return new SedRun({ commands, quiet: true, end: "\n", readFile: () => "" }, lines, false).output;
}

Deno.test("arithmetic has the precedence of JavaScript's, on 64 bits", () => {
  const integer = fc.bigInt(1n, 2n ** 62n);
  const holds = (a: bigint, b: bigint, c: bigint): void => {
    const valueOf = (text: string): bigint | undefined => calculate(text, () => String(c));
    assert.equal(valueOf(`${a} - ${b} * c - 1`), BigInt.asIntN(64, a - b * c - 1n));
    assert.equal(valueOf(`-${a} / ${b} % c`), -a / b % c);
    assert.equal(valueOf(`${a} < ${b} ? 0x${a.toString(16)} : 0${b.toString(8)}`), a < b ? a : b);
    assert.equal(valueOf(`${a} ** 5`), BigInt.asIntN(64, a ** 5n));
    assert.equal(valueOf(`(-1) ** ${b}`), b % 2n === 0n ? 1n : -1n);
    assert.equal(valueOf(`${a} / 0`), undefined);
  };
  fc.assert(fc.property(integer, integer, integer, holds), RUNS);
});

Deno.test("any arithmetic is calculated or refused", () => {
  readsOrRefuses(joined("1¦08¦99¦x¦#¦(¦)¦?¦:¦**¦/¦-¦<<¦&&¦ ¦."), (text) => calculate(text, () => "x + 1"));
});

Deno.test("sed selects, replaces and reverses lines as the methods of arrays do", () => {
  const lines = fc.array(joined("a¦b¦ ¦é¦/"), { minLength: 1, maxLength: 6 });
  const place = fc.integer({ min: 1, max: 7 });
  const textOf = (chosen: string[]): string => chosen.map((line) => `${line}\n`).join("");
  const holds = (input: string[], from: number, to: number): void => {
    assert.equal(sed(`${from},${to}p`, input), textOf(input.slice(from - 1, Math.max(from, to))));
    assert.equal(sed("/\\//!{p}", input), textOf(input.filter((line) => !line.includes("/"))));
    assert.equal(sed("s|a\\(.\\)|\\1&|g;p", input), textOf(input).replace(/a(.)/g, "$1$&"));
    assert.equal(sed("1!G;h;$p", input), textOf(input.toReversed()));
  };
  fc.assert(fc.property(lines, place, place, holds), RUNS);
});

Deno.test("any sed script is read or refused", () => {
  const scripts = joined("s¦y¦/¦/a/¦\\¦[¦]¦\\(¦{¦}¦;¦\n¦1¦,¦$¦!¦p¦b¦:¦a¦g");
  readsOrRefuses(scripts, (text) => new SedScript(text, false, false));
});

const AWK_PROGRAMS = joined('a¦1¦$¦ ¦"b"¦/¦(¦)¦[¦]¦{¦}¦,¦==¦~¦=¦++¦;¦split¦length¦exit¦FS¦function f');

Deno.test("the tokens of an awk program lose nothing but blanks", () => {
  const holds = (program: string): void => {
    const texts = awkTokens(program).map(({ text }) => text);
    assert.equal(texts.join("").replaceAll(" ", ""), program.replaceAll(" ", ""));
  };
  fc.assert(fc.property(AWK_PROGRAMS, holds), RUNS);
});

Deno.test("any awk program is corrected or refused", () => {
  readsOrRefuses(AWK_PROGRAMS, (text) => correctedProgram(text, [], true));
});

Deno.test("date reads a time in each form that it is printed in, and steps from it", () => {
  const holds = (seconds: number, days: number): void => {
    const time = new Date(seconds * 1000);
    for (const text of [`@${seconds}`, time.toISOString(), time.toUTCString()]) {
      assert.deepEqual(timeOf(text, "UTC"), time);
    }
    assert.equal(
      timeOf(`${time.toISOString()} ${days} days ago`, "UTC")?.getTime(),
      time.getTime() - days * DAY,
    );
  };
  fc.assert(fc.property(fc.nat(), fc.nat(999), holds), RUNS);
});

Deno.test("any date is valid or refused", () => {
  const texts = joined("2020-02-¦30¦01¦T¦10:00¦Z¦ ¦@¦+¦99999999999¦ days¦ ago¦Jan¦now");
  readsOrRefuses(texts, (text) => timeOf(text, "UTC")?.toISOString());
});
