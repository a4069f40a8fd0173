import type { JobOrder, Verification } from '@bloom/contracts';
import { cancelJob, pendingJobs, sure } from '../../jobs.ts';
import { code, codeBlock, paragraphs, some } from '../../wording.ts';
import { notify } from '../conversation/notices.ts';
import { askOnce, withdrawQuestions } from '../questions/asking.ts';
import type { Reading } from '../questions/reading.ts';
import { startJob } from '../starting.ts';
import { type ProjectDecision, type ProjectState, repoOf } from '../state.ts';
import { allTasks, isOver, type Task, taskOf } from '../tasks/state.ts';
import { giveUp, MAX_CONFLICTS, sendBack } from '../tasks/escalation.ts';
import { checksOf, type Route, routeOf } from '../tasks/route.ts';
import { type Branch, isBranch, offeredChanges } from './state.ts';

const findBase = (state: ProjectState, branch: Branch) =>
  state.delivery.bases.find(isBranch(branch))?.verification;

/** The branch that a task is to land on next. */
export function baseOf(state: ProjectState, task: Task): Branch {
  const { repo, targets } = sure(routeOf(state, task), 'route');
  return { repo: repo.name, branch: targets[task.progress.landed.length] ?? targets[0] };
}

function knownBase(decision: ProjectDecision, branch: Branch): Verification | undefined {
  const known = findBase(decision.state, branch);
  if (!known) startJob(decision, { type: 'Verify', purpose: { kind: 'base', ...branch } });
  return known;
}

/** Has a task's base verified before any agent is paid to build on it. */
export function baseIsKnown(decision: ProjectDecision, { repo, targets, checks }: Route): boolean {
  return !checks || knownBase(decision, { repo: repo.name, branch: targets[0] }) !== undefined;
}

/** With no task left to build on it, a base is nobody's concern. */
export function dropNeedlessChecks(decision: ProjectDecision): void {
  const checks = pendingJobs(decision.state).filter(({ purpose }) => purpose.kind === 'base');
  if (checks.length === 0 || !allTasks(decision.state).every(isOver)) return;
  for (const { purpose } of checks) cancelJob(decision, purpose);
}

export function baseOrder(state: ProjectState, { repo: name, branch }: Branch): JobOrder {
  const repo = sure(repoOf(state, name), 'repo');
  const starter = allTasks(state).find(({ spec }) => spec.repo === name && spec.branch === branch);
  const subject = { kind: 'base', branch, base: starter?.spec.base ?? repo.defaultBranch } as const;
  const checks = sure(checksOf(state, repo), 'checks');
  return { type: 'Verify', host: repo.host, input: { repo, subject, checks } };
}

export function takeBaseResult(decision: ProjectDecision, at: Branch, verification: Verification) {
  const { repo, branch } = at;
  decision.emit('BaseChecked', { repo, branch, verification });
  if (verification.outcome !== 'failed' || parkedOn(decision.state, at).length > 0) return;
  const text = paragraphs(
    `${code(branch)} of ${repo} already fails verify, without any task's work. Nothing lands on it but a change that makes it pass, and its failure costs no task an attempt.`,
    codeBlock(verification.output.slice(-1500)),
  );
  notify(decision, 'warning', text);
}

function doubt(decision: ProjectDecision, { repo, branch }: Branch): void {
  cancelJob(decision, { kind: 'base', repo, branch });
  if (findBase(decision.state, { repo, branch })) decision.emit('BaseDoubted', { repo, branch });
}

/** A verified change has landed, so what was red or empty may not be now. */
export function doubtRedBase(decision: ProjectDecision, branch: Branch): void {
  const outcome = findBase(decision.state, branch)?.outcome;
  if (outcome === 'failed' || outcome === 'empty') doubt(decision, branch);
  else if (!outcome && parkedOn(decision.state, branch).length > 0) doubt(decision, branch);
}

export function park(decision: ProjectDecision, task: string, evidence: string): void {
  decision.emit('WorkParked', { task, evidence });
  doubt(decision, baseOf(decision.state, taskOf(decision.state, task)));
}

function parkedOn(state: ProjectState, branch: Branch): Task[] {
  return allTasks(state).filter(
    (task) =>
      task.phase === 'active' &&
      task.progress.parked !== undefined &&
      routeOf(state, task) &&
      isBranch(branch)(baseOf(state, task)),
  );
}

export function advanceParked(decision: ProjectDecision, task: Task): void {
  const { id } = task.spec;
  const checked = routeOf(decision.state, task)?.checks;
  const outcome = checked ? knownBase(decision, baseOf(decision.state, task))?.outcome : 'passed';
  if (outcome === undefined || outcome === 'failed') return;
  // With no code in the base, there is nothing but the work to blame.
  const text = task.progress.parked ?? '';
  if (outcome === 'empty')
    return sendBack(decision, id, { reason: 'verify_failed', text }, 'attempt');
  decision.emit('WorkUnparked', { task: id });
  if (task.counts.conflict < MAX_CONFLICTS) return;
  giveUp(decision, id, 'Its base keeps failing verify under it, and passing alone.');
}

/** Asks about a red base only when no work is left that might turn it green. */
export function askAboutRedBases(decision: ProjectDecision): void {
  const { state } = decision;
  const red = state.delivery.bases.filter(
    (base) => base.verification.outcome === 'failed' && parkedOn(state, base).length > 0,
  );
  withdrawQuestions(
    decision,
    ({ purpose }) => purpose.kind === 'red_base' && !red.some(isBranch(purpose)),
  );
  const busy = pendingJobs(state).some(({ purpose }) => ['task', 'base'].includes(purpose.kind));
  if (busy || state.paused || offeredChanges(state).some(({ change }) => change.task)) return;

  for (const { repo, branch, verification } of red) {
    const tasks = parkedOn(state, { repo, branch }).map(({ spec }) => spec.id);
    askOnce(decision, {
      type: 'choice',
      choices: ['retry', 'fix'],
      purpose: { kind: 'red_base', repo, branch },
      text: paragraphs(
        `${code(branch)} of ${repo} fails verify, and no task has mended it. Waiting to land: ${some(tasks)}.`,
        codeBlock(verification.output.slice(-1500)),
        `Answer "retry" once you have mended it, or "fix" to have the agent of ${tasks[0]} do so.`,
      ),
    });
  }
}

export function answerRedBase(decision: ProjectDecision, branch: Branch, answer: Reading): void {
  const [task] = parkedOn(decision.state, branch);
  const base = findBase(decision.state, branch);
  if (answer.choice === 'retry' || !task) return doubt(decision, branch);
  const text = paragraphs(
    `${branch.branch} fails verify even without your work. The owner asks you to mend that too.`,
    answer.detail,
    task.progress.parked,
  );
  sendBack(decision, task.spec.id, { reason: 'verify_failed', text }, 'nothing', base?.commit);
}
