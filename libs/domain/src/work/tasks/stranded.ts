import type { Next, Process } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { oneLine, paragraphs, some } from '../../kernel/wording.ts';
import { questionHolding, withdrawQuestions } from '../../records/questions/questions.ts';
import { finishByHand } from './commands.ts';
import { cancelTask, resetTask, sendBack } from './endings.ts';
import { cancelledTasks, dependentsOf, type Task, taskOf, type WithTasks } from './state.ts';

const waitingOn = (state: WithTasks, id: string) =>
  dependentsOf(state, id).filter(({ phase }) => phase === 'waiting');

/**
 * The owner says what becomes of a task that cannot go on: one that is stuck or blocked, or that
 * depends on a cancelled one and would wait for ever.
 */
export const stranded = {
  prune: (recorder) =>
    withdrawQuestions(recorder, ({ purpose }) => {
      if (purpose.kind !== 'stranded') return false;
      const { state } = recorder;
      const { phase } = taskOf(state, purpose.cancelled);
      return phase !== 'cancelled' || waitingOn(state, purpose.cancelled).length === 0;
    }),
  items: cancelledTasks,
  next(state, { spec: { id, title } }) {
    const waiting = waitingOn(state, id).map(({ spec }) => spec.id);
    if (waiting.length === 0) return;
    const text = paragraphs(
      `${id} (${oneLine(title)}) is cancelled, and ${some(waiting, 20)} cannot start without it.`,
      `Answer "restore" to queue ${id} again, "go on" to do without it, or "cancel" to give up all that depends on it.`,
    );
    const choices = ['restore', 'go on', 'cancel'];
    return { ask: { type: 'choice', choices, text, purpose: { kind: 'stranded', cancelled: id } } };
  },
  answers: {
    stuck(recorder, { task }, answer) {
      const { by } = answer;
      if (answer.choice === 'cancel') return cancelTask(recorder, task);
      const { work, progress: before, agent: taker } = taskOf(recorder.state, task);
      if (work?.unsafe && before.handedIn && (answer.choice === 'accept' || !answer.detail)) {
        // The gate looks again, since what it waited for may have been done.
        const allowed = answer.choice === 'accept' ? (work.excusable ?? []) : [];
        recorder.emit('GateAnswered', { task, allowed, by });
        return recorder.emit('TaskStarted', { task, agent: taker });
      }
      if (answer.choice === 'accept') {
        if (taskOf(recorder.state, task).feedback.at(-1)?.reason === 'checks_failed')
          recorder.emit('ChecksExcused', { task, by });
        return recorder.emit('ReviewOverruled', { task, by });
      }
      if (answer.detail)
        sendBack(recorder, task, { reason: 'owner', text: answer.detail }, 'nothing');
      const { progress, agent, byHand, approvedDiff } = taskOf(recorder.state, task);
      // A person's merge is tried again as it was asked for, and no agent is set on their files.
      if (byHand && approvedDiff && !progress.handedIn) {
        recorder.emit('TaskStarted', { task, agent });
        return recorder.emit('HandInRequested', { task });
      }
      // Where only a check or the queue was in trouble, the work stands and no agent need run again.
      if (!progress.handedIn) return resetTask(recorder, task);
      recorder.emit('TaskStarted', { task, agent });
    },
    blocked(recorder, { task }, answer) {
      const { choice, detail: text } = answer;
      if (choice === 'cancel') return cancelTask(recorder, task);
      if (choice === 'done') return finishByHand(recorder, task);
      if (text) sendBack(recorder, task, { reason: 'owner', text }, 'nothing');
      resetTask(recorder, task);
    },
    stranded(recorder, { cancelled }, { choice }) {
      if (choice === 'restore') return resetTask(recorder, cancelled);
      return (choice === 'cancel' ? cancelDependents : dropDependency)(recorder, cancelled);
    },
  },
} satisfies Process<WithTasks, Task>;

function cancelDependents(recorder: Recorder<WithTasks>, id: string): void {
  const dependents = waitingOn(recorder.state, id).map(({ spec }) => spec.id);
  for (const each of dependents) cancelTask(recorder, each);
  for (const each of dependents) cancelDependents(recorder, each);
}

/** Its dependents still come after whatever it came after. */
function dropDependency(recorder: Recorder<WithTasks>, id: string): void {
  const { dependsOn: earlier } = taskOf(recorder.state, id).spec;
  const tasks = waitingOn(recorder.state, id).map(({ spec }) => ({
    ...spec,
    dependsOn: [...new Set(spec.dependsOn.flatMap((each) => (each === id ? earlier : each)))],
  }));
  recorder.emit('TasksPlanned', { tasks });
  for (const { id: task } of tasks) {
    const text = `${id}, which this was planned to follow, was cancelled. Its work is not there.`;
    recorder.emit('NoteAdded', { task, text, author: 'bloom' });
  }
}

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
