import { type CommandData, slug, token } from '@bloom/contracts';
import { refuse, type Verdict } from '../../decision.ts';
import { oneLine, shorten, some } from '../../wording.ts';
import type { ProjectDecision, ProjectState } from '../state.ts';
import { findTask, isOver } from '../tasks/state.ts';
import { changeLayout } from './layout.ts';
import { openSession, sendPrompt } from './sessions.ts';
import { findWorkspace, workspaceOf, type WorkspaceState } from './state.ts';

const MAX_OPEN = 100;
const NAME_LENGTH = 60;

export function startWorkspace(
  decision: ProjectDecision,
  { workspace, prompt, name: given, repo: named, ...wanted }: CommandData<'StartWorkspace'>,
): Verdict {
  const { state } = decision;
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
  decision.emit('WorkspaceStarted', { workspace, name, repo, branch, prompt });
  const session = token(`${workspace} session`, 10);
  const change = { action: 'open', kind: 'chat', session } as const;
  return (
    openSession(decision, { workspace, session }, wanted) ??
    changeLayout(decision, { workspace, id: session, change }) ??
    (prompt
      ? sendPrompt(decision, { workspace, session, text: prompt, attachments: [] })
      : undefined)
  );
}

export function renameWorkspace(decision: ProjectDecision, data: CommandData<'RenameWorkspace'>) {
  if (workspaceOf(decision.state, data.workspace).name === data.name) return;
  decision.emit('WorkspaceRenamed', data);
}

/** The task that has a workspace in hand. */
export function liveTaskOf(state: ProjectState, { task: id }: WorkspaceState) {
  const task = id === undefined ? undefined : findTask(state, id);
  return task && !isOver(task) ? task : undefined;
}

export function restoreWorkspace(decision: ProjectDecision, workspace: string): Verdict {
  const { phase, doomedHead, archiving, name } = workspaceOf(decision.state, workspace);
  if (doomedHead ?? archiving) return refuse('conflict', `${name} is still being archived.`);
  if (phase === 'archived') decision.emit('RestoreRequested', { workspace });
}
