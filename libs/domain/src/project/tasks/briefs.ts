import { modelFor, type ModelRole, type TaskBrief } from '@bloom/contracts';
import { sure } from '../../kernel/jobs.ts';
import { paragraphs } from '../../kernel/wording.ts';
import { asBinding, decisionsFor } from '../decisions/binding.ts';
import { designsFor } from '../design/describe.ts';
import { productOf, requirementsOf } from '../plan/requirements.ts';
import type { ProjectState } from '../state.ts';
import { reworkSettings } from '../workspaces/merging.ts';
import { routeOf } from './route.ts';
import { type Task, taskOf } from './state.ts';

export function briefOf(state: ProjectState, task: Task): TaskBrief {
  const { prd } = state.plan;
  const repo = routeOf(state, task)?.repo;
  return {
    project: state.name,
    task: task.spec,
    product: productOf(state),
    nonGoals: prd?.nonGoals ?? [],
    requirements: requirementsOf(state, task),
    decisions: decisionsFor(state, task).map(asBinding),
    guidance: state.guidance,
    dependencies: task.spec.dependsOn.map((id) => {
      const { spec, summary, notes } = taskOf(state, id);
      const told = paragraphs(summary, ...notes.slice(-5).map(({ text }) => `Note: ${text}`));
      return { id, title: spec.title, summary: told };
    }),
    designs: designsFor(state, task),
    notes: task.notes.map(({ text }) => text),
    subfolder: repo?.subfolder,
    verify: repo?.verify,
    step: task.stepsFinished < task.spec.steps.length ? task.stepsFinished : null,
    feedback: task.feedback,
    settings: reworkSettings(state, task),
  };
}

/** What every reviewer is shown. */
export const reviewedInput = (state: ProjectState, task: Task, role: ModelRole = 'reviewer') => ({
  model: sure(modelFor(state.settings, role), 'model'),
  task: task.spec,
  requirements: requirementsOf(state, task),
  decisions: decisionsFor(state, task).map(asBinding),
  guidance: state.guidance,
  designs: designsFor(state, task),
});
