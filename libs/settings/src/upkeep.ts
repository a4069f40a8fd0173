import { z } from 'zod';

const DAYS = 'Give a number of days above 0, such as 30 or 0.5';
const days = z.coerce.number(DAYS).positive(DAYS).max(36_500, 'Give at most 36500 days');
const MEGABYTES = 'Give a number of megabytes, such as 500; 0 keeps no reserve';

/** What people stored is kept for ever until they set a term for it. */
export const upkeepVariables = {
  BLOOM_TRANSCRIPT_DAYS: days.optional(),
  BLOOM_WORKTREE_DAYS: days.optional(),
  BLOOM_DEAD_LETTER_DAYS: days.optional(),
  BLOOM_UNCLAIMED_JOB_DAYS: days.default(7),
  BLOOM_MIN_FREE_MB: z.coerce.number(MEGABYTES).nonnegative(MEGABYTES).default(500),
  BLOOM_SETUP_CACHE_MB: z.coerce.number(MEGABYTES).nonnegative(MEGABYTES).default(10_240),
  BLOOM_PACKAGE_CACHE_MB: z.coerce.number(MEGABYTES).nonnegative(MEGABYTES).default(20_480),
};
