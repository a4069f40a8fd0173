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
