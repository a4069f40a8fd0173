import { paragraphs } from '../../kernel/wording.ts';
import type { ProjectState } from '../state.ts';
import type { Task } from '../tasks/state.ts';

export const requirementsOf = ({ plan }: ProjectState, { spec }: Task) =>
  plan.prd?.requirements.filter(({ id }) => spec.requirements.includes(id)) ?? [];

export const productOf = ({ plan: { prd } }: ProjectState) =>
  prd ? paragraphs(prd.title, prd.summary) : '';
