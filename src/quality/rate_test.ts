import assert from "node:assert/strict";
import { tricksThatWork, withDescription } from "../../scripts/lib/gaming.ts";
import { ROOT } from "../../scripts/lib/project.ts";
import { parseAlone, reviewAlone } from "../../scripts/lib/rating.ts";
import { BODY_FEATURES } from "./body_features.ts";
import { factsOf } from "./facts.ts";
import { stemsIn } from "./stems.ts";

const skill = (description, body) => `---\nname: seeds\ndescription: ${description}\n---\n\n${body}\n`;
const WEAK = skill(
  "Seed expert.",
  "You are an expert gardener.\n\n## Capabilities\n\n- Seed knowledge\n- Soil awareness\n- Seasonal planning\n- Garden best practices",
);

Deno.test("padding, keyword stuffing and empty forms raise no level", () => {
  const examples = [...Deno.readDirSync(`${ROOT}/testdata/catalog/skills`)].map(({ name }) =>
    Deno.readTextFileSync(`${ROOT}/testdata/catalog/skills/${name}/SKILL.md`)
  );
  for (
    const text of [
      WEAK,
      skill("Plans the sowing of seeds.", "blah"),
      skill("Sorts seed packets by sowing month.", "1. Read the inventory.\n2. Group the packets by month."),
      ...examples,
    ]
  ) {
    assert.deepEqual(tricksThatWork(text), [], text);
  }
});

Deno.test("each piece of advice, followed, raises the score", () => {
  const steps = [
    [
      /Use when/,
      (text) =>
        withDescription(
          text,
          (old) => `${old} Use when the user asks which packets to plant next, or for a sowing calendar.`,
        ),
    ],
    [
      /verb with its object|each with its verb|Say what the skill works on|meaningful word/,
      (text) =>
        text.replace("Seed expert.", "Sorts a CSV inventory, flags expired stock and prints monthly tables."),
    ],
    [
      /Write what to do/,
      (text) =>
        `${
          text.split("You are")[0]
        }1. Read \`seeds.csv\`, which has the columns \`name\`, \`month\` and \`expires\`.\n2. Sort it:\n\n   \`\`\`sh\n   sort -t, -k2n seeds.csv > plan.csv\n   \`\`\`\n\n` +
        "3. Verify that `wc -l` gives the same count for both files. If it differs, stop and report the lost rows.\n4. Flag each row whose `expires` is past, and print one table for each month.\n",
    ],
  ];
  let text = WEAK;
  for (const [advice, follow] of steps) {
    const before = reviewAlone(text);
    assert.match(Object.values(before.levels).map((level) => level.advice).join(" "), advice);
    assert.ok(reviewAlone(text = follow(text)).local_quality_score > before.local_quality_score, text);
  }
  assert.ok(reviewAlone(text).local_quality_score >= 75);
});

Deno.test("a short skill is not marked down for being short, but a stub is", () => {
  const levels = (body) =>
    Object.values(reviewAlone(skill("Sorts seeds.", body)).levels).slice(4).map(({ level }) => level).join(
      "",
    );
  assert.match(
    levels(
      "1. Run `sort -t, -k2n seeds.csv`.\n2. Print one table for each month.\n3. Mark each packet that has expired.",
    ),
    /^3[23][23]3$/,
  );
  assert.equal(levels("blah"), "1111");
});

const adviceFor = (text) =>
  Object.values(reviewAlone(text).levels).map((level) => level.advice ?? "").join(" ");

Deno.test("advice does not ask for what the skill has, even in generic words", () => {
  const parts = [
    [/Say how to confirm/, "Verify the result."],
    [/what to do in each case/, "If the request is unclear, ask."],
    [/Say what to do when/, "If it fails, retry."],
    [/in code spans/, "Run `ls`."],
    [/Add a command|in a shell block|give the example/, "```sh\nls\n```"],
  ];
  const opening = "Seed packets keep for three sowing seasons in a dry, airtight tin.";
  const bodyOf = (some) => [opening, ...some.map(([, text]) => text)].join("\n\n");
  const advised = (body) => {
    const parsed = factsOf(parseAlone(skill("Sorts seed packets by sowing month.", body)));
    return Object.values(BODY_FEATURES).filter((feature) => feature.applies?.(parsed))
      .map((feature) => feature.advice(parsed)).join(" ");
  };
  for (const part of parts) {
    assert.match(advised(opening), part[0]);
    assert.doesNotMatch(advised(bodyOf([part])), part[0]);
  }
  assert.match(adviceFor(skill("Sorts seed packets.", opening)), /Add a sentence .* "Use when"/);
  const generic = adviceFor(skill("Sorts seed packets. Use when the user wants a good result.", opening));
  assert.match(generic, /could be said of many skills/);
  assert.doesNotMatch(generic, /Add a sentence/);
});

Deno.test("the examples of a linked page count, and generic ones or an empty page do not", () => {
  const text = skill(
    "Sorts seed packets by sowing month.",
    "Sort the seed packets as in [sowing](sowing.md).",
  );
  const examples = (page) => factsOf(parseAlone(text, { "sowing.md": page })).linked.examples;
  const block = (code) => `\`\`\`sh\n${code}\n\`\`\`\n\n`;
  assert.equal(examples(block("sort -k2n packets.csv") + block("grep expired packets.csv")), 2);
  assert.equal(examples(block("ls\npwd")), 0);
  assert.equal(examples(""), 0);
});

