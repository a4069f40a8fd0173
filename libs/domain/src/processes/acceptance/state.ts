import type { ChecksRun, EarlierRequirement, Requirement, Start } from '@bloom/contracts';
import { evolveBy, sure, update } from '../../kernel/recorder.ts';
import { featureOf, mainRepo, workBranch } from '../../records/project/state.ts';
import { undoneBy } from '../../work/history/reverts.ts';
import { findTask, isDelivery, taskOf } from '../../work/tasks/state.ts';
import type { WithDecisions } from '../decisions/state.ts';
import { actionOf, REPORT, TEST_PRODUCT } from '../runs/runs.ts';
import { isSound, type KeptCheck, provesNothing, withLastRun } from './verdicts.ts';

/** All that is known of whether one requirement is met. */
export interface Proof {
  /** The requirement's id or, for one of an earlier project, `<project>/<id>`. */
  key: string;
  requirement: Requirement;
  earlier?: Pick<EarlierRequirement, 'project' | 'projectName' | 'since'>;
  checks: KeptCheck[];
  /** Why it is not checked. */
  skipped?: string;
  /** The tester has finished a turn on it, or has failed this often. */
  tested: boolean;
  failedTurns: number;
  /** A check that proved nothing has gone back to the tester. That happens once. */
  retried: boolean;
  /** How often the Product Owner has judged its failure, since the owner last let that go on. */
  rounds: number;
  findings: string[];
  fixes: string[];
  /** Why the Product Owner leaves its failure to the owner. */
  doubt?: string;
  /** What the owner said of its failure. It holds until the requirement passes. */
  decided?: { choice: 'mend' | 'accept' | 'retire'; advice: string };
  /** Of an earlier project's: the checks that the owner retired from here. */
  retired?: string[];
  /** `Acceptance.ended` when the last task for it ended. */
  changedAt: number;
  /** A task for it that a person cancelled or reverted. Bloom does not redo that unasked. */
  undone?: string;
}

export interface Acceptance {
  start?: Start;
  proofs: Proof[];
  /** How many tasks have ended, and how often else a feature's branch has moved. A run of the checks is out of date once this has risen. */
  ended: number;
  /** `ended` when the lifecycle last left its testing, or set out for it again. */
  passedAt?: number;
  /** The requirements that the tester has in hand. */
  testing: string[];
  /** A person has asked for a run that has not begun. */
  requested: boolean;
  /** The run that was last asked for. */
  run: { asOf: number; requested: boolean };
  last?: { branch?: string; commit?: string; problem?: string };
  /** `ended` when the owner said to go on without a run that kept failing. */
  skippedAt?: number;
  earlier?: { count: number; asOf: number };
  /** Why the tester's last turn did not finish. */
  testerProblem?: string;
  howToTry: string;
  caveats: string[];
}

export interface WithAcceptance extends WithDecisions {
  acceptance: Acceptance;
}

export const noAcceptance = (): Acceptance => ({
  proofs: [],
  ended: 0,
  testing: [],
  requested: false,
  run: { asOf: 0, requested: false },
  howToTry: '',
  caveats: [],
});

const FINDINGS_KEPT = 10;

const newProof = (key: string, requirement: Requirement): Proof => ({
  ...{ key, requirement, checks: [], tested: false, failedTurns: 0, retried: false },
  ...{ rounds: 0, findings: [], fixes: [], changedAt: 0 },
});

export const findProof = ({ proofs }: Acceptance, key: string) =>
  proofs.find((proof) => proof.key === key);

export const ownProofs = ({ proofs }: Acceptance) => proofs.filter(({ earlier }) => !earlier);

export const isReworded = (a: Requirement, b: Requirement) =>
  a.text.trim().split(/\s+/).join() !== b.text.trim().split(/\s+/).join();

/** Gives the proofs that the task bears on. */
function endTask(acceptance: Acceptance, task: string, before: WithAcceptance): Proof[] {
  const served = findTask(before, task)?.spec.requirements ?? [];
  const proofs = acceptance.proofs.filter(
    ({ key, fixes }) => served.includes(key) || fixes.includes(task),
  );
  acceptance.ended++;
  for (const proof of proofs) {
    proof.changedAt = acceptance.ended;
    if (proof.undone === task) delete proof.undone;
  }
  return proofs;
}

