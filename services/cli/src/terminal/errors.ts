import { withNetworkAdvice } from '@bloom/network';
import { printFailure, tell } from './output.ts';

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
  // By name: importing the class would make every command load the settings library.
  return error instanceof Error && error.name === 'SettingsError' ? EXIT.usage : EXIT.failed;
}

/** Shows an error, and returns the exit status that it calls for. */
export function reportError(error: unknown): number {
  const failure = error instanceof Error ? error : new Error(String(error));
  const [message, stack] = [withNetworkAdvice(failure), failure.stack];
  const isBug = error instanceof TypeError || error instanceof ReferenceError;
  const exitCode = exitCodeOf(error);
  tell((isBug || process.env.BLOOM_LOG_LEVEL === 'debug' ? stack : null) ?? `error: ${message}`);
  printFailure(message, exitCode);
  return exitCode;
}
