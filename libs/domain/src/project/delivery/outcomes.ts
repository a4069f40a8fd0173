import type { CommandData } from '@bloom/contracts';
import { code, paragraphs } from '../../kernel/wording.ts';
import { takeFailedCheck } from '../bases/blame.ts';
import { noteBaseMoved } from '../bases/preflight.ts';
import { notify } from '../conversation/notices.ts';
import type { ProjectRecorder } from '../state.ts';
import { cancelTask, finishTask } from '../tasks/endings.ts';
import { giveUp, MAX_CONFLICTS, sendBack } from '../tasks/escalation.ts';
import { routeOf } from '../tasks/route.ts';
import { taskOf } from '../tasks/state.ts';
import { noteDocumentReturned } from './documents.ts';
import { offeredChanges } from './state.ts';

export function noteLanded(recorder: ProjectRecorder, landed: CommandData<'NoteChangeLanded'>) {
  const offered = recorder.state.delivery.changes[landed.change];
  if (!offered) return;
  const { task: id, repo, target, checks } = offered.change;
  recorder.emit('ChangeLanded', landed);
  if (id === undefined) return;
  if (checks) noteBaseMoved(recorder, { repo: repo.name, branch: target });
  if (landed.flaky) {
    notify(
      recorder,
      'warning',
      `verify is flaky: it failed as ${id} merged, then passed on the same tree.`,
    );
  }
  // A recall can come too late. What has reached its last target is done, whatever was wished.
  const task = taskOf(recorder.state, id);
  const isLast = routeOf(recorder.state, task)?.targets.at(-1) === target;
  if (offered.recalled && isLast && task.phase !== 'done') finishTask(recorder, id, 'merged');
}

export function noteReturned(
  recorder: ProjectRecorder,
  returned: CommandData<'NoteChangeReturned'>,
) {
  const offered = recorder.state.delivery.changes[returned.change];
  if (!offered || offered.returned) return;
  const { reason, evidence, timedOut, targetHead: mergeIn } = returned;
  const { task, target } = offered.change;
  recorder.emit('ChangeReturned', returned);
  if (task === undefined) return noteDocumentReturned(recorder, offered.change, returned);
  if (offered.recalled) {
    const { pull } = offered.change;
    if (reason !== 'trouble' || pull === undefined) return;
    const text = `${task} was stopped, but pull request #${pull} may still be in GitHub's merge queue. Look there, and remove it. ${evidence}`;
    return notify(recorder, 'warning', text);
  }
  switch (reason) {
    case 'trouble':
      return giveUp(recorder, task, `It could not be merged into ${code(target)}. ${evidence}`);
    case 'stale':
      if (taskOf(recorder.state, task).counts.conflict < MAX_CONFLICTS) return;
      return giveUp(recorder, task, `Its pull request keeps changing as it is merged. ${evidence}`);
    case 'updated':
    case 'proposed':
      return;
    case 'needless':
      return dropRevert(recorder, task, evidence);
    case 'conflict':
      return sendBack(recorder, task, { reason, text: evidence }, 'conflict', { mergeIn });
    case 'base_red':
    case 'verify_failed': {
      const text = paragraphs(`Merged with ${target} as it is now, the work fails:`, evidence);
      const baseRed = reason === 'base_red';
      return takeFailedCheck(recorder, task, { evidence: text, baseRed, timedOut, mergeIn });
    }
  }
}

function dropRevert(recorder: ProjectRecorder, task: string, why: string): void {
  const text = `Nothing was reverted: ${why}`;
  cancelTask(recorder, task);
  recorder.emit('NoteAdded', { task, text, author: 'bloom' });
  notify(recorder, 'warning', `${task} is cancelled. ${text}`);
}

export function noteWithdrawn(recorder: ProjectRecorder, change: string): void {
  if (recorder.state.delivery.changes[change]) recorder.emit('ChangeDropped', { change });
}

export function noteWaiting(recorder: ProjectRecorder, waiting: CommandData<'NoteChangeWaiting'>) {
  const { state } = recorder;
  const offered = state.delivery.changes[waiting.change];
  if (!offered || offered.waitingFor === waiting.reason) return;
  recorder.emit('ChangeWaiting', waiting);
  const told = offeredChanges(state).some(({ waitingFor }) => waitingFor === waiting.reason);
  if (waiting.reason && !told) notify(recorder, 'warning', waiting.reason);
}
