import { plainUrl, type WhyQuestion } from '@bloom/contracts';
import { HttpProblem } from '@bloom/http';
import type { RepoRow } from '../models/folded-rows.ts';
import type { Resources } from '../reads/resources.ts';

function isKnownAs({ repo, url }: RepoRow, name: string): boolean {
  if (name === repo.path || name === repo.name) return true;
  if (url && plainUrl(url) === plainUrl(name)) return true;
  const isRemote = !name.startsWith('/');
  return (
    isRemote && !!repo.github && `/${plainUrl(name)}`.endsWith(`/${repo.github.name.toLowerCase()}`)
  );
}

/**
 * The repo asked about, once for each of the caller's projects that shares it; the first is the
 * one to ask. A host is asked about no other repo, so nobody reads a file that is not theirs.
 */
export async function findRepo(
  resources: Resources,
  { repo, project }: WhyQuestion,
): Promise<[RepoRow, ...RepoRow[]]> {
  if (repo === undefined && project === undefined)
    throw new HttpProblem(400, 'Give a repo or a project.');
  const rows = (await resources.find<RepoRow>('repos')).map(({ view }) => view);
  const named = rows
    .filter((row) => (project ?? row.project.id) === row.project.id)
    .filter((row) => repo === undefined || isKnownAs(row, repo))
    .toSorted((one, other) => other.createdAt.localeCompare(one.createdAt));
  const [first] = named;
  if (!first) {
    const remedy = "`bloom status` shows a project's repos.";
    throw new HttpProblem(404, `No project of yours has that repo. ${remedy}`);
  }
  const isSame = (row: RepoRow) =>
    row.repo.path === first.repo.path && row.repo.host === first.repo.host;
  // Two clones of one address hold the same commits. Two repos of one name need not.
  const others = named.filter((row) => !isSame(row) && (repo ?? row.repo.name) === row.repo.name);
  if (others.length > 0) {
    const paths = new Set([first, ...others].map((row) => row.repo.path));
    throw new HttpProblem(422, `Say which repo: ${[...paths].join(', ')}.`);
  }
  return [first, ...rows.filter((row) => row !== first && (isSame(row) || named.includes(row)))];
}
