import { type CommandData, panesOf } from '@bloom/contracts';
import type { Recorder } from '../../kernel/recorder.ts';
import { personsJob, taskAtWork } from './occupancy.ts';
import { liveTaskOf, type WithWorkspaces, type WorkspaceState } from './state.ts';

const DAY_MS = 24 * 3600_000;

/**
 * Archives as a person would who gives nothing up: the branch stays, and so does a folder that holds
 * what exists nowhere else. Being kept counts as a use, so it is looked at again a term later.
 */
export function expireWorkspaces(
  recorder: Recorder<WithWorkspaces>,
  { days }: CommandData<'ExpireWorkspaces'>,
): void {
  const { state, now } = recorder;
  if (state.settings.autoCleanupMerged === false) return;
  for (const workspace of Object.values(state.workspaces)) {
    const old = Date.parse(now) - Date.parse(workspace.usedAt) >= days * DAY_MS;
    if (!old || workspace.phase !== 'open' || isWanted(state, workspace)) continue;
    const how = { deleteBranch: false, force: false, confirmed: [] };
    recorder.emit('ArchiveRequested', { workspace: workspace.id, ...how });
  }
}

function isWanted(state: WithWorkspaces, workspace: WorkspaceState): boolean {
  const { id, archiving, unsaved, sessions, layout } = workspace;
  const underWay = archiving ?? unsaved ?? personsJob(state, id) ?? taskAtWork(state, workspace);
  return (
    Boolean(underWay ?? liveTaskOf(state, workspace)) ||
    sessions.some(({ prompts }) => prompts.length > 0) ||
    state.questions.open.some((question) => question.workspace === id) ||
    // What is typed in a terminal or a browser never reaches the log.
    panesOf(layout).some(({ kind }) => kind !== 'chat')
  );
}
