import { mkdir, statfs } from 'node:fs/promises';
import type { JobType } from '@bloom/contracts';
import type { Environment } from '@bloom/settings';

/**
 * The job is not at fault and cannot go on yet. It runs again later, and no try is spent. The
 * message says what it waits for, in the same words each time.
 */
export class NotYetError extends Error {
  override readonly name = 'NotYetError';
  /** It will not pass until a person acts. */
  readonly needsPerson: boolean;

  constructor(message: string, options: ErrorOptions & { needsPerson?: boolean } = {}) {
    super(message, options);
    this.needsPerson = options.needsPerson ?? false;
  }
}

type Disk = Pick<Environment, 'BLOOM_HOME' | 'BLOOM_HOST_ID' | 'BLOOM_MIN_FREE_MB'>;

/** Whatever frees room, or only talks to GitHub, goes on regardless. */
const FILLS_THE_DISK = new Set<JobType>([
  'OpenRepo',
  'CutWorkspace',
  'RunSetup',
  'RunTurn',
  'ImportWork',
  'BuildCandidate',
  'Verify',
  'AdvanceBranch',
]);

/** Throws a `NotYetError` while this host's disk is below its reserve. */
export async function requireRoom(disk: Disk): Promise<void> {
  const { BLOOM_HOME: home, BLOOM_HOST_ID: host, BLOOM_MIN_FREE_MB: reserve } = disk;
  await mkdir(home, { recursive: true, mode: 0o700 });
  const { bavail, bsize } = await statfs(home);
  if (bavail * bsize >= reserve * 2 ** 20) return;
  throw new NotYetError(
    `Waiting for room on the disk of host ${host}, which has under ${reserve} MB free. ` +
      'Free some, as with `bloom workspace archive`, and the work goes on by itself.',
    { needsPerson: true },
  );
}

/** The precondition of a worker that writes to its host's disk. */
export const roomOn = (disk: Disk) => async (type: JobType) => {
  if (FILLS_THE_DISK.has(type)) await requireRoom(disk);
};
