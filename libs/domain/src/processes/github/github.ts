import {
  aggregates,
  type CommandData,
  type EventType,
  type JobOrder,
  MAX_TASKS,
  type Repo,
  type SeenIssue,
  type SeenPull,
  STATUS_LABELS,
  TaskSpec,
  uniqueSlug,
} from '@bloom/contracts';
import { jobFor } from '../../kernel/jobs.ts';
import { probe, type Process, send } from '../../kernel/process.ts';
import { type Recorder, refuse } from '../../kernel/recorder.ts';
import { oneLine, paragraphs } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { findRepo, openRepos, repoOf } from '../../records/project/state.ts';
import { ask, questionHolding } from '../../records/questions/questions.ts';
import { offerPrd } from '../../work/delivery/documents.ts';
import { changeOf, offer } from '../../work/delivery/state.ts';
import { reset } from '../../work/tasks/commands.ts';
import { cancelTask, finishTask } from '../../work/tasks/endings.ts';
import {
  allTasks,
  findTask,
  isOver,
  openPull,
  taskOf,
  unmetDependencies,
} from '../../work/tasks/state.ts';
import { isSentBack } from '../design/studies.ts';
import { answerAboutChecks, withdrawMootChecks } from './failed-checks.ts';
import { briefPeople, postNews } from './posts.ts';
import { noteActivity, notePulls } from './sightings.ts';
import {
  evolveGitHub,
  evolveOnGitHub,
  type GitHubTask,
  isSameName,
  type WithGitHub,
} from './state.ts';
import { noteReadable, noteUnread, retryGitHub } from './trouble.ts';

/** After these, a reading that was under way is out of date, or there is something new to read. */
const OUTDATING = new Set<EventType>([
  'AdopterNoted',
  'DocumentSeen',
  'PullRequestLinked',
  'PullRequestSeen',
  'PullRequestUpdated',
  'RemarksSeen',
  'WorkPublished',
  'WorkPushed',
]);

/** After these, a question about failed checks may have lost its cause. */
const MOOTING = new Set<EventType>([
  'PullRequestEnded',
  'PullRequestSeen',
  'RemarksSeen',
  'WorkPushed',
]);

/** Reads GitHub, and tells people there what happens here. Issues and milestones are kept in step beside it. */
export const github = {
  late: true,
  next: () => briefPeople,
  answers: {
    github: retryGitHub,
    failed_checks: answerAboutChecks,
    adoption: (recorder, { task }, { choice }) =>
      choice === 'yes' ? undefined : cancelTask(recorder, task),
  },
  commands: {
    ConnectGitHub(recorder, data) {
      const { state } = recorder;
      const repo = findRepo(state, data.repo);
      if (!repo) return refuse('not_found', `${state.name} has no repo "${data.repo}".`);
      const old = repo.github;
      if (JSON.stringify(old) === JSON.stringify(data.binding)) return;
      if (old && !isSameName(old.name, data.binding.name)) {
        const why = `${data.repo} is connected to ${old.name}, which has its issues.`;
        return refuse('conflict', why);
      }
      recorder.emit('GitHubConnected', data);
      if (!old && data.repo === state.repos[0]?.source.name) offerPrd(recorder);
    },
    NoteGitHub: noteGitHub,
    NoteGitHubUnread: noteUnread,
    NoteAdopter(recorder, noted) {
      const known = recorder.state.github.adopters.find(({ name }) => isSameName(name, noted.name));
      if (!known || known.revision < noted.revision) recorder.emit('AdopterNoted', noted);
    },
  },
  on(recorder, event, before) {
    postNews(recorder, event, before);
    if (MOOTING.has(event.type)) withdrawMootChecks(recorder);
    if (event.type !== 'ChangeReturned') return;
    const { change, reason, evidence } = event.data;
    const offered = before.delivery.changes[change];
    const { task, pull } = offered?.change ?? {};
    if (pull === undefined) return;
    if (task === undefined && (reason === 'updated' || reason === 'stale'))
      recorder.emit('DocumentSeen', { pull, state: 'waiting' });
    if (task === undefined || !offered?.recalled || reason !== 'trouble') return;
    const text = `${task} was stopped, but pull request #${pull} may still be in GitHub's merge queue. Look there, and remove it. ${evidence}`;
    notify(recorder, 'warning', text);
  },
  evolve: evolveGitHub,
  evolveTask: evolveOnGitHub,
  effects({ id: project }, { type, data }) {
    if (type === 'GitHubConnected') {
      const { name } = data.binding;
      return send(aggregates.binding(name), 'BindProject', { project, name });
    }
    if (type === 'ProjectDeleted')
      return data.bindings.map((name) =>
        send(aggregates.binding(name), 'UnbindProject', { project }),
      );
    const hasMoved =
      type === 'ChangeReturned' && ['stale', 'updated', 'proposed'].includes(data.reason);
    if (hasMoved || OUTDATING.has(type)) return probe(project);
  },
  probes: (state) =>
    openRepos(state).flatMap((repo) => (repo.github ? gitHubProbe(state, repo) : [])),
} satisfies Process<WithGitHub, unknown, GitHubTask>;