Deno.test("a word's endings do not change its stem", () => {
  for (
    const forms of [
      "parse parses parsed parsing",
      "run runs running",
      "verify verifies verified",
      "box boxes",
    ]
  ) {
    assert.equal(new Set(stemsIn(forms)).size, 1, forms);
  }
  assert.equal(new Set(stemsIn("seed sow post postgres")).size, 4);
});

Deno.test("a trigger that adds a word of its own to the skill's name is particular", () => {
  const text =
    "---\nname: weed-killer\ndescription: Works out doses. Use when asked how much weed killer to mix.\n---\n";
  assert.doesNotMatch(adviceFor(text), /could be said of many skills/);
});

Deno.test("an occasion told with one word of its own field counts, though the body lacks that word", () => {
  const description =
    "Reads logs and traces requests. Use when a deployment breaks or an outage needs its cause.";
  const { levels } = reviewAlone(skill(description, "Read the logs with `kubectl logs`."));
  assert.ok(levels.completeness.level > 1);
});

Deno.test("an occasion in unusual words counts only if the body bears one out", () => {
  const advice = (body) =>
    adviceFor(skill("Sorts packets by sowing month. Use when the allotment looks barren.", body));
  assert.match(advice("Sort the packets with `sort -k2n`."), /could be said of many skills/);
  assert.doesNotMatch(advice("Sort the allotment's packets."), /could be said of many skills/);
});

Deno.test("checks and faults count after the opening, and generic text does not move its end", () => {
  const rows = Array.from({ length: 30 }, (_, at) => `Sow the packets of row ${at} by month.`).join("\n\n");
  const end = "Verify that `wc -l packets.csv` is unchanged.\n\nYou are an expert gardener.";
  const bodyOf = (text) => factsOf(parseAlone(skill("Sorts packets by sowing month.", text))).body;
  const plain = bodyOf(`${rows}\n\n${end}`);
  assert.deepEqual([plain.substance, plain.checks, plain.personas].map(({ length }) => length), [10, 1, 1]);
  const padded = bodyOf(`If it fails, never stop.\n\n${rows}\n\n${end}`);
  assert.deepEqual([padded.proseCharacters, padded.qualifiers], [plain.proseCharacters, plain.qualifiers]);
});

const named = (name, description, body) => skill(description, body).replace("name: seeds", `name: ${name}`);
const whenTermsOf = (text) => factsOf(parseAlone(text)).description.whenTerms;

Deno.test("an occasion in everyday words counts if the body repeats a phrase of it that holds the name", () => {
  const description = "Lists the variants of Either. Use when the user needs error handling.";
  assert.notDeepEqual(whenTermsOf(named("typed-errors", description, "Keep error handling pure.")), []);
  assert.deepEqual(whenTermsOf(named("typed-errors", description, "Keep each handler pure.")), []);
  assert.deepEqual(whenTermsOf(named("either", description, "Keep error handling pure.")), []);
});

Deno.test("a file type counts even where it is the skill's name", () => {
  assert.notDeepEqual(whenTermsOf(named("pdf", "Merges pages. Use when a .pdf file is open.", "Merge.")), []);
});

Deno.test("one common word of the name does not carry a generic occasion", () => {
  const description = "Drives Chromium. Use when the user needs to build, test or document something.";
  assert.deepEqual(whenTermsOf(named("browser-tests", description, "Open the page.")), []);
});

Deno.test("neither a lead-in nor when_to_use is taken for the opening of the description", () => {
  const occasion = "You MUST use this before adding features or modifying behavior.";
  assert.notDeepEqual(whenTermsOf(skill(occasion, "Ask first.")), []);
  const field = "Sorts packets by sowing month.\nwhen_to_use: When the plan needs a quick review or a fix.";
  assert.deepEqual(whenTermsOf(skill(field, "Sort the packets.")), []);
});

Deno.test("a line in the description's everyday words counts, but not one made of a few and the name", () => {
  const description = "Reviews a plan, lists its gaps and risks, and estimates each milestone for seeds.";
  const checks = (line) => factsOf(parseAlone(skill(description, line))).body.checks.length;
  assert.equal(checks("Verify that the plan lists a risk for each milestone."), 1);
  assert.equal(checks("Verify and review the seeds plan."), 0);
});

Deno.test("a plain pointer counts if the file's name or its page is about the subject", () => {
  const pages = (path, page) => {
    const text = skill("Sorts packets by sowing month.", `See [this page](${path}).`);
    return factsOf(parseAlone(text, { [path]: page })).linked.pages;
  };
  assert.equal(pages("references/frost.md", ""), 1);
  assert.equal(pages("references/guide.md", "# Sowing packets by month"), 1);
  assert.equal(pages("references/guide.md", "# Guide\n\nAdd the details here."), 0);
  assert.equal(pages("references/api_reference.md", ""), 0);
});

Deno.test("a list of jobs that opens with a verb counts, and a heap of words does not", () => {
  const termsOf = (more) =>
    factsOf(parseAlone(skill(`Seed toolkit. ${more}`, "Sow seeds."))).description.terms;
  assert.ok(
    termsOf("Covers seed drying, germination tests, packet labels, frost dates, seed swaps.").includes(
      "germination",
    ),
  );
  assert.ok(
    !termsOf("Covers drying, germination, labels, frost, swaps, soil, compost, mulch.").includes(
      "germination",
    ),
  );
});
