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
  /** When it first showed its requirement to be met. From then on it guards that. */
  since?: string;
  /** `Acceptance.ended` when its last run was asked for. */
  asOf: number;
}

export function verdictOf({ before, now, stays, wrong }: KeptCheck): CheckVerdict {
  if (wrong !== undefined) return 'wrong';
  if (!now) return 'not_run';
  if (now.outcome === 'failed') return 'fails';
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

/** It guards its requirement, in later projects too. */
export const isStanding = ({ since, wrong }: KeptCheck) =>
  since !== undefined && wrong === undefined;

/** Its runs show that the check itself is at fault. */
export const provesNothing = among('passed_before', 'failed_before', 'flaky', 'wrong');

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
  const sentences: Record<CheckVerdict, string> = {
    proves: `failed before the project (${before}), and passes now (${now}).`,
    holds: `passed before the project (${before}), and still does (${now}).`,
    fails: `fails now (${now})${check.before?.outcome === 'passed' ? `, and passed before the project (${before})` : ''}.`,
    passed_before: `passed before the project too (${before}), so it proves nothing.`,
    failed_before: `is for behaviour that stays, but failed before the project (${before}), so it proves nothing.`,
    flaky: `both passed and failed on one commit (${check.now?.outcome === 'flaky' ? now : before}), so it proves nothing.`,
    wrong: `was sent back as wrong. ${check.wrong}`,
    not_compared: `passes now (${now}), but could not be run on the code from before the project, so it proves nothing. ${check.notCompared ?? ''}`,
    not_run: 'has not been run yet.',
  };
  return sentences[verdictOf(check)].trim();
}
