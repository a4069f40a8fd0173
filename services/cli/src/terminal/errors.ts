import { SettingsError } from '@bloom/settings';

/** A command that ends without an error sets `process.exitCode` to one of these. */
export const EXIT = { done: 0, failed: 1, usage: 2, needsPerson: 3 } as const;

/** Ends a command. The message says what happened and what to do. */
export class CliError extends Error {
  constructor(
    message: string,
    readonly exitCode: number = EXIT.failed,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Wrong usage, or invalid input. */
export class UsageError extends CliError {
  constructor(message: string, options?: ErrorOptions) {
    super(message, EXIT.usage, options);
  }
}

export function exitCodeOf(error: unknown): number {
  if (error instanceof CliError) return error.exitCode;
  return error instanceof SettingsError ? EXIT.usage : EXIT.failed;
}
