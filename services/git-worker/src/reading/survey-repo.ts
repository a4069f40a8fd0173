import { existsSync } from 'node:fs';
import { type JobInput, type Repo, splitAggregate, type Survey } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import type { Host } from '../host.ts';
import { tidySubfolder } from '../opening/subfolder.ts';
import { findBranch } from '../repository/branches.ts';
import { holdersOf, ownersCheckout, readStatus } from '../repository/checkouts.ts';
import { Repository } from '../repository/repository.ts';
import { findCopies } from '../workspaces/copies.ts';
import { describeRepo, NO_FILES } from './map.ts';
import { openCommit } from './pinned-commit.ts';

const MOST_NAMED = 50;

/** Reads only what is committed, since that is all that agents will see. */
export async function surveyRepo(
  host: Host,
  { repo, branch }: JobInput<'SurveyRepo'>,
  job: JobContext,
): Promise<Survey> {
  const repository = await Repository.open(repo.path, job.signal);
  const head = await findBranch(repository, repo, branch, repo.defaultBranch);
  const project = splitAggregate(job.aggregate).id;
  const pinned = head && (await openCommit(host, repository, { repo, project, commit: head }));
  const subfolder = tidySubfolder(repo.subfolder);
  const text = pinned ? await describeRepo(pinned, subfolder, 'survey') : NO_FILES;
  const uncommitted = await listUncommitted(repository, repo, branch);
  const { copied = [], withheld = [] } = (await findCopies(repository, repo)) ?? {};
  return {
    text,
    uncommitted: uncommitted.slice(0, MOST_NAMED),
    uncommittedCount: uncommitted.length,
    copies: {
      copy: repo.copy,
      copied: copied.slice(0, MOST_NAMED),
      copiedCount: copied.length,
      withheld: withheld.slice(0, MOST_NAMED),
      withheldCount: withheld.length,
    },
  };
}

async function listUncommitted(repository: Repository, repo: Repo, branch: string) {
  const [holder] = await holdersOf(repository, branch);
  const path = holder?.path ?? (await ownersCheckout(repository, repo.defaultBranch));
  if (path === null || !existsSync(path)) return [];
  const checkout = await repository.at(path);
  return (await readStatus(checkout, '--untracked-files=all')).map((entry) => entry.path);
}
