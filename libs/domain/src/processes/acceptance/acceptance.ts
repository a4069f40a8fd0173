// Proves each requirement: the tester writes checks, Bloom runs them, and a failure becomes a fix.
import { aggregates, testerOf } from '@bloom/contracts';
import { cancelJob } from '../../kernel/jobs.ts';
import { type Next, type Process, send } from '../../kernel/process.ts';
import { oneLine } from '../../kernel/wording.ts';
import { mainRepo } from '../../records/project/state.ts';
import { startOver, withdrawQuestions } from '../../records/questions/questions.ts';
import { isCatchingUp } from '../../work/tasks/features.ts';
import {
  answerFailed,
  answerRewording,
  FAILURES,
  failuresJob,
  isOpen,
  nextJudgement,
  nextOfFailure,
  requirementAskedAbout,
  retireChecks,
} from './failures.ts';
import { CHECKS, checksJob, isRequested, nextRun, requestChecks } from './running.ts';
import {
  evolveAcceptance,
  findProof,
  isReworded,
  ownProofs,
  type WithAcceptance,
} from './state.ts';
import { addCheck, nextOfTester, skipRequirement, TESTER, testerJob } from './tester.ts';

type Step = (state: WithAcceptance) => Next<WithAcceptance>;

/** These steps run side by side, so a fix can be built while the tester writes other checks. */
function stepsOf(state: WithAcceptance): Step[] {
  const { proofs } = state.acceptance;
  if (proofs.length === 0 || !mainRepo(state) || state.history.withdrawal) return [];
  if (isCatchingUp(state))
    return [() => ({ wait: 'Waiting for the feature to be brought up to date.' })];
  const failures = proofs.map(({ key }): Step => (now) => {
    const proof = findProof(now.acceptance, key);
    return proof && nextOfFailure(now, proof);
  });
  return [nextRun, nextJudgement, nextOfTester, ...failures];
}

/** What acceptance does next, or waits for. Undefined when it has nothing left to do. */
export function nextOfAcceptance(state: WithAcceptance): Next<WithAcceptance> {
  for (const step of stepsOf(state)) {
    const next = step(state);
    if (next) return next;
  }
}

export const acceptance = {
  prune(recorder) {
    const { state } = recorder;
    if (state.acceptance.proofs.length === 0) return;
    if (state.acceptance.testing.length === 0 || !testerOf(state.settings))
      startOver(recorder, TESTER);
    if (state.paused && !isRequested(state)) cancelJob(recorder, CHECKS);
    const { withdrawal } = state.history;
    if (withdrawal) for (const job of [TESTER, CHECKS, FAILURES]) startOver(recorder, job);
    withdrawQuestions(recorder, (open) => {
      const key = requirementAskedAbout(open);
      const proof = key === undefined ? undefined : findProof(state.acceptance, key);
      return key !== undefined && !(proof && isOpen(state, proof) && !withdrawal);
    });
  },
  items: stepsOf,
  next: (state, step) => step(state),
  jobs: { tester: testerJob, checks: checksJob, failures: failuresJob },
  answers: { failed: answerFailed, rewording: answerRewording },
  commands: {
    AddCheck: addCheck,
    SkipRequirement: skipRequirement,
    RetireChecks: retireChecks,
    RequestChecks: requestChecks,
  },
  on(recorder, { type, data }, before) {
    if (type !== 'PrdApproved') return;
    for (const { key, requirement, checks } of ownProofs(before.acceptance)) {
      const now = data.prd.requirements.find(({ id }) => id === key);
      if (checks.length > 0 && (!now || isReworded(requirement, now)))
        recorder.emit('ChecksRetired', { requirement: key });
    }
  },
  evolve: (state, ...at) => evolveAcceptance(state.acceptance, ...at),
  /** Only the project that a check was written for can retire it. */
  effects(state, { type, data }) {
    if (type !== 'FailureDecided' || data.choice !== 'retire') return;
    const {
      earlier,
      requirement,
      retired: checks = [],
    } = findProof(state.acceptance, data.requirement) ?? {};
    if (!earlier || !requirement) return;
    const why = `The owner retired its checks during the project ${oneLine(state.name)}.`;
    const project = aggregates.project(earlier.project);
    return send(project, 'RetireChecks', { requirement: requirement.id, checks, why });
  },
} satisfies Process<WithAcceptance, Step>;
