import { type EventData, type JobOrder, Surface } from '@bloom/contracts';
import { cancelJob, clearFailures, type Finished, resultOf, sure } from '../../kernel/jobs.ts';
import type { Failed, JobPurposeOf, Process } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { count } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/messages.ts';
import { allTasks, taskNamed, taskOf } from '../../work/tasks/state.ts';
import { evolveDeliverable, type WithDesigns } from './state.ts';

const NAMES: Record<Surface, string> = { ux_preview: 'Figma', asset_render: 'Blender' };

type Showing = JobPurposeOf<'surface'>;

/** Surfaces run beside their task, and past its end. Nothing waits for one. */
export const design = {
  items: (state) =>
    allTasks(state).flatMap(({ spec, design }) =>
      (design?.surfaces ?? [])
        .filter(({ status }) => status === 'pending')
        .map(({ surface }): Showing => ({ kind: 'surface', task: spec.id, surface })),
    ),
  next: (_, purpose) => ({ job: { type: 'ShowStudies', purpose } }),
  jobs: {
    surface: { order: surfaceOrder, result: takePictures, failure: failSurface, urgent: true },
  },
  /** Pictures of studies that have been replaced would be shown as the new ones'. */
  on(recorder, { type, data }) {
    if (type !== 'StudiesDrawn' && type !== 'DeliverableSubmitted') return;
    for (const surface of Surface.options)
      cancelJob(recorder, { kind: 'surface', task: data.task, surface });
  },
  evolve(state, event, before) {
    const task = taskNamed(state, event, before);
    if (task) evolveDeliverable(task, event);
  },
} satisfies Process<WithDesigns, Showing>;

function surfaceOrder(state: WithDesigns, { task, surface }: Showing): JobOrder {
  const { spec, design } = taskOf(state, task);
  const shown = sure(design, 'design');
  return { type: 'ShowStudies', input: { surface, task: spec, design: shown, hash: shown.hash } };
}

export const describePictures = (
  task: string,
  { surface, pictures }: EventData<'SurfaceReported'>['result'],
) =>
  `${NAMES[surface]} has given ${count(pictures.length, 'picture')} for ${task}. The dashboard shows them beside its studies.`;

function takePictures(
  recorder: Recorder<WithDesigns>,
  { task, surface }: Showing,
  job: Finished,
): void {
  const result = { surface, status: 'shown', ...resultOf(job, 'ShowStudies') } as const;
  recorder.emit('SurfaceReported', { task, result });
  if (result.pictures.length > 0) notify(recorder, 'milestone', describePictures(task, result));
}

/** The studies stand without it, so it is given up. */
function failSurface(
  recorder: Recorder<WithDesigns>,
  showing: Showing,
  { message: note }: Failed,
): void {
  const { task, surface } = showing;
  clearFailures(recorder, showing);
  recorder.emit('SurfaceReported', {
    task,
    result: { surface, status: 'failed', pictures: [], note },
  });
  notify(recorder, 'progress', `${NAMES[surface]} could not show ${task}. ${note}`);
}
