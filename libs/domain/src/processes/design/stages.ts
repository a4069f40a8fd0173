// A deliverable is work that is something to read. These stages take it all its way, in place of the others.
import { token } from '@bloom/contracts';
import { resultOf } from '../../kernel/jobs.ts';
import type { Asking } from '../../kernel/process.ts';
import { oneLine, paragraphs, shorten } from '../../kernel/wording.ts';
import { productOf } from '../../records/plan/documents.ts';
import { isReviewed } from '../../records/project/state.ts';
import { reviewedInput } from '../../work/stages/briefs.ts';
import { complete } from '../../work/stages/merging.ts';
import { reviewing } from '../../work/stages/reviewing.ts';
import { needsClient, type Stage } from '../../work/stages/stage.ts';
import { waitForPerson } from '../../work/stages/starting.ts';
import { nextOfAgent } from '../../work/stages/working.ts';
import { isDeliverable } from '../../work/tasks/state.ts';
import { compareStudies } from './describe.ts';
import type { DesignTask, WithDesigns } from './state.ts';

const MAX_SHOWN = 4000;

const drawing: Stage<WithDesigns, DesignTask> = {
  shows: 'working',
  next(state, task) {
    if (!isDeliverable(task) || task.progress.handedIn) return;
    if (task.written === undefined) return nextOfAgent(state, task, 'draw');
    const who = task.assignedTo ?? 'a person';
    return waitForPerson(
      task,
      `Waiting for ${who} to set issue #${task.issue?.number} to status:in-review again.`,
    );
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
      result(recorder, task, job) {
        const { design } = resultOf(job, 'DrawStudies');
        const [hash, surfaces] = [
          token(JSON.stringify(design)),
          recorder.state.settings.designSurfaces,
        ];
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
      design ? compareStudies(design) : shorten(written, MAX_SHOWN),
    ),
    text: paragraphs(
      `${spec.id} is ready for you.`,
      reviews.at(-1)?.summary,
      `${how} Or answer "no:" and what to change.`,
    ),
  };
}
