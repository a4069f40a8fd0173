import { type EventData, HANDS_ON } from '@bloom/contracts';
import { cancelJob, clearFailures, jobFor } from '../../kernel/jobs.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { oneLine } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { isPersonsOwn, withdrawQuestions } from '../../records/questions/questions.ts';
import { changeOf } from '../delivery/state.ts';
import { allTasks, isOver, taskOf, type WithTasks } from './state.ts';

/** Ends what is running or waiting for a task. Its workspace and its branch stay as they are. */
export function interrupt(recorder: Recorder<WithTasks>, task: string): void {
  const { state } = recorder;
  const purpose = { kind: 'task', task } as const;
  // An import only keeps work safe, and a pull request that is opened must be known, so they go on.
  const running = jobFor(state, purpose)?.type;
  if (running !== 'ImportWork' && running !== 'PublishWork') cancelJob(recorder, purpose);
  clearFailures(recorder, purpose);
  withdrawQuestions(recorder, (open) => open.task === task && !isPersonsOwn(open));
  const offered = changeOf(state, task);
  if (offered && !offered.recalled) recorder.emit('ChangeRecalled', { change: offered.change.id });
}

export function blockTask(recorder: Recorder<WithTasks>, task: string, reason: string): void {
  interrupt(recorder, task);
  recorder.emit('TaskBlocked', { task, reason });
}

export function resetTask(recorder: Recorder<WithTasks>, task: string): void {
  interrupt(recorder, task);
  recorder.emit('TaskReset', { task });
}

export function cancelTask(
  recorder: Recorder<WithTasks>,
  task: string,
  how: { retired?: true } = {},
): void {
  interrupt(recorder, task);
  recorder.emit('TaskCancelled', { task, ...how });
  const { spec, feedback, workspace } = taskOf(recorder.state, task);
  if (spec.kind !== HANDS_ON || !workspace || !feedback.some(({ reason }) => reason === 'conflict'))
    return;
  // Undoing it here would also undo whatever the person has resolved or edited since.
  const text = `${workspace.branch} is as it was. If its files still hold the merge that conflicted, finish that, or run \`git merge --abort\` in ${workspace.path}.`;
  notify(recorder, 'warning', text);
}

export function finishTask(
  recorder: Recorder<WithTasks>,
  id: string,
  how: EventData<'TaskDone'>['how'],
): void {
  interrupt(recorder, id);
  recorder.emit('TaskDone', { task: id, how });
  const { spec, reverts } = taskOf(recorder.state, id);
  if (how.startsWith('merged'))
    notify(recorder, 'progress', `Merged ${id}: ${oneLine(spec.title)}`);
  if (!reverts) return;

  const text = `Its change was undone by ${id}.`;
  recorder.emit('NoteAdded', { task: reverts.task, text, author: 'bloom' });
  for (const task of allTasks(recorder.state)) {
    if (isOver(task) || !task.spec.dependsOn.includes(reverts.task)) continue;
    const reason = `It depends on ${reverts.task}, which was reverted. Reset it to go on regardless.`;
    blockTask(recorder, task.spec.id, reason);
  }
}
