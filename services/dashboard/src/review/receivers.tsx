import { api, at, result } from '../api/client.ts';
import type { Project, Task } from '../api/resources.ts';
import { sendMessage } from '../api/writes.ts';
import type { Receiver } from './send-review.tsx';

/** `subject` says what was reviewed, to follow "a review of". */
export const productOwner = ({ id, model }: Project, subject: string): Receiver | undefined =>
  model
    ? {
        effect: 'It goes to the Product Owner, which proposes tasks for it in Chat.',
        send: (review) =>
          sendMessage(id, `Please make these changes, from my review of ${subject}.\n\n${review}`),
      }
    : undefined;

function effectOn({ status, stage, duty, pullRequest }: Task): string {
  if (duty === 'deliver')
    return 'It becomes a task on the feature’s branch, and the feature waits for that.';
  if (status === 'done')
    return 'This task has landed. It is opened again, and its agent makes a further change.';
  if (status === 'blocked')
    return 'The task is queued again, and its agent starts from your review.';
  if (stage === 'working' || stage === null) return 'Its agent reads it as its next turn begins.';
  const stops = stage === 'awaiting_client' ? '' : 'The checks that are running stop. ';
  const stays = pullRequest?.state === 'open' ? ' Its pull request stays open.' : '';
  return `${stops}The work goes back to its agent, and is then verified and reviewed again.${stays}`;
}

/** Undefined where no agent can take the task up again. */
export function agentOf(task: Task): Receiver | undefined {
  const { project: id, status, duty, revertedBy, spec } = task;
  const isFinal =
    duty !== null || revertedBy !== null || ['revert', 'hands-on'].includes(spec.kind);
  if (status === 'cancelled' || (status === 'done' && isFinal)) return;
  return {
    effect: effectOn(task),
    send: (text) =>
      result(
        api.POST('/api/projects/{id}/tasks/{task}/review', {
          ...at({ id, task: task.id }),
          body: { text },
        }),
      ),
  };
}
