export { triageText } from "./text_report.ts";
export { RESULTS_FILE, triage } from "./triage.ts";
