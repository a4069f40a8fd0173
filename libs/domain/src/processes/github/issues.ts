import { type JobInput, type JobOrder, type Milestone, token } from '@bloom/contracts';
import { resultOf } from '../../kernel/jobs.ts';
import type { Process } from '../../kernel/process.ts';
import { sure } from '../../kernel/recorder.ts';
import { bullets, checklist, oneLine, paragraphs, section } from '../../kernel/wording.ts';
import { listRequirements, requirementsOf } from '../../records/plan/documents.ts';
import { findMilestone } from '../../records/plan/state.ts';
import { findRepo, mainRepo, repoOf } from '../../records/project/state.ts';
import { isPerson } from '../../work/tasks/engineer.ts';
import { needsAttention } from '../../work/tasks/evolve.ts';
import {
  allTasks,
  isAwaitingSignOff,
  isDeliverable,
  isOver,
  openPull,
  openPullOrDraft,
  openTasks,
  statusOf,
  taskOf,
} from '../../work/tasks/state.ts';
import { isToClose, reviewersFor } from './stages.ts';
import type { GitHubTask, WithGitHub } from './state.ts';
import { askAboutGitHub, maySync } from './trouble.ts';

export const issues = {
  late: true,
  // Work under way waits for its posts, so it goes before the rest of a long plan.
  items: (state) =>
    state.repos.some(({ github }) => github)
      ? allTasks(state).toSorted((a, b) => +(b.phase === 'active') - +(a.phase === 'active'))
      : [],
  next(state, task) {
    const repo = findRepo(state, task.spec.repo);
    if (!repo?.github || !repo.location || !maySync(state) || !isDue(state, task)) return;
    return { job: { type: 'SyncIssue', purpose: { kind: 'issue', task: task.spec.id } } };
  },
  jobs: {
    issue: {
      order: issueOrder,
      result: (recorder, { task }, job) =>
        recorder.emit('IssueSynced', { task, ...resultOf(job, 'SyncIssue') }),
      failure: (recorder, _, failed) => askAboutGitHub(recorder, failed),
    },
  },
} satisfies Process<WithGitHub, GitHubTask>;

/** Few enough that a task costs GitHub a handful of writes. */
function statusLabel(state: WithGitHub, task: GitHubTask): string {
  if (needsAttention(task)) return 'needs-attention';
  if (task.phase !== 'active') {
    const status = statusOf(task);
    return status === 'ready_for_agent' || status === 'assigned' ? 'ready' : status;
  }
  if (isAwaitingSignOff(state, task)) return 'awaiting-client';
  const shown = openPull(task) ?? isDeliverable(task);
  return task.progress.handedIn && shown ? 'in-review' : 'in-progress';
}

const dependenciesOf = (state: WithGitHub, { spec }: GitHubTask) =>
  spec.dependsOn.map((id) => taskOf(state, id));

const blockersOf = (state: WithGitHub, task: GitHubTask) =>
  dependenciesOf(state, task).flatMap(({ spec, issue }) =>
    spec.repo === task.spec.repo && issue ? issue.number : [],
  );

const canNameDependencies = (state: WithGitHub, task: GitHubTask) =>
  dependenciesOf(state, task).every(
    (other) => other.spec.repo !== task.spec.repo || other.issue || isOver(other),
  );

/** Stands for the issue's text. A person's is theirs, and a closed one says what was asked at the time. */
function textOf(state: WithGitHub, task: GitHubTask): string {
  const { github, edits } = task;
  const stays = task.issue && (isOver(task) || !canNameDependencies(state, task));
  if (task.adoptedAt || stays) return github.synced.text ?? '';
  return token(JSON.stringify([edits, requirementsOf(state, task), blockersOf(state, task)]));
}

/** What the task should look like on GitHub. Only a facet that changes is written, so people's edits stay. */
function facetsOf(state: WithGitHub, task: GitHubTask): Record<string, string> {
  const { spec, github, assignedTo, agent } = task;
  const pull = openPull(task);
  const reviewers = reviewersFor(state, task);
  return {
    text: textOf(state, task),
    type: spec.kind,
    status: statusLabel(state, task),
    eng: assignedTo ?? agent ?? pull?.author ?? '',
    assignee: assignedTo && isPerson(state.settings, assignedTo) ? assignedTo : '',
    open: isOver(task) ? 'no' : 'yes',
    reviewers:
      reviewers.length > 0 ? `${pull?.head} ${reviewers.join()}` : (github.synced.reviewers ?? ''),
    closing: isToClose(task) ? `${openPullOrDraft(task)?.number ?? ''}` : '',
  };
}

