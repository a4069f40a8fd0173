import { type Checks, type JobOrder, Plan, type Repo } from '@bloom/contracts';
import { cancelJob, clearFailures, pendingJobs, sure } from '../../kernel/jobs.ts';
import { type Branch, isBranch, offeredChanges } from '../delivery/state.ts';
import { withdrawQuestions } from '../questions/asking.ts';
import { startJob } from '../starting.ts';
import { mainRepo, mainTarget, type ProjectRecorder, type ProjectState, repoOf } from '../state.ts';
import { routeOf } from '../tasks/route.ts';
import { allTasks, findTask, isOver, type Task } from '../tasks/state.ts';
import { findBase } from './state.ts';

// The preflight: `setup` and `verify` on a branch as it stands, before money goes on agents.

/** The branch that a task is to land on next. */
export function baseOf(state: ProjectState, task: Task): Branch {
  const { repo, targets } = sure(routeOf(state, task), 'route');
  return { repo: repo.name, branch: targets[task.progress.landed.length] ?? targets[0] };
}

/** The branch that the Product Owner plans for. */
export function mainBase(state: ProjectState): Branch | undefined {
  const repo = mainRepo(state);
  return repo && { repo: repo.name, branch: mainTarget(repo) };
}

/** The task that is still at work on making a branch pass, if there is one. */
export function fixOf(state: ProjectState, at: Branch): Task | undefined {
  const task = findTask(state, findBase(state, at).fix ?? '');
  return task && !isOver(task) ? task : undefined;
}

/** Where a branch that does not exist yet will start. */
export function originOf(state: ProjectState, repo: Repo, branch: string): string {
  const starter = allTasks(state).find(
    ({ spec }) => spec.repo === repo.name && (spec.branch ?? spec.mergeInto) === branch,
  );
  return starter?.spec.base ?? repo.defaultBranch;
}

/** Until a plan is approved, the commands that it proposes fill in for those that the repo lacks. */
function commandsOf(state: ProjectState, repo: Repo): Checks | null {
  const proposed = state.plan.approved ? undefined : Plan.safeParse(state.run?.channels.plan).data;
  const [setup, verify = ''] = [repo.setup ?? proposed?.setup, repo.verify ?? proposed?.verify];
  const { verifyRetries: retries, verifyTimeoutMinutes: timeoutMinutes } = state.settings;
  return setup || verify ? { setup, verify, retries, timeoutMinutes } : null;
}

/** How a branch fared, asking for that to be found out if it is unknown. With no commands, it passes. */
export function preflight(recorder: ProjectRecorder, { repo, branch }: Branch) {
  const { state } = recorder;
  const known = findBase(state, { repo, branch }).verification?.outcome;
  if (known) return known;
  if (!commandsOf(state, sure(repoOf(state, repo), 'repo'))) return 'passed';
  if (awaitsUncheckedDocument(state, { repo, branch })) return;
  startJob(recorder, { type: 'Verify', purpose: { kind: 'base', repo, branch } });
}

/** A PRD is offered before a plan has proposed any command, and may be what makes the branch fail. */
export const awaitsUncheckedDocument = (state: ProjectState, at: Branch) =>
  offeredChanges(state).some(
    ({ change: { content, checks, repo, target }, returned, waitingFor }) =>
      content.kind === 'document' &&
      !(checks ?? waitingFor ?? returned) &&
      isBranch(at)({ repo: repo.name, branch: target }),
  );

export function baseOrder(state: ProjectState, { repo: name, branch }: Branch): JobOrder {
  const repo = sure(repoOf(state, name), 'repo');
  const subject = { kind: 'base', branch, base: originOf(state, repo, branch) } as const;
  const checks = sure(commandsOf(state, repo), 'checks');
  return { type: 'Verify', host: repo.host, input: { repo, subject, checks } };
}

/** Forgets how a branch fared, and what was asked about that. It is verified again when needed. */
export function doubtBase(recorder: ProjectRecorder, { repo, branch }: Branch): void {
  const job = { kind: 'base', repo, branch } as const;
  cancelJob(recorder, job);
  clearFailures(recorder, job);
  withdrawQuestions(recorder, ({ purpose }) => {
    const about = purpose.kind === 'trouble' ? purpose.job : purpose;
    const isOfChecks =
      about.kind === 'base' || about.kind === 'red_base' || about.kind === 'base_command';
    return isOfChecks && about.repo === repo && about.branch === branch;
  });
  if (findBase(recorder.state, job).verification) recorder.emit('BaseDoubted', { repo, branch });
}

/** A verified change has landed, so what was red or empty may not be now. */
export function noteBaseMoved(recorder: ProjectRecorder, branch: Branch): void {
  const outcome = findBase(recorder.state, branch).verification?.outcome;
  if (outcome !== 'passed' && outcome !== 'flaky') doubtBase(recorder, branch);
}

/** With no plan to approve and no task to build, a base is nobody's concern. */
export function dropNeedlessChecks(recorder: ProjectRecorder): void {
  const { state } = recorder;
  const isPlanning = state.run?.node && !state.plan.approved;
  if (isPlanning || !allTasks(state).every(isOver)) return;
  for (const { purpose } of pendingJobs(state)) {
    if (purpose.kind === 'base' || purpose.kind === 'upstream') cancelJob(recorder, purpose);
  }
  withdrawQuestions(recorder, ({ purpose }) =>
    ['red_base', 'base_command', 'behind'].includes(purpose.kind),
  );
}
