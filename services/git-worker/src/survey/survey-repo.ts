import { existsSync } from 'node:fs';
import type { JobInput, Repo, Survey } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { redactor, secretsIn } from '@bloom/sandbox';
import { tidySubfolder } from '../opening/subfolder.ts';
import { findBranch } from '../repository/branches.ts';
import { holdersOf, ownersCheckout, readStatus } from '../repository/checkouts.ts';
import { Repository } from '../repository/repository.ts';
import { listTree, type TreeEntry } from '../repository/trees.ts';
import { describeLayout } from './layout.ts';
import { readingList } from './reading-list.ts';

const FILE_CHARACTERS = 6000;
const ALL_FILES_CHARACTERS = 40_000;
const LARGEST_FILE_BYTES = 1024 * 1024;

/** Reads only what is committed, since that is all that agents will see. */
export async function surveyRepo(
  { repo, branch }: JobInput<'SurveyRepo'>,
  job: JobContext,
): Promise<Survey> {
  const repository = await Repository.open(repo.path, job.signal);
  const head = await findBranch(repository, repo, branch, repo.defaultBranch);
  const text = await describe(repository, head, tidySubfolder(repo.subfolder));
  const uncommitted = await listUncommitted(repository, repo, branch);
  return { text, uncommitted: uncommitted.slice(0, 50), uncommittedCount: uncommitted.length };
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
    ...(await quoteFiles(repository, readingList(entries, prefix), redact)),
  ].join('\n\n');
}

/** Committed files are not meant to hold secrets, but a README or a CI file sometimes does. */
function secretRemover(): (text: string) => string {
  const redact = redactor(secretsIn(process.env));
  return (text) => redact(text).replace(/(?<=:\/\/)[^/\s:@]+:[^/\s@]+(?=@)/g, '[redacted]');
}

async function quoteFiles(
  repository: Repository,
  files: TreeEntry[],
  redact: (text: string) => string,
): Promise<string[]> {
  const sections = [];
  let room = ALL_FILES_CHARACTERS;
  for (const [at, { id, path }] of files.entries()) {
    if (room <= 0) return [...sections, `[${files.length - at} more such files are not shown]`];
    const tooLarge = Number(await repository.git(['cat-file', '-s', id])) > LARGEST_FILE_BYTES;
    const text = tooLarge
      ? '[too large to show]'
      : redact((await repository.git(['cat-file', 'blob', id])).replaceAll('\r\n', '\n').trim());
    const left = text.length - FILE_CHARACTERS;
    const shown = left > 0 ? `${text.slice(0, FILE_CHARACTERS)}\n[${left} more characters]` : text;
    const section = `## File ${path}\n\n${shown}`;
    sections.push(section);
    room -= section.length;
  }
  return sections;
}

async function listUncommitted(repository: Repository, repo: Repo, branch: string) {
  const [holder] = await holdersOf(repository, branch);
  const path = holder?.path ?? (await ownersCheckout(repository, repo.defaultBranch));
  if (path === null || !existsSync(path)) return [];
  const checkout = await Repository.open(path, repository.signal);
  return (await readStatus(checkout, '--untracked-files=all')).map((entry) => entry.path);
}
