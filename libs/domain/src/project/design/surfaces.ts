import { type JobOrder, type JobResult, Surface } from '@bloom/contracts';
import { cancelJob, clearFailures, sure } from '../../kernel/jobs.ts';
import { bullets, count, oneLine, paragraphs } from '../../kernel/wording.ts';
import { notify } from '../conversation/notices.ts';
import { post } from '../github/issues.ts';
import { startJob } from '../starting.ts';
import type { ProjectRecorder, ProjectState } from '../state.ts';
import { allTasks, taskOf } from '../tasks/state.ts';

const NAMES: Record<Surface, string> = { ux_preview: 'Figma', asset_render: 'Blender' };

const purposeOf = (task: string, surface: Surface) => ({ kind: 'surface', task, surface }) as const;
type Showing = ReturnType<typeof purposeOf>;

/** Surfaces run beside their task, and past its end. Nothing waits for one. */
export function advanceSurfaces(recorder: ProjectRecorder): void {
  for (const { spec, design } of allTasks(recorder.state)) {
    for (const { surface, status } of design?.surfaces ?? []) {
      if (status !== 'pending') continue;
      startJob(recorder, { type: 'ShowStudies', purpose: purposeOf(spec.id, surface) });
    }
  }
}

/** Pictures of studies that have been replaced would be shown as the new ones'. */
export function dismissSurfaces(recorder: ProjectRecorder, task: string): void {
  for (const surface of Surface.options) cancelJob(recorder, purposeOf(task, surface));
}

export function surfaceOrder(state: ProjectState, { task, surface }: Showing): JobOrder {
  const { spec, design } = taskOf(state, task);
  const shown = sure(design, 'design');
  return { type: 'ShowStudies', input: { surface, task: spec, design: shown, hash: shown.hash } };
}

export function takePictures(
  recorder: ProjectRecorder,
  { task, surface }: Showing,
  { pictures, note }: JobResult<'ShowStudies'>,
): void {
  recorder.emit('SurfaceReported', { task, result: { surface, status: 'shown', pictures, note } });
  if (pictures.length === 0) return;
  const text = `${NAMES[surface]} has given ${count(pictures.length, 'picture')} for ${task}. The dashboard shows them beside its studies.`;
  notify(recorder, 'milestone', text);
  const items = pictures.map(({ title, url }) => {
    const name = oneLine(title).replace(/[[\]\\]/g, '\\$&');
    return url ? `![${name}](<${url.replace(/[<>\s]/g, encodeURIComponent)}>)` : name;
  });
  const key = `${surface}-${taskOf(recorder.state, task).design?.hash}`;
  post(recorder, task, { key, body: paragraphs(text, bullets(items)) });
}

/** The studies stand without it, so it is not tried again. */
export function failSurface(recorder: ProjectRecorder, showing: Showing, note: string): void {
  const { task, surface } = showing;
  clearFailures(recorder, showing);
  recorder.emit('SurfaceReported', {
    task,
    result: { surface, status: 'failed', pictures: [], note },
  });
  notify(recorder, 'progress', `${NAMES[surface]} could not show ${task}. ${note}`);
}
