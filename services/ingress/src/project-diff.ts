// A project's changes, and the code around them. Whoever names a project here has already checked
// that the caller may read it.
import { type diffRoutes, isAlwaysGenerated, type ProjectDiff } from '@bloom/contracts';
import { featureOf, findLanded, mainTarget, ownChanges, repoOf } from '@bloom/domain';
import type { EventLog } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { type Call, type Handler, queryOf } from './accounts/call.ts';
import { askAt, existingProject, hostOfRepo, projectNow } from './panes/sites.ts';

/** With `commit`, only that landing. */
export async function projectDiff(
  log: EventLog,
  project: string,
  commit?: string,
): Promise<ProjectDiff> {
  const state = await existingProject(log, project);
  const repos = state.repos.flatMap(({ source }) => repoOf(state, source.name) ?? []);
  const parts = repos.flatMap((repo) => {
    const landed = commit === undefined ? undefined : findLanded(state, repo, commit);
    if (commit) return landed ? [{ repo, landings: [landed], feature: undefined }] : [];
    const { branch, head } = featureOf(state, repo.name) ?? {};
    const feature = branch && head ? { branch, target: mainTarget(repo) } : undefined;
    return [{ repo, landings: ownChanges(state, repo), feature }];
  });
  if (commit && parts.length === 0)
    throw new HttpProblem(404, `${state.name} has not landed that commit.`);
  const changes = parts.map(async (part) => ({
    repo: part.repo.name,
    featureBranch: part.feature?.branch ?? null,
    ...(await askAt(log, hostOfRepo(part.repo), 'DiffProject', { project, ...part })),
  }));
  return { repos: await Promise.all(changes) };
}

async function pinned({ log, params }: Call, at: { repo: string; commit: string }) {
  const repo = repoOf((await projectNow(log, params.id)).state, at.repo);
  if (!repo) throw new HttpProblem(404, `The project has no repo "${at.repo}".`);
  return { repo, commit: at.commit, project: params.id, reader: `review ${params.id}` };
}

export const diffHandlers: { [N in keyof typeof diffRoutes]: Handler<N> } = {
  getProjectDiff: (call) =>
    projectDiff(call.log, call.params.id, queryOf<'getProjectDiff'>(call).commit),
  async getLines(call) {
    const { path, ...at } = queryOf<'getLines'>(call);
    const code = await pinned(call, at);
    return askAt(call.log, hostOfRepo(code.repo), 'ReadLines', { ...code, path });
  },
  async findGenerated(call) {
    const { paths: listed, ...at } = queryOf<'findGenerated'>(call);
    const [code, paths] = [await pinned(call, at), listed.split('\n').filter(Boolean)];
    const { generated } = await askAt(call.log, hostOfRepo(code.repo), 'FindGenerated', {
      ...code,
      paths,
    });
    return {
      generated: paths.filter((path) => isAlwaysGenerated(path) || generated.includes(path)),
    };
  },
};
