import type { CommitView } from '@bloom/contracts';
import { landingViews, repoOf } from '@bloom/domain';
import type { EventLog } from '@bloom/event-log';
import { askAt, existingProject, hostOfRepo } from './panes/sites.ts';

/** This many of the longest messages fit in one answer from a host. */
const PER_PAGE = 40;

/**
 * The log knows only the message that Bloom asked for, which a repo's convention, its hooks or
 * GitHub may have changed, so git is asked. The caller has checked that the project may be read.
 */
export async function listCommits(log: EventLog, project: string, from: number) {
  const state = await existingProject(log, project);
  const all = landingViews(state);
  const landings = all.slice(from, from + PER_PAGE);

  const messages = new Map<string, string>();
  for (const name of new Set(landings.map(({ repo }) => repo))) {
    const repo = repoOf(state, name);
    if (!repo) continue;
    const commits = landings.flatMap((landing) => (landing.repo === name ? landing.commit : []));
    const found = await askAt(log, hostOfRepo(repo), 'ReadMessages', { project, repo, commits });
    for (const { commit, message } of found) messages.set(commit, message);
  }
  const items = landings.map(({ repo, commit }): CommitView => ({
    repo,
    commit,
    message: messages.get(commit) ?? null,
  }));
  return { items, next: from + PER_PAGE < all.length ? String(from + PER_PAGE) : null };
}
