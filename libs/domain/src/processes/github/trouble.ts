import type { CommandData, Failure } from '@bloom/contracts';
import { clearFailures, pendingJobs } from '../../kernel/jobs.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { findRepo } from '../../records/project/state.ts';
import { askOnce, questionFor, withdrawQuestion } from '../../records/questions/questions.ts';
import { allTasks, isOver } from '../../work/tasks/state.ts';
import { jobWait } from '../../work/tasks/waiting.ts';
import type { WithGitHub } from './state.ts';

/** GitHub's secondary limits punish writes made side by side. */
const SYNCS_AT_ONCE = 4;
const TROUBLE = { kind: 'github' } as const;

export const isSyncing = (purpose: { kind: string }) =>
  ['issue', 'milestone'].includes(purpose.kind);

const syncJobs = (state: WithGitHub) =>
  pendingJobs(state).filter(({ purpose }) => isSyncing(purpose));

export const isSyncHalted = (state: WithGitHub) => questionFor(state, TROUBLE) !== undefined;

export const maySync = (state: WithGitHub) =>
  !isSyncHalted(state) && syncJobs(state).length < SYNCS_AT_ONCE;

/** One question, however many issues have met the same trouble. */
export function askAboutGitHub(recorder: Recorder<WithGitHub>, { why }: { why: string }): void {
  const text = `${why}\n\nGitHub is not kept in step meanwhile. Answer "retry" once that is mended.`;
  askOnce(recorder, { type: 'choice', choices: ['retry'], text, purpose: TROUBLE });
}

export function retryGitHub(recorder: Recorder<WithGitHub>): void {
  const { state } = recorder;
  for (const { spec } of allTasks(state)) clearFailures(recorder, { kind: 'issue', task: spec.id });
  for (const { source } of state.repos) {
    for (const { id } of state.plan.milestones) {
      clearFailures(recorder, { kind: 'milestone', repo: source.name, milestone: id });
    }
  }
}

/** Why the last reading of a repo failed, if it did. */
export const readFailureOf = ({ github }: WithGitHub, repo: string | undefined) =>
  github.unread.find((each) => each.repo === repo)?.failure;

/** An outage or a rate limit passes by itself. */
export const needsPerson = ({ kind }: Failure) => kind === 'credential' || kind === 'setup';

/** Every poll may fail alike, so only a new kind of failure is recorded. An idle project asks nothing. */
export function noteUnread(
  recorder: Recorder<WithGitHub>,
  unread: CommandData<'NoteGitHubUnread'>,
) {
  const { state } = recorder;
  const { repo, failure } = unread;
  const name = findRepo(state, repo)?.github?.name;
  if (!name || state.archived) return;
  if (readFailureOf(state, repo)?.kind !== failure.kind) recorder.emit('GitHubUnread', unread);
  const atWork = allTasks(state).some((task) => task.spec.repo === repo && !isOver(task));
  if (atWork && needsPerson(failure))
    askAboutGitHub(recorder, { why: `Bloom cannot read ${name}. ${failure.message}` });
}

/** What barred the reading most likely barred the writes too. If they still fail, that is asked anew. */
export function noteReadable(recorder: Recorder<WithGitHub>, repo: string): void {
  if (!readFailureOf(recorder.state, repo)) return;
  recorder.emit('GitHubReadAgain', { repo });
  withdrawQuestion(recorder, TROUBLE);
  retryGitHub(recorder);
}

/** Writes to GitHub share their limits, so what holds one up holds them all. */
export const syncWait = (state: WithGitHub) =>
  syncJobs(state).flatMap((job) => jobWait(state, job) ?? [])[0];
