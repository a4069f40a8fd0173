import type { Plan, Prd, Requirement, TaskSpec } from '@bloom/contracts';
import { bullets, oneLine, paragraphs, section } from '../../kernel/wording.ts';
import type { WithPlan } from './state.ts';

export function renderPrd(prd: Prd): string {
  const list = (items: string[]) => bullets(items.map(oneLine));
  return paragraphs(
    `# ${oneLine(prd.title)}`,
    prd.summary.trim(),
    section('## Goals', list(prd.goals)),
    section('## Non-goals', list(prd.nonGoals)),
    section('## Requirements', prd.requirements.map(withObservation).join('\n')),
    section('## Assumptions', list(prd.assumptions)),
  );
}

const withObservation = ({ id, text, observe }: Requirement) =>
  withCriteria(oneLine(`**${id}** ${text}`), observe ? [`To see it: ${observe}`] : []);

export const listRequirements = (requirements: Requirement[]) =>
  bullets(requirements.map(({ id, text }) => oneLine(`**${id}** ${text}`)));

export function renderTask(task: Plan['tasks'][number]): string {
  const facts = [
    task.requirements.length > 0 && `serves ${task.requirements.join(', ')}`,
    task.dependsOn.length > 0 && `after ${task.dependsOn.join(', ')}`,
  ].filter(Boolean);
  const aside = facts.length > 0 ? ` (${facts.join('; ')})` : '';
  return withCriteria(`**${task.id}** ${oneLine(task.title)}${aside}`, task.acceptanceCriteria);
}

export const withCriteria = (task: string, criteria: string[]) =>
  [`- ${task}`, ...criteria.map((criterion) => `  - ${oneLine(criterion)}`)].join('\n');

export const requirementsOf = ({ plan }: WithPlan, { spec }: { spec: TaskSpec }) =>
  plan.prd?.requirements.filter(({ id }) => spec.requirements.includes(id)) ?? [];

export const productOf = ({ plan: { prd } }: WithPlan) =>
  prd ? paragraphs(prd.title, prd.summary) : '';
