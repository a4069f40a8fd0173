import { JobFailure } from '@bloom/contracts';
import { GitError } from '@bloom/git';

/** Trying again cannot help until a person acts, so `message` says what to do. */
export const setupFailure = (message: string, cause?: unknown) =>
  new JobFailure({ kind: 'setup', message }, { cause });

const NETWORK_TROUBLE =
  /could not resolve|failed to connect|couldn't connect|connection (refused|reset|closed)|timed out|timeout|unreachable|no such host|early EOF|too slow|returned error: (429|5\d\d)/i;

/** For a git that talks to a remote: ssh would ask on Bloom's terminal, and wait for ever. */
export const NO_TERMINAL = { detached: true };

/** Runs a step that talks to a remote. What is not the network's fault is not tried again. */
export async function withRemote<T>(
  { doing, remedy }: { doing: string; remedy: string },
  step: () => Promise<T>,
): Promise<T> {
  try {
    return await step();
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const message = `Bloom could not ${doing}. ${error.message}`;
    const withoutUrls = error.stderr.replace(/\S+/g, (word) => (word.includes('/') ? '' : word));
    if (!NETWORK_TROUBLE.test(withoutUrls)) throw setupFailure(`${message}\n${remedy}`, error);
    throw new JobFailure({ kind: 'environment', message }, { cause: error });
  }
}

/** Names the first few, for a message. */
export function someOf(names: readonly string[], most = 10): string {
  const shown = names.slice(0, most).join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}
