// The hosts that the owner has opened for every project on a repo. They are kept in its git config,
// which no agent sees, and which the owner can read and change with git.
import type { JobInput, JobResult } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { type Config, GUEST } from './config.ts';
import { Repository } from './repository.ts';

const KEY = 'bloom.network';

export const savedHosts = (config: Config): string[] =>
  (config.has(GUEST) ? null : config.get(KEY)?.match(/[^\s,]+/g)) ?? [];

export async function saveHosts(
  { repo, hosts }: JobInput<'SaveHosts'>,
  job: JobContext,
): Promise<JobResult<'SaveHosts'>> {
  const repository = await Repository.open(repo.path, job.signal);
  const all = new Set([...savedHosts(repository.config), ...hosts]);
  await repository.git(['config', '--local', '--replace-all', '--', KEY, [...all].join(' ')]);
  return { hosts };
}
