import { type JobInput, type Repo, type RecordsRead, token } from '@bloom/contracts';
import { MOST_RECORDS, readRecords, whyNoRecord } from '@bloom/decisions';
import type { JobContext } from '@bloom/event-log';
import { findBranch } from '../repository/branches.ts';
import { Repository } from '../repository/repository.ts';
import { listFolders, namedAsRecords, readFiles, whyNotRead, withinLimits } from './files.ts';

const withCause = (path: string, cause?: string) => (cause ? [{ path, cause }] : []);

/** The records on `branch` or, until that exists, on the default branch. Null if still `known`. */
export async function readRecordsOn(
  repository: Repository,
  repo: Repo,
  { branch, known }: { branch: string; known: string },
): Promise<RecordsRead | null> {
  const head = await findBranch(repository, repo, branch, repo.defaultBranch);
  const all = head === null ? [] : await listFolders(repository, head);
  const files = withinLimits(namedAsRecords(all));
  const unread = all
    .filter((file) => !files.includes(file))
    .flatMap((file) => withCause(file.path, whyNotRead(file)));
  const ofFiles = token(JSON.stringify([files.map(({ id, path }) => [id, path]), unread]));
  if (ofFiles === known) return null;

  const texts = await readFiles(repository, files);
  const records = readRecords(texts);
  const passedOver = [
    ...texts.flatMap(({ path, text }) => withCause(path, whyNoRecord(text))),
    ...unread,
  ].slice(0, MOST_RECORDS);
  const digest = records.length + passedOver.length > 0 ? ofFiles : '';
  if (digest === known) return null;
  return { digest, records, ...(passedOver.length > 0 && { passedOver }) };
}

export async function readDecisions(
  { repo, branch, known }: JobInput<'ReadDecisions'>,
  job: JobContext,
): Promise<Record<string, never>> {
  const repository = await Repository.open(repo.path, job.signal);
  const shelf = await readRecordsOn(repository, repo, { branch, known });
  if (shelf) {
    await job.report('shelf', { type: 'NoteDecisions', data: { repo: repo.name, known, shelf } });
  }
  return {};
}