/** An issue is made after its milestone and its dependencies' issues, so that it is written once. */
function isDue(state: WithGitHub, task: GitHubTask): boolean {
  const { spec, github } = task;
  if (task.issue) {
    const stale = ([facet, value]: [string, string]) => (github.synced[facet] ?? '') !== value;
    return github.posts.length > 0 || Object.entries(facetsOf(state, task)).some(stale);
  }
  const planned = findMilestone(state.plan, spec.milestone);
  if (isOver(task) || (planned && !syncedMilestone(state, spec.repo ?? '', spec.milestone)))
    return false;
  return canNameDependencies(state, task);
}

function bodyOf(state: WithGitHub, task: GitHubTask): string {
  const { id, instructions, acceptanceCriteria, repo } = task.spec;

  const dependencies = dependenciesOf(state, task).map(({ spec, issue }) =>
    issue && spec.repo === repo ? `#${issue.number}` : (issue?.url ?? oneLine(spec.title)),
  );

  return paragraphs(
    instructions.trim(),
    section('### Acceptance criteria', checklist(acceptanceCriteria)),
    section('### Requirements', listRequirements(requirementsOf(state, task))),
    section('### Depends on', bullets(dependencies)),
    `_Task \`${id}\` of ${oneLine(state.name)}._`,
  );
}

function issueOrder(state: WithGitHub, { task: id }: { task: string }): JobOrder {
  const task = taskOf(state, id);
  const { spec, github } = task;
  const repo = sure(repoOf(state, spec.repo), 'repo');
  const synced = facetsOf(state, task);
  const changed = (facet: string) => (github.synced[facet] ?? '') !== synced[facet];
  const only = (name: string | undefined) => (name && changed('assignee') ? [name] : []);
  const pull = openPullOrDraft(task);
  const closed = task.phase === 'done' ? 'completed' : 'not_planned';

  const input: JobInput<'SyncIssue'> = {
    repo,
    number: task.issue?.number,
    draft: changed('text')
      ? {
          key: `${state.id}:${id}`,
          title: oneLine(spec.title),
          body: bodyOf(state, task),
          milestone: syncedMilestone(state, repo.name, spec.milestone)?.link.number,
          blockedBy: blockersOf(state, task),
        }
      : null,
    labels: {
      ...(changed('type') && { type: synced.type }),
      ...(changed('status') && { status: synced.status }),
      ...(changed('eng') && { eng: synced.eng || null }),
    },
    assign: { add: only(synced.assignee), remove: only(github.synced.assignee) },
    ...((github.synced.open ?? 'yes') !== synced.open && { state: isOver(task) ? closed : 'open' }),
    posts: github.posts,
    pull: pull
      ? {
          number: pull.number,
          reviewers: changed('reviewers') ? reviewersFor(state, task) : [],
          close: synced.closing !== '',
        }
      : null,
    synced,
  };
  return { type: 'SyncIssue', input };
}

const syncedMilestone = ({ github }: WithGitHub, repo: string, id: string | undefined) =>
  github.milestones.find((each) => each.repo === repo && each.milestone === id);

function wanted(state: WithGitHub, { id, title, goal }: Milestone) {
  const closed = !openTasks(state).some(({ spec }) => spec.milestone === id);
  const draft = { key: `${state.id}:${id}`, title: oneLine(title), body: goal, closed };
  return { ...draft, signature: token(JSON.stringify(draft)) };
}

export const milestones = {
  late: true,
  items: (state) => (mainRepo(state)?.github ? state.plan.milestones : []),
  next(state, milestone) {
    const repo = sure(mainRepo(state), 'repo').name;
    const synced = syncedMilestone(state, repo, milestone.id);
    const { closed, signature } = wanted(state, milestone);
    if ((synced ? synced.signature === signature : closed) || !maySync(state)) return;
    return {
      job: { type: 'SyncMilestone', purpose: { kind: 'milestone', repo, milestone: milestone.id } },
    };
  },
  jobs: {
    milestone: {
      order(state, { milestone: id }) {
        const repo = sure(mainRepo(state), 'repo');
        const milestone = sure(findMilestone(state.plan, id), 'such milestone');
        return { type: 'SyncMilestone', input: { repo, ...wanted(state, milestone) } };
      },
      result(recorder, { repo, milestone }, job) {
        const { milestone: link, signature } = resultOf(job, 'SyncMilestone');
        recorder.emit('MilestoneSynced', { repo, milestone, link, signature });
      },
      failure: (recorder, _, failed) => askAboutGitHub(recorder, failed),
    },
  },
} satisfies Process<WithGitHub, Milestone>;
