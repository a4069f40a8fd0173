import { mkdir, statfs } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { type JobMessage, type JobType, SHORTAGES } from '@bloom/contracts';
import type { Environment } from '@bloom/settings';
import { z } from 'zod';
import { NotYetError } from './waiting.ts';

/** The disk of a host's `BLOOM_HOME`. */
export type Disk = Pick<Environment, 'BLOOM_HOME' | 'BLOOM_HOST_ID' | 'BLOOM_MIN_FREE_MB'>;

const MB = 2 ** 20;
const LOOK_MS = 100;

/** Whatever frees room, or only talks to GitHub, begins regardless. */
const FILLS_THE_DISK = new Set<JobType>([
  'OpenRepo',
  'CutWorkspace',
  'RunSetup',
  'RunTurn',
  'ImportWork',
  'BuildCandidate',
  'Verify',
  'RunChecks',
  'AdvanceBranch',
]);

/**
 * With less than this free, a disk counts as full: running jobs are cut off, and the store of
 * `bloom up` refuses writes. It is under the reserve, so that the log can first say why work stops.
 */
export const fullBelowBytes = ({ BLOOM_MIN_FREE_MB: reserve }: Pick<Disk, 'BLOOM_MIN_FREE_MB'>) =>
  Math.max(reserve / 4, 1) * MB;

async function freeBytes({ BLOOM_HOME: home }: Disk): Promise<number> {
  const { bavail, bsize } = await statfs(home);
  return bavail * bsize;
}

/** Of another disk than Bloom's, which has no reserve. Some file systems give no size at all. */
async function hasNothingLeft(path: string): Promise<boolean> {
  const stats = await statfs(path).catch(() => null);
  return stats !== null && stats.blocks > 0 && stats.bavail * stats.bsize < MB;
}

const InRepo = z.object({ repo: z.object({ path: z.string() }) });

const isFull = async (disk: Disk) => (await freeBytes(disk)) < fullBelowBytes(disk);

/** Throws a `NotYetError` while this host's disk is below its reserve. */
export async function requireRoom(disk: Disk): Promise<void> {
  const reserve = Math.max(disk.BLOOM_MIN_FREE_MB, fullBelowBytes(disk) / MB);
  await mkdir(disk.BLOOM_HOME, { recursive: true, mode: 0o700 });
  if ((await freeBytes(disk)) >= reserve * MB) return;
  throw new NotYetError(
    `Waiting for room on the disk of host ${disk.BLOOM_HOST_ID}, which has under ${reserve} MB free. ` +
      'Free some, as with `bloom workspace archive`, and the work goes on by itself.',
    { needsPerson: true },
  );
}

/** The disk filled during a run, so neither its failure nor its success can be believed. */
export class DiskFilledError extends Error {
  override readonly name = 'DiskFilledError';

  constructor() {
    super(SHORTAGES.disk);
  }
}

/** For work that has just ended, perhaps between two looks at the disk. */
export async function throwIfFull(disk: Disk): Promise<void> {
  if (await isFull(disk)) throw new DiskFilledError();
}

/** Looks after one run of a job, on a worker that has a disk. */
export class RoomWatch {
  readonly #fills: boolean;
  #looking: NodeJS.Timeout | undefined;

  constructor(
    private readonly disk: Disk,
    private readonly job: JobMessage,
  ) {
    this.#fills = FILLS_THE_DISK.has(job.type);
  }

  /**
   * Throws unless the job may begin, and then aborts it if the disk fills. An agent that went on
   * would truncate the files that it edits, and be paid for it.
   */
  async begin(abort: AbortController): Promise<void> {
    if (!this.#fills) return;
    await requireRoom(this.disk);
    const look = async () => (await isFull(this.disk)) && abort.abort(new DiskFilledError());
    // A disk that cannot be looked at fails the job's own work, with a better reason.
    this.#looking = setInterval(() => void look().catch(() => undefined), LOOK_MS);
  }

  /** What a run that failed should wait for, if a disk is to blame. That shows as any error at all. */
  async obstacle(): Promise<NotYetError | undefined> {
    try {
      if (this.#fills || (await isFull(this.disk))) await requireRoom(this.disk);
    } catch (error) {
      if (error instanceof NotYetError) return error;
    }
    if (!this.#fills) return;
    for (const path of [InRepo.safeParse(this.job.input).data?.repo.path, tmpdir()]) {
      if (path === undefined || !(await hasNothingLeft(path))) continue;
      return new NotYetError(
        `Waiting for room on the disk of ${path}, on host ${this.disk.BLOOM_HOST_ID}. ` +
          'Free some, and the work goes on by itself.',
        { needsPerson: true },
      );
    }
  }

  end(): void {
    clearInterval(this.#looking);
  }
}