function noteEarlier(
  acceptance: Acceptance,
  commit: string,
  { failed, passed = [] }: NonNullable<ChecksRun['earlier']>,
): void {
  const { asOf } = acceptance.run;
  // One that passes again keeps its count of rounds, so two fixes cannot undo each other for ever.
  for (const proof of acceptance.proofs.filter(({ earlier }) => earlier))
    proof.checks = proof.checks.flatMap(({ now, ...check }) =>
      now?.commit === commit && passed.includes(check.id)
        ? { ...check, asOf, now: withLastRun(now, { ...now, outcome: 'passed' }) }
        : [],
    );
  for (const { requirement, checks, ...earlier } of failed) {
    const key = `${earlier.project}/${requirement.id}`;
    if (!findProof(acceptance, key)) acceptance.proofs.push(newProof(key, requirement));
    const proof = sure(findProof(acceptance, key), key);
    update(proof, { requirement, earlier });
    proof.checks.push(...checks.map((check) => ({ ...check, asOf, since: earlier.since })));
    // To retire one check says nothing of another that fails later.
    const isNews = checks.some(({ id }) => !proof.retired?.includes(id));
    if (isNews && proof.decided?.choice === 'retire') delete proof.decided;
  }
}

export const evolveAcceptance = evolveBy<Acceptance, WithAcceptance>({
  // The project began where its first change landed, or else where its first task started.
  ChangeLanded({ change, commit }, acceptance, { before }) {
    acceptance.start ??= { commit, parent: true };
    const { task, repo, target } = before.delivery.changes[change]?.change ?? {};
    if (task === undefined && target && target === featureOf(before, repo?.name)?.branch)
      acceptance.ended++;
  },
  FeatureMoved: (_, { ended }) => ({ ended: ended + 1 }),
  NodeFinished({ run, node }, acceptance, { before }) {
    const action = !run && actionOf(before.runs.lifecycle?.graph.nodes[node]);
    const isAgain = action === REPORT && acceptance.passedAt !== undefined;
    if (action === TEST_PRODUCT || isAgain) acceptance.passedAt = acceptance.ended;
  },
  PullRequestEnded: ({ commit }, { start }) =>
    !start && !!commit && { start: { commit, parent: true } },
  WorkspaceCut({ task, workspace }, acceptance) {
    if (task !== undefined) acceptance.start ??= { commit: workspace.base, parent: false };
  },
  PrdApproved({ prd }, acceptance) {
    const isKept = (key: string) =>
      prd.requirements.some((now) => {
        const old = now.id === key && findProof(acceptance, key);
        return old && !isReworded(old.requirement, now);
      });
    const own = prd.requirements.map((requirement) => ({
      ...newProof(requirement.id, requirement),
      ...(isKept(requirement.id) && { ...findProof(acceptance, requirement.id), requirement }),
    }));
    const earlier = acceptance.proofs.filter((proof) => proof.earlier);
    return { proofs: [...own, ...earlier], testing: acceptance.testing.filter(isKept) };
  },
  RunResumed({ run }, acceptance) {
    if (run) return;
    for (const proof of acceptance.proofs) if (!proof.decided) proof.rounds = 0;
    acceptance.passedAt &&= acceptance.ended;
  },
  TaskDone({ task: id, how }, acceptance, { before }) {
    const task = taskOf(before, id);
    // Bloom lands only the tree that was checked. A person may merge it with anything.
    if (isDelivery(task) && how !== 'merged_by_person') return;
    endTask(acceptance, id, before);
    for (const { spec } of undoneBy(before, task))
      for (const proof of endTask(acceptance, spec.id, before)) proof.undone = spec.id;
    // Nothing is run for a project that was taken out whole, and what passed is no longer so.
    if (task.reverts && !task.reverts.task)
      for (const check of acceptance.proofs.flatMap(({ checks }) => checks)) delete check.now;
  },
  TaskCancelled({ task, retired }, acceptance, { before }) {
    if (isDelivery(taskOf(before, task))) return;
    for (const proof of endTask(acceptance, task, before)) if (!retired) proof.undone = task;
  },

  TestingBegan({ requirements }, acceptance) {
    for (const proof of acceptance.proofs.filter(({ key }) => requirements.includes(key))) {
      const unsound = proof.checks.filter(provesNothing);
      proof.retried ||= unsound.some(({ wrong, sentBack }) => !wrong && !sentBack);
      for (const check of unsound) check.sentBack = true;
    }
    return { testing: requirements };
  },
  TestingEnded({ problem, howToTry, caveats }, acceptance) {
    for (const proof of acceptance.proofs.filter(({ key }) => acceptance.testing.includes(key))) {
      if (problem === undefined || proof.checks.length > 0) proof.tested = true;
      else proof.failedTurns++;
    }
    return {
      testing: [],
      testerProblem: problem,
      howToTry: howToTry || acceptance.howToTry,
      caveats: [...new Set([...acceptance.caveats, ...caveats])].slice(-FINDINGS_KEPT),
    };
  },
  CheckAdded({ requirement, check }, acceptance) {
    const proof = findProof(acceptance, requirement);
    if (!proof) return;
    // What the tester hands in takes the place of all that it was given back.
    const kept = proof.checks.filter(({ name, sentBack }) => name !== check.name && !sentBack);
    proof.checks = [...kept, { ...check, asOf: 0 }];
    if (check.byOwner) delete proof.skipped;
  },
  RequirementSkipped: ({ requirement, why }, acceptance) =>
    update(findProof(acceptance, requirement), { skipped: why }),
  ChecksRetired({ requirement, checks: retired }, acceptance) {
    const proof = findProof(acceptance, requirement);
    const checks = proof?.checks.filter(({ id }) => retired && !retired.includes(id)) ?? [];
    update(proof, { checks, doubt: undefined, decided: undefined });
    if (checks.length > 0) return;
    return { testing: acceptance.testing.filter((key) => key !== requirement) };
  },

  ChecksRequested: () => ({ requested: true }),
  JobRequested: ({ type }, { ended, requested, run }) =>
    type === 'RunChecks' && {
      run: { asOf: ended, requested: requested || run.requested },
      requested: false,
    },
  ChecksRan({ commit, runs, notCompared, earlier }, acceptance, { time, before: state }) {
    const { asOf } = acceptance.run;
    for (const check of ownProofs(acceptance).flatMap(({ checks }) => checks)) {
      const { now, before = check.before } = runs.find((run) => run.check === check.id) ?? {};
      if (!now) continue;
      update(check, {
        now: withLastRun(check.now, now),
        before,
        asOf,
        notCompared: before ? undefined : notCompared,
      });
      if (now.outcome === 'failed') check.failedOn = now.commit;
      if (isSound(check) && now.outcome === 'passed') check.since ??= time;
    }
    if (earlier) {
      noteEarlier(acceptance, commit, earlier);
      acceptance.earlier = { count: earlier.count, asOf };
    }
    for (const proof of acceptance.proofs) {
      const passes = proof.checks.every(({ now }) => now?.outcome === 'passed');
      if (passes) update(proof, { doubt: undefined, decided: undefined });
    }
    const repo = mainRepo(state);
    return {
      last: { branch: repo && workBranch(state, repo), commit },
      run: { asOf, requested: false },
      skippedAt: undefined,
    };
  },
  ChecksNotRun({ why, skipped }, { run: { asOf }, last, proofs, ended }) {
    // A pass from before the last task says nothing of the code as it is now.
    const outdated = proofs.flatMap(({ checks }) =>
      checks.filter((it) => isSound(it) && it.asOf < ended),
    );
    if (skipped) for (const check of outdated) delete check.now;
    const skippedAt = skipped ? ended : undefined;
    return { last: { ...last, problem: why }, run: { asOf, requested: false }, skippedAt };
  },

  FailuresJudged({ findings }, { proofs }) {
    for (const proof of proofs) {
      const about = findings.filter(({ checks }) =>
        proof.checks.some(({ id }) => checks.includes(id)),
      );
      if (about.length > 0) proof.rounds++;
      for (const { checks, fault, reason, task } of about) {
        const outcome = task
          ? `Fixed by ${task}`
          : fault === 'check'
            ? 'Wrong check'
            : 'Left to the owner';
        proof.findings = [...proof.findings, `${outcome}: ${reason}`].slice(-FINDINGS_KEPT);
        if (task) proof.fixes.push(task);
        if (fault === 'owner') proof.doubt = reason;
        if (fault !== 'check') continue;
        for (const check of proof.checks) if (checks.includes(check.id)) check.wrong = reason;
      }
    }
  },
  FailureDecided({ requirement, choice, advice = '' }, acceptance) {
    const decided = { choice, advice };
    const proof = findProof(acceptance, requirement);
    if (choice === 'retire' && proof?.earlier) proof.retired = proof.checks.map(({ id }) => id);
    update(proof, {
      decided,
      rounds: 0,
      doubt: undefined,
      undone: undefined,
    });
  },
});
