import { aggregates, type CommandData, type EventData, type EventType } from '@bloom/contracts';
import { probe, type Process, send } from '../../kernel/process.ts';
import { type Recorder, refuse, type Verdict } from '../../kernel/recorder.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { findRepo, openRepos } from '../../records/project/state.ts';
import { offerPrd } from '../../work/delivery/documents.ts';
import { cancelTask } from '../../work/tasks/endings.ts';
import { briefPeople, postNews } from './posts.ts';
import { gitHubProbe, noteGitHub } from './reconcile.ts';
import {
  evolveGitHub,
  evolveOnGitHub,
  type GitHubTask,
  isSameName,
  type WithGitHub,
} from './state.ts';
import { noteUnread, retryGitHub } from './trouble.ts';

/** After these, a reading that was under way is out of date, or there is something new to read. */
const OUTDATING = new Set<EventType>([
  'AdopterNoted',
  'DocumentSeen',
  'PullRequestLinked',
  'PullRequestSeen',
  'RemarksSeen',
  'WorkPublished',
  'WorkPushed',
]);

/** Reads GitHub, and tells people there what happens here. Issues and milestones are kept in step beside it. */
export const github = {
  late: true,
  next: () => briefPeople,
  answers: {
    github: retryGitHub,
    adoption: (recorder, { task }, { choice }) =>
      choice === 'yes' ? undefined : cancelTask(recorder, task),
  },
  commands: {
    ConnectGitHub: connect,
    NoteGitHub: noteGitHub,
    NoteGitHubUnread: noteUnread,
    NoteAdopter: noteAdopter,
  },
  on(recorder, event, before) {
    postNews(recorder, event, before);
    if (event.type === 'ChangeReturned') takeReturnedPull(recorder, event.data, before);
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

function takeReturnedPull(
  recorder: Recorder<WithGitHub>,
  { change, reason, evidence }: EventData<'ChangeReturned'>,
  before: WithGitHub,
): void {
  const offered = before.delivery.changes[change];
  const { task, pull } = offered?.change ?? {};
  if (pull === undefined) return;
  if (task === undefined && (reason === 'updated' || reason === 'stale'))
    recorder.emit('DocumentSeen', { pull, state: 'waiting' });
  if (task === undefined || !offered?.recalled || reason !== 'trouble') return;
  const text = `${task} was stopped, but pull request #${pull} may still be in GitHub's merge queue. Look there, and remove it. ${evidence}`;
  notify(recorder, 'warning', text);
}

export function connect(
  recorder: Recorder<WithGitHub>,
  data: CommandData<'ConnectGitHub'>,
): Verdict {
  const { state } = recorder;
  const repo = findRepo(state, data.repo);
  if (!repo) return refuse('not_found', `${state.name} has no repo "${data.repo}".`);
  const old = repo.github;
  if (JSON.stringify(old) === JSON.stringify(data.binding)) return;
  if (old && !isSameName(old.name, data.binding.name)) {
    return refuse('conflict', `${data.repo} is connected to ${old.name}, which has its issues.`);
  }
  recorder.emit('GitHubConnected', data);
  if (!old && data.repo === state.repos[0]?.source.name) offerPrd(recorder);
}

function noteAdopter(recorder: Recorder<WithGitHub>, noted: CommandData<'NoteAdopter'>): void {
  const known = recorder.state.github.adopters.find(({ name }) => isSameName(name, noted.name));
  if (!known || known.revision < noted.revision) recorder.emit('AdopterNoted', noted);
}
