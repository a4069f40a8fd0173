import type { Review, TurnResult, Verification } from '@bloom/contracts';
import type { Finished } from '../../jobs.ts';
import { bullets, codeBlock, paragraphs } from '../../wording.ts';
import { takeFailedCheck } from '../bases/blame.ts';
import { notify } from '../conversation/notices.ts';
import { takeStudies } from '../design/designer.ts';
import { post } from '../github/issues.ts';
import { postVerdicts, takePublished } from '../github/pulls.ts';
import { openPull } from '../github/state.ts';
import { ask, questionHolding } from '../questions/asking.ts';
import type { ProjectDecision } from '../state.ts';
import { askAboutChange, reworkSettings } from '../workspaces/merging.ts';
import { tellOfAccounts } from './edited-tests.ts';
import { taskOf } from './state.ts';
import { giveUp, sendBack } from './escalation.ts';
import { tellOfIgnored } from './gate.ts';
import { mayChangeNothing, mustTellOfIgnored } from './steps.ts';

/** Records what a task's job brought. What follows from that is for `advanceTask` to say. */
export function takeTaskResult(decision: ProjectDecision, task: string, job: Finished): void {
  switch (job.type) {
    case 'CutWorkspace':
      return decision.emit('WorkspaceCut', { task, workspace: job.result });
    case 'RunSetup':
      return decision.emit('SetupRan', { task, ...job.result });
    case 'RunTurn':
      return takeTurn(decision, task, job.result);
    case 'DrawStudies':
      return takeStudies(decision, task, job.result.design);
    case 'ImportWork':
      return decision.emit('WorkImported', { task, work: job.result.imported });
    case 'Verify':
      return takeVerification(decision, task, job.result);
    case 'PublishWork':
      return takePublished(decision, task, job.result);
    case 'ReviewChange':
      return takeReview(decision, task, job.result.review);
    default:
  }
}

function takeTurn(decision: ProjectDecision, id: string, result: TurnResult): void {
  const { outcome, permission } = result;
  const { resumed } = taskOf(decision.state, id);
  const work = result.work && resumed ? { ...result.work, changed: true } : result.work;
  decision.emit('TurnEnded', { task: id, ...result, work });
  const { state } = decision;
  const task = taskOf(state, id);
  if (task.phase !== 'active') return;

  if (outcome === 'needs_permission' && permission) {
    const why = reworkSettings(state, task) ? 'to rework' : 'beyond its sandbox, for';
    const wants = `${task.agent} wants to use ${permission.tool} ${why} ${id}:`;
    const text = paragraphs(wants, codeBlock(permission.description), 'Allow it?');
    const purpose = { kind: 'permission', task: id, permission } as const;
    return ask(decision, { type: 'permission', task: id, text, purpose });
  }
  if (outcome !== 'finished') {
    // One that stopped to ask has left its work half done, which the repo's hooks may well refuse.
    const spends = questionHolding(state, id) ? 'nothing' : 'attempt';
    return sendBack(decision, id, { reason: 'failed', text: result.summary }, spends);
  }
  if (work?.obstacle) return giveUp(decision, id, work.obstacle);
  if (task.byHand && work?.unapproved) return askAboutChange(decision, task, work.unapproved);
  if (task.byHand) return decision.emit('WorkHandedIn', { task: id });
  // It asked something and has not had the answer, so it has another turn when it can.
  if (task.answerUnread || questionHolding(state, id)) return;

  const [step, nextStep] = task.spec.steps.slice(task.stepsFinished);
  if (step && nextStep) return decision.emit('StepFinished', { task: id, step: step.id });

  const unchanged = work && ((!work.changed && !openPull(task)) || work.head === task.refusedHead);
  // All that it did may lie in ignored files, or in a submodule, which the gate then speaks of.
  if (unchanged && mustTellOfIgnored(task)) return tellOfIgnored(decision, task);
  if (unchanged && !work.inSubmodules && !mayChangeNothing(state, task)) {
    const text = work.changed
      ? 'The turn ended with no change to the work that was sent back.'
      : 'The turn ended with nothing changed in the repo, so the task is not done.';
    return sendBack(decision, id, { reason: 'no_change', text }, 'attempt');
  }
  if (work?.unapproved) return askAboutChange(decision, task, work.unapproved);
  decision.emit('WorkHandedIn', { task: id });
  if (!openPull(task) || !task.summary) return;
  post(decision, id, {
    key: `turn-${task.github.said.length}`,
    body: paragraphs(`**${task.agent}:**`, task.summary),
  });
}

function takeVerification(decision: ProjectDecision, task: string, verification: Verification) {
  decision.emit('WorkVerified', { task, verification });
  const { outcome, output, baseRed, remembered, cause } = verification;
  if (outcome === 'flaky' && !remembered) {
    notify(
      decision,
      'warning',
      `verify is flaky: it failed on ${task}, then passed on the same tree.`,
    );
  }
  if (outcome !== 'failed') return;
  const timedOut = cause?.kind === 'timeout' || undefined;
  takeFailedCheck(decision, task, { evidence: output, baseRed, timedOut });
  // A file that is missing from the commit may be why it failed.
  const failed = taskOf(decision.state, task);
  if (!failed.progress.handedIn && mustTellOfIgnored(failed)) tellOfIgnored(decision, failed);
}

function takeReview(decision: ProjectDecision, task: string, review: Review): void {
  const head = taskOf(decision.state, task).work?.head ?? null;
  decision.emit('WorkReviewed', { task, head, review });
  postVerdicts(decision, task);
  if (review.approved) return tellOfAccounts(decision, task, review);
  const text = paragraphs(review.summary, bullets(review.findings));
  notify(decision, 'progress', `Review sent ${task} back: ${review.summary}`);
  sendBack(decision, task, { reason: 'review', text }, 'round');
}
