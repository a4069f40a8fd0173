import { type JobInput, type Repo, type Shelf, token } from '@bloom/contracts';
import { readRecords } from '@bloom/decisions';
import type { JobContext } from '@bloom/event-log';
import { findBranch } from '../repository/branches.ts';
import { Repository } from '../repository/repository.ts';
import { listRecordFiles, readFiles, withinLimits } from './files.ts';

/** The records on `branch` or, until that exists, on the default branch. Null if still `known`. */
export async function readShelf(
  repository: Repository,
  repo: Repo,
  { branch, known }: { branch: string; known: string },
): Promise<Shelf | null> {
  const head = await findBranch(repository, repo, branch, repo.defaultBranch);
  const files = head === null ? [] : withinLimits(await listRecordFiles(repository, head));
  const ofFiles = token(files.map(({ id, path }) => `${id} ${path}`).join('\0'));
  if (ofFiles === known) return null;
  const records = readRecords(await readFiles(repository, files));
  const digest = records.length > 0 ? ofFiles : '';
  return digest === known ? null : { digest, records };
}

export async function readDecisions(
  { repo, branch, known }: JobInput<'ReadDecisions'>,
  job: JobContext,
): Promise<Record<string, never>> {
  const repository = await Repository.open(repo.path, job.signal);
  const shelf = await readShelf(repository, repo, { branch, known });
  if (shelf) {
    await job.report('shelf', { type: 'NoteDecisions', data: { repo: repo.name, known, shelf } });
  }
  return {};
}
