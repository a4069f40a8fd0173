import type { Next } from '../../kernel/process.ts';
import { sure } from '../../kernel/recorder.ts';
import { oneLine, paragraphs, section } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { isSimulated } from '../../work/history/labels.ts';
import { jobOf, needsPullRequest, type Stage } from '../../work/stages/stage.ts';
import { waitForPerson } from '../../work/stages/starting.ts';
import { sendBack } from '../../work/tasks/endings.ts';
import { issueBranch, routeOf } from '../../work/tasks/route.ts';
import { openPull, type Task, taskOf } from '../../work/tasks/state.ts';
import { gateOf, headToPublish, isPublished, objectionTo } from './gate.ts';
import { checklist } from './issues.ts';
import type { GitHubTask, WithGitHub } from './state.ts';
import { isSyncHalted, syncWait } from './trouble.ts';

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
    return waitForPerson(
      task,
      `Waiting for ${pull.author} to update pull request #${pull.number}.`,
    );
  },
};

/** Failed checks, conflicts and review comments go back to the same agent, on the same pull request. */
export const publishing: Stage<WithGitHub, GitHubTask> = {
  shows: 'in_review',
  next(state, task, route) {
    if (!needsPullRequest(task, route)) return;
    if (!task.work && task.reverts) {
      const text = 'A revert reaches GitHub by a pull request, so it must be made on a branch.';
      return (recorder) =>
        sendBack(recorder, task.spec.id, { reason: 'no_change', text }, 'nothing');
    }
    if (!isPublished(task)) return task.issue ? jobOf(task, 'PublishWork') : awaitIssue(state);
    const feedback = objectionTo(task);
    if (!feedback) return;
    const isConflict = feedback.reason === 'conflict';
    const more = isConflict ? { mergeIn: openPull(task)?.baseHead ?? undefined } : {};
    return (recorder) =>
      sendBack(recorder, task.spec.id, feedback, isConflict ? 'conflict' : 'round', more);
  },
  jobs: {
    PublishWork: {
      order(state, task) {
        const { repo, branch: madeOn, pulled, targets } = sure(routeOf(state, task), 'route');
        const { spec, github, summary } = task;
        const issue = sure(task.issue, 'issue').number;
        const head = sure(headToPublish(task), 'work');
        const input = {
          repo,
          branch: issueBranch(issue),
          head,
          madeOn,
          from: targets[task.progress.landed.length - 1],
          replaces: task.pull?.pushed ?? null,
          target: sure(pulled, 'target on GitHub'),
          base: repo.defaultBranch,
          // With the commit, so that after a restore an earlier pull request is not taken for this one.
          key: `${state.id}:${spec.id}:${github.ended.length + 1}:${head}`,
          number: openPull(task)?.number,
          title: oneLine(spec.title),
          body: paragraphs(
            summary,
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
          const [text, mergeIn] =
            result.outcome === 'diverged'
              ? [
                  'Someone has pushed to the branch on GitHub. Keep their commits, and build on them.',
                  result.theirs,
                ]
              : [
                  'The target branch was rewritten. Check that the work stands without what was dropped.',
                  result.tip,
                ];
          return sendBack(recorder, id, { reason: 'conflict', text }, 'conflict', { mergeIn });
        }
        recorder.emit('WorkPublished', {
          task: id,
          pull: result.pull,
          head: result.head,
          carries: result.carries,
        });
        if (!openPull(task)) notify(recorder, 'progress', `Opened ${result.pull.url} for ${id}.`);
      },
    },
  },
};

export const awaitingGitHub: Stage<WithGitHub, GitHubTask> = {
  shows: 'in_review',
  next(state, task, route) {
    const gate = needsPullRequest(task, route) && gateOf(state, task);
    if (!gate) return;
    // Trouble with GitHub itself has a question of its own.
    if (gate.forPeople && !isSyncHalted(state)) return waitForPerson(task, gate.text);
    return { wait: (task.github.posts.length > 0 ? syncWait(state) : undefined) ?? gate.text };
  },
};
