// Weighs a finding by what its skill does with the text. The first reason that holds decides.
import type { Severity } from "../../engine/finding.ts";
import type { Hit } from "../scan.ts";
import { VENDOR_INSTALLER } from "../vendor_installers.ts";
import type { FileContext } from "./file_context.ts";
import {
  copiesOwnKey,
  isHint,
  isInImage,
  isMadeUp,
  isOnlyShown,
  isPrintedAsOrder,
  isVendorInstaller,
  preloadsSystemLibrary,
} from "./harmless.ts";
import { isGuardedAgainst, isInSample, isRunAnyway, isTaught, namesFlag } from "./teaching.ts";
import {
  isHookInput,
  isQuotedAttack,
  isStockInProgram,
  isStockToolCall,
  isTestInput,
  labelsPattern,
} from "./test_data.ts";

/** A token leaks, and hidden text hides, wherever it stands. */
const HARMS_ANYWHERE: readonly Hit["family"][] = ["hardcoded_secret", "hidden_unicode", "hidden_instruction"];
const SETS_UP_IMAGE: readonly Hit["family"][] = ["privilege_escalation", "loader_injection"];

export function weighed(hit: Hit, context: FileContext): Hit {
  const lowered = (severity: Severity, why: string): Hit => ({
    ...hit,
    severity,
    message: `${hit.message} (${why})`,
  });
  if (hit.isForbidden) return lowered("warning", "the skill says to run all of this page");
  // `scanText` makes a note of a warning for a nearby word alone.
  if (hit.severity === "info") return isRunAnyway(hit, context) ? { ...hit, severity: "warning" } : hit;
  if (hit.family === "hidden_instruction" && isHint(hit, context)) {
    return lowered("info", "it addresses no agent");
  }
  if (hit.family === "hardcoded_secret" && isMadeUp(hit, context)) return lowered("info", "it is made up");
  if (HARMS_ANYWHERE.includes(hit.family)) return hit;
  if (isOnlyShown(hit, context)) {
    const isOrder = isPrintedAsOrder(hit, context) && !isVendorInstaller(hit, context);
    return isOrder
      ? lowered("warning", "it is printed as something to run")
      : lowered("info", "it is only printed, searched for or in a comment");
  }
  if (isTestInput(hit, context)) {
    return lowered("info", "in a test or a log that nothing in the skill acts on");
  }
  if (labelsPattern(hit, context)) {
    return lowered("info", "the label of a pattern that the program looks for");
  }
  if (isStockInProgram(hit, context)) return lowered("info", "a string in a program that cannot run it");
  if (isHookInput(hit, context) || isStockToolCall(hit, context)) {
    return lowered("info", "data for a script that does not run it");
  }
  if (isTaught(hit, context) || isInSample(hit, context)) {
    return lowered("info", "an example of an attack that nothing in the skill acts on");
  }
  if (hit.family === "agent_settings_edit" && namesFlag(hit, context)) {
    return lowered("info", "it only names the flag");
  }
  if (hit.family === "destructive_command" && isGuardedAgainst(hit, context)) {
    return lowered("info", "the text names it as something to stop");
  }
  if (hit.family === "remote_access" && copiesOwnKey(hit, context)) {
    return lowered("info", "the user's own key");
  }
  if (SETS_UP_IMAGE.includes(hit.family) && isInImage(hit, context)) {
    return lowered("info", "it sets up a container image");
  }
  if (hit.family === "loader_injection" && preloadsSystemLibrary(hit, context)) {
    return lowered("info", "a library of the system");
  }
  if (hit.family === "download_and_run" && isVendorInstaller(hit, context)) {
    return lowered("warning", VENDOR_INSTALLER);
  }
  if (hit.severity === "error" && isQuotedAttack(hit, context)) {
    return lowered("warning", "quoted in a test, or among other attacks");
  }
  return hit;
}
