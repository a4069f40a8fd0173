import type { Event, JobOrder } from '@bloom/contracts';
import { gitHubProbe } from './github/reconcile.ts';
import { mainTarget, type ProjectState, repoOf } from './state.ts';

/** What is looked at on each tick, and whenever there is a sign that it may have changed. */
export function probes(state: ProjectState): JobOrder[] {
  if (state.archived) return [];
  return state.repos.flatMap(({ source }): JobOrder[] => {
    const repo = repoOf(state, source.name);
    if (!repo) return [];
    const known = state.decisions.shelves.find((shelf) => shelf.repo === repo.name)?.digest ?? '';
    const input = { repo, branch: mainTarget(repo), known };
    const decisions = { type: 'ReadDecisions', host: repo.host, input } as const;
    return repo.github ? [gitHubProbe(state, repo), decisions] : [decisions];
  });
}

const UNSETTLING = new Set<Event['type']>([
  'AdopterNoted',
  'DocumentSeen',
  'ProjectResumed',
  'PullRequestLinked',
  'PullRequestSeen',
  'RemarksSeen',
  'WorkPublished',
  'WorkPushed',
]);

/** After these, a reading that was under way is out of date, or there is something new to read. */
export function callsForProbe({ type, data }: Event): boolean {
  if (type === 'ChangeLanded') return data.path !== undefined;
  if (type === 'ChangeReturned') return ['stale', 'updated', 'proposed'].includes(data.reason);
  return UNSETTLING.has(type);
}
