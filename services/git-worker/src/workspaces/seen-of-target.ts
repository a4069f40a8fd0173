import type { Repo } from '@bloom/contracts';
import type { Host } from '../host.ts';
import { ownRefs } from '../repository/own-refs.ts';
import type { Repository } from '../repository/repository.ts';
import { type Course, recordWith, type Sighting } from '../repository/rewrites.ts';
import { saveWork } from '../sharing/saving.ts';

/** Records, for every host, that a branch may hold the target as it is at `tip`. See rewrites.ts. */
export async function noteTarget(
  host: Host,
  repository: Repository,
  { repo, branch, target, ...sighting }: Course & Sighting & { repo: Repo },
): Promise<void> {
  if (branch === target || branch === (repo.into ?? repo.defaultBranch)) return;
  const course = { branch, target };
  const ref = ownRefs.seenOfTarget(course);
  const commit = await repository.withLock(async () => {
    const record = await recordWith(repository, course, sighting);
    if (record) await repository.moveRefs({ ref, to: record });
    return record;
  });
  if (commit) await saveWork(host, repo, { ref, commit });
}
