import { type Design, type JobOrder, modelFor, token } from '@bloom/contracts';
import { sure } from '../../jobs.ts';
import { paragraphs } from '../../wording.ts';
import { post } from '../github/issues.ts';
import type { ProjectDecision, ProjectState } from '../state.ts';
import { reviewedInput } from '../tasks/orders.ts';
import type { Task } from '../tasks/state.ts';
import { compareStudies } from './describe.ts';
import { dismissSurfaces } from './surfaces.ts';

export function studiesOrder(state: ProjectState, task: Task): JobOrder {
  const { prd } = state.plan;
  const { design } = task;
  const input = {
    ...reviewedInput(state, task),
    model: sure(modelFor(state.settings, 'designer'), 'model'),
    product: prd ? paragraphs(prd.title, prd.summary) : '',
    previous: design ?? null,
    feedback: task.feedback,
    withScenes: state.settings.designSurfaces.includes('asset_render'),
  };
  return { type: 'DrawStudies', input };
}

export function takeStudies(decision: ProjectDecision, task: string, design: Design): void {
  const hash = token(JSON.stringify(design));
  dismissSurfaces(decision, task);
  const surfaces = decision.state.settings.designSurfaces;
  decision.emit('StudiesDrawn', { task, design, hash, surfaces });
  post(decision, task, {
    key: `studies-${hash}`,
    body: paragraphs(
      '### Studies',
      compareStudies(design),
      "Their wireframes are side by side in Bloom's dashboard.",
    ),
  });
}
