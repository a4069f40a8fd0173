import { type CommandData, slug, token } from '@bloom/contracts';
import type { Recorder } from '../../kernel/recorder.ts';
import { refuse, type Verdict } from '../../kernel/refusals.ts';
import { oneLine, shorten, some } from '../../kernel/wording.ts';
import { changeLayout } from './layout.ts';
import { openSession, sendPrompt } from './sessions.ts';
import { findWorkspace, type WithWorkspaces, workspaceOf } from './state.ts';

const MAX_OPEN = 100;
const NAME_LENGTH = 60;

export function startWorkspace(
  recorder: Recorder<WithWorkspaces>,
  { workspace, prompt, name: given, repo: named, ...wanted }: CommandData<'StartWorkspace'>,
): Verdict {
  const { state } = recorder;
  if (findWorkspace(state, workspace)) return;
  const repos = state.repos.map(({ source }) => source.name);
  const repo = named ?? (repos.length === 1 ? repos[0] : undefined);
  if (repos.length === 0) return refuse('invalid', `${state.name} has no repo to work in.`);
  if (repo === undefined || !repos.includes(repo)) {
    return refuse('invalid', `Name one of the project's repos: ${some(repos, 20)}.`);
  }
  const open = Object.values(state.workspaces).filter((w) => w.byHand && w.phase !== 'archived');
  if (open.length >= MAX_OPEN) {
    return refuse('conflict', `A project may have ${MAX_OPEN} workspaces open. Archive one.`);
  }

  const name = given ?? shorten(oneLine(prompt ?? 'Workspace'), NAME_LENGTH);
  const branch = `bloom/${slug(name, 30)}-${token(workspace, 6)}`;
  recorder.emit('WorkspaceStarted', { workspace, name, repo, branch, prompt });
  const session = token(`${workspace} session`, 10);
  const change = { action: 'open', kind: 'chat', session } as const;
  return (
    openSession(recorder, { workspace, session }, wanted) ??
    changeLayout(recorder, { workspace, id: session, change }) ??
    (prompt
      ? sendPrompt(recorder, { workspace, session, text: prompt, attachments: [] })
      : undefined)
  );
}

export function renameWorkspace(
  recorder: Recorder<WithWorkspaces>,
  data: CommandData<'RenameWorkspace'>,
) {
  if (workspaceOf(recorder.state, data.workspace).name === data.name) return;
  recorder.emit('WorkspaceRenamed', data);
}

export function restoreWorkspace(
  recorder: Recorder<WithWorkspaces>,
  { workspace }: CommandData<'RestoreWorkspace'>,
): Verdict {
  const { phase, branchToDelete, archiving, name } = workspaceOf(recorder.state, workspace);
  if (branchToDelete ?? archiving) return refuse('conflict', `${name} is still being archived.`);
  if (phase === 'archived') recorder.emit('RestoreRequested', { workspace });
}
