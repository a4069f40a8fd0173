import { type Design, type JobOrder, token } from '@bloom/contracts';
import { paragraphs } from '../../kernel/wording.ts';
import { post } from '../github/issues.ts';
import { productOf } from '../plan/requirements.ts';
import type { ProjectRecorder, ProjectState } from '../state.ts';
import { reviewedInput } from '../tasks/briefs.ts';
import type { Task } from '../tasks/state.ts';
import { compareStudies } from './describe.ts';
import { dismissSurfaces } from './surfaces.ts';

export function studiesOrder(state: ProjectState, task: Task): JobOrder {
  const input = {
    ...reviewedInput(state, task, 'designer'),
    product: productOf(state),
    previous: task.design ?? null,
    feedback: task.feedback,
    withScenes: state.settings.designSurfaces.includes('asset_render'),
  };
  return { type: 'DrawStudies', input };
}

export function takeStudies(recorder: ProjectRecorder, task: string, design: Design): void {
  const hash = token(JSON.stringify(design));
  dismissSurfaces(recorder, task);
  const surfaces = recorder.state.settings.designSurfaces;
  recorder.emit('StudiesDrawn', { task, design, hash, surfaces });
  post(recorder, task, {
    key: `studies-${hash}`,
    body: paragraphs(
      '### Studies',
      compareStudies(design),
      "Their wireframes are side by side in Bloom's dashboard.",
    ),
  });
}
