import { z } from 'zod';

function wholeNumber(what: string, least: number, most: number) {
  const help = `Give a whole number of ${what}, from ${least} to ${most}`;
  return z.coerce.number(help).int(help).min(least, help).max(most, help).optional();
}

/** Those that are unset follow the machine that runs the programs. */
export const boundsVariables = {
  /** What one program may keep in `/tmp` and `/dev/shm` together. The default is 8192. */
  BLOOM_SANDBOX_TMP_MB: wholeNumber('megabytes', 1, 100_000_000),
  /**
   * How many processes and threads one program may have. The default is 256 for each core, and at
   * least 2048.
   */
  BLOOM_SANDBOX_PROCESSES: wholeNumber('processes', 16, 1_000_000),
  /**
   * The memory that one program may use. The default is three quarters of the machine's or the
   * container's.
   */
  BLOOM_SANDBOX_MEMORY_MB: wholeNumber('megabytes', 16, 100_000_000),
};
