import { UserError } from "../core/errors.ts";
import type { Catalog } from "../skill/catalog.ts";
import type { SkillSite } from "../skill/discover.ts";
import type { SemanticReview } from "../skill/record.ts";
import { openStateFolder } from "../store/result_folder.ts";

/** The state of each skill's imported review, by id. The verifier is loaded only if there is one to verify. */
export async function importedReviews(
  catalog: Catalog,
  sites: readonly SkillSite[],
  resultDir: string | undefined,
): Promise<ReadonlyMap<string, SemanticReview>> {
  if (!hasJudgments(catalog, resultDir)) return new Map();
  const { Desk, verifyJudged } = await import("../semantic/mod.ts");
  return await verifyJudged(new Desk(catalog, resultDir), sites);
}

function hasJudgments({ snapshot }: Catalog, resultDir: string | undefined): boolean {
  try {
    return openStateFolder(snapshot, resultDir).list("semantic").includes("judgments");
  } catch (error) {
    // An import would refuse this folder too, so it holds nothing that counts.
    if (error instanceof UserError) return false;
    throw error;
  }
}
