import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { JobFailure } from '@bloom/contracts';
import { entryAt } from '../disk.ts';
import { hasWhole } from '../repository/commits.ts';
import type { Repository } from '../repository/repository.ts';

const LONGEST_HEADER_BYTES = 1024 * 1024;

const badWork = (reason: string) =>
  new JobFailure({ kind: 'work', message: `Bloom cannot import the agent's commits. ${reason}` });

/**
 * Takes in a bundle's objects, and none of its refs. `git fetch` checks a bundle's objects only
 * from git 2.46, so its pack goes straight to `index-pack --strict`.
 */
export async function unbundle(
  repository: Repository,
  { head, bundle }: { head: string; bundle: string | null },
): Promise<void> {
  if (await hasWhole(repository, head)) return;
  // It was written in a sandbox, so it could be a link, or a pipe that never ends.
  if (bundle === null || !entryAt(bundle)?.isFile())
    throw badWork(`The bundle of ${head} is missing.`);

  const header = await buffer(createReadStream(bundle, { end: LONGEST_HEADER_BYTES }));
  const end = header.indexOf('\n\nPACK');
  if (end < 0) throw badWork(`${bundle} is not a git bundle.`);

  const input = createReadStream(bundle, { start: end + 2 });
  const args = ['index-pack', '--stdin', '--fix-thin', '--strict'];
  const { exitCode, stderr } = await repository.try(args, { input });
  if (/No space left|Permission denied|Read-only file system/.test(stderr)) throw new Error(stderr);
  if (exitCode !== 0) throw badWork(stderr.slice(-2000));
  if (!(await hasWhole(repository, head))) throw badWork(`Their bundle does not hold ${head}.`);
}
