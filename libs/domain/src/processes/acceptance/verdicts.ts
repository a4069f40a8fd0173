// What the runs of a check show, and what its checks say of a requirement. This is promise 11.
import type { Check, CheckRun, CheckVerdict, ProofStatus } from '@bloom/contracts';

export interface KeptCheck extends Check {
  before?: CheckRun;
  now?: CheckRun;
  /** Why it could not be run on the commit where the project began. */
  notCompared?: string;
  /** The Product Owner's reason for calling it wrong. */
  wrong?: string;
  /** The tester has been given it back. */
  sentBack?: boolean;
  /** When it first showed its requirement to be met. After that, a failure is the product's fault. */
  since?: string;
  /** The last commit on which it failed every time that it was tried. */
  failedOn?: string;
  /** `Acceptance.ended` when its last run was asked for. */
  asOf: number;
}

export function verdictOf({ before, now, stays, wrong, since, failedOn }: KeptCheck): CheckVerdict {
  if (wrong !== undefined) return 'wrong';
  if (!now) return 'not_run';
  if (now.outcome === 'failed') return 'fails';
  // If a check that always passed now passes only sometimes, the product has changed.
  if (now.outcome === 'flaky' && (since !== undefined || failedOn === now.commit)) return 'fails';
  if (now.outcome === 'flaky' || before?.outcome === 'flaky') return 'flaky';
  if (!before) return 'not_compared';
  if (before.outcome === 'failed') return stays ? 'failed_before' : 'proves';
  return stays ? 'holds' : 'passed_before';
}

const among =
  (...verdicts: CheckVerdict[]) =>
  (check: KeptCheck) =>
    verdicts.includes(verdictOf(check));

export const fails = among('fails');

/** It shows that its requirement is met. */
export const isSound = among('proves', 'holds');

/** Later projects must keep this check passing. */
export const isStanding = ({ since, wrong }: KeptCheck) =>
  since !== undefined && wrong === undefined;

/** Its runs show that the check itself is at fault. */
export const provesNothing = among('passed_before', 'failed_before', 'flaky', 'wrong');

export const runsAgain = (check: KeptCheck) =>
  check.byOwner || isStanding(check) || !provesNothing(check);

/** A pass after a failure on the same commit counts as an intermittent failure. */
export const withLastRun = (last: CheckRun | undefined, run: CheckRun): CheckRun =>
  run.outcome === 'passed' && last?.commit === run.commit && last.outcome !== 'passed'
    ? { ...last, outcome: 'flaky' }
    : run;

export function statusOf({
  checks,
  skipped,
}: {
  checks: KeptCheck[];
  skipped?: string;
}): ProofStatus {
  if (checks.some(fails)) return 'failed';
  // Until a new check has run, nobody knows whether all of them pass.
  if (checks.some(among('not_run'))) return 'unproven';
  if (checks.some(among('proves'))) return 'proven';
  const onlyStays = checks.every(({ stays }) => stays) && skipped === undefined;
  return onlyStays && checks.some(among('holds')) ? 'unchanged' : 'unproven';
}

/** The verdict as a sentence that follows the check's name. */
export function explain(check: KeptCheck): string {
  const [before, now] = [check.before, check.now].map((run) => run?.commit.slice(0, 8));
  const failure =
    check.now?.outcome === 'flaky'
      ? 'both passed and failed on one commit'
      : 'failed when last run';
  const advice = check.byOwner
    ? 'If it is for behaviour that must not change, add it again with `--stays`.'
    : '';
  const sentences: Record<CheckVerdict, string> = {
    proves: `failed before the project (${before}), and passed when last run (${now}).`,
    holds: `passed before the project (${before}), and when last run (${now}).`,
    fails: `${failure} (${now})${check.before?.outcome === 'passed' ? `, and passed before the project (${before})` : ''}.`,
    passed_before: `passed before the project too (${before}), so it proves nothing. ${advice}`,
    failed_before: `is for behaviour that stays, but failed before the project (${before}), so it proves nothing.`,
    flaky: `both passed and failed on one commit (${check.now?.outcome === 'flaky' ? now : before}), so it proves nothing.`,
    wrong: `was sent back as wrong. ${check.wrong}`,
    not_compared: `passed when last run (${now}), but could not be run on the code from before the project, so it proves nothing. ${check.notCompared ?? ''}`,
    not_run: 'has not been run yet.',
  };
  return sentences[verdictOf(check)].trim();
}
