// A deliverable is work that is something to read. These stages take it all its way, in place of the others.
import { type EventData, Surface, token } from '@bloom/contracts';
import { cancelJob, clearFailures, resultOf } from '../../kernel/jobs.ts';
import type { Asking, JobPurposeOf, Process } from '../../kernel/process.ts';
import { sure } from '../../kernel/recorder.ts';
import { abridge, count, oneLine, paragraphs } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { productOf } from '../../records/plan/documents.ts';
import { isReviewed } from '../../records/project/state.ts';
import { complete } from '../../work/stages/merging.ts';
import { reviewing } from '../../work/stages/reviewing.ts';
import { needsClient, reviewedInput, type Stage } from '../../work/stages/stage.ts';
import { waitForPerson } from '../../work/stages/starting.ts';
import { nextOfAgent } from '../../work/stages/working.ts';
import { isDeliverable, taskOf, tasksWhere } from '../../work/tasks/state.ts';
import { compareStudies, type DesignTask, evolveDeliverable, type WithDesigns } from './studies.ts';

const withSurfacesToShow = tasksWhere(({ design }: DesignTask) =>
  design?.surfaces.some(({ status }) => status === 'pending'),
);

const MAX_SHOWN = 4000;

const drawing: Stage<WithDesigns, DesignTask> = {
  shows: 'working',
  next(state, task) {
    if (!isDeliverable(task) || task.progress.handedIn) return;
    if (task.written === undefined) return nextOfAgent(state, task, 'draw');
    const who = task.assignedTo ?? 'a person';
    const wait = `Waiting for ${who} to set issue #${task.issue?.number} to status:in-review again.`;
    return waitForPerson(task, wait);
  },
  jobs: {
    DrawStudies: {
      order(state, task, context) {
        const input = {
          ...reviewedInput(state, task, context, 'designer'),
          product: productOf(state),
          previous: task.design ?? null,
          feedback: task.feedback,
          withScenes: state.settings.designSurfaces.includes('asset_render'),
        };
        return { type: 'DrawStudies', input };
      },
      result(recorder, task, { result: { design } }) {
        const surfaces = recorder.state.settings.designSurfaces;
        const hash = token(JSON.stringify(design));
        recorder.emit('StudiesDrawn', { task, design, hash, surfaces });
      },
    },
  },
};

const reading: Stage = {
  shows: 'in_review',
  next: (state, task, route) =>
    isDeliverable(task) ? reviewing.next(state, task, route) : undefined,
};

const choosing: Stage<WithDesigns, DesignTask> = {
  shows: 'awaiting_client',
  next(state, task) {
    if (!isDeliverable(task)) return;
    // A label is only a claim, so someone must have read what it stands for.
    const unread = task.written !== undefined && !isReviewed(state);
    const gated = needsClient(state, task) || unread || task.spec.doneBy === 'person';
    return gated && !task.progress.signedOff ? { ask: askClient(task) } : complete(task);
  },
  signOff(recorder, { spec, design }, { choice, by }) {
    const wanted = choice === 'yes' ? design?.recommended : choice;
    const study = design?.studies.find(({ id }) => id === wanted)?.id ?? null;
    recorder.emit('DeliverableSignedOff', { task: spec.id, study, by });
  },
};

export const deliverableStages = [drawing, reading, choosing];

/** The client's gate. A plain yes takes the study that is recommended. */
function askClient(task: DesignTask): Asking {
  const { spec, design, written = '', reviews } = task;
  const others = design?.studies.map(({ id }) => id) ?? [];
  const how = design
    ? `Sign off with study ${design.recommended}? To take another, answer with its letter.`
    : 'Do you sign it off?';
  return {
    type: 'approval',
    task: spec.id,
    choices: ['yes', 'no', ...others],
    purpose: { kind: 'sign_off', task: spec.id },
    document: paragraphs(
      `# ${oneLine(spec.title)}`,
      design ? compareStudies(design) : abridge(written, MAX_SHOWN),
      !design && written.length > MAX_SHOWN && 'The rest is on its issue.',
    ),
    text: paragraphs(
      `${spec.id} is ready for you.`,
      reviews.at(-1)?.summary,
      `${how} Or answer "no:" and what to change.`,
    ),
  };
}

const NAMES: Record<Surface, string> = { ux_preview: 'Figma', asset_render: 'Blender' };

type Showing = JobPurposeOf<'surface'>;

/** Surfaces run beside their task, and past its end. Nothing waits for one. */
export const design = {
  items: (state) =>
    withSurfacesToShow(state).flatMap(({ spec, design }) =>
      (design?.surfaces ?? [])
        .filter(({ status }) => status === 'pending')
        .map(({ surface }): Showing => ({ kind: 'surface', task: spec.id, surface })),
    ),
  next: (_, purpose) => ({ job: { type: 'ShowStudies', purpose } }),
  jobs: {
    surface: {
      order(state, { task, surface }) {
        const { spec, design } = taskOf(state, task);
        const shown = sure(design, 'design');
        const input = { surface, task: spec, design: shown, hash: shown.hash };
        return { type: 'ShowStudies', input };
      },
      result(recorder, { task, surface }, job) {
        const result = { surface, status: 'shown', ...resultOf(job, 'ShowStudies') } as const;
        recorder.emit('SurfaceReported', { task, result });
        if (result.pictures.length > 0)
          notify(recorder, 'milestone', describePictures(task, result), { kind: 'task', task });
      },
      /** The studies stand without it, so it is given up. */
      failure(recorder, showing, { message: note }) {
        const { task, surface } = showing;
        clearFailures(recorder, showing);
        const result = { surface, status: 'failed' as const, pictures: [], note };
        recorder.emit('SurfaceReported', { task, result });
        notify(recorder, 'progress', `${NAMES[surface]} could not show ${task}. ${note}`);
      },
      urgent: true,
    },
  },
  /** Pictures of studies that have been replaced would be shown as the new ones'. */
  on(recorder, { type, data }) {
    if (type !== 'StudiesDrawn' && type !== 'DeliverableSubmitted') return;
    for (const surface of Surface.options)
      cancelJob(recorder, { kind: 'surface', task: data.task, surface });
  },
  evolveTask: evolveDeliverable,
} satisfies Process<WithDesigns, Showing, DesignTask>;

export const describePictures = (
  task: string,
  { surface, pictures }: EventData<'SurfaceReported'>['result'],
) =>
  `${NAMES[surface]} has given ${count(pictures.length, 'picture')} for ${task}. The dashboard shows them beside its studies.`;
