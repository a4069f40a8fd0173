import type { Refusal } from '@bloom/contracts';

/** A request that was understood and refused. The message says what to do. */
export class AccessError extends Error {
  override readonly name = 'AccessError';

  constructor(
    readonly code: Refusal['code'],
    message: string,
  ) {
    super(message);
  }
}
