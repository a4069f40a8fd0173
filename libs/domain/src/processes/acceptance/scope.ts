// Which requirements acceptance is at work on.
import { currentNode } from '@bloom/workflow';
import { sure } from '../../kernel/recorder.ts';
import { findMilestone } from '../../records/plan/state.ts';
import { mainRepo, workBranch, workOrigin } from '../../records/project/state.ts';
import {
  allTasks,
  findTask,
  isDelivery,
  isOver,
  isWorkOver,
  openTasks,
  type Task,
} from '../../work/tasks/state.ts';
import { actionOf, TEST_PRODUCT } from '../runs/runs.ts';
import type { Proof, WithAcceptance } from './state.ts';
import { fails } from './verdicts.ts';

export const isAtTesting = ({ runs }: WithAcceptance) =>
  actionOf(currentNode(runs.lifecycle ?? null)) === TEST_PRODUCT;

/** What the tester uses, and what the checks run on. */
export function testedCode(state: WithAcceptance) {
  const repo = sure(mainRepo(state), 'repo');
  const { start } = state.acceptance;
  const setupMinutes = state.settings.verifyTimeoutMinutes;
  return {
    repo,
    branch: workBranch(state, repo),
    base: workOrigin(state, repo),
    start,
    setupMinutes,
  };
}

/** Tells the tasks that are not acceptance's own fixes, nor a feature's delivery. */
function plannedIn(state: WithAcceptance): (task: Task) => boolean {
  const fixes = new Set(state.acceptance.proofs.flatMap((proof) => proof.fixes));
  return (task) => !fixes.has(task.spec.id) && !isDelivery(task);
}

export const isPlanBuilt = (state: WithAcceptance) => !openTasks(state).some(plannedIn(state));

export const tasksFor = (state: WithAcceptance, { key }: Proof) =>
  allTasks(state)
    .filter(({ spec }) => spec.requirements.includes(key))
    .filter(plannedIn(state));

export const openFix = (state: WithAcceptance, { fixes }: Proof) =>
  fixes.find((id) => {
    const task = findTask(state, id);
    return task && !isOver(task);
  });

/** Every task for it was cancelled, so there is nothing to test. */
export function isGivenUp(state: WithAcceptance, proof: Proof): boolean {
  const tasks = tasksFor(state, proof);
  return tasks.length > 0 && tasks.every(({ phase }) => phase === 'cancelled');
}

/** Its milestones have ended, or the whole plan has. */
function isBuilt(state: WithAcceptance, proof: Proof): boolean {
  const hasEnded = (task: Task) => {
    const milestone = findMilestone(state.plan, task.spec.milestone);
    return isOver(task) && (!milestone || milestone.finished || milestone.cancelled);
  };
  const tasks = tasksFor(state, proof);
  return (tasks.length > 0 && tasks.every(hasEnded)) || isPlanBuilt(state);
}

/** Of an earlier project's requirement: it held when this project began, or has first held since. */
export const isBrokenSince = ({ createdAt }: WithAcceptance, { checks, earlier }: Proof) =>
  (earlier?.since ?? '') > (createdAt ?? '') ||
  checks.some((check) => fails(check) && (check.before?.outcome ?? 'passed') === 'passed');

/** Its checks are to be written, run and, if they fail, acted on. */
export function isInHand(state: WithAcceptance, proof: Proof): boolean {
  if (proof.decided?.choice === 'mend') return true;
  if (!isAtTesting(state)) return false;
  return proof.earlier ? isBrokenSince(state, proof) : isBuilt(state, proof);
}

/** A run from before this is out of date. Until the last task is over, only the requirement's own count. */
export function changedAt(state: WithAcceptance, proof: Proof): number {
  return isWorkOver(state) ? state.acceptance.ended : proof.changedAt;
}

/** The code has changed since the lifecycle last came out of testing. */
export const isOutdated = ({ acceptance: { passedAt, ended } }: WithAcceptance) =>
  passedAt !== undefined && passedAt < ended;

/** A change of plan may reword a requirement, so nothing is spent on one meanwhile. */
export const isPlanChanging = ({ runs, conversation }: WithAcceptance) =>
  runs.proposal !== undefined || conversation.wishes.length > 0;
