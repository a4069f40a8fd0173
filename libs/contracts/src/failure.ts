import { z } from 'zod';
import { Time } from './names.ts';

/** Why a job gave no result. The kind decides what happens next, and whether an attempt is spent. */
export const Failure = z.object({
  /**
   * - `work`: the agent or the model did it badly. Spends an attempt, or asks the owner.
   * - `environment`: the network, the disk, a server. Tried again later, for nothing.
   * - `setup`: trying again cannot help until a person acts, as with a missing program.
   * - `limit`: the provider's rate or usage limit. That provider pauses until `resetsAt`.
   * - `credential`: the provider refused the key. That provider stops until the owner says.
   */
  kind: z.enum(['work', 'environment', 'setup', 'limit', 'credential']),
  /** For the owner: what happened and what to do. */
  message: z.string(),
  /** The part of the job that failed, to follow "could not". Unset where it is the job itself. */
  part: z.string().optional(),
  resetsAt: Time.optional(),
});
export type Failure = z.infer<typeof Failure>;

/** Ends a job with this failure. Any other error counts as a failure of the environment. */
export class JobFailure extends Error {
  readonly failure: Failure;

  constructor(failure: Failure, options?: ErrorOptions) {
    super(failure.message, options);
    this.name = 'JobFailure';
    this.failure = failure;
  }
}

/** A decision's "no". It is a returned value, and changes nothing. */
export const Refusal = z.object({
  code: z.enum(['not_found', 'invalid', 'conflict', 'forbidden']),
  message: z.string(),
});
export type Refusal = z.infer<typeof Refusal>;

/** The same "no" from code that does I/O. A host's reaches its asker, and ingress answers with it. */
export class RefusalError extends Error {
  override readonly name = 'RefusalError';

  constructor(
    readonly code: Refusal['code'],
    message: string,
  ) {
    super(message);
  }
}
