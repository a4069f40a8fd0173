import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { basename } from 'node:path';
import { JobFailure, type JobInput, type JobResult, type Workspace } from '@bloom/contracts';
import { keyedLock, type JobContext } from '@bloom/event-log';
import type { Host } from '../host.ts';
import { importWork } from '../importing/import-work.ts';
import { hasWhole } from '../repository/commits.ts';
import { ownRefs } from '../repository/own-refs.ts';
import { Repository } from '../repository/repository.ts';
import { cutWorkspace, folderOf } from '../workspaces/cut.ts';
import { allRecords, unpin } from '../workspaces/records.ts';
import { saveLfsFiles, saveWork } from './saving.ts';

const withLock = keyedLock();

/** Always afresh. A folder that is there is from before this host was given up, and is set aside. */
export function cutShared(
  host: Host,
  input: JobInput<'CutWorkspace'>,
  job: JobContext,
): Promise<Workspace> {
  const { id, repo, branch } = input;
  return withLock(repo.path, async () => {
    const repository = await Repository.open(repo.path, job.signal);
    const path = folderOf(host, id);
    if (existsSync(path)) {
      const kept = `${path}.lost-${Date.now()}`;
      await rename(path, kept);
      host.logger.warn({ kept }, 'Set an earlier folder of a workspace aside');
    }
    // Whichever host tidied up after them could not reach these pins.
    for (const record of await allRecords(repository)) {
      if (!existsSync(record.path)) await unpin(repository, record.id);
    }

    const saved = (await host.savedWork.list(basename(repo.path)))[ownRefs.imported(branch)];
    if (saved && !(await hasWhole(repository, saved.commit))) {
      const text = `The saved work of ${branch} builds on commits that its remote no longer has, so it starts again.`;
      await job.report('unusable', { type: 'PostNotice', data: { text } });
    }
    return cutWorkspace(host, input, job);
  });
}

/** Work that must not land may hold a secret, and so stays on its host. */
export async function importShared(
  host: Host,
  input: JobInput<'ImportWork'>,
  job: JobContext,
): Promise<JobResult<'ImportWork'>> {
  const { repo, branch, work } = input;
  if (work?.bundle && !existsSync(work.bundle)) {
    if (!(await hasWhole(await Repository.open(repo.path, job.signal), work.head))) {
      await job.report('gone', { type: 'ReportWorkspaceGone', data: { job: job.id } });
      throw new JobFailure({ kind: 'environment', message: `${host.id} no longer has the work.` });
    }
  }
  const result = await importWork(host, input, job);
  if (work && (result.imported?.unsafe === null || result.imported?.shown)) {
    await saveLfsFiles(host, repo, work.head);
    const commit = work.branchHead ?? work.head;
    await saveWork(host, repo, { ref: ownRefs.imported(branch), commit, branch });
    if (work.branchHead)
      await saveWork(host, repo, { ref: ownRefs.saved(branch), commit: work.head });
  }
  return result;
}
