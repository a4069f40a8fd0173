import type { HostInput, HostResult } from '@bloom/contracts';
import { hiderOf } from '../gate/gate.ts';
import type { Host } from '../host.ts';
import { Repository } from '../repository/repository.ts';
import { upToDate } from '../sharing/current.ts';
import { secretsAround } from './pinned-commit.ts';

const MESSAGE_CHARACTERS = 4000;

/** Its asker has stopped waiting by then. */
const DEADLINE_MS = 120_000;

/** A person may have merged a commit that the gate never saw, so known secrets are hidden. */
export async function readMessages(
  host: Host,
  { project, commits, ...question }: HostInput<'ReadMessages'>,
): Promise<HostResult<'ReadMessages'>> {
  const repo = await upToDate(host, question.repo);
  const repository = await Repository.open(repo.path, AbortSignal.timeout(DEADLINE_MS));
  const hide = hiderOf(await secretsAround(host, repository, { repo, project }));
  const options = ['--ignore-missing', '--no-walk', '--no-commit-header', '--format=%x00%H %B'];
  const listed = await repository.git(['rev-list', ...options, '--stdin'], {
    input: `${commits.join('\n')}\n`,
  });
  return listed
    .split('\0')
    .slice(1)
    .map((entry) => {
      const space = entry.indexOf(' ');
      const message = hide(entry.slice(space).trim()).slice(0, MESSAGE_CHARACTERS);
      return { commit: entry.slice(0, space), message };
    });
}
