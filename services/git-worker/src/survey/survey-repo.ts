import { existsSync } from 'node:fs';
import type { JobInput, Repo, Survey } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { tidySubfolder } from '../opening/subfolder.ts';
import { findBranch } from '../repository/branches.ts';
import { holdersOf, ownersCheckout, readStatus } from '../repository/checkouts.ts';
import { Repository } from '../repository/repository.ts';
import { listTree } from '../repository/trees.ts';
import { findCopies } from '../workspaces/copies.ts';
import { describeLayout } from './layout.ts';
import { quoteFiles, secretRemover } from './quoting.ts';
import { readingList } from './reading-list.ts';

const LIMITS = { file: 6000, all: 40_000 };
const MOST_NAMED = 50;

/** Reads only what is committed, since that is all that agents will see. */
export async function surveyRepo(
  { repo, branch }: JobInput<'SurveyRepo'>,
  job: JobContext,
): Promise<Survey> {
  const repository = await Repository.open(repo.path, job.signal);
  const head = await findBranch(repository, repo, branch, repo.defaultBranch);
  const text = await describe(repository, head, tidySubfolder(repo.subfolder));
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

async function describe(repository: Repository, head: string | null, subfolder: string) {
  const entries = head === null ? [] : await listTree(repository, head);
  if (head === null || entries.length === 0) return 'The repo has no files yet.';

  const prefix = subfolder === '' ? '' : `${subfolder}/`;
  const paths = entries.map(({ path }) => path).filter((path) => path.startsWith(prefix));
  const redact = secretRemover();
  const log = ['rev-list', '-15', '--no-commit-header', '--format=%<(120,trunc)%s', head];
  const subjects = await repository.git([...log, '--', `:(literal)${subfolder || '.'}`]);
  return [
    `## Layout${subfolder && ` of ${subfolder}`} (${paths.length} files)`,
    describeLayout(paths, prefix),
    '## Recent commits',
    redact(subjects.replace(/ +$/gm, '')),
    ...(await quoteFiles(repository, readingList(entries, prefix), LIMITS)),
  ].join('\n\n');
}

async function listUncommitted(repository: Repository, repo: Repo, branch: string) {
  const [holder] = await holdersOf(repository, branch);
  const path = holder?.path ?? (await ownersCheckout(repository, repo.defaultBranch));
  if (path === null || !existsSync(path)) return [];
  const checkout = await repository.at(path);
  return (await readStatus(checkout, '--untracked-files=all')).map((entry) => entry.path);
}
