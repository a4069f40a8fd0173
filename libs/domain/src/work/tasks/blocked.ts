import type { Answer, Next } from '../../kernel/process.ts';
import type { Recorder, Verdict } from '../../kernel/recorder.ts';
import { oneLine, paragraphs } from '../../kernel/wording.ts';
import { ownersOwn } from '../../records/project/members.ts';
import { questionHolding } from '../../records/questions/questions.ts';
import { finishByHand } from './commands.ts';
import { cancelTask, resetTask } from './endings.ts';
import { sendBack } from './escalation.ts';
import type { Task, WithTasks } from './state.ts';

/** What can be done about a task that is blocked, where nothing has been asked yet. */
export function askAboutBlocked(
  state: WithTasks,
  { spec, blockedFor = '' }: Task,
): Next<WithTasks> {
  const { id: task, title } = spec;
  const reason = blockedFor.replace(/(?<![.!?…])$/, '.');
  const asked = questionHolding(state, task);
  if (asked) return { wait: `${reason} Answer ${asked.question}.` };
  const text = paragraphs(
    `${task} (${oneLine(title)}) is blocked: ${reason}`,
    'Answer "retry" (or "retry: your advice") to queue it again, "done" once you have finished it yourself, or "cancel".',
  );
  const choices = ['retry', 'done', 'cancel'];
  return {
    ask: { type: 'choice', choices, task, text, purpose: { kind: 'blocked', task } },
    wait: `${reason} \`bloom reset ${task}\` queues it again.`,
  };
}

export function answerBlocked(
  recorder: Recorder<WithTasks>,
  { task }: { task: string },
  answer: Answer,
): Verdict {
  const { choice, detail: text, by } = answer;
  if (choice === 'cancel') return cancelTask(recorder, task);
  // It lands what no agent handed in, as `bloom done` does.
  if (choice === 'done')
    return by === recorder.state.owner ? finishByHand(recorder, task) : ownersOwn();
  if (text) sendBack(recorder, task, { reason: 'owner', text }, 'nothing');
  resetTask(recorder, task);
}
