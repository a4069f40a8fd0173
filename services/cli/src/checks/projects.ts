import { plainUrl, type ProjectView, type ReportView } from '@bloom/contracts';
import { checksOf } from '@bloom/domain';
import { repoLocation } from '@bloom/git';
import { type Client, findProject, type ProjectChoice } from '../client/index.ts';
import { sourcesOf } from '../history/checkout.ts';
import { UsageError } from '../terminal/index.ts';

/** A project may be named as an argument or with `--project`. */
export function oneName(name: string | undefined, { project }: ProjectChoice): string | undefined {
  if (name === undefined || project === undefined || name === project) return name ?? project;
  throw new UsageError(`That names two projects, "${name}" and "${project}". Name one.`);
}

/** Null outside a repo. A checkout is known by its own path, or by what it was cloned from. */
export async function projectsOfRepo(client: Client, folder: string) {
  const place = await repoLocation(folder);
  if (!place) return null;
  const sources = [place.path, ...(await sourcesOf({ top: folder }))];
  // Checks run on a project's first repo.
  const isHere = ({ repos: [repo] }: ProjectView) =>
    sources.some(
      (source) =>
        source === repo?.path || (repo?.github && plainUrl(source) === plainUrl(repo.github.url)),
    );
  return { path: place.path, projects: (await client.all('listProjects', {})).filter(isHere) };
}

export const hasChecks = (report: ReportView) => checksOf(report).length > 0;

/** Of the project that is named or, with none, of every project of this folder's repo. */
export async function findReports(client: Client, project: string | undefined) {
  const isNamed = project !== undefined || Boolean(process.env.BLOOM_PROJECT);
  const repo = isNamed ? null : await projectsOfRepo(client, process.cwd());
  const projects = repo?.projects ?? [await findProject(client, { project })];
  const reports = await Promise.all(projects.map(({ id }) => client.call('getReport', { id })));
  return {
    reports,
    /** What to say if none has checks. */
    ifNone: repo
      ? `No project has checks on the repo at ${repo.path}. --project names one that is elsewhere.`
      : `${projects[0]?.name} has no checks. \`bloom check add\` hands one in.`,
  };
}
