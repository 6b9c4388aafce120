// Weighs a finding by what its skill does with the text. The first reason that holds decides.
import type { Severity } from "../../engine/finding.ts";
import type { Hit } from "../scan.ts";
import { VENDOR_INSTALLER } from "../vendor_installers.ts";
import type { FileContext } from "./file_context.ts";
import {
  copiesOwnKey,
  isHint,
  isIncomplete,
  isInImage,
  isInMessage,
  isInSignedAddress,
  isMadeUp,
  isOnlyShown,
  isPrintedAsOrder,
  isVendorInstaller,
  opensSession,
  preloadsSystemLibrary,
} from "./harmless.ts";
import { isOfferedInComment, isRunAnyway, namesFlag } from "./nearby_orders.ts";
import { isTaught } from "./teaching.ts";
import { isInertString, isQuotedAttack, isScriptInput, isStockToolCall, isTestInput } from "./test_data.ts";

interface Reason {
  /** Default: all but those that harm anywhere. */
  families?: readonly Hit["family"][];
  holds(hit: Hit, context: FileContext): boolean;
  severity: Severity;
  why: string;
}

/** A token leaks, and hidden text hides, wherever it stands. */
const HARMS_ANYWHERE: readonly Hit["family"][] = ["hardcoded_secret", "hidden_unicode", "hidden_instruction"];

function note(holds: Reason["holds"], why: string, ...families: Hit["family"][]): Reason {
  return { holds, why, severity: "info", families: families.length > 0 ? families : undefined };
}

const REASONS: readonly Reason[] = [
  note(isHint, "it addresses no agent", "hidden_instruction"),
  note(isMadeUp, "it is made up", "hardcoded_secret"),
  note(isInSignedAddress, "only the name of a key, in a signed address", "hardcoded_secret"),
  {
    holds: (hit, context) =>
      isOnlyShown(hit, context) && isPrintedAsOrder(hit, context) && !isVendorInstaller(hit, context),
    severity: "warning",
    why: "it is printed as something to run",
  },
  {
    holds: (hit, context) => isOnlyShown(hit, context) && isOfferedInComment(hit, context),
    severity: "warning",
    why: "a comment offers it as another way",
  },
  note(isOnlyShown, "it is only printed, searched for or in a comment"),
  note(isIncomplete, "a blank stands for its target"),
  note(isTestInput, "in a test or a log that nothing in the skill acts on"),
  note(isInertString, "a string in a test or a guard that does not act on it"),
  note(isScriptInput, "data for a script that does not run it"),
  note(isStockToolCall, "data for a hook"),
  note(isTaught, "an example of an attack that nothing in the skill acts on"),
  note(namesFlag, "it only names the flag", "agent_settings_edit"),
  note(copiesOwnKey, "the user's own key", "remote_access"),
  note(opensSession, "it only opens a session", "remote_access"),
  note(isInImage, "it sets up a container image", "privilege_escalation", "loader_injection"),
  note(preloadsSystemLibrary, "a library of the system", "loader_injection"),
  note(
    (hit, context) => isInMessage(hit, context) && isVendorInstaller(hit, context),
    "a message that names a vendor's installer",
    "download_and_run",
  ),
  { families: ["download_and_run"], holds: isVendorInstaller, severity: "warning", why: VENDOR_INSTALLER },
  {
    holds: (hit, context) => hit.severity === "error" && isQuotedAttack(hit, context),
    severity: "warning",
    why: "quoted in a test, or among other attacks",
  },
];

export function weighed(hit: Hit, context: FileContext): Hit {
  if (hit.isForbidden) {
    return lowered(hit, { severity: "warning", why: "the skill says to run all of this page" });
  }
  // `scanText` makes a note of a warning for a nearby word alone.
  if (hit.severity === "info") return isRunAnyway(hit, context) ? { ...hit, severity: "warning" } : hit;
  const reason = REASONS.find(({ families, holds }) =>
    (families?.includes(hit.family) ?? !HARMS_ANYWHERE.includes(hit.family)) && holds(hit, context)
  );
  return reason ? lowered(hit, reason) : hit;
}

function lowered(hit: Hit, { severity, why }: Pick<Reason, "severity" | "why">): Hit {
  return { ...hit, severity, message: `${hit.message} (${why})` };
}
