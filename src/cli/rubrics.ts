import skillQuality from "../../rubrics/skill-quality.md" with { type: "text" };

export const RUBRICS: Readonly<Record<string, string>> = {
  "skill-quality": skillQuality,
};
