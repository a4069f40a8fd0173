import { z } from 'zod';
import { Time } from './names.ts';

export const DeadLetter = z.object({
  id: z.int(),
  time: Time,
  kind: z.enum(['command', 'job', 'commit']),
  /** Of the command, the job or the event. These three are null where the message does not say. */
  type: z.string().nullable(),
  aggregate: z.string().nullable(),
  job: z.string().nullable(),
  subject: z.string(),
  cause: z.string(),
});
export type DeadLetter = z.infer<typeof DeadLetter>;

export const OpenedLetter = DeadLetter.extend({
  message: z.string().describe('As it came, up to 100,000 characters.'),
});

export const Retried = z.object({
  id: z.int(),
  /**
   * - `retried`: it took effect, or its work was asked for anew. The letter is gone.
   * - `obsolete`: nothing was left to do. The letter is gone.
   * - `refused`: the rules say no. The letter stays.
   * - `failed`: it still cannot be handled, and is still a dead letter.
   */
  outcome: z.enum(['retried', 'obsolete', 'refused', 'failed']),
  detail: z.string(),
});
export type Retried = z.infer<typeof Retried>;

const letter = z.object({ letter: z.int().positive() });

/** The orchestrator answers these, as only it may publish jobs. */
export const deadLetterRequests = {
  ListDeadLetters: {
    input: z.object({ after: z.int(), limit: z.int() }),
    result: z.object({ items: z.array(DeadLetter), next: z.string().nullable() }),
  },
  ReadDeadLetter: { input: letter, result: OpenedLetter },
  RetryDeadLetter: { input: letter, result: Retried },
  DropDeadLetter: { input: letter, result: DeadLetter },
} as const;
