import {
  DESIGNER,
  type JobType,
  modelFor,
  type Review,
  type TurnResult,
  type Verification,
} from '@bloom/contracts';
import { type Finished, jobFor } from '../../jobs.ts';
import { bullets, codeBlock, paragraphs } from '../../wording.ts';
import { notify } from '../conversation/notices.ts';
import { advanceParked, park } from '../delivery/bases.ts';
import { offerWork } from '../delivery/changes.ts';
import { changeOf } from '../delivery/state.ts';
import { askClient } from '../design/deliverables.ts';
import { takeStudies } from '../design/designer.ts';
import { post } from '../github/issues.ts';
import { heedObjection, postVerdicts, takePublished, tellAuthor } from '../github/pulls.ts';
import { openPull } from '../github/state.ts';
import { ask, questionHolding } from '../questions/asking.ts';
import { mayStart, startJob } from '../starting.ts';
import type { ProjectDecision } from '../state.ts';
import { isInUse } from '../workspaces/occupancy.ts';
import { findWorkspace } from '../workspaces/state.ts';
import { blockTask, finishTask, taskOf } from './endings.ts';
import { askSignOff, giveUp, sendBack } from './escalation.ts';
import {
  engineerOf,
  isDeliverable,
  mayChangeNothing,
  needsRepo,
  routeOf,
  stepOf,
} from './route.ts';
import { hasFreeSeat } from './scheduler.ts';
import type { Task } from './state.ts';

/** Asks for whatever a task under way needs next, unless it is waiting for that already. */
export function advanceTask(decision: ProjectDecision, id: string): void {
  const { state } = decision;
  const task = taskOf(state, id);
  const purpose = { kind: 'task', task: id } as const;
  if (jobFor(state, purpose) || changeOf(state, id)) return;
  if (needsRepo(task.spec) && !routeOf(state, task)) return;
  const start = (type: JobType, provider?: string) =>
    startJob(decision, { type, purpose, provider });

  // Work shows in the repo after every turn, even if the task has been stopped since.
  if (!task.imported) return start('ImportWork');
  if (task.phase !== 'active' || questionHolding(state, id)) return;

  const step = stepOf(state, task);
  switch (step) {
    case 'import':
    case 'panel':
    case 'github':
      return;
    case 'cut':
    case 'setup':
    case 'turn':
      if (isInUse(state, task)) return;
      if (!task.byHand) return advanceAgent(decision, task, step);
      return task.workspace ? start('RunTurn') : decision.emit('WorkHandedIn', { task: id });
    case 'draw':
      return advanceAgent(decision, task, step);
    case 'parked':
      return advanceParked(decision, task);
    case 'verify':
      return start('Verify');
    case 'publish':
      return task.github.issue && start('PublishWork');
    case 'objection':
      return heedObjection(decision, task);
    case 'author':
      return tellAuthor(decision, task);
    case 'review':
      return start('ReviewChange', modelFor(state.settings, 'reviewer')?.provider);
    case 'sign_off':
      return (isDeliverable(task) ? askClient : askSignOff)(decision, task);
    case 'merge':
      return offerWork(decision, task);
    case 'finish': {
      const unmerged = task.byHand && !isDeliverable(task) ? 'declared' : 'nothing_to_merge';
      return finishTask(decision, id, task.progress.landed.length > 0 ? 'merged' : unmerged);
    }
  }
}

const JOB_OF_STEP = {
  cut: 'CutWorkspace',
  setup: 'RunSetup',
  turn: 'RunTurn',
  draw: 'DrawStudies',
} as const;

