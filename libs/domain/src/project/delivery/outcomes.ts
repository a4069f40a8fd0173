import type { CommandData } from '@bloom/contracts';
import { code, paragraphs } from '../../wording.ts';
import { takeFailedCheck } from '../bases/blame.ts';
import { noteBaseMoved } from '../bases/preflight.ts';
import { notify } from '../conversation/notices.ts';
import type { ProjectDecision } from '../state.ts';
import { cancelTask, finishTask } from '../tasks/endings.ts';
import { taskOf } from '../tasks/state.ts';
import { giveUp, MAX_CONFLICTS, sendBack } from '../tasks/escalation.ts';
import { routeOf } from '../tasks/route.ts';
import { noteDocumentReturned } from './documents.ts';
import { offeredChanges } from './state.ts';

export function noteLanded(decision: ProjectDecision, landed: CommandData<'NoteChangeLanded'>) {
  const offered = decision.state.delivery.changes[landed.change];
  if (!offered) return;
  const { task: id, repo, target, checks } = offered.change;
  decision.emit('ChangeLanded', landed);
  if (id === undefined) return;
  if (checks) noteBaseMoved(decision, { repo: repo.name, branch: target });
  if (landed.flaky) {
    notify(
      decision,
      'warning',
      `verify is flaky: it failed as ${id} merged, then passed on the same tree.`,
    );
  }
  // A recall can come too late. What has reached its last target is done, whatever was wished.
  const task = taskOf(decision.state, id);
  const isLast = routeOf(decision.state, task)?.targets.at(-1) === target;
  if (offered.recalled && isLast && task.phase !== 'done') finishTask(decision, id, 'merged');
}

export function noteReturned(
  decision: ProjectDecision,
  returned: CommandData<'NoteChangeReturned'>,
) {
  const offered = decision.state.delivery.changes[returned.change];
  if (!offered || offered.returned) return;
  const { reason, evidence, timedOut, targetHead: mergeIn } = returned;
  const { task, target } = offered.change;
  decision.emit('ChangeReturned', returned);
  if (task === undefined) return noteDocumentReturned(decision, offered.change, returned);
  if (offered.recalled) {
    const { pull } = offered.change;
    if (reason !== 'trouble' || pull === undefined) return;
    const text = `${task} was stopped, but pull request #${pull} may still be in GitHub's merge queue. Look there, and remove it. ${evidence}`;
    return notify(decision, 'warning', text);
  }
  switch (reason) {
    case 'trouble':
      return giveUp(decision, task, `It could not be merged into ${code(target)}. ${evidence}`);
    case 'stale':
      if (taskOf(decision.state, task).counts.conflict < MAX_CONFLICTS) return;
      return giveUp(decision, task, `Its pull request keeps changing as it is merged. ${evidence}`);
    case 'updated':
    case 'proposed':
      return;
    case 'needless':
      return dropRevert(decision, task, evidence);
    case 'conflict':
      return sendBack(decision, task, { reason, text: evidence }, 'conflict', { mergeIn });
    case 'base_red':
    case 'verify_failed': {
      const text = paragraphs(`Merged with ${target} as it is now, the work fails:`, evidence);
      const baseRed = reason === 'base_red';
      return takeFailedCheck(decision, task, { evidence: text, baseRed, timedOut, mergeIn });
    }
  }
}

function dropRevert(decision: ProjectDecision, task: string, why: string): void {
  const text = `Nothing was reverted: ${why}`;
  cancelTask(decision, task);
  decision.emit('NoteAdded', { task, text, author: 'bloom' });
  notify(decision, 'warning', `${task} is cancelled. ${text}`);
}

export function noteWithdrawn(decision: ProjectDecision, change: string): void {
  if (decision.state.delivery.changes[change]) decision.emit('ChangeDropped', { change });
}

export function noteWaiting(decision: ProjectDecision, waiting: CommandData<'NoteChangeWaiting'>) {
  const { state } = decision;
  const offered = state.delivery.changes[waiting.change];
  if (!offered || offered.waitingFor === waiting.reason) return;
  decision.emit('ChangeWaiting', waiting);
  const told = offeredChanges(state).some(({ waitingFor }) => waitingFor === waiting.reason);
  if (waiting.reason && !told) notify(decision, 'warning', waiting.reason);
}
