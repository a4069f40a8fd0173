// What the tester and the checks have in common: the two commits, and a browser.
import { JobFailure, type Repo, type Tested } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { resolveRevision, type Revision } from '../git/revisions.ts';
import { BROWSER_MODULE } from '../installation.ts';
import { findChromium, installationOf } from '../panes/browser/chromium.ts';
import type { Site } from '../places/sandbox.ts';
import type { Runner } from '../runner.ts';

type Code = Tested & { repo: Repo };

/** The target's head. On GitHub, that is fetched first. */
export async function headOf(runner: Runner, { repo, branch, base }: Code, job: JobContext) {
  const head = await resolveRevision(runner, repo, [branch, base], job);
  if (head) return head;
  throw new JobFailure({ kind: 'setup', message: `${repo.name} has no branch ${branch} to test.` });
}

/** The commit where the project began, unless the repo has lost it, as after its history is rewritten. */
export async function startOf(
  runner: Runner,
  { repo, start }: Code,
  { signal }: JobContext,
): Promise<Revision | null> {
  const named = start ? await resolveRevision(runner, repo, [start.commit], { signal }) : null;
  return start?.parent && named?.parent
    ? resolveRevision(runner, repo, [named.parent], { signal })
    : named;
}

export function browserFor(runner: Runner): Site['tools'] {
  const program = findChromium(runner);
  if (!program) return;
  return {
    env: { BLOOM_BROWSER: BROWSER_MODULE, BLOOM_CHROMIUM: program },
    read: [installationOf(program)],
  };
}
