import {
  type Change,
  type ChangeContent,
  type CommandData,
  type Repo,
  slug,
} from '@bloom/contracts';
import { sure } from '../../jobs.ts';
import { code, oneLine, paragraphs } from '../../wording.ts';
import { notify } from '../conversation/notices.ts';
import { bindingKeys } from '../decisions/binding.ts';
import { openPull } from '../github/state.ts';
import { renderPrd } from '../plan/documents.ts';
import { askOnce } from '../questions/asking.ts';
import { mainRepo, mainTarget, type ProjectDecision, type ProjectState } from '../state.ts';
import { finishTask, taskOf } from '../tasks/endings.ts';
import { giveUp, MAX_CONFLICTS, sendBack } from '../tasks/escalation.ts';
import { routeOf } from '../tasks/route.ts';
import type { Task } from '../tasks/state.ts';
import { doubtRedBase, park } from './bases.ts';
import { offeredChanges } from './state.ts';

const nextId = ({ id, delivery }: ProjectState) => `${id}-c${delivery.offers + 1}`;

/** Offers the very commit that was reviewed, or what landed it on the target before this one. */
export function offerWork(decision: ProjectDecision, task: Task): void {
  const { state } = decision;
  const { spec, progress, work, reverts } = task;
  const { repo, targets, base, checks, pulled } = sure(routeOf(state, task), 'route');
  const target = sure(targets[progress.landed.length], 'target');
  const pull = target === pulled ? sure(openPull(task), 'pull request') : undefined;
  const head = pull?.head ?? progress.landed.at(-1) ?? work?.head;
  const content: ChangeContent = head
    ? { kind: 'work', head }
    : { kind: 'revert', commit: sure(reverts, 'commit to revert').commit };
  decision.emit('ChangeOffered', {
    change: {
      id: nextId(state),
      project: state.id,
      task: spec.id,
      repo: pull ? repo : { ...repo, delivery: 'git', github: undefined },
      target,
      base: target === targets[0] ? base : repo.defaultBranch,
      content,
      subject: oneLine(spec.title),
      body: paragraphs(task.summary, reverts && `This reverts commit ${reverts.commit}.`),
      requirements: spec.requirements,
      checks,
      pull: pull?.number,
    },
    decisions: bindingKeys(state, task),
  });
}

export function offerPrd(decision: ProjectDecision): void {
  const { state } = decision;
  const repo = mainRepo(state);
  const { prd } = state.plan;
  if (!repo || !prd) return;
  const folder = repo.subfolder ? `${repo.subfolder.replace(/\/+$/, '')}/` : '';
  const name = slug(state.name);
  const paths = state.delivery.prdPath
    ? { path: state.delivery.prdPath }
    : { path: `${folder}PRD.md`, otherPath: `${folder}docs/prd/${name}.md` };
  offerDocument(decision, repo, {
    content: { kind: 'document', ...paths, text: `${renderPrd(prd)}\n` },
    subject: `Record the PRD: ${oneLine(prd.title)}`,
    body: `Revision ${prd.revision}, as approved.`,
    requirements: prd.requirements.map(({ id }) => id),
  });
}

/** Bloom's own documents take the queue, without verify or review. */
export function offerDocument(
  decision: ProjectDecision,
  repo: Repo,
  document: Pick<Change, 'content' | 'subject' | 'body' | 'requirements'>,
): void {
  const place = { repo, target: mainTarget(repo), base: repo.defaultBranch };
  offerAgain(decision, { project: decision.state.id, ...place, ...document, checks: null });
}

export function offerAgain(decision: ProjectDecision, change: Omit<Change, 'id'>): void {
  decision.emit('ChangeOffered', { change: { ...change, id: nextId(decision.state) } });
}

export function offerDocumentsAgain(decision: ProjectDecision): void {
  for (const { change } of offeredChanges(decision.state).filter(({ returned }) => returned)) {
    decision.emit('ChangeDropped', { change: change.id });
    offerAgain(decision, change);
  }
}

export function noteLanded(decision: ProjectDecision, landed: CommandData<'NoteChangeLanded'>) {
  const offered = decision.state.delivery.changes[landed.change];
  if (!offered) return;
  const { task: id, repo, target, checks } = offered.change;
  decision.emit('ChangeLanded', landed);
  if (id === undefined) return;
  if (checks) doubtRedBase(decision, { repo: repo.name, branch: target });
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
  const { reason, evidence, targetHead } = returned;
  const { task, target } = offered.change;
  decision.emit('ChangeReturned', returned);
  if (task === undefined) return noteDocumentReturned(decision, offered.change, returned);
  if (offered.recalled) return;
  switch (reason) {
    case 'trouble':
      return giveUp(decision, task, `It could not be merged into ${code(target)}. ${evidence}`);
    case 'stale':
      if (taskOf(decision.state, task).counts.conflict < MAX_CONFLICTS) return;
      return giveUp(decision, task, `Its pull request keeps changing as it is merged. ${evidence}`);
    case 'updated':
    case 'proposed':
      return;
    case 'base_red':
      return park(decision, task, evidence);
    case 'conflict':
      return sendBack(decision, task, { reason, text: evidence }, 'conflict', targetHead);
    case 'verify_failed': {
      const text = paragraphs(`Merged with ${target} as it is now, the work fails:`, evidence);
      return sendBack(decision, task, { reason, text }, 'attempt', targetHead);
    }
  }
}

function noteDocumentReturned(
  decision: ProjectDecision,
  { subject, target, pull }: Change,
  { reason, evidence, pull: opened }: CommandData<'NoteChangeReturned'>,
): void {
  const text = `"${subject}" could not be committed to ${code(target)}. ${evidence}`;
  if (reason === 'proposed') {
    notify(
      decision,
      'milestone',
      `${code(target)} is protected, so "${subject}" is ${opened?.url}.`,
    );
  } else if (pull === undefined) {
    askOnce(decision, { type: 'choice', choices: ['retry'], text, purpose: { kind: 'document' } });
  } else if (reason === 'updated' || reason === 'stale') {
    decision.emit('DocumentSeen', { pull, state: 'waiting' });
  } else notify(decision, 'warning', `${text} Pull request #${pull} stays open.`);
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
