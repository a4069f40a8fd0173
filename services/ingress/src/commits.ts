import { type CommitView, routes } from '@bloom/contracts';
import { landingViews, repoOf } from '@bloom/domain';
import { ANY_HOST, type EventLog } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { askAt, projectNow } from './panes/sites.ts';

/** This many of the longest messages fit in one answer from a host. */
const PER_PAGE = 40;

/**
 * The log knows only the message that Bloom asked for, which a repo's convention, its hooks or
 * GitHub may have changed, so git is asked. The caller has checked that the project may be read.
 */
export async function listCommits(log: EventLog, project: string, query: unknown) {
  const from = routes.listCommits.query.parse(query).cursor;
  const { state } = await projectNow(log, project);
  if (state.createdAt === null) throw new HttpProblem(404, `There is no project ${project}.`);
  const all = landingViews(state);
  const landings = all.slice(from, from + PER_PAGE);

  const messages = new Map<string, string>();
  for (const name of new Set(landings.map(({ repo }) => repo))) {
    const repo = repoOf(state, name);
    if (!repo) continue;
    const commits = landings.flatMap((landing) => (landing.repo === name ? landing.commit : []));
    const host = repo.shared ? ANY_HOST : repo.host;
    const found = await askAt(log, host, 'ReadMessages', { project, repo, commits });
    for (const { commit, message } of found) messages.set(commit, message);
  }
  const items = landings.map(({ repo, commit }): CommitView => ({
    repo,
    commit,
    message: messages.get(commit) ?? null,
  }));
  return { items, next: from + PER_PAGE < all.length ? String(from + PER_PAGE) : null };
}
