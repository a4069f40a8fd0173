import { aggregates } from '@bloom/contracts';
import {
  earlierCosts,
  findMemory,
  type MemoryState,
  plannedRepo,
  type ProjectState,
  rules,
} from '@bloom/domain';
import { Aggregates, type EventLog, type JobContext } from '@bloom/event-log';

/** Enough for a forecast, and few enough to read before each plan. */
const PROJECTS_COSTED = 30;

const stateOf = async <State>(log: EventLog, aggregate: string) =>
  (await new Aggregates(log, rules).get(aggregate)).state as State;

/** The owner's other projects on a repo, the oldest first. The repo's memory knows which they are. */
export async function otherProjects(
  log: EventLog,
  job: JobContext,
  { owner, repo, most = Infinity }: { owner: string; repo: string; most?: number },
): Promise<ProjectState[]> {
  const memory = findMemory(await stateOf<MemoryState>(log, aggregates.memory(owner)), repo);
  const others = (memory?.projects ?? [])
    .map(aggregates.project)
    .filter((it) => it !== job.aggregate);
  const states = [];
  for (const other of others.slice(-most)) states.push(await stateOf<ProjectState>(log, other));
  return states;
}

/** Tells a project that is about to be shown a plan what tasks have cost in its repo. */
export async function reportEarlierCosts(log: EventLog, job: JobContext): Promise<void> {
  const state = await stateOf<ProjectState>(log, job.aggregate);
  const repo = plannedRepo(state);
  if (!repo) return;
  const others = await otherProjects(log, job, { owner: state.owner, repo, most: PROJECTS_COSTED });
  const data = earlierCosts(state, others);
  if (data) await job.report('earlier-costs', { type: 'ReportEarlierCosts', data });
}
