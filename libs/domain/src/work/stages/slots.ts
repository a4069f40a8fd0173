import type { JobType } from '@bloom/contracts';
import { pendingJobs } from '../../kernel/jobs.ts';
import { count } from '../../kernel/wording.ts';
import type { Work } from '../history/state.ts';
import { AGENT_STEPS } from '../tasks/engineer.ts';

/** Agents at work, or about to be. Verifying, review and waiting for a person take no slot. */
export function slotsTaken(state: Work): number {
  const taking: JobType[] = Object.values(AGENT_STEPS);
  return pendingJobs(state).filter(({ type }) => taking.includes(type)).length;
}

export const slotWait = ({ settings }: Work) => ({
  wait: `Waiting for a free agent: max_agents allows ${count(settings.maxAgents, 'task')} at once.`,
});
