import { perSkill, type Skill } from "../kinds/skill/skill.ts";
import { type BodyProfile, profileBody } from "./body_profile.ts";
import { type DescriptionWording, wordingOf } from "./description_wording.ts";
import { type LinkedDetail, linkedDetail } from "./linked_detail.ts";

/** All that the features measure, read once. */
export interface TextFacts {
  skill: Skill;
  description: DescriptionWording;
  body: BodyProfile;
  linked: LinkedDetail;
}

export const factsOf = perSkill((skill): TextFacts => {
  const description = wordingOf(skill);
  const { subject } = description;
  return { skill, description, body: profileBody(skill, subject), linked: linkedDetail(skill, subject) };
});
