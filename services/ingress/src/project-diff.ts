import type { ProjectDiff } from '@bloom/contracts';
import { featureOf, mainTarget, ownChanges, repoOf } from '@bloom/domain';
import { ANY_HOST, type EventLog } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { askAt, projectNow } from './panes/sites.ts';

/** Whoever names the project has already checked that the caller may read it. */
export async function projectDiff(log: EventLog, project: string): Promise<ProjectDiff> {
  const { state } = await projectNow(log, project);
  if (state.createdAt === null) throw new HttpProblem(404, `There is no project ${project}.`);
  const repos = state.repos.flatMap(({ source }) => repoOf(state, source.name) ?? []);
  const changes = repos.map(async (repo) => {
    const landings = ownChanges(state, repo);
    const { branch, head } = featureOf(state, repo.name) ?? {};
    const feature = branch && head ? { branch, target: mainTarget(repo) } : undefined;
    const host = repo.shared ? ANY_HOST : repo.host;
    const change = await askAt(log, host, 'DiffProject', { project, repo, landings, feature });
    return { repo: repo.name, featureBranch: feature?.branch ?? null, ...change };
  });
  return { repos: await Promise.all(changes) };
}
