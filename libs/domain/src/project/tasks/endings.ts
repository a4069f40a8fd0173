import { type EventData, HANDS_ON } from '@bloom/contracts';
import { cancelJob, forgive, jobFor } from '../../jobs.ts';
import { oneLine } from '../../wording.ts';
import { notify } from '../conversation/notices.ts';
import { changeOf } from '../delivery/state.ts';
import { isPersonsOwn, withdrawQuestions } from '../questions/asking.ts';
import type { ProjectDecision } from '../state.ts';
import { dismissPanel } from '../team/panel.ts';
import { allTasks, isOver, taskOf } from './state.ts';

/** Ends what is running or waiting for a task. Its workspace and its branch stay as they are. */
export function interrupt(decision: ProjectDecision, task: string): void {
  const { state } = decision;
  const purpose = { kind: 'task', task } as const;
  // An import only keeps work safe, and a pull request that is opened must be known, so they go on.
  const running = jobFor(state, purpose)?.type;
  if (running !== 'ImportWork' && running !== 'PublishWork') cancelJob(decision, purpose);
  dismissPanel(decision, taskOf(state, task));
  forgive(decision, purpose);
  withdrawQuestions(decision, (open) => open.task === task && !isPersonsOwn(open));
  const offered = changeOf(state, task);
  if (offered && !offered.recalled) decision.emit('ChangeRecalled', { change: offered.change.id });
}

export function blockTask(decision: ProjectDecision, task: string, reason: string): void {
  interrupt(decision, task);
  decision.emit('TaskBlocked', { task, reason });
}

export function resetTask(decision: ProjectDecision, task: string): void {
  interrupt(decision, task);
  decision.emit('TaskReset', { task });
}

export function cancelTask(decision: ProjectDecision, task: string): void {
  interrupt(decision, task);
  decision.emit('TaskCancelled', { task });
  const { spec, feedback, workspace } = taskOf(decision.state, task);
  if (spec.kind !== HANDS_ON || !workspace || !feedback.some(({ reason }) => reason === 'conflict'))
    return;
  // Undoing it here would also undo whatever the person has resolved or edited since.
  const text = `${workspace.branch} is as it was. If its files still hold the merge that conflicted, finish that, or run \`git merge --abort\` in ${workspace.path}.`;
  notify(decision, 'warning', text);
}

export function finishTask(
  decision: ProjectDecision,
  id: string,
  how: EventData<'TaskDone'>['how'],
): void {
  interrupt(decision, id);
  decision.emit('TaskDone', { task: id, how });
  const { spec, reverts } = taskOf(decision.state, id);
  if (how.startsWith('merged'))
    notify(decision, 'progress', `Merged ${id}: ${oneLine(spec.title)}`);
  if (!reverts) return;

  const text = `Its change was undone by ${id}.`;
  decision.emit('NoteAdded', { task: reverts.task, text, author: 'bloom' });
  for (const task of allTasks(decision.state)) {
    if (isOver(task) || !task.spec.dependsOn.includes(reverts.task)) continue;
    const reason = `It depends on ${reverts.task}, which was reverted. Reset it to go on regardless.`;
    blockTask(decision, task.spec.id, reason);
  }
}