const CHECKBOX = /^[ \t]*(?:[-*+]|\d+[.)])[ \t]+\[[ xX]\][ \t]+(\S.*)$/gm;

const tasksOn = (state: WithGitHub, repo: string) =>
  allTasks(state).filter(({ spec, issue }) => spec.repo === repo && issue);

function gitHubProbe(state: WithGitHub, repo: Repo): JobOrder {
  const tasks = tasksOn(state, repo.name);
  const documents = state.github.documents.filter(({ change }) => change.repo.name === repo.name);
  const pulls = [
    ...tasks.flatMap((task) => openPull(task)?.number ?? []),
    ...documents.map(({ pull }) => pull),
  ];
  const issues = tasks.flatMap(({ phase, issue }) => (phase !== 'done' && issue?.number) || []);
  const fence = tasks.flatMap(({ spec, github: { revisions } }): [string, number][] => [
    [`issue ${spec.id}`, revisions.issue],
    [`pull ${spec.id}`, revisions.pull],
  ]);
  const input = { repo, issues, pulls, fence: Object.fromEntries(fence) };
  return { type: 'ReadGitHub', host: repo.host, input };
}

/** Takes in GitHub as it was just read. It looks only at state, so late, doubled and lost webhooks are all alike. */
function noteGitHub(recorder: Recorder<WithGitHub>, seen: CommandData<'NoteGitHub'>): void {
  const { state } = recorder;
  const repo = repoOf(state, seen.repo);
  if (!repo?.github || state.archived) return;
  noteReadable(recorder, repo.name);
  const issues = new Map(seen.issues.map((issue) => [issue.number, issue]));

  for (const { spec, github, issue: link } of tasksOn(state, repo.name)) {
    const { id } = spec;
    const isCurrent = (kind: 'issue' | 'pull') =>
      seen.fence[`${kind} ${id}`] === github.revisions[kind];
    const issue = issues.get(link?.number ?? 0);
    issues.delete(link?.number ?? 0);
    // Pull requests first: merging one closes its issue, which is then no cancellation.
    if (!isCurrent('pull')) continue;
    notePulls(recorder, id, seen.pulls);
    if (!issue || !isCurrent('issue')) continue;
    noteIssue(recorder, taskOf(recorder.state, id), issue);
    noteSubmission(recorder, taskOf(recorder.state, id), issue);
  }
  const { name } = repo.github;
  if (state.github.adopters.some((each) => each.adopts && isSameName(each.name, name))) {
    for (const issue of issues.values()) adopt(recorder, repo, issue);
  }
  for (const pull of seen.pulls) noteDocument(recorder, repo, pull);
}

function noteIssue(recorder: Recorder<WithGitHub>, task: GitHubTask, issue: SeenIssue): void {
  const { id, doneBy } = task.spec;
  const { state, number } = issue;
  noteActivity(recorder, task, issue.activeAt);
  // Bloom's own write or merge may be what moved it.
  const busy = jobFor(recorder.state, { kind: 'issue', task: id }) ?? changeOf(recorder.state, id);
  const wasOpen = task.github.synced.open === 'yes';
  if (busy || wasOpen === (state === 'open') || task.phase === 'done') return;

  recorder.emit('IssueMoved', { task: id, state });
  if (state === 'open') return task.phase === 'cancelled' ? void reset(recorder, id) : undefined;
  if (isOver(task)) return;
  if (state === 'completed' && doneBy === 'person' && !task.work)
    return finishTask(recorder, id, 'declared');
  cancelTask(recorder, id);
  notify(recorder, 'milestone', `Issue #${number} was closed, so ${id} is cancelled.`);
}

