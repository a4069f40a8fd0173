import { setTimeout as sleep } from 'node:timers/promises';
import { JobFailure } from '@bloom/contracts';
import { z } from 'zod';
import { type Api, Ignored } from './api.ts';
import { branchRules } from './branch-rules.ts';
import { refusedWith, unless } from './failures.ts';
import { listEvents } from './labels.ts';
import { getPull } from './pull-requests.ts';
import type { Pull } from './replies.ts';
import { BODY_LIMIT, clip, plainText, titleText } from './text.ts';
import type { MergeOutcome, MergeRequest } from './types.ts';

const QUEUE_POLLS = 8;
/** A pull request joins the queue a moment after it is asked to, and leaves it a moment before it merges. */
const PAUSES_OUT_OF_QUEUE_MS = [0, 500, 1500];

const FIND_IN_QUEUE = `query ($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { id isInMergeQueue } }
}`;
const DEQUEUE = `mutation ($id: ID!) { dequeuePullRequest(input: { id: $id }) { clientMutationId } }`;

const FoundInQueue = z.object({
  repository: z.object({ pullRequest: z.object({ id: z.string(), isInMergeQueue: z.boolean() }) }),
});

const Queueing = z.object({
  status: z.enum(['pending', 'merged', 'enqueued', 'failed']),
  details: z.object({ message: z.string(), uuid: z.string().optional() }),
});

/** The outcome, where the pull request's own state settles it. */
function settled(pull: Pull, sha: string): MergeOutcome | undefined {
  if (pull.merged_at && pull.merge_commit_sha) {
    return { outcome: 'merged', commit: pull.merge_commit_sha, head: pull.head.sha };
  }
  if (pull.state === 'closed') return { outcome: 'closed' };
  if (pull.head.sha !== sha) return { outcome: 'head_moved', head: pull.head.sha };
  if (pull.mergeable_state === 'dirty') return { outcome: 'conflict' };
  return undefined;
}

export async function merge(
  api: Api,
  pull_number: number,
  request: MergeRequest,
): Promise<MergeOutcome> {
  const { sha, baseSha, title, message } = request;
  const pull = await getPull(api, pull_number);
  const early = settled(pull, sha);
  if (early) return early;
  if (pull.draft) return { outcome: 'blocked', reason: 'The pull request is a draft.' };

  const rules = await branchRules(api, pull.base.ref);
  const lookAgain = async (otherwise: MergeOutcome) =>
    settled(await getPull(api, pull_number), sha) ?? otherwise;
  try {
    if (rules.mergeQueue) return await lookAgain(await enqueue(api, pull_number, sha));
    if (baseSha && rules.head && rules.head !== baseSha) {
      return await lookAgain({ outcome: 'base_moved', base: rules.head });
    }
    // An administrator's token could merge past the rules, so Bloom does not leave them to GitHub.
    if (pull.mergeable_state === 'behind') return { outcome: 'behind' };
    if (pull.mergeable_state === 'blocked') {
      return {
        outcome: 'blocked',
        reason: `The checks, approvals or other rules of ${rules.branch} are not met.`,
      };
    }
    if (pull.mergeable_state === 'unknown' && rules.protected) return { outcome: 'undecided' };
    const merged = await api.write(
      'PUT /pulls/{pull_number}/merge',
      z.object({ sha: z.string() }),
      {
        pull_number,
        sha,
        merge_method:
          rules.mergeMethods.find((each) => each === request.method) ?? rules.mergeMethods[0],
        commit_title: title && titleText(title),
        commit_message: message && clip(plainText(message), BODY_LIMIT),
      },
    );
    return { outcome: 'merged', commit: merged.sha, head: sha };
  } catch (error) {
    if (!refusedWith(error, 400, 405, 409, 422)) throw error;
    // From the queue, 409 says that an earlier request is still pending.
    const pending = rules.mergeQueue && error.status === 409;
    return lookAgain(
      pending ? { outcome: 'queued' } : { outcome: 'blocked', reason: error.reason },
    );
  }
}

export async function countQueueExits(api: Api, number: number) {
  const events = await listEvents(api, number);
  return events.filter(({ event }) => event === 'removed_from_merge_queue').length;
}

async function enqueue(api: Api, pull_number: number, sha: string): Promise<MergeOutcome> {
  const path = '/pulls/{pull_number}/merge-async';
  let result = await api.write(`PUT ${path}`, Queueing, {
    pull_number,
    sha,
    merge_action: 'merge_queue',
  });
  for (let polls = 0; result.status === 'pending'; polls++) {
    if (polls === QUEUE_POLLS) {
      const message = `GitHub has yet to say whether #${pull_number} joins the merge queue.`;
      throw new JobFailure({ kind: 'environment', message });
    }
    await sleep(polls * 500);
    result = await api.get(`${path}/{uuid}`, Queueing, { pull_number, uuid: result.details.uuid });
  }
  return result.status === 'failed'
    ? { outcome: 'blocked', reason: result.details.message }
    : { outcome: 'queued' };
}

export async function leaveQueue(api: Api, number: number): Promise<boolean> {
  const pull = await getPull(api, number);
  if (pull.state === 'closed' || !(await branchRules(api, pull.base.ref)).mergeQueue) return true;
  const [owner, name] = api.name.split('/');
  const look = async () =>
    (await api.graphql(FIND_IN_QUEUE, FoundInQueue, { owner, name, number })).repository
      .pullRequest;

  for (const pause of PAUSES_OUT_OF_QUEUE_MS) {
    await sleep(pause);
    const { id, isInMergeQueue } = await look();
    if (!isInMergeQueue) continue;
    // GitHub also refuses when the pull request has just left by itself, so only a look can tell.
    await unless([200, 403], api.graphql(DEQUEUE, Ignored, { id }));
    if ((await look()).isInMergeQueue) return false;
  }
  return true;
}
