import { modelFor, type ModelRole, type TaskBrief } from '@bloom/contracts';
import { sure } from '../../kernel/jobs.ts';
import { paragraphs } from '../../kernel/wording.ts';
import { productOf, requirementsOf } from '../../records/plan/documents.ts';
import type { Work } from '../history/state.ts';
import { routeOf } from '../tasks/route.ts';
import { type Task, taskOf } from '../tasks/state.ts';
import { reworkSettings } from '../workspaces/merging.ts';
import type { TaskContext } from './stage.ts';

export function briefOf(state: Work, task: Task, context: TaskContext): TaskBrief {
  const { prd } = state.plan;
  const repo = routeOf(state, task)?.repo;
  return {
    project: state.name,
    task: task.spec,
    product: productOf(state),
    nonGoals: prd?.nonGoals ?? [],
    requirements: requirementsOf(state, task),
    decisions: context.decisions,
    guidance: state.guidance,
    dependencies: task.spec.dependsOn.map((id) => {
      const { spec, summary, notes } = taskOf(state, id);
      const told = paragraphs(summary, ...notes.slice(-5).map(({ text }) => `Note: ${text}`));
      return { id, title: spec.title, summary: told };
    }),
    designs: context.designs,
    notes: task.notes.map(({ text }) => text),
    subfolder: repo?.subfolder,
    verify: repo?.verify,
    step: task.stepsFinished < task.spec.steps.length ? task.stepsFinished : null,
    feedback: task.feedback,
    settings: reworkSettings(state, task),
  };
}

/** What every reviewer is shown. */
export const reviewedInput = (state: Work, task: Task, context: TaskContext, role: ModelRole) => ({
  model: sure(modelFor(state.settings, role), 'model'),
  task: task.spec,
  requirements: requirementsOf(state, task),
  decisions: context.decisions,
  guidance: state.guidance,
  designs: context.designs,
});