function advanceAgent(decision: ProjectDecision, task: Task, step: keyof typeof JOB_OF_STEP): void {
  const { id } = task.spec;
  const engineer = engineerOf(decision.state, task);
  if (!engineer) {
    const why = task.feedback.at(-1)?.text;
    return blockTask(
      decision,
      id,
      paragraphs(`No agent is to do it; mend it and run \`bloom done ${id}\`.`, why),
    );
  }
  // The plan or the settings have changed who does it, and with that what kind of work it is.
  if ((engineer.name === DESIGNER) !== (step === 'draw')) {
    return decision.emit('TaskStarted', { task: id, agent: engineer.name });
  }
  if (!engineer.program && step !== 'draw') {
    return giveUp(
      decision,
      id,
      `There is no agent "${engineer.name}". Add it under \`agents:\` in the config.`,
    );
  }
  if (!hasFreeSeat(decision.state) || !mayStart(decision, 'RunTurn', engineer.provider)) return;

  if (task.agent !== engineer.name)
    decision.emit('TaskStarted', { task: id, agent: engineer.name });
  if (task.attemptOver) decision.emit('AttemptStarted', { task: id, attempt: task.attempts + 1 });
  // Another host would cut a second folder beside the one that a person has restored.
  const route = step === 'cut' ? routeOf(decision.state, task) : undefined;
  const restored = route?.repo.shared && findWorkspace(decision.state, route.workspace);
  if (restored?.place)
    return decision.emit('WorkspaceCut', { task: id, workspace: restored.place });
  if (restored?.phase === 'opening') return;
  const paid = (step === 'turn' || step === 'draw') && { provider: engineer.provider };
  startJob(decision, { type: JOB_OF_STEP[step], purpose: { kind: 'task', task: id }, ...paid });
}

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
    case 'ImportWork': {
      const work = job.result.imported;
      decision.emit('WorkImported', { task, work });
      if (!work?.unsafe || !taskOf(decision.state, task).progress.handedIn) return;
      return sendBack(decision, task, { reason: 'unsafe_commit', text: work.unsafe }, 'attempt');
    }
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
    const wants = `${task.agent} wants to use ${permission.tool} beyond its sandbox, for ${id}:`;
    const text = paragraphs(wants, codeBlock(permission.description), 'Allow it?');
    const purpose = { kind: 'permission', task: id, permission } as const;
    return ask(decision, { type: 'permission', task: id, text, purpose });
  }
  if (outcome !== 'finished') {
    return sendBack(decision, id, { reason: 'failed', text: result.summary }, 'attempt');
  }
  if (task.byHand) return decision.emit('WorkHandedIn', { task: id });
  // It asked something and has not had the answer, so it has another turn when it can.
  if (task.answerUnread || questionHolding(state, id)) return;

  const [step, nextStep] = task.spec.steps.slice(task.stepsFinished);
  if (step && nextStep) return decision.emit('StepFinished', { task: id, step: step.id });

  const unchanged = work && ((!work.changed && !openPull(task)) || work.head === task.refusedHead);
  if (unchanged && !mayChangeNothing(state, task)) {
    const text = work.changed
      ? 'The turn ended with no change to the work that was sent back.'
      : 'The turn ended with nothing changed in the repo, so the task is not done.';
    return sendBack(decision, id, { reason: 'no_change', text }, 'attempt');
  }
  decision.emit('WorkHandedIn', { task: id });
  if (!openPull(task) || !task.summary) return;
  post(decision, id, {
    key: `turn-${task.github.said.length}`,
    body: paragraphs(`**${task.agent}:**`, task.summary),
  });
}

function takeVerification(decision: ProjectDecision, task: string, verification: Verification) {
  decision.emit('WorkVerified', { task, verification });
  const { outcome, output, baseRed, remembered } = verification;
  if (outcome === 'flaky' && !remembered) {
    notify(
      decision,
      'warning',
      `verify is flaky: it failed on ${task}, then passed on the same tree.`,
    );
  }
  if (outcome !== 'failed') return;
  if (baseRed) park(decision, task, output);
  else sendBack(decision, task, { reason: 'verify_failed', text: output }, 'attempt');
}

function takeReview(decision: ProjectDecision, task: string, review: Review): void {
  const head = taskOf(decision.state, task).work?.head ?? null;
  decision.emit('WorkReviewed', { task, head, review });
  postVerdicts(decision, task);
  if (review.approved) return;
  const text = paragraphs(review.summary, bullets(review.findings));
  notify(decision, 'progress', `Review sent ${task} back: ${review.summary}`);
  sendBack(decision, task, { reason: 'review', text }, 'round');
}
