import type { Feedback } from '@bloom/contracts';
import type { Next } from '../../kernel/process.ts';
import { sure } from '../../kernel/recorder.ts';
import {
  checklist,
  count,
  oneLine,
  paragraphs,
  section,
  shorten,
  some,
} from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { findRepo } from '../../records/project/state.ts';
import { isSimulated } from '../../work/history/labels.ts';
import { jobOf, needsPullRequest, needsReview, type Stage } from '../../work/stages/stage.ts';
import { waitForPerson } from '../../work/stages/starting.ts';
import { isSameChange } from '../../work/tasks/approvals.ts';
import { sendBack } from '../../work/tasks/endings.ts';
import { peopleOf } from '../../work/tasks/engineer.ts';
import { issueBranch, routeOf } from '../../work/tasks/route.ts';
import {
  isDelivery,
  isOver,
  openPull,
  openPullOrDraft,
  type Task,
  taskOf,
} from '../../work/tasks/state.ts';
import { askAboutChecks, failureForAgent, failureOf, needsMendedBase } from './failed-checks.ts';
import { type GitHubTask, isSameName, type WithGitHub } from './state.ts';
import { isSyncHalted, needsPerson, readFailureOf, syncWait } from './trouble.ts';

export function issueWait(state: WithGitHub, task: Task): Next<WithGitHub> {
  if (task.issue || task.spec.doneBy !== 'agent' || !routeOf(state, task)?.pulled) return;
  return awaitIssue(state);
}

/** A task's branch is named after its issue, and its pull request closes that. */
const awaitIssue = (state: WithGitHub) => ({
  wait: syncWait(state) ?? 'Waiting for its issue to be made on GitHub.',
});

/** A person's pull request has come back, and only they can mend it. */
export const awaitingAuthor: Stage<WithGitHub, GitHubTask> = {
  shows: 'working',
  next(_, task) {
    const pull = openPull(task);
    if (task.progress.handedIn || !pull?.author) return;
    const wait = `Waiting for ${pull.author} to update pull request #${pull.number}.`;
    return waitForPerson(task, wait);
  },
};

/** Failed checks, conflicts and review comments go back to the same agent, on the same pull request. */
export const publishing: Stage<WithGitHub, GitHubTask> = {
  shows: 'in_review',
  next(state, task, route) {
    if (!needsPullRequest(task, route)) return;
    if (!headToPublish(task)) {
      const text = 'A revert reaches GitHub by a pull request, so it must be made on a branch.';
      return (recorder) =>
        sendBack(recorder, task.spec.id, { reason: 'no_change', text }, 'nothing');
    }
    if (!isPublished(task)) return task.issue ? jobOf(task, 'PublishWork') : awaitIssue(state);
    const feedback = objectionTo(task);
    const pull = openPull(task);
    if (!feedback) return pull && needsMendedBase(pull) ? jobOf(task, 'UpdatePull') : undefined;
    const isConflict = feedback.reason === 'conflict';
    const more = isConflict ? { mergeIn: pull?.baseHead ?? undefined } : {};
    return (recorder) =>
      sendBack(recorder, task.spec.id, feedback, isConflict ? 'conflict' : 'round', more);
  },
  jobs: {
    PublishWork: {
      order(state, task, { report }) {
        const { repo, branch: madeOn, pulled, targets } = sure(routeOf(state, task), 'route');
        const { spec, github, summary } = task;
        const issue = sure(task.issue, 'issue').number;
        const head = sure(headToPublish(task), 'work');
        const input = {
          repo,
          branch: issueBranch(issue),
          head,
          madeOn,
          from: isDelivery(task) ? madeOn : targets[task.progress.landed.length - 1],
          replaces: task.pull?.pushed ?? null,
          target: sure(pulled, 'target on GitHub'),
          base: repo.defaultBranch,
          // With the commit, so that after a restore an earlier pull request is not taken for this one.
          key: `${state.id}:${spec.id}:${github.ended.length + 1}:${head}`,
          number: openPull(task)?.number,
          title: oneLine(spec.title),
          body: paragraphs(
            report ?? summary,
            section('### Acceptance criteria', checklist(spec.acceptanceCriteria)),
            isSimulated(state, task) && '_The engineer is simulated._',
          ),
          closes: issue,
        };
        return { type: 'PublishWork', input };
      },
      result(recorder, id, { result }) {
        const task = taskOf(recorder.state, id);
        if (result.outcome !== 'published') {
          if (task.phase !== 'active' || !task.progress.handedIn) return;
          const mergeIn = result.outcome === 'diverged' ? result.theirs : result.tip;
          const { repo } = task.spec;
          if (repo && isDelivery(task) && result.outcome === 'diverged')
            recorder.emit('FeatureDoubted', { repo, pushed: mergeIn });
          const text =
            result.outcome === 'diverged'
              ? 'Someone has pushed to the branch on GitHub. Keep their commits, and build on them.'
              : 'The target branch was rewritten. Check that the work stands without what was dropped.';
          return sendBack(recorder, id, { reason: 'conflict', text }, 'conflict', { mergeIn });
        }
        const { pull, head, carries } = result;
        const sameChange = (isDelivery(task) && isSameChange(task)) || undefined;
        recorder.emit('WorkPublished', { task: id, pull, head, carries, sameChange });
        const level = isDelivery(task) ? 'milestone' : 'progress';
        if (!openPull(task)) notify(recorder, level, `Opened ${pull.url} for ${id}.`);
      },
    },
    UpdatePull: {
      order(state, task) {
        const { repo, pulled } = sure(routeOf(state, task), 'route');
        const { number, head } = sure(openPull(task), 'pull request');
        const input = { repo, pull: number, head, target: sure(pulled, 'target on GitHub') };
        return { type: 'UpdatePull', input };
      },
      result: (recorder, task, { result }) =>
        recorder.emit('PullRequestUpdated', { task, ...result }),
    },
  },
};

