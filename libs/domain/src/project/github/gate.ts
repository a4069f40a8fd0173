import type { Feedback } from '@bloom/contracts';
import { count, paragraphs, some } from '../../wording.ts';
import { findRepo, type ProjectState } from '../state.ts';
import { isReviewed } from '../tasks/route.ts';
import type { Task } from '../tasks/state.ts';
import { peopleOf } from '../team/assigning.ts';
import { openPull } from './state.ts';

/** The commit that a pull request should carry: the work, or what landed it on a branch before. */
export const headToPublish = ({ progress, work }: Task) => progress.landed.at(-1) ?? work?.head;

export const isPublished = (task: Task) => {
  const pull = openPull(task);
  return pull !== undefined && (pull.author !== null || pull.carries === headToPublish(task));
};

/** What GitHub holds against Bloom's own pull request. A person sees that on theirs for themselves. */
export function objectionTo(task: Task): Feedback | null {
  const pull = openPull(task);
  if (!pull || pull.author) return null;
  if (pull.unheard.length > 0) return { reason: 'comments', text: paragraphs(...pull.unheard) };
  if (pull.standing?.mergeability === 'conflict') {
    return {
      reason: 'conflict',
      text: `GitHub reports that #${pull.number} conflicts with its base.`,
    };
  }
  return pull.standing?.failure ? { reason: 'checks_failed', text: pull.standing.failure } : null;
}

function lacksApproval(state: ProjectState, task: Task): boolean {
  const standing = openPull(task)?.standing;
  const rules = findRepo(state, task.spec.repo)?.github;
  if (!standing || !rules) return false;
  const { approvedBy, changesRequestedBy, mergeability, pending, failure } = standing;
  if (changesRequestedBy.length > 0 || approvedBy.length < (rules.requiredApprovals ?? 0))
    return true;
  // Rules that Bloom cannot read, such as code owners, show only in this.
  return mergeability === 'blocked' && !rules.mergeQueue && pending.length === 0 && !failure;
}

/** Whom to ask. Approvers are asked only once the Product Owner is content, to spare their time. */
export function reviewersFor(state: ProjectState, task: Task): string[] {
  const pull = openPull(task);
  if (!pull || task.phase !== 'active' || !task.progress.handedIn || !isPublished(task)) return [];
  const { settings } = state;
  const author = pull.author ?? findRepo(state, task.spec.repo)?.github?.login;
  const people = peopleOf(settings).filter(({ name }) => name !== author);
  const reviewers = people.filter(({ role }) => role === 'reviewer');
  const due = (task.progress.reviewed || !isReviewed(state)) && lacksApproval(state, task);
  const approvers = (reviewers.length > 0 ? reviewers : people).map(({ name }) => name);
  const logins = [
    ...settings.specialists.flatMap(({ login }) => login ?? []),
    ...(due ? [...(pull.standing?.changesRequestedBy ?? []), ...approvers] : []),
  ];
  return [...new Set(logins)].filter((login) => login !== author);
}

export interface Wait {
  text: string;
  /** False where it ends by itself. */
  forPeople: boolean;
}

/** What keeps a published, reviewed pull request from the merge queue. */
export function gateOf(state: ProjectState, task: Task): Wait | null {
  const pull = openPull(task);
  if (!pull) return null;
  const { standing, author, fork } = pull;
  const name = `pull request #${pull.number}`;
  const itself = (what: string) => ({ text: `Waiting for ${what}.`, forPeople: false });
  const people = (what: string) => ({ text: `Waiting for ${what}.`, forPeople: true });

  if (task.github.posts.length > 0) return itself(`Bloom's review to be posted on ${name}`);
  if (fork) return people(`a person to merge ${name}, since Bloom runs no code from a fork`);
  if (!standing) return itself(`GitHub to report on ${name}`);
  if (standing.draft) return people(`${name} to be marked ready for review`);
  if (standing.mergeability === 'conflict')
    return people(`${author} to resolve the conflicts of ${name}`);
  if (standing.failure) return people(`${author} to mend the failed checks of ${name}`);
  if (standing.pending.length > 0) return itself(`${some(standing.pending)} on ${name}`);
  if (!lacksApproval(state, task)) return null;

  const asked = new Set([...standing.requestedReviewers, ...reviewersFor(state, task)]);
  const awaited = [...asked].filter((login) => !standing.approvedBy.includes(login));
  const required = findRepo(state, task.spec.repo)?.github?.requiredApprovals ?? 0;
  const missing = count(Math.max(1, required - standing.approvedBy.length), 'approval');
  return people(`${missing} of ${name}, from ${some(awaited, 10) || 'someone with write access'}`);
}
