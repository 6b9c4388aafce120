export { findSkill, withCatalog } from "./catalog.ts";
export { reviewOne } from "./review_one.ts";
export { selectSkills } from "./select.ts";
export { reviewText } from "./text_report.ts";
export { workTreeNotices } from "./work_tree.ts";
export { reviewForCi, reviewMarkdown } from "./ci_report.ts";
