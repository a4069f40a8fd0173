import { isAbsolute } from 'node:path';
import { JobFailure } from '@bloom/contracts';
import which from 'which';

const ADVICE = 'Install it, or correct its entry under `agents:` in bloom.config.yaml';

/** Names the program if it is missing, with how to get it. */
export async function programProblem([name = '']: readonly string[], advice = ADVICE) {
  // A path such as `./agent.sh` lies in the workspace, so only starting it can tell.
  const inWorkspace = name.includes('/') && !isAbsolute(name);
  if (inWorkspace || (await which(name, { nothrow: true }))) return null;
  return (
    `The agent's program \`${name}\` was not found, or is not executable. ${advice}. ` +
    'If PATH has changed, restart Bloom from that shell.'
  );
}

/** In a sandbox, a missing program would otherwise look like one that failed, and cost attempts. */
export async function requireProgram(argv: readonly string[], advice?: string): Promise<void> {
  const message = await programProblem(argv, advice);
  if (message) throw new JobFailure({ kind: 'setup', message });
}
