import type { Feedback } from '@bloom/contracts';
import { count, oneLine, paragraphs, shorten, some } from '../../kernel/wording.ts';
import { findRepo, isReviewed } from '../../records/project/state.ts';
import { peopleOf } from '../../work/tasks/engineer.ts';
import { openPull } from '../../work/tasks/state.ts';
import { type GitHubTask, isSameName, type Pull, type WithGitHub } from './state.ts';
import { isSyncHalted, needsPerson, readFailureOf } from './trouble.ts';

/** The commit that a pull request should carry: the work, or what landed it on a branch before. */
export const headToPublish = ({ progress, work }: GitHubTask) =>
  progress.landed.at(-1) ?? work?.head;

export const isPublished = (task: GitHubTask) => {
  const pull = openPull(task);
  return pull !== undefined && (pull.author !== null || pull.carries === headToPublish(task));
};

const failureOf = ({ standing, head, excused }: Pull) =>
  excused === head ? '' : standing?.failure;

/** Each login once, but for those in `others`. The owner may spell one in another case than GitHub. */
const without = (logins: string[], others: string[]) =>
  logins.filter(
    (login, index) => ![...logins.slice(0, index), ...others].some((it) => isSameName(it, login)),
  );

/** What GitHub holds against Bloom's own pull request. A person sees that on theirs for themselves. */
export function objectionTo(task: GitHubTask): Feedback | null {
  const pull = openPull(task);
  if (!pull || pull.author) return null;
  if (pull.unheard.length > 0) return { reason: 'comments', text: paragraphs(...pull.unheard) };
  if (pull.standing?.mergeability === 'conflict') {
    return {
      reason: 'conflict',
      text: `GitHub reports that #${pull.number} conflicts with its base.`,
    };
  }
  const text = failureOf(pull);
  return text ? { reason: 'checks_failed', text } : null;
}

export function lacksApproval(state: WithGitHub, task: GitHubTask): boolean {
  const standing = openPull(task)?.standing;
  const rules = findRepo(state, task.spec.repo)?.github;
  if (!standing || !rules) return false;
  const { approvedBy, changesRequestedBy, mergeability, pending, failure } = standing;
  if (changesRequestedBy.length > 0 || approvedBy.length < (rules.requiredApprovals ?? 0))
    return true;
  // The rule that Bloom cannot read may be met only by an approval of what is no longer there.
  if (rules.requiredApprovals === null && standing.outdated && approvedBy.length === 0) return true;
  // Rules that Bloom cannot read, such as code owners, show only in this.
  return mergeability === 'blocked' && !rules.mergeQueue && pending.length === 0 && !failure;
}

/** Whom to ask. Approvers are asked only once the Product Owner is content, to spare their time. */
export function reviewersFor(state: WithGitHub, task: GitHubTask): string[] {
  const pull = openPull(task);
  if (!pull || task.phase !== 'active' || !task.progress.handedIn || !isPublished(task)) return [];
  const { settings } = state;
  const author = pull.author ?? findRepo(state, task.spec.repo)?.github?.login ?? '';
  const people = peopleOf(settings).filter(({ name }) => !isSameName(name, author));
  const reviewers = people.filter(({ role }) => role === 'reviewer');
  const due = (task.progress.reviewed || !isReviewed(state)) && lacksApproval(state, task);
  const approvers = (reviewers.length > 0 ? reviewers : people).map(({ name }) => name);
  const earlier = pull.standing?.outdated?.map(({ login }) => login) ?? [];
  const logins = [
    ...settings.specialists.flatMap(({ login }) => login ?? []),
    ...(due ? [...(pull.standing?.changesRequestedBy ?? []), ...earlier, ...approvers] : []),
  ];
  return without(logins, [author]);
}

export interface Wait {
  text: string;
  /** False where it ends by itself. */
  forPeople: boolean;
}

/** What keeps a published, reviewed pull request from the merge queue. */
export function gateOf(state: WithGitHub, task: GitHubTask): Wait | null {
  const pull = openPull(task);
  if (!pull) return null;
  const { standing, author, fork } = pull;
  const name = `pull request #${pull.number}`;
  const itself = (what: string) => ({ text: `Waiting for ${what}.`, forPeople: false });
  const people = (what: string) => ({ text: `Waiting for ${what}.`, forPeople: true });

  const unread = readFailureOf(state, task.spec.repo);
  if (unread) {
    const text = `Bloom cannot read ${name}: ${shorten(oneLine(unread.message), 300)}`;
    return { text, forPeople: needsPerson(unread) };
  }
  if (task.github.posts.length > 0)
    return (isSyncHalted(state) ? people : itself)(`Bloom's review to be posted on ${name}`);
  if (fork) return people(`a person to merge ${name}, since Bloom runs no code from a fork`);
  if (!standing) return itself(`GitHub to report on ${name}`);
  if (standing.draft) return people(`${name} to be marked ready for review`);
  if (standing.mergeability === 'conflict')
    return people(`${author} to resolve the conflicts of ${name}`);
  if (failureOf(pull)) return people(`${author} to mend the failed checks of ${name}`);
  if (standing.pending.length > 0) return itself(`${some(standing.pending)} on ${name}`);
  if (!lacksApproval(state, task)) return null;

  const asked = [...standing.requestedReviewers, ...reviewersFor(state, task)];
  const awaited = without(asked, standing.approvedBy);
  const required = findRepo(state, task.spec.repo)?.github?.requiredApprovals ?? 0;
  const missing = count(Math.max(1, required - standing.approvedBy.length), 'approval');
  return people(`${missing} of ${name}, from ${some(awaited, 10) || 'someone with write access'}`);
}
