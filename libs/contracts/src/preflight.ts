import { z } from 'zod';
import { BranchName, CommitId } from './names.ts';
import { Grants } from './settings.ts';

/** What would mend a failure: commands in place of the repo's, and grants beside its own. */
export const Remedy = z.object({
  setup: z.string().optional(),
  verify: z.string().optional(),
  grants: Grants.optional(),
});
export type Remedy = z.infer<typeof Remedy>;

/** Why `setup` or `verify` failed, as far as its output and the machine show. */
export const Cause = z.object({
  step: z.enum(['setup', 'verify']),
  kind: z.enum([
    'missing_program',
    'hidden_path',
    'uncommitted_file',
    'registry',
    'network',
    'timeout',
    'failing_tests',
    'unknown',
  ]),
  /** A sentence or two for the owner. */
  text: z.string(),
  remedy: Remedy.optional(),
});
export type Cause = z.infer<typeof Cause>;

/** The whole output of a failed command, where its evidence is only an excerpt. */
export const LogId = z
  .string()
  .regex(/^log-[0-9a-f]{12}$/, 'A log is named as in log-0123456789ab');

/** A branch lacks commits that its upstream had when it was last fetched. */
export const Behind = z.object({
  branch: BranchName,
  /** As in `origin/main`. */
  upstream: z.string(),
  commit: CommitId,
  commits: z.int(),
  /** How many of its own the upstream lacks. With any, it cannot be fast-forwarded. */
  ahead: z.int(),
  /** What was in the way of bringing it up to date. */
  obstacle: z.string().optional(),
});
export type Behind = z.infer<typeof Behind>;

/** The kind of a task that Bloom adds to make a red base pass. */
export const BASE_FIX = 'base-fix';
