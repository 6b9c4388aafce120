export { withCatalog } from "./catalog.ts";
export { reviewOne } from "./review_one.ts";
export { reviewText } from "./text_report.ts";
