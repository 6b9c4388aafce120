export { assessmentOf, runSkills } from "./assess.ts";
export { openSeverities } from "./report.ts";
export { assessmentText } from "./text_report.ts";
export { withWorkbench } from "./workbench.ts";
