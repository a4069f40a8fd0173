import type { HostResult, Repo } from '@bloom/contracts';
import { askHost } from '@bloom/event-log';
import type { Runner } from '../runner.ts';
import { unlessAborted } from '../waiting.ts';

export type Revision = NonNullable<HostResult<'ResolveRevision'>>;

const ANSWER_MS = 15_000;

/**
 * The first of `revisions` that the repo has. Only git-worker looks in a repo. Given a project's
 * `aggregate`, it first fetches from GitHub.
 */
export function resolveRevision(
  { log, env }: Runner,
  repo: Repo,
  revisions: string[],
  { signal, aggregate }: { signal: AbortSignal; aggregate?: string },
) {
  const asking = askHost(
    log,
    env.BLOOM_HOST_ID,
    'ResolveRevision',
    { repo, revisions, aggregate },
    ANSWER_MS,
  );
  return unlessAborted(asking, signal);
}
