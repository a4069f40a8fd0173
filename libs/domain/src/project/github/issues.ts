import { type JobInput, type JobOrder, type Post, token } from '@bloom/contracts';
import { sure } from '../../kernel/jobs.ts';
import { bullets, oneLine, paragraphs } from '../../kernel/wording.ts';
import { isSimulated } from '../labels/simulated.ts';
import { requirementsOf } from '../plan/requirements.ts';
import { startJob } from '../starting.ts';
import { findRepo, type ProjectRecorder, type ProjectState, repoOf } from '../state.ts';
import { routeOf } from '../tasks/route.ts';
import { allTasks, isOver, needsAttention, statusOf, type Task, taskOf } from '../tasks/state.ts';
import { isDeliverable, stepOf } from '../tasks/steps.ts';
import { isPerson } from '../team/people.ts';
import { reviewersFor } from './gate.ts';
import { syncedMilestone } from './milestones.ts';
import { openPull } from './state.ts';
import { maySync } from './trouble.ts';

/** Few enough that a task costs GitHub a handful of writes. */
function statusLabel(state: ProjectState, task: Task): string {
  if (needsAttention(task)) return 'needs-attention';
  if (task.phase !== 'active') {
    const status = statusOf(state, task);
    return status === 'ready_for_agent' || status === 'assigned' ? 'ready' : status;
  }
  const waitsForRepo = task.spec.doneBy === 'agent' && !routeOf(state, task);
  if (!waitsForRepo && stepOf(state, task) === 'sign_off') return 'awaiting-client';
  const shown = openPull(task) ?? isDeliverable(task);
  return task.progress.handedIn && shown ? 'in-review' : 'in-progress';
}

const dependenciesOf = (state: ProjectState, { spec }: Task) =>
  spec.dependsOn.map((id) => taskOf(state, id));

const blockersOf = (state: ProjectState, task: Task) =>
  dependenciesOf(state, task).flatMap(({ spec, github }) =>
    spec.repo === task.spec.repo && github.issue ? github.issue.number : [],
  );

const canNameDependencies = (state: ProjectState, task: Task) =>
  dependenciesOf(state, task).every(
    (other) => other.spec.repo !== task.spec.repo || other.github.issue || isOver(other),
  );

/** Stands for the issue's text. A person's is theirs, and a closed one says what was asked at the time. */
function textOf(state: ProjectState, task: Task): string {
  const { github, edits } = task;
  const stays = github.issue && (isOver(task) || !canNameDependencies(state, task));
  if (github.adoptedAt || stays) return github.synced.text ?? '';
  return token(JSON.stringify([edits, requirementsOf(state, task), blockersOf(state, task)]));
}

/** What the task should look like on GitHub. Only a facet that changes is written, so people's edits stay. */
function facetsOf(state: ProjectState, task: Task): Record<string, string> {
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
    closing: pull && !pull.author && isOver(task) ? `${pull.number}` : '',
  };
}

/** An issue is made after its milestone and its dependencies' issues, so that it is written once. */
function isDue(state: ProjectState, task: Task): boolean {
  const { spec, github } = task;
  if (github.issue) {
    const stale = ([facet, value]: [string, string]) => (github.synced[facet] ?? '') !== value;
    return github.posts.length > 0 || Object.entries(facetsOf(state, task)).some(stale);
  }
  const planned = state.plan.milestones.some(({ id }) => id === spec.milestone);
  if (isOver(task) || (planned && !syncedMilestone(state, spec.repo ?? '', spec.milestone)))
    return false;
  return canNameDependencies(state, task);
}

export function advanceIssues(recorder: ProjectRecorder): void {
  const { state } = recorder;
  if (!state.repos.some(({ github }) => github)) return;
  // Work under way waits for its posts, so it goes before the rest of a long plan.
  const tasks = allTasks(state).toSorted(
    (a, b) => +(b.phase === 'active') - +(a.phase === 'active'),
  );
  for (const task of tasks) {
    if (!maySync(recorder.state)) return;
    const repo = findRepo(state, task.spec.repo);
    if (!repo?.github || !repo.location || !isDue(state, task)) continue;
    startJob(recorder, { type: 'SyncIssue', purpose: { kind: 'issue', task: task.spec.id } });
  }
}

export const checklist = (items: readonly string[]) =>
  bullets(items.map((item) => `[ ] ${oneLine(item)}`));

function bodyOf(state: ProjectState, task: Task): string {
  const { id, instructions, acceptanceCriteria, repo } = task.spec;
  const section = (title: string, text: string) => text && `### ${title}\n\n${text}`;
  const dependencies = dependenciesOf(state, task).map(({ spec, github: { issue } }) =>
    issue && spec.repo === repo ? `#${issue.number}` : (issue?.url ?? oneLine(spec.title)),
  );
  const requirements = requirementsOf(state, task).map((r) => `**${r.id}** ${oneLine(r.text)}`);
  return paragraphs(
    instructions.trim(),
    section('Acceptance criteria', checklist(acceptanceCriteria)),
    section('Requirements', bullets(requirements)),
    section('Depends on', bullets(dependencies)),
    `_Task \`${id}\` of ${oneLine(state.name)}._`,
  );
}

export function issueOrder(state: ProjectState, id: string): JobOrder {
  const task = taskOf(state, id);
  const { spec, github } = task;
  const repo = sure(repoOf(state, spec.repo), 'repo');
  const synced = facetsOf(state, task);
  const changed = (facet: string) => (github.synced[facet] ?? '') !== synced[facet];
  const only = (name: string | undefined) => (name && changed('assignee') ? [name] : []);
  const pull = openPull(task);
  const closed = task.phase === 'done' ? 'completed' : 'not_planned';

  const input: JobInput<'SyncIssue'> = {
    repo,
    number: github.issue?.number,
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
  return { type: 'SyncIssue', host: repo.host, input };
}

/** Says something once: on the task's open pull request or, failing that, on its issue. */
export function post(
  recorder: ProjectRecorder,
  id: string,
  { key, body, ...rest }: Pick<Post, 'key' | 'body'> & Partial<Post>,
): void {
  const { state } = recorder;
  const task = taskOf(state, id);
  const number = (openPull(task) ?? task.github.issue)?.number;
  const fullKey = `${state.id}:${key}`;
  const isSaid = task.github.said.some((each) => each.split('@')[0] === fullKey);
  if (number === undefined || isSaid) return;
  const label = isSimulated(state, task) && '_The engineer is simulated._';
  const text = paragraphs(body, label);
  recorder.emit('PostQueued', {
    task: id,
    post: { key: `${fullKey}@${recorder.stamp}`, number, body: text, findings: [], ...rest },
  });
}
