import type { Hold, JobType } from '@bloom/contracts';
import { pendingJobs } from '../../kernel/jobs.ts';
import type { Asking } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { clockTime } from '../../kernel/wording.ts';
import { isOperators } from '../project/members.ts';
import { overBudget } from './limits.ts';
import type { Records } from './state.ts';

/** What a pause ends. Git's short steps finish, and the owner can still talk and draft. */
const PAUSABLE = new Set<JobType>([
  'Clarify',
  'WritePrd',
  'WritePlan',
  'DrawStudies',
  'ReviewChange',
  'ReviewAsSpecialist',
  'ReviewMilestone',
  'TrackProgress',
  'RunSetup',
  'RunTurn',
  'Verify',
]);

export interface Obstacle {
  kind: 'paused' | 'budget' | Hold['kind'];
  wait: string;
  /** What to ask the owner, where they can clear it. */
  ask?: Asking;
}

/** Why a job may not run now, as a step that waits. `provider` is set for a job that spends money. */
export function obstacleTo(state: Records, type: JobType, provider?: string): Obstacle | undefined {
  if (state.paused && PAUSABLE.has(type)) {
    const command = state.planFile ? 'bloom run' : `bloom resume ${state.id}`;
    return { kind: 'paused', wait: `The project is paused; \`${command}\` sets it going.` };
  }
  if (provider === undefined) return;

  const over = overBudget(state);
  if (over) {
    const wait = `The project has used ${over.text}.`;
    const text = `${wait} Work has stopped. What is the new budget, in ${over.unit}?`;
    return { kind: 'budget', wait, ask: { type: 'open', text, purpose: { kind: 'budget' } } };
  }
  const holds = state.budget.holds.filter((hold) => (hold.provider ?? provider) === provider);
  const hold = holds.find(({ kind }) => kind !== 'limit') ?? holds[0];
  return hold && heldBy(state, hold, provider);
}

export function heldBy(state: Records, { kind, message, until }: Hold, provider: string): Obstacle {
  const time = until && clockTime(until, state.settings.timezone);
  switch (kind) {
    case 'limit':
      return { kind, wait: `${provider} is at its limit until ${time}. ${message}` };
    case 'daily_budget': {
      const wait = `${message} Work goes on at ${time}.`;
      const text = `${wait} To go on now, answer with a higher budget for today, in dollars.`;
      if (!isOperators(state)) return { kind, wait };
      return { kind, wait, ask: { type: 'open', text, purpose: { kind } } };
    }
    case 'credential': {
      const wait = `${provider} refused Bloom's credentials. ${message}`;
      const text = `${wait}\n\nIts work has stopped. Answer "retry" once that is mended.`;
      const purpose = { kind, provider };
      return { kind, wait, ask: { type: 'choice', choices: ['retry'], text, purpose } };
    }
  }
}

/**
 * A pause ends what is running, and a spent budget ends turns midway. A single model call is left
 * to finish, since it is paid for either way. So is a turn under a limit, which it may not share.
 */
export function stopHeldJobs(recorder: Recorder<Records>): void {
  for (const { job, type, provider } of pendingJobs(recorder.state)) {
    const kind = obstacleTo(recorder.state, type, provider)?.kind;
    const stops = kind === 'paused' || (kind && kind !== 'limit' && type === 'RunTurn');
    if (stops) recorder.emit('JobCancelled', { job });
  }
}
