import { getSystemErrorMap } from 'node:util';
import { describeShortage } from '@bloom/contracts';
import { withNetworkAdvice } from '@bloom/network';
import { CliError, exitCodeOf } from './errors.ts';
import { printFailure, tell } from './output.ts';

const CHECK_PATH = 'Check the path.';
const CHECK_RIGHTS = 'Check its owner and mode, or choose another place.';
const REMEDIES: Record<string, string> = {
  ENOENT: CHECK_PATH,
  ENOTDIR: CHECK_PATH,
  EISDIR: CHECK_PATH,
  ELOOP: CHECK_PATH,
  ENAMETOOLONG: CHECK_PATH,
  EEXIST: 'Move it aside, or choose another place.',
  EACCES: CHECK_RIGHTS,
  EPERM: CHECK_RIGHTS,
  EROFS: 'Choose another place.',
};

/** Node's own words for a file that cannot be used are a code and a system call. */
function describeFileError({ code = '', errno = 0, path }: NodeJS.ErrnoException) {
  const [, cause] = getSystemErrorMap().get(errno) ?? [];
  const remedy = REMEDIES[code];
  return path && cause && remedy && `Cannot use ${path}: ${cause}. ${remedy}`;
}

/** What went wrong, and what to do. `place` is where the command was writing. */
export function describeError(error: NodeJS.ErrnoException, place = error.path): string {
  if (error instanceof CliError) return withNetworkAdvice(error);
  // An error that only quotes a full disk, as git's or a job's does, says more in its own words.
  const shortage = (place ?? error.errno) !== undefined && describeShortage(error, place);
  return shortage || describeFileError(error) || withNetworkAdvice(error);
}

/** Shows an error, and returns the exit status that it calls for. */
export function reportError(error: unknown, place?: string): number {
  const failure = error instanceof Error ? error : new Error(String(error));
  const [message, stack] = [describeError(failure, place), failure.stack];
  const isBug = error instanceof TypeError || error instanceof ReferenceError;
  const exitCode = exitCodeOf(error);
  tell((isBug || process.env.BLOOM_LOG_LEVEL === 'debug' ? stack : null) ?? `error: ${message}`);
  printFailure(message, exitCode);
  return exitCode;
}
