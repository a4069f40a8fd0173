import { type JobInput, modelFor } from '@bloom/contracts';
import { bullets, paragraphs } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import type { Work } from '../history/state.ts';
import { editsForReviewer, tellOfAccounts } from '../tasks/edited-tests.ts';
import { sendBack } from '../tasks/endings.ts';
import { hasChange, isDeliverable, type Task, taskOf } from '../tasks/state.ts';
import { evidenceOf, hostOf } from './evidence.ts';
import { claimOf } from '../tasks/summary.ts';
import { jobOf, needsReview, reviewedInput, type Stage, type TaskContext } from './stage.ts';

export const reviewing: Stage = {
  shows: 'in_review',
  next: (state, task) =>
    needsReview(state, task)
      ? jobOf(task, 'ReviewChange', modelFor(state.settings, 'reviewer')?.provider)
      : undefined,
  jobs: {
    ReviewChange: {
      order(state, task, context) {
        const input = reviewInput(state, task, context);
        return { type: 'ReviewChange', host: hostOf(input), input };
      },
      result(recorder, task, { result }) {
        const { review } = result;
        const head = taskOf(recorder.state, task).work?.head ?? null;
        recorder.emit('WorkReviewed', { task, head, review });
        if (review.approved) return tellOfAccounts(recorder, task, review);
        const text = paragraphs(review.summary, bullets(review.findings));
        notify(recorder, 'progress', `Review sent ${task} back: ${review.summary}`, {
          kind: 'task',
          task,
        });
        sendBack(recorder, task, { reason: 'review', text }, 'round');
      },
    },
  },
};

function reviewInput(state: Work, task: Task, context: TaskContext): JobInput<'ReviewChange'> {
  const shown = { ...reviewedInput(state, task, context, 'reviewer'), earlier: task.reviews };
  const { deliverable } = context;
  if (isDeliverable(task)) return { ...shown, deliverable, claim: '', diff: null };
  return {
    ...shown,
    ...evidenceOf(state, task),
    claim: claimOf(task),
    diff: hasChange(task) ? (task.work?.diff ?? null) : null,
    failure: task.lastFailure,
    editedTests: editsForReviewer(state, task),
  };
}
