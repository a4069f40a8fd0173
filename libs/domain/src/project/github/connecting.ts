import type { CommandData } from '@bloom/contracts';
import { refuse, type Verdict } from '../../decision.ts';
import { forgive, pendingJobs } from '../../jobs.ts';
import { offerPrd } from '../delivery/changes.ts';
import { askOnce, isAsking } from '../questions/asking.ts';
import { findRepo, type ProjectDecision, type ProjectState } from '../state.ts';
import { allTasks } from '../tasks/state.ts';

/** GitHub's secondary limits punish writes made side by side. */
const SYNCS_AT_ONCE = 4;
const TROUBLE = { kind: 'github' } as const;

export const isSameName = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

export function connect(decision: ProjectDecision, data: CommandData<'ConnectGitHub'>): Verdict {
  const { state } = decision;
  const repo = findRepo(state, data.repo);
  if (!repo) return refuse('not_found', `${state.name} has no repo "${data.repo}".`);
  const old = repo.github;
  if (JSON.stringify(old) === JSON.stringify(data.binding)) return;
  if (old && !isSameName(old.name, data.binding.name)) {
    return refuse('conflict', `${data.repo} is connected to ${old.name}, which has its issues.`);
  }
  decision.emit('GitHubConnected', data);
  if (!old && data.repo === state.repos[0]?.source.name) offerPrd(decision);
}

export function noteAdopter(decision: ProjectDecision, noted: CommandData<'NoteAdopter'>): void {
  const known = decision.state.github.adopters.find(({ name }) => isSameName(name, noted.name));
  if (!known || known.revision < noted.revision) decision.emit('AdopterNoted', noted);
}

export const isSyncing = (purpose: { kind: string }) =>
  ['issue', 'milestone'].includes(purpose.kind);

export const maySync = (state: ProjectState) =>
  !isAsking(state, TROUBLE) &&
  pendingJobs(state).filter(({ purpose }) => isSyncing(purpose)).length < SYNCS_AT_ONCE;

/** One question, however many issues have met the same trouble. */
export function askAboutGitHub(decision: ProjectDecision, why: string): void {
  const text = `${why}\n\nGitHub is not kept in step meanwhile. Answer "retry" once that is mended.`;
  askOnce(decision, { type: 'choice', choices: ['retry'], text, purpose: TROUBLE });
}

export function retryGitHub(decision: ProjectDecision): void {
  const { state } = decision;
  for (const { spec } of allTasks(state)) forgive(decision, { kind: 'issue', task: spec.id });
  for (const { source } of state.repos) {
    for (const { id } of state.plan.milestones) {
      forgive(decision, { kind: 'milestone', repo: source.name, milestone: id });
    }
  }
}
