import { JobFailure, type JobInput, type JobResult } from '@bloom/contracts';
import { keyedLock, type JobContext } from '@bloom/event-log';
import type { PullRequestSummary } from '@bloom/github';
import type { Host } from '../host.ts';
import { ownRefs } from '../repository/own-refs.ts';
import { deletedIssue, seenIssue, seenPull } from './seen.ts';
import { Upstream } from './upstream.ts';

type Input = JobInput<'ReadGitHub'>;

const withLock = keyedLock();
const waiting = new Map<string, Set<Input>>();

/** Revisions only rise, so this orders probes that were delivered out of turn. */
const ageOf = ({ fence }: Input) => Object.values(fence).reduce((sum, each) => sum + each, 0);

/**
 * Of the probes that wait behind a reading, only the newest reads. None shares a reading that began
 * before it was asked for, which could miss the very thing that it was asked about.
 */
export function readGitHub(
  host: Host,
  input: Input,
  job: JobContext,
): Promise<JobResult<'ReadGitHub'>> {
  const key = `${job.aggregate} ${input.repo.name}`;
  const burst = waiting.get(key) ?? new Set();
  const probe = { ...input };
  waiting.set(key, burst.add(probe));
  return withLock(key, async () => {
    burst.delete(probe);
    if (burst.size === 0) waiting.delete(key);
    if ([...burst].some((later) => ageOf(later) >= ageOf(probe))) return {};
    try {
      await read(host, probe, job);
    } catch (error) {
      // Nobody hears of a probe's end, and tasks would wait on GitHub with no word of why.
      if (error instanceof JobFailure) {
        const data = { repo: input.repo.name, failure: error.failure };
        await job.report(`unread-${job.epoch}`, { type: 'NoteGitHubUnread', data });
      }
      throw error;
    }
    return {};
  });
}

async function read(host: Host, input: Input, job: JobContext): Promise<void> {
  const { repo, fence, issues: watched } = input;
  const upstream = await Upstream.open(host, repo, job);
  const state = await upstream.api.readState({
    issues: watched,
    pullRequests: input.pulls,
    signatures: repo.github?.ownersCommits,
  });

  const issues = state.issues
    .filter(({ number, adoptedBy }) => watched.includes(number) || adoptedBy !== null)
    .map((issue) => seenIssue(issue, { isTask: watched.includes(issue.number) }));
  const present = new Set(issues.map(({ number }) => number));
  const deleted = watched.filter((number) => !present.has(number));
  issues.push(...deleted.map((number) => deletedIssue(repo.github?.url ?? '', number)));

  const isWatched = ({ number }: PullRequestSummary) => input.pulls.includes(number);
  const relevant = [...state.open, ...state.ended].filter(
    (pull) => isWatched(pull) || pull.closes.some((number) => watched.includes(number)),
  );
  const held = await fetchCommits(upstream, relevant);
  const heads = new Map<string, string | null>();
  for (const { base } of held) {
    if (!heads.has(base.branch)) heads.set(base.branch, await upstream.head(base.branch));
  }
  for (const pull of held) {
    if (pull.state === 'merged' && isWatched(pull)) await upstream.follow(pull.base.branch);
  }

  const pulls = held.map((pull) => seenPull(pull, heads.get(pull.base.branch) ?? null));
  const data = { repo: repo.name, fence, issues, pulls };
  await job.report(`reading-${job.epoch}`, { type: 'NoteGitHub', data });
}

/**
 * Leaves out an open pull request whose head GitHub would not send, as its next push brings another
 * reading. One that has ended is always told: its issue's closing would pass for a cancellation.
 */
async function fetchCommits(upstream: Upstream, pulls: PullRequestSummary[]) {
  const { repository, name } = upstream;
  const args = ['for-each-ref', '--format=%(refname) %(objectname)', ownRefs.gitHub(name)];
  const refs = new Set((await repository.git(args)).split('\n'));
  const moved = pulls.filter(
    ({ number, head }) => !refs.has(`${ownRefs.gitHubPull(name, number)} ${head.sha}`),
  );
  await upstream.fetch(moved.map(({ number }) => number));
  const missing = await upstream.obtain([
    ...moved.map(({ head }) => head.sha),
    ...pulls.flatMap(({ mergedCommit }) => mergedCommit ?? []),
  ]);
  return pulls.filter(({ state, head }) => state !== 'open' || !missing.includes(head.sha));
}