/** The text is taken once, since its author can edit it afterwards. */
function adopt(recorder: Recorder<WithGitHub>, repo: Repo, issue: SeenIssue): void {
  const { state } = recorder;
  const { number, url, adoptedBy: by, author, body, labels } = issue;
  // One of Bloom's own status labels shows that a project has it already.
  const taken = issue.own || labels.some((label) => STATUS_LABELS.includes(label));
  if (!by || taken || issue.state !== 'open' || state.tasks.ids.length >= MAX_TASKS) return;
  const names = [`issue-${number}`, `issue-${number}-${uniqueSlug(repo.name)}`];
  const id = names.find((name) => !findTask(state, name));
  if (!id) return;

  const title = oneLine(issue.title) || `Issue ${number}`;
  const spec = TaskSpec.parse({
    id,
    title,
    instructions: body,
    acceptanceCriteria: [...body.matchAll(CHECKBOX)].map(([, text = '']) => text.trim()),
    kind: labels.map((label) => /^type:\s*(\S.*)/.exec(label.toLowerCase())?.[1]).find(Boolean),
    repo: repo.name,
  });
  recorder.emit('TasksPlanned', { tasks: [spec] });
  recorder.emit('IssueAdopted', { task: id, issue: { number, url }, by });
  if (author.canWrite) return notify(recorder, 'milestone', `${by} made ${url} a task: ${title}`);
  ask(recorder, {
    type: 'approval',
    task: id,
    document: paragraphs(`# ${title}`, body),
    text: `${by} labelled ${url}, but ${author.login}, who wrote it, has no write access. May an agent take this text as its instructions?`,
    purpose: { kind: 'adoption', task: id },
  });
}

/** A document's pull request holds nothing up. It goes to the merge queue when GitHub would take it. */
function noteDocument(recorder: Recorder<WithGitHub>, repo: Repo, seen: SeenPull): void {
  const document = recorder.state.github.documents.find(
    ({ pull, change }) => pull === seen.number && change.repo.name === repo.name,
  );
  if (!document) return;
  const { pull, change } = document;
  const commit = seen.state === 'merged' ? seen.mergedCommit : null;
  const merged = commit && { merged: { repo: repo.name, target: seen.base.branch, commit } };
  if (seen.state !== 'open')
    return recorder.emit('DocumentSeen', { pull, state: 'ended', ...merged });
  if (recorder.state.history.withdrawal) return;
  const ready =
    ['clean', 'behind'].includes(seen.mergeability) &&
    seen.checks.every(({ state }) => state === 'passed') &&
    seen.approvedBy.length >= (repo.github?.requiredApprovals ?? 0);
  if (ready === document.ready) return;
  recorder.emit('DocumentSeen', { pull, state: ready ? 'ready' : 'waiting' });
  if (ready) offer(recorder, { ...change, pull, content: { kind: 'work', head: seen.head } });
}

/** A person has set the issue to in-review, and there is no pull request to review. */
function noteSubmission(recorder: Recorder<WithGitHub>, task: GitHubTask, issue: SeenIssue): void {
  const { state } = recorder;
  const { spec, github, phase } = task;
  if (issue.deliverable === undefined || issue.state !== 'open' || openPull(task)) return;
  // The label may be Bloom's own, or one that Bloom is about to take off.
  const stale = ['', 'in-review'].includes(github.synced.status ?? '');
  if (stale || jobFor(state, { kind: 'issue', task: spec.id })) return;
  const free = phase === 'waiting' && task.imported && unmetDependencies(state, task).length === 0;
  if (!(free || isSentBack(task)) || spec.doneBy === 'group' || questionHolding(state, spec.id))
    return;

  if (free) recorder.emit('TaskStarted', { task: spec.id, agent: null });
  recorder.emit('DeliverableSubmitted', { task: spec.id, text: issue.deliverable });
}
