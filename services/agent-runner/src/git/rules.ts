import type { MergeIn, Repo, Workspace } from '@bloom/contracts';
import { askHost } from '@bloom/event-log';
import type { Runner } from '../runner.ts';
import { unlessAborted } from '../waiting.ts';

const ANSWER_MS = 30_000;

/** Asks git-worker what git in a workspace must know of its repo. */
export function readRules(
  { log, env }: Runner,
  { repo, workspace }: { repo: Repo; workspace: Workspace },
  { merging = [], signal }: { merging?: MergeIn[]; signal: AbortSignal },
) {
  const asked = { repo, workspace, merging };
  return unlessAborted(askHost(log, env.BLOOM_HOST_ID, 'ReadRules', asked, ANSWER_MS), signal);
}
