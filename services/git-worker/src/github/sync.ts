import {
  JobFailure,
  type JobInput,
  type JobResult,
  type Link,
  type Post,
  token,
} from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import type { GitHubRepo } from '@bloom/github';
import type { Host } from '../host.ts';
import { apiOf } from './upstream.ts';

type IssueInput = JobInput<'SyncIssue'>;

export async function syncMilestone(
  host: Host,
  { repo, key, title, body, closed, signature }: JobInput<'SyncMilestone'>,
  job: JobContext,
): Promise<JobResult<'SyncMilestone'>> {
  const api = await apiOf(host, repo, job);
  const { number, url } = await api.ensureMilestone({ key, title, body });
  await api.setMilestoneState(number, closed ? 'closed' : 'open');
  return { milestone: { number, url }, signature };
}

export async function syncIssue(
  host: Host,
  input: IssueInput,
  job: JobContext,
): Promise<JobResult<'SyncIssue'>> {
  const { repo, pull, posts, synced, state } = input;
  const api = await apiOf(host, repo, job);
  const issue = await findOrMake(api, input);

  /** Nothing is left to do on an issue that has been deleted. The next reading cancels its task. */
  async function onIssue(step: () => Promise<unknown>): Promise<void> {
    try {
      await step();
    } catch (error) {
      const refused = error instanceof JobFailure && error.failure.kind === 'setup';
      if (!refused || (await api.hasIssue(issue.number))) throw error;
    }
  }

  await onIssue(() => revise(api, issue, input, job));
  for (const post of posts) {
    await (post.number === issue.number ? onIssue(() => say(api, post)) : say(api, post));
  }
  if (pull?.close) await api.closePullRequest(pull.number);
  else if (pull && pull.reviewers.length > 0) {
    const { refused } = await api.requestReviewers(pull.number, pull.reviewers);
    await noteRefused(job, refused, `be asked to review pull request #${pull.number}`);
  }
  if (state) await onIssue(() => api.setIssueState(issue.number, state));
  return { issue, synced, posted: posts.map(({ key }) => key) };
}

async function findOrMake(api: GitHubRepo, input: IssueInput): Promise<Link> {
  const { repo, number, draft, labels } = input;
  if (number !== undefined) return { number, url: `${repo.github?.url}/issues/${number}` };
  if (!draft) throw new Error('An issue needs a number or a draft');
  const made = await api.ensureIssue({ ...draft, labels });
  return { number: made.number, url: made.url };
}

async function revise(api: GitHubRepo, { number, url }: Link, input: IssueInput, job: JobContext) {
  const { draft, labels, assign } = input;
  if (input.number !== undefined) {
    if (draft) await api.ensureIssue({ ...draft, number });
    if (Object.keys(labels).length > 0) await api.setLabels(number, labels);
  }
  if (draft && draft.blockedBy.length > 0) await api.ensureBlockedBy(number, draft.blockedBy);
  if (assign.add.length + assign.remove.length === 0) return;
  await noteRefused(job, (await api.assign(number, assign)).refused, `be assigned ${url}`);
}

/** A finding that has a place goes there, if it is part of a review. Any other goes in the body. */
async function say(api: GitHubRepo, post: Post): Promise<void> {
  const { key, number, sha, body, findings, ticks } = post;
  if (ticks) return api.tick(number, ticks);
  const comments = findings.flatMap(({ text, path, line }) =>
    sha && path ? { path, line, body: text } : [],
  );
  const others = findings
    .filter(({ path }) => !(sha && path))
    .map(({ text, path }) => `- ${path ? `${path}: ` : ''}${text.replaceAll('\n', '\n  ')}`);
  const whole = [body, others.join('\n')].filter(Boolean).join('\n\n');
  if (sha) await api.ensureReview(number, { key, sha, body: whole, comments });
  else await api.ensureComment(number, { key, body: whole });
}

async function noteRefused(job: JobContext, logins: string[], what: string): Promise<void> {
  if (logins.length === 0) return;
  const text = `GitHub would not let ${logins.join(', ')} ${what}. Check the login, and its access to the repo.`;
  await job.report(`refused-${token(what)}`, { type: 'PostNotice', data: { text } });
}