export const awaitingGitHub: Stage<WithGitHub, GitHubTask> = {
  shows: 'in_review',
  next(state, task, route) {
    const gate = needsPullRequest(task, route) && gateOf(state, task);
    if (!gate) return;
    const ask = gate.isOfChecks && askAboutChecks(task);
    if (ask) return { ask };
    // Trouble with GitHub itself has a question of its own.
    if (gate.forPeople && !isSyncHalted(state)) return waitForPerson(task, gate.text);
    return { wait: (task.github.posts.length > 0 ? syncWait(state) : undefined) ?? gate.text };
  },
};

/** The commit that a pull request should carry: the work, or what landed it on a branch before. */
const headToPublish = ({ progress, work }: GitHubTask) => progress.landed.at(-1) ?? work?.head;

export const isPublished = (task: GitHubTask) => {
  const pull = openPull(task);
  return pull !== undefined && (pull.author !== null || pull.carries === headToPublish(task));
};

/** Of a task with an open pull request or a draft. A person's stays open if the task is done, as they may yet merge it. */
export const isToClose = (task: GitHubTask) =>
  openPullOrDraft(task)?.author ? task.phase === 'cancelled' : isOver(task);

/** Each login once, but for those in `others`. The owner may spell one in another case than GitHub. */
const without = (logins: string[], others: string[]) =>
  logins.filter(
    (login, index) => ![...logins.slice(0, index), ...others].some((it) => isSameName(it, login)),
  );

/** What GitHub holds against Bloom's own pull request. A person sees that on theirs for themselves. */
function objectionTo(task: GitHubTask): Feedback | null {
  const pull = openPull(task);
  if (!pull || pull.author) return null;
  if (pull.unheard.length > 0) return { reason: 'comments', text: paragraphs(...pull.unheard) };
  if (pull.standing?.mergeability === 'conflict') {
    const text = `GitHub reports that #${pull.number} conflicts with its base.`;
    return { reason: 'conflict', text };
  }
  const text = failureForAgent(pull);
  return text ? { reason: 'checks_failed', text } : null;
}

export function lacksApproval(state: WithGitHub, task: GitHubTask): boolean {
  const standing = openPull(task)?.standing;
  const rules = findRepo(state, task.spec.repo)?.github;
  if (!standing || !rules) return false;
  const { approvedBy, changesRequestedBy, mergeability, pending, failure, unmendable } = standing;
  if (changesRequestedBy.length > 0 || approvedBy.length < (rules.requiredApprovals ?? 0))
    return true;
  // The rule that Bloom cannot read may be met only by an approval of what is no longer there.
  if (rules.requiredApprovals === null && standing.outdated && approvedBy.length === 0) return true;
  // Rules that Bloom cannot read, such as code owners, show only in this.
  const isExplained = pending.length > 0 || failure || unmendable;
  return mergeability === 'blocked' && !rules.mergeQueue && !isExplained;
}

/** Whom to ask. Approvers are asked only once the Product Owner is content, to spare their time. */
export function reviewersFor(state: WithGitHub, task: GitHubTask): string[] {
  const pull = openPull(task);
  if (!pull || task.phase !== 'active' || !task.progress.handedIn || !isPublished(task)) return [];
  const { settings } = state;
  const author = pull.author ?? findRepo(state, task.spec.repo)?.github?.login ?? '';
  const people = peopleOf(settings).filter(({ name }) => !isSameName(name, author));
  const reviewers = people.filter(({ role }) => role === 'reviewer');
  const due = !needsReview(state, task) && lacksApproval(state, task);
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
  isOfChecks?: true;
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
  if (failureOf(pull)) {
    const wait = people(`${author ?? 'a person'} to mend the failed checks of ${name}`);
    return { ...wait, isOfChecks: true };
  }
  if (standing.pending.length > 0) return itself(`${some(standing.pending)} on ${name}`);
  if (!lacksApproval(state, task)) return null;

  const asked = [...standing.requestedReviewers, ...reviewersFor(state, task)];
  const awaited = without(asked, standing.approvedBy);
  const required = findRepo(state, task.spec.repo)?.github?.requiredApprovals ?? 0;
  const missing = count(Math.max(1, required - standing.approvedBy.length), 'approval');
  return people(`${missing} of ${name}, from ${some(awaited, 10) || 'someone with write access'}`);
}
