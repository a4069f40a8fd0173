import type { Plan, Prd, TaskSpec } from '@bloom/contracts';
import { bullets, oneLine, paragraphs } from '../../kernel/wording.ts';
import type { WithPlan } from './state.ts';

const section = (title: string, items: readonly string[]) =>
  items.length > 0 && `## ${title}\n\n${bullets(items.map(oneLine))}`;

export function renderPrd(prd: Prd): string {
  return paragraphs(
    `# ${oneLine(prd.title)}`,
    prd.summary.trim(),
    section('Goals', prd.goals),
    section('Non-goals', prd.nonGoals),
    section(
      'Requirements',
      prd.requirements.map(({ id, text }) => `**${id}** ${text}`),
    ),
    section('Assumptions', prd.assumptions),
  );
}

export function renderTask(task: Plan['tasks'][number]): string {
  const facts = [
    task.requirements.length > 0 && `serves ${task.requirements.join(', ')}`,
    task.dependsOn.length > 0 && `after ${task.dependsOn.join(', ')}`,
  ].filter(Boolean);
  return [
    `- **${task.id}** ${oneLine(task.title)}${facts.length > 0 ? ` (${facts.join('; ')})` : ''}`,
    ...task.acceptanceCriteria.map((criterion) => `  - ${oneLine(criterion)}`),
  ].join('\n');
}

export const requirementsOf = ({ plan }: WithPlan, { spec }: { spec: TaskSpec }) =>
  plan.prd?.requirements.filter(({ id }) => spec.requirements.includes(id)) ?? [];

export const productOf = ({ plan: { prd } }: WithPlan) =>
  prd ? paragraphs(prd.title, prd.summary) : '';
