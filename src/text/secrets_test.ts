import assert from "node:assert/strict";
import * as fc from "fast-check";
import { redact, snippet } from "./secrets.ts";

const RANDOM = "Zq8Lm2Xv9Rt4Bn7Kc1Wd6Hs3Fy5Jp0Ga8Ue2";
const KEY_LINE = (word: string) => `-----${word} RSA PRIVATE KEY-----`;

Deno.test("likely secrets are redacted", () => {
  const cases = {
    [`x ghp_${RANDOM} y`]: "x [REDACTED] y",
    [`sk-proj-${RANDOM}`]: "[REDACTED]",
    [`AKIA${"Q7".repeat(8)}`]: "[REDACTED]",
    [`"apiKey": "${RANDOM}"`]: '"apiKey": "[REDACTED]"',
    [`Authorization: Bearer ${RANDOM}`]: "Authorization: Bearer [REDACTED]",
    "postgres://me:hunter22@db.invalid/x": "postgres://me:[REDACTED]@db.invalid/x",
    [`${KEY_LINE("BEGIN")}\n${RANDOM}\n${KEY_LINE("END")}\n${RANDOM}`]: `${KEY_LINE("BEGIN")}\n[REDACTED]\n${
      KEY_LINE("END")
    }\n${RANDOM}`,
  };
  for (const [text, expected] of Object.entries(cases)) assert.equal(redact(text), expected);
});

Deno.test("placeholders, variables and prose are kept", () => {
  const texts = [
    "API_KEY=your-api-key-1",
    "token = process.env.TOKEN_V2",
    "password: ${DB_PASSWORD}",
    "secret: AWS_S3_SECRET",
    "postgres://user:password@localhost",
    "Basic authentication",
    "risk-assessment-for-the-whole-project",
    "max_tokens: 40960000",
  ];
  assert.deepEqual(texts.map(redact), texts);
});

Deno.test("redaction keeps line numbers, and a cut never shows part of a token", async () => {
  const piece = fc.constantFrom(
    "\n",
    " ",
    "token:",
    RANDOM,
    KEY_LINE("BEGIN"),
    KEY_LINE("END"),
    "://a:",
    "@",
  );
  await fc.assert(
    fc.property(fc.array(piece), fc.integer({ min: 2, max: 80 }), (pieces, limit) => {
      const text = pieces.join("");
      assert.equal(redact(text).split("\n").length, text.split("\n").length);
      assert.doesNotMatch(snippet(`see ghp_${RANDOM} ${text}`, limit), /ghp_/);
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("a password is hidden where commands and settings take one", () => {
  for (
    const line of [
      "DB_PASSWORD=@",
      "MYSQL_PWD='@'",
      "redis://:@\u0040host",
      "curl -s -u admin:@ a",
      "mysql -u root -p@",
      "sshpass -p @ ssh",
      "redis-cli -a @",
      "Cookie: session=@; a",
    ]
  ) {
    const [before, ...after] = line.split("@");
    assert.equal(redact(`${before}horsebattery${after.join("@")}`), `${before}[REDACTED]${after.join("@")}`);
  }
  for (
    const label of [
      "OPENAI_KEY=",
      'echo "API_KEY=\\"',
      "aws configure set aws_secret_access_key ",
      "run --token ",
    ]
  ) {
    assert.equal(redact(`${label}q8Zr4Tn1Wc6`), `${label}[REDACTED]`);
  }
  const plain = "DB_PASSWORD=$SECRET mysql -p -h db --port 1; sort_key=name";
  assert.equal(redact(plain), plain);
});

Deno.test("a key is hidden in a hunk that starts inside it, and a digest is not", () => {
  const [line, last, digest] = ["Zq8L".repeat(16), "Kc1W".repeat(5), "9f".repeat(32)];
  const hunk = (full, short) =>
    [`@@ -9,4 +9,4 @@ ${full}`, ` ${full}`, `+  ${full}`, ` ${short}`, ` ${KEY_LINE("END")}`, `+${digest}`]
      .join("\n");
  assert.equal(redact(hunk(line, last)), hunk("[REDACTED]", "[REDACTED]"));
});
