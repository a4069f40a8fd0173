export { BASELINES, type SkillRole } from './baselines.ts';
export { loadSkills, type Skills } from './skills.ts';
