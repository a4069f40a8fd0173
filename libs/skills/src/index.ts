export { loadSkills, type Skills } from './skills.ts';
