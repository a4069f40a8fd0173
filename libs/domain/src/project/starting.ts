import type { Hold, JobType } from '@bloom/contracts';
import { jobFor, type PendingJob, pendingJobs, requestJob } from '../kernel/jobs.ts';
import { clockTime } from '../kernel/wording.ts';
import { isOperators, overBudget } from './budget/rules.ts';
import { offeredChanges } from './delivery/state.ts';
import { askOnce } from './questions/asking.ts';
import type { ProjectRecorder, ProjectState } from './state.ts';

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
  text: string;
  /** What to ask the owner, who alone can clear it. */
  question?: Parameters<typeof askOnce>[1];
}

/** Why a job may not run now. `provider` is set for a job that spends money. */
export function obstacleTo(state: ProjectState, type: JobType, provider?: string): Obstacle | null {
  if (state.paused && PAUSABLE.has(type)) {
    const command = state.planFile ? 'bloom run' : `bloom resume ${state.id}`;
    return { kind: 'paused', text: `The project is paused; \`${command}\` sets it going.` };
  }
  if (provider === undefined) return null;

  const over = overBudget(state);
  if (over) {
    const text = `The project has used ${over.text}.`;
    const ask = `${text} Work has stopped. What is the new budget, in ${over.unit}?`;
    return {
      kind: 'budget',
      text,
      question: { type: 'open', text: ask, purpose: { kind: 'budget' } },
    };
  }
  const holds = state.budget.holds.filter((hold) => (hold.provider ?? provider) === provider);
  const hold = holds.find(({ kind }) => kind !== 'limit') ?? holds[0];
  return hold ? heldBy(hold, provider, state.settings.timezone) : null;
}

function heldBy({ kind, message, until }: Hold, provider: string, timezone: string): Obstacle {
  const time = until && clockTime(until, timezone);
  switch (kind) {
    case 'limit':
      return { kind, text: `${provider} is at its limit until ${time}. ${message}` };
    case 'daily_budget': {
      const text = `${message} Work goes on at ${time}.`;
      const ask = `${text} To go on now, answer with a higher budget for today, in dollars.`;
      return { kind, text, question: { type: 'open', text: ask, purpose: { kind } } };
    }
    case 'credential': {
      const text = `${provider} refused Bloom's credentials. ${message}`;
      const ask = `${text}\n\nIts work has stopped. Answer "retry" once that is mended.`;
      const purpose = { kind, provider };
      return { kind, text, question: { type: 'choice', choices: ['retry'], text: ask, purpose } };
    }
  }
}

/** Whether a job may run. Only when work is really held up is the owner asked to clear the way. */
export function mayStart(recorder: ProjectRecorder, type: JobType, provider?: string): boolean {
  const obstacle = obstacleTo(recorder.state, type, provider);
  const answerable = obstacle?.kind !== 'daily_budget' || isOperators(recorder.state);
  if (obstacle?.question && answerable) askOnce(recorder, obstacle.question);
  return !obstacle;
}

/** The one way that a project asks for a job. */
export function startJob(recorder: ProjectRecorder, request: Omit<PendingJob, 'job'>): void {
  if (jobFor(recorder.state, request.purpose)) return;
  if (mayStart(recorder, request.type, request.provider)) requestJob(recorder, request);
}

/**
 * A pause ends what is running, and a spent budget ends turns midway. A single model call is left
 * to finish, since it is paid for either way. So is a turn under a limit, which it may not share.
 */
export function stopHeldJobs(recorder: ProjectRecorder): void {
  for (const { job, type, provider } of pendingJobs(recorder.state)) {
    const kind = obstacleTo(recorder.state, type, provider)?.kind;
    const stops = kind === 'paused' || (kind && kind !== 'limit' && type === 'RunTurn');
    if (stops) recorder.emit('JobCancelled', { job });
  }
  // A pull request's merge is no short step: GitHub's merge queue may take hours over it.
  for (const { change, recalled } of recorder.state.paused ? offeredChanges(recorder.state) : []) {
    if (change.task !== undefined && change.pull !== undefined && !recalled)
      recorder.emit('ChangeRecalled', { change: change.id });
  }
}
