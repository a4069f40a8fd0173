import type { Review, TurnResult, Verification } from '@bloom/contracts';
import type { Finished } from '../../kernel/jobs.ts';
import { bullets, codeBlock, paragraphs } from '../../kernel/wording.ts';
import { takeFailedCheck } from '../bases/blame.ts';
import { notify } from '../conversation/notices.ts';
import { takeStudies } from '../design/designer.ts';
import { post } from '../github/issues.ts';
import { postVerdicts, takePublished } from '../github/pulls.ts';
import { openPull } from '../github/state.ts';
import { ask, questionHolding } from '../questions/asking.ts';
import type { ProjectRecorder } from '../state.ts';
import { askAboutChange, reworkSettings } from '../workspaces/merging.ts';
import { tellOfAccounts } from './edited-tests.ts';
import { giveUp, sendBack } from './escalation.ts';
import { tellOfIgnored } from './gate.ts';
import { taskOf } from './state.ts';
import { mayChangeNothing, mustTellOfIgnored } from './steps.ts';

/** Records what a task's job brought. What follows from that is for `advanceTask` to say. */
export function takeTaskResult(recorder: ProjectRecorder, task: string, job: Finished): void {
  switch (job.type) {
    case 'CutWorkspace':
      return recorder.emit('WorkspaceCut', { task, workspace: job.result });
    case 'RunSetup':
      return recorder.emit('SetupRan', { task, ...job.result });
    case 'RunTurn':
      return takeTurn(recorder, task, job.result);
    case 'DrawStudies':
      return takeStudies(recorder, task, job.result.design);
    case 'ImportWork':
      return recorder.emit('WorkImported', { task, work: job.result.imported });
    case 'Verify':
      return takeVerification(recorder, task, job.result);
    case 'PublishWork':
      return takePublished(recorder, task, job.result);
    case 'ReviewChange':
      return takeReview(recorder, task, job.result.review);
    default:
  }
}

function takeTurn(recorder: ProjectRecorder, id: string, result: TurnResult): void {
  const { outcome, permission } = result;
  const { resumed } = taskOf(recorder.state, id);
  const work = result.work && resumed ? { ...result.work, changed: true } : result.work;
  recorder.emit('TurnEnded', { task: id, ...result, work });
  const { state } = recorder;
  const task = taskOf(state, id);
  if (task.phase !== 'active') return;

  if (outcome === 'needs_permission' && permission) {
    const why = reworkSettings(state, task) ? 'to rework' : 'beyond its sandbox, for';
    const wants = `${task.agent} wants to use ${permission.tool} ${why} ${id}:`;
    const text = paragraphs(wants, codeBlock(permission.description), 'Allow it?');
    const purpose = { kind: 'permission', task: id, permission } as const;
    return ask(recorder, { type: 'permission', task: id, text, purpose });
  }
  if (outcome !== 'finished') {
    // One that stopped to ask has left its work half done, which the repo's hooks may well refuse.
    const spends = questionHolding(state, id) ? 'nothing' : 'attempt';
    return sendBack(recorder, id, { reason: 'failed', text: result.summary }, spends);
  }
  if (work?.obstacle) return giveUp(recorder, id, work.obstacle);
  if (task.byHand && work?.unapproved) return askAboutChange(recorder, task, work.unapproved);
  if (task.byHand) return recorder.emit('WorkHandedIn', { task: id });
  // It asked something and has not had the answer, so it has another turn when it can.
  if (task.answerUnread || questionHolding(state, id)) return;

  const [step, nextStep] = task.spec.steps.slice(task.stepsFinished);
  if (step && nextStep) return recorder.emit('StepFinished', { task: id, step: step.id });

  const unchanged = work && ((!work.changed && !openPull(task)) || work.head === task.refusedHead);
  // All that it did may lie in ignored files, or in a submodule, which the gate then speaks of.
  if (unchanged && mustTellOfIgnored(task)) return tellOfIgnored(recorder, task);
  if (unchanged && !work.inSubmodules && !mayChangeNothing(state, task)) {
    const text = work.changed
      ? 'The turn ended with no change to the work that was sent back.'
      : 'The turn ended with nothing changed in the repo, so the task is not done.';
    return sendBack(recorder, id, { reason: 'no_change', text }, 'attempt');
  }
  if (work?.unapproved) return askAboutChange(recorder, task, work.unapproved);
  recorder.emit('WorkHandedIn', { task: id });
  if (!openPull(task) || !task.summary) return;
  post(recorder, id, {
    key: `turn-${task.github.said.length}`,
    body: paragraphs(`**${task.agent}:**`, task.summary),
  });
}

function takeVerification(recorder: ProjectRecorder, task: string, verification: Verification) {
  recorder.emit('WorkVerified', { task, verification });
  const { outcome, output, baseRed, remembered, cause } = verification;
  if (outcome === 'flaky' && !remembered) {
    notify(
      recorder,
      'warning',
      `verify is flaky: it failed on ${task}, then passed on the same tree.`,
    );
  }
  if (outcome !== 'failed') return;
  const timedOut = cause?.kind === 'timeout' || undefined;
  takeFailedCheck(recorder, task, { evidence: output, baseRed, timedOut });
  // A file that is missing from the commit may be why it failed.
  const failed = taskOf(recorder.state, task);
  if (!failed.progress.handedIn && mustTellOfIgnored(failed)) tellOfIgnored(recorder, failed);
}

function takeReview(recorder: ProjectRecorder, task: string, review: Review): void {
  const head = taskOf(recorder.state, task).work?.head ?? null;
  recorder.emit('WorkReviewed', { task, head, review });
  postVerdicts(recorder, task);
  if (review.approved) return tellOfAccounts(recorder, task, review);
  const text = paragraphs(review.summary, bullets(review.findings));
  notify(recorder, 'progress', `Review sent ${task} back: ${review.summary}`);
  sendBack(recorder, task, { reason: 'review', text }, 'round');
}
