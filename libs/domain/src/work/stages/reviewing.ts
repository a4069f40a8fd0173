import { type JobInput, modelFor } from '@bloom/contracts';
import { bullets, paragraphs } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { isReviewed } from '../../records/project/state.ts';
import type { Work } from '../history/state.ts';
import { editsForReviewer, tellOfAccounts } from '../tasks/edited-tests.ts';
import { sendBack } from '../tasks/endings.ts';
import { routeOf } from '../tasks/route.ts';
import { hasChange, isDeliverable, type Task, taskOf } from '../tasks/state.ts';
import { isWritten, jobOf, reviewedInput, type Stage, type TaskContext } from './stage.ts';

export const reviewing: Stage = {
  shows: 'in_review',
  next: (state, task) =>
    isWritten(task) && isReviewed(state) && !task.progress.reviewed
      ? jobOf(task, 'ReviewChange', modelFor(state.settings, 'reviewer')?.provider)
      : undefined,
  jobs: {
    ReviewChange: {
      order: (state, task, context) => ({
        type: 'ReviewChange',
        input: reviewInput(state, task, context),
      }),
      result(recorder, task, { result }) {
        const { review } = result;
        const head = taskOf(recorder.state, task).work?.head ?? null;
        recorder.emit('WorkReviewed', { task, head, review });
        if (review.approved) return tellOfAccounts(recorder, task, review);
        const text = paragraphs(review.summary, bullets(review.findings));
        notify(recorder, 'progress', `Review sent ${task} back: ${review.summary}`);
        sendBack(recorder, task, { reason: 'review', text }, 'round');
      },
    },
  },
};

function reviewInput(state: Work, task: Task, context: TaskContext): JobInput<'ReviewChange'> {
  const shown = { ...reviewedInput(state, task, context, 'reviewer'), earlier: task.reviews };
  const { deliverable } = context;
  if (isDeliverable(task)) return { ...shown, deliverable, claim: '', diff: null, verify: null };
  const verify = routeOf(state, task)?.checks?.verify;
  const passed = verify && task.verification && task.verification.outcome !== 'failed';
  return {
    ...shown,
    claim: task.summary,
    diff: hasChange(task) ? (task.work?.diff ?? null) : null,
    verify: passed && hasChange(task) ? verify : null,
    failure: task.lastFailure,
    editedTests: editsForReviewer(state, task),
  };
}
