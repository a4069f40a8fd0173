import { z } from 'zod';

const DAYS = 'Give a number of days above 0, such as 30 or 0.5';
const days = z.coerce.number(DAYS).positive(DAYS).max(36_500, 'Give at most 36500 days');
const MEGABYTES = 'Give a number of megabytes, such as 500; 0 keeps no reserve';

/** What people stored is kept for ever until they set a term for it. */
export const upkeepVariables = {
  /** The orchestrator deletes transcripts' entries after this many days. Unset, it keeps them. */
  BLOOM_TRANSCRIPT_DAYS: days.optional(),
  /** The orchestrator archives a workspace that is unused for this many days. Unset, it keeps them. */
  BLOOM_WORKTREE_DAYS: days.optional(),
  /** The orchestrator deletes dead letters after this many days. Unset, it keeps them. */
  BLOOM_DEAD_LETTER_DAYS: days.optional(),
  /** A job that no worker comes for becomes a dead letter after this many days. */
  BLOOM_UNCLAIMED_JOB_DAYS: days.default(7),
  /**
   * A host starts no work while its disk has less than this free. Below a quarter of it, running
   * work is cut off.
   */
  BLOOM_MIN_FREE_MB: z.coerce.number(MEGABYTES).nonnegative(MEGABYTES).default(500),
  /** The room for kept results of `setup`, on each agent-runner. 0 keeps none. */
  BLOOM_SETUP_CACHE_MB: z.coerce.number(MEGABYTES).nonnegative(MEGABYTES).default(10_240),
  /** The room for package managers' caches, on each agent-runner. */
  BLOOM_PACKAGE_CACHE_MB: z.coerce.number(MEGABYTES).nonnegative(MEGABYTES).default(20_480),
};
