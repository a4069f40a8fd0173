import type { HostResult, Repo } from '@bloom/contracts';
import { askHost, type EventLog } from '@bloom/event-log';
import { unlessAborted } from '../waiting.ts';

export type Revision = NonNullable<HostResult<'ResolveRevision'>>;

const ANSWER_MS = 15_000;

/** The first of `revisions` that the repo has. Only git-worker looks in a repo. */
export function resolveRevision(
  log: EventLog,
  repo: Repo,
  revisions: string[],
  signal: AbortSignal,
) {
  const asking = askHost(log, repo.host, 'ResolveRevision', { repo, revisions }, ANSWER_MS);
  return unlessAborted(asking, signal);
}
