/** The skills that each role always has, in the order of its prompt. */
export const BASELINES = {
  'product-owner': ['scoping', 'plain-writing'],
  reviewer: ['weighing-evidence', 'plain-writing'],
  designer: ['interaction-design', 'accessibility', 'plain-writing'],
  engineer: ['testing'],
} satisfies Record<string, string[]>;

export type SkillRole = keyof typeof BASELINES;
