import { z } from 'zod';

function wholeNumber(what: string, least: number, most: number) {
  const help = `Give a whole number of ${what}, from ${least} to ${most}`;
  return z.coerce.number(help).int(help).min(least, help).max(most, help).optional();
}

/** Those that are unset follow the machine that runs the programs. */
export const boundsVariables = {
  BLOOM_SANDBOX_TMP_MB: wholeNumber('megabytes', 1, 100_000_000),
  BLOOM_SANDBOX_PROCESSES: wholeNumber('processes', 16, 1_000_000),
  BLOOM_SANDBOX_MEMORY_MB: wholeNumber('megabytes', 16, 100_000_000),
};
