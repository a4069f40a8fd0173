import type { CommandData } from '@bloom/contracts';
import type { Recorder } from '../../kernel/recorder.ts';
import { refuse, type Verdict } from '../../kernel/refusals.ts';
import { findRepo } from '../../records/project/state.ts';
import { offerPrd } from '../../work/delivery/documents.ts';
import { isSameName, type WithGitHub } from './state.ts';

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

export function noteAdopter(
  recorder: Recorder<WithGitHub>,
  noted: CommandData<'NoteAdopter'>,
): void {
  const known = recorder.state.github.adopters.find(({ name }) => isSameName(name, noted.name));
  if (!known || known.revision < noted.revision) recorder.emit('AdopterNoted', noted);
}
