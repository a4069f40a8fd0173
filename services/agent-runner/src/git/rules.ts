import type { MergeIn, Repo, Workspace } from '@bloom/contracts';
import { askHost } from '@bloom/event-log';
import type { Runner } from '../runner.ts';
import { unlessAborted } from '../waiting.ts';

const ANSWER_MS = 30_000;

/** Asks git-worker what git in a workspace must know of its repo. */
export function readRules(
  { log, env }: Runner,
  { repo, workspace }: { repo: Repo; workspace: Workspace },
  {
    merging = [],
    merged = [],
    signal,
  }: { merging?: MergeIn[]; merged?: string[]; signal: AbortSignal },
) {
  const asked = { repo, workspace, merging, landed: merged.slice(-1) };
  return unlessAborted(askHost(log, env.BLOOM_HOST_ID, 'ReadRules', asked, ANSWER_MS), signal);
}
