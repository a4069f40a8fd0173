// When Bloom runs the checks, and which.
import { Check, type EarlierRequirement } from '@bloom/contracts';
import { clearFailures, jobFor, resultOf } from '../../kernel/jobs.ts';
import type { JobRules, Next } from '../../kernel/process.ts';
import { type Recorder, refuse, type Verdict } from '../../kernel/recorder.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { rememberedAs } from '../../records/memory/memory.ts';
import { featureOf, mainRepo, mainTarget } from '../../records/project/state.ts';
import { askAboutFailure, startOver } from '../../records/questions/questions.ts';
import { isWorkOver } from '../../work/tasks/state.ts';
import { waitingOn } from '../../work/tasks/waiting.ts';
import { changedAt, isAtTesting, isInHand, isPlanBuilt, openFix, testedCode } from './scope.ts';
import { ownProofs, type Proof, type WithAcceptance } from './state.ts';
import { wantedOfTester } from './tester.ts';
import { isStanding, type KeptCheck, runsAgain, statusOf } from './verdicts.ts';

export const CHECKS = { kind: 'checks' } as const;

export const isRequested = ({ acceptance }: WithAcceptance) =>
  acceptance.requested || acceptance.run.requested;

/** Those that a run would take now. */
function runnable(state: WithAcceptance, proof: Proof): KeptCheck[] {
  const isDue = isInHand(state, proof) || !state.runs.lifecycle?.node || isRequested(state);
  const isBeingWritten =
    jobFor(state, { kind: 'tester' }) && state.acceptance.testing.includes(proof.key);
  return proof.checks.filter((check) => {
    if (!check.now) return isDue && !isBeingWritten;
    return runsAgain(check);
  });
}

/** It has a check that has yet to run, or that last ran before work that bears on it. */
export function awaitsRun(state: WithAcceptance, proof: Proof): boolean {
  const since = isInHand(state, proof) && !openFix(state, proof) ? changedAt(state, proof) : 0;
  return runnable(state, proof).some(({ now, asOf }) => !now || asOf < since);
}

const runsEarlier = (state: WithAcceptance) => isAtTesting(state) && isPlanBuilt(state);

function isRunNeeded(state: WithAcceptance): boolean {
  const { proofs, earlier, ended, skippedAt } = state.acceptance;
  if (skippedAt === ended) return false;
  const isEarlierDue = runsEarlier(state) && isWorkOver(state) && earlier?.asOf !== ended;
  return (
    proofs.some((proof) => (!proof.earlier || runsEarlier(state)) && awaitsRun(state, proof)) ||
    (isEarlierDue && wantedOfTester(state).length === 0)
  );
}

export function nextRun(state: WithAcceptance): Next<WithAcceptance> {
  const isWanted =
    jobFor(state, CHECKS) ?? (isRequested(state) || (!state.paused && isRunNeeded(state)));
  if (isWanted) return waitingOn(state, { type: 'RunChecks', purpose: CHECKS });
}

export const checksJob: JobRules<WithAcceptance, typeof CHECKS> = {
  order(state) {
    const checks = ownProofs(state.acceptance).flatMap((proof) =>
      runnable(state, proof).map((check) => ({
        ...Check.parse(check),
        requirement: proof.key,
        isNew: !check.before,
      })),
    );
    const code = testedCode(state);
    const known = rememberedAs(state, code.repo.name);
    const earlier =
      known && runsEarlier(state)
        ? { owner: state.owner, repo: known.repo, target: mainTarget(code.repo) }
        : undefined;
    return { type: 'RunChecks', input: { ...code, checks, earlier } };
  },
  result(recorder, _, job) {
    const before = ownProofs(recorder.state.acceptance).map(statusOf);
    recorder.emit('ChecksRan', resultOf(job, 'RunChecks'));
    const news = ownProofs(recorder.state.acceptance).flatMap((proof, at) =>
      statusOf(proof) === before[at] ? [] : `${proof.key} is ${statusOf(proof)}`,
    );
    if (news.length > 0) notify(recorder, 'progress', `Ran the checks: ${news.join(', ')}.`);
  },
  failure(recorder, purpose, { why }) {
    if (!isRequested(recorder.state))
      return askAboutFailure(recorder, purpose, why, ['retry', 'skip']);
    clearFailures(recorder, purpose);
    recorder.emit('ChecksNotRun', { why, skipped: false });
  },
  urgent: isRequested,
  skip: (recorder) =>
    recorder.emit('ChecksNotRun', {
      why: 'They could not be run, and the owner said to go on.',
      skipped: true,
    }),
};

export function requestChecks(recorder: Recorder<WithAcceptance>): Verdict {
  const { state } = recorder;
  if (!mainRepo(state) || !state.plan.prd)
    return refuse('conflict', `${state.name} has no approved PRD, and so no requirement to check.`);
  if (state.history.withdrawal)
    return refuse('conflict', `${state.name} was reverted, so its checks are no longer run.`);
  // One that is waiting to be tried again would keep the person waiting too.
  if (jobFor(state, CHECKS)?.notBefore ?? !jobFor(state, CHECKS)) startOver(recorder, CHECKS);
  if (!state.acceptance.requested) recorder.emit('ChecksRequested', {});
}

/** What a later project, whose changes land on `branch`, must keep true of this one. */
export function standingRequirements(state: WithAcceptance, branch: string): EarlierRequirement[] {
  const repo = mainRepo(state);
  if (!repo || mainTarget(repo) !== branch || state.history.withdrawal) return [];
  // What has passed only on a feature's branch is not yet so on the target.
  const unlanded = featureOf(state, repo.name)?.beganAt;
  const holdsThere = (since: string | undefined) => since && (!unlanded || since < unlanded);
  return ownProofs(state.acceptance).flatMap(({ requirement, checks: all }) => {
    const guards = all.filter((check) => isStanding(check) && holdsThere(check.since));
    const [since] = guards.flatMap((check) => check.since ?? []).sort();
    const checks = guards.map((check) => Check.parse(check));
    return since ? { project: state.id, projectName: state.name, requirement, since, checks } : [];
  });
}
