// Fits the quality model, and measures it on repositories that the fit has not seen.
// Usage: deno task fit <data folder> <folder of clones>
//        deno task fit <data folder> --check
// The check needs no clones and writes nothing. It fails if the shipped weights no longer suit the features.
import { join, resolve } from "node:path";
import { sum, tabulate, unique } from "../../src/core/collections.ts";
import { type Dimension, DIMENSION_NAMES } from "../../src/quality/dimensions.ts";
import { factsOf } from "../../src/quality/facts.ts";
import { type Model, predict, readFeatures, type Reading } from "../../src/quality/model.ts";
import shipped from "../../src/quality/weights.json" with { type: "json" };
import { sha256 } from "../../src/store/hash.ts";
import { fail, ROOT } from "../lib/project.ts";
import { catalogLabels, heldOutRepositories, type Labelled, outsideLabels, publicLabels } from "./labels.ts";
import {
  agreement,
  agreementTable,
  calibrationGap,
  percent,
  rankCorrelation,
  type Tested,
} from "./measures.ts";
import { fitOrdinal } from "./ordinal.ts";
import { PRIORS } from "./priors.ts";

const PENALTIES = { weights: 3, shift: 1.5 };
/** A repository's outside labels together weigh at most as much as this many. */
const MOST_PER_REPOSITORY = 8;
/** Our own labels are many, and help with the weights only. */
const OWN_LABELS: Record<string, { judge: number; weight: number }> = {
  public: { judge: 1, weight: 0.25 },
  catalog: { judge: 2, weight: 0.2 },
};
const FOLDS = 10;
/** A little under what the shipped weights reach on the labels that they were fitted to. */
const TARGETS = { outside: 0.8, registry: 0.71, calibration: 0.06 };

interface Case extends Pick<Labelled, "id" | "group" | "source"> {
  dimension: Dimension;
  level: number;
  reading: Reading;
}

type Models = Record<Dimension, Model>;

function casesOf(labelled: readonly Labelled[]): Case[] {
  return labelled.flatMap(({ id, group, source, levels, skill }) =>
    DIMENSION_NAMES.flatMap((dimension) => {
      const level = levels[dimension];
      if (level === undefined) return [];
      return {
        id,
        group,
        source,
        dimension,
        level,
        reading: readFeatures(factsOf(skill), dimension, PRIORS[dimension]),
      };
    })
  );
}

function fit(all: readonly Case[]): Models {
  return tabulate(DIMENSION_NAMES, (dimension) => {
    const cases = all.filter((one) => one.dimension === dimension && !one.reading.blank);
    const outside = Map.groupBy(cases.filter(isOutside), ({ group }) => group);
    const examples = cases.map(({ reading: { values }, level, group, source }) => {
      const { judge, weight } = OWN_LABELS[source] ??
        { judge: 0, weight: Math.min(1, MOST_PER_REPOSITORY / outside.get(group)!.length) };
      return { values, level, judge, weight };
    });
    return fitOrdinal(examples, PRIORS[dimension], PENALTIES);
  });
}

function test(cases: readonly Case[], models: Models): Tested[] {
  return cases.map((one) => {
    const { level, confidence } = predict(one.reading, models[one.dimension]);
    return { ...one, predicted: level, confidence };
  });
}

/** Predicts the repositories in `held` by a model that was fitted without them. */
function testWithout(cases: readonly Case[], held: ReadonlySet<string>): Tested[] {
  return test(
    cases.filter(({ group }) => held.has(group)),
    fit(cases.filter(({ group }) => !held.has(group))),
  );
}

function crossValidate(cases: readonly Case[]): Tested[] {
  const groups = unique(cases.map(({ group }) => group)).sort((a, b) => sha256(a) < sha256(b) ? -1 : 1);
  const folds = Map.groupBy(groups, (_, at) => at % FOLDS);
  return [...folds.values()].flatMap((held) => testWithout(cases, new Set(held)));
}

function isOutside({ source }: { source: string }): boolean {
  return !(source in OWN_LABELS);
}

function from(source: string, tested: readonly Tested[]): Tested[] {
  return tested.filter((one) => one.source === source);
}

function report(title: string, tested: readonly Tested[]): void {
  const sets = {
    Registry: from("registry-page", tested),
    Outside: tested.filter(isOutside),
    Public: from("public", tested),
  };
  console.log(`${title}\n\n${agreementTable(sets)}\n`);
  for (const [name, some] of Object.entries(sets)) {
    const confidence = sum(some.map((one) => one.confidence)) / some.length;
    console.log(
      `${name}: ${some.length} labels of ${unique(some.map(({ id }) => id)).length} skills; ` +
        `mean confidence ${percent(confidence)}, ` +
        `${percent(calibrationGap(some))} points from agreement by band`,
    );
  }
  // Few outside skills have all eight labels.
  console.log(`Rank correlation on the public labels: ${rankCorrelation(sets.Public).toFixed(3)}\n`);
}

function reportSecondRatings(labelled: readonly Labelled[]): void {
  const pairs = labelled.flatMap(({ id, source, levels, second }): Tested[] =>
    DIMENSION_NAMES.flatMap((dimension) =>
      second
        ? { id, source, dimension, level: levels[dimension]!, predicted: second[dimension]!, confidence: 1 }
        : []
    )
  );
  console.log(
    `Two raters agree on ${percent(agreement(pairs))}% of ${pairs.length} levels; ` +
      `rank correlation ${rankCorrelation(pairs).toFixed(3)}`,
  );
}

async function refit(clones: string): Promise<void> {
  const labelled = [...await outsideLabels(), ...await publicLabels(clones), ...await catalogLabels()];
  const cases = casesOf(labelled);
  report("Held out", testWithout(cases, heldOutRepositories()));
  report("Cross-validated", crossValidate(cases));
  reportSecondRatings(labelled);
  Deno.writeTextFileSync(join(ROOT, "src/quality/weights.json"), `${JSON.stringify(fit(cases), null, 2)}\n`);
}

async function check(): Promise<void> {
  const stale = DIMENSION_NAMES.filter((name) =>
    Object.keys(shipped[name].weights).join() !== Object.keys(PRIORS[name]).join()
  );
  if (stale.length > 0) fail(`The weights of ${stale.join(", ")} are for other features: fit them again`);
  const tested = test(casesOf(await outsideLabels()), shipped);
  const [outside, registry] = [agreement(tested), agreement(from("registry-page", tested))];
  const gap = calibrationGap(tested);
  console.log(
    `The shipped weights agree with ${percent(outside)}% of the outside labels and ${
      percent(registry)
    }% of ` +
      `the registry's; confidence is ${percent(gap)} points from agreement`,
  );
  if (outside < TARGETS.outside || registry < TARGETS.registry || gap > TARGETS.calibration) {
    fail("The model misses a target: fit it again");
  }
}

const clones = Deno.args[1] ?? fail("Give the folder of clones as the second argument, or --check.");
await (clones === "--check" ? check() : refit(resolve(Deno.env.get("INIT_CWD") ?? ".", clones)));
