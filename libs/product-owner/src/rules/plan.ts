import type { JobInput, TaskSpec } from '@bloom/contracts';
import type { PlanReply } from '../replies.ts';
import { repeatedIds } from './ids.ts';
import { taskProblems } from './tasks.ts';

export function planProblems(
  plan: PlanReply,
  { prd, configured }: Pick<JobInput<'WritePlan'>, 'prd' | 'configured'>,
): string[] {
  const unverified = !configured.verify && !plan.verify;
  const required = prd.requirements.map(({ id }) => id);
  return [
    ...taskProblems(plan.tasks),
    ...milestoneProblems(plan),
    ...coverageProblems(plan, required),
    ...(unverified ? ['No verify command is configured, so the plan must propose one.'] : []),
  ];
}

function milestoneProblems({ milestones, tasks }: PlanReply): string[] {
  return [
    ...repeatedIds('milestone', milestones),
    ...tasks
      .filter((task) => !milestones.some(({ id }) => id === task.milestone))
      .map((task) => `Task "${task.id}" is in "${task.milestone}", which is not a milestone's id.`),
    ...milestones
      .filter(({ id }) => !tasks.some((task) => task.milestone === id))
      .map(({ id }) => `Milestone "${id}" has no tasks.`),
  ];
}

function coverageProblems({ tasks }: PlanReply, required: string[]): string[] {
  const served = new Set(tasks.flatMap((task) => task.requirements));
  return [
    ...required.filter((id) => !served.has(id)).map((id) => `No task serves ${id}.`),
    ...servesUnknown(tasks, required),
  ];
}

export function servesUnknown(
  tasks: Pick<TaskSpec, 'id' | 'requirements'>[],
  required: string[],
): string[] {
  return tasks.flatMap((task) =>
    task.requirements
      .filter((id) => !required.includes(id))
      .map((id) => `Task "${task.id}" serves "${id}", which is not in the PRD.`),
  );
}
