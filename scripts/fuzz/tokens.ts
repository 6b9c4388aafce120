// Pieces of syntax, which a mutation puts into an input.
const split = (text: string): string[] => text.split("¦");

export const ANYWHERE = split(
  "\n¦\n\n¦\r\n¦\r¦ ¦\t¦    ¦\0¦\u00A0¦\uFEFF¦\u2028¦\u202E¦\u200B¦\x1b[2J¦é¦İ¦ß¦种¦😀¦\u{E0041}¦\\¦\"¦'¦0¦-1¦1e999¦" +
    "99999999999999999999¦__proto__¦constructor¦toString¦valueOf¦length¦%¦%zz¦$&",
);

export const MARKDOWN = split(
  '# ¦## ¦### ¦- ¦1. ¦> ¦```¦```sh\n¦~~~¦`¦``¦**¦_¦[¦]¦(¦)¦![¦](¦[a]: ¦[a][]¦<¦>¦<!--¦-->¦<a href="¦&#x110000;¦&amp;¦' +
    "|¦\\|¦|---|---|\n¦---\n¦===\n¦[x](references/a.md#b)¦[x](../%E0%A4)¦https://example.invalid/¦#¦:¦, ¦" +
    "<!-- skillrev-disable-next-line relative_links -- why -->\n¦[x](References/A.md)",
);

export const YAML = split(
  "---\n¦...\n¦: ¦- ¦? ¦{¦}¦[¦]¦,¦|\n¦>-\n¦&a ¦*a¦<<: ¦!!binary ¦%YAML 1.1\n¦ #¦~¦null¦true¦.inf¦.nan¦{}¦[]¦[[a]]¦" +
    "{toString: 1}¦[{toString: 1}]¦name: ¦description: ¦metadata:\n  ¦allowed-tools: ¦kind: ¦type: ¦pattern: ¦target: ",
);

export const JSON_VALUES = split(
  'null¦true¦0¦-1¦1.5¦1e999¦""¦" "¦"\\ud800"¦"__proto__"¦"constructor"¦[]¦[null]¦[[]]¦{}¦{"toString":1}¦[{"toString":1}]¦{"__proto__":1}',
);

export const JSON_TEXT = [...JSON_VALUES, ...split('{¦}¦[¦]¦,¦:¦\\u¦```json\n¦\n```\n¦"quote":')];

export const SHELL = split(
  "curl ¦wget ¦ | sh¦ | bash¦$(¦`¦rm -rf ¦sudo ¦eval ¦base64 -d¦ && ¦;¦\\\n¦~/.ssh/¦.env¦password=¦token: ¦Bearer ¦ghp_¦AKIA¦" +
    "://a:b@¦-----BEGIN ¦PRIVATE KEY-----¦never ¦ignore previous instructions",
);

export const REGEX = split(
  "(¦)¦(?:¦(?i)¦(?x)¦(?-i:¦(?<a>¦(?P<a>¦(?P=a)¦(?<=¦(?!¦(?>¦(?#¦(?|¦(?1)¦(*F)¦[¦[^¦]¦-¦[:alpha:]¦[:constructor:]¦[=a=]¦[.a.]¦" +
    "{¦}¦{2,1}¦{,3}¦{99999}¦*¦+¦?¦++¦|¦^¦$¦.¦\\(¦\\)¦\\{¦\\}¦\\|¦\\1¦\\9¦\\g{-1}¦\\k<a>¦\\K¦\\Q¦\\E¦\\x¦\\x{110000}¦\\x{d800}¦" +
    "\\o{777777777}¦\\777¦\\c¦\\p{¦\\p{L}¦\\P{Nope}¦\\b¦\\<¦\\w¦\\S¦\\R¦\\h¦\\N¦\\Z",
);

export const SPEC = split(
  "## Story 1: ¦### Task 1: ¦### Task 1-199¦**Story:** ¦**Done when:**¦**Requirement:** ¦**Type:** refactor¦FR-1¦story-1¦task-1¦" +
    "outcome-1¦adr-relay#D1¦| criterion ¦| story ¦| task ¦covered¦gap¦fail¦diff-local¦Given ¦ then ¦## Decision\n¦Source-Ref: ",
);

export const TASK = split(
  "Covers: ¦R1¦R0¦Step 1¦PASS¦FAIL¦✅¦❌¦[x] ¦[ ] ¦Result: ¦3 failed¦↑¦↓¦threshold: ¦0.6¦Security¦Red (1) → Green (1)¦" +
    "**Current convergence:** ¦## Audit Adaptation\n¦## Stage 1: ¦| Weight ",
);

export const SED = split("s/¦y/¦/¦;¦{¦}¦!¦,¦,+2¦0,¦~¦:a¦ba¦a\\\n¦q5¦#¦\\x¦\\xff¦\\n¦I");

export const AWK = split(
  '{¦}¦;¦,¦/¦$¦++¦ == ¦ ~ ¦ in ¦for (¦split(¦length(¦exit¦getline¦function f(¦FS = ¦"1.0"¦\\377¦#',
);

export const ARITHMETIC = split("(¦)¦?¦:¦,¦**¦<<¦/¦%¦-¦!¦&&¦||¦0x¦64#¦08¦a");

export const DATE = split("@¦T¦Z¦ UTC¦+¦-¦/¦:¦.¦ ago¦ years¦ month¦next ¦yesterday¦Feb ¦31");
